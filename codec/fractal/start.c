/* The images that a watched decode can start from. */
#include "codec/fractal/player.h"

#include "codec/base/portable.h"

#define CHECKERS 8
#define NOISE_SEED 1

typedef enum
{
  START_GREY,
  START_BLACK,
  START_NOISE,
  START_CHECKERBOARD,
} Start;

static const char *const NAMES[] = { "grey", "black", "noise", "checkerboard" };

static int
get_sample (Start start, const FscShape *shape, GRand *rand, int x, int y)
{
  int square = fsc_divide_up (MAX (shape->width, shape->height), CHECKERS);

  switch (start)
    {
    case START_BLACK:
      return shape->lowest;
    case START_NOISE:
      return g_rand_int_range (rand, shape->lowest, shape->highest + 1);
    case START_CHECKERBOARD:
      return (x / square + y / square) % 2 ? shape->lowest : shape->highest;
    default:
      return (shape->lowest + shape->highest) / 2;
    }
}

FscImage *
fsc_start_image_new (const char *name, const FscShape *shape)
{
  Start start = 0;

  while (start < G_N_ELEMENTS (NAMES) && !g_str_equal (name, NAMES[start]))
    start++;

  g_autoptr (GRand) rand = g_rand_new_with_seed (NOISE_SEED);
  FscImage *image = start < G_N_ELEMENTS (NAMES) ? fsc_image_new (shape, NULL) : NULL;

  for (int row = 0; image && row < shape->height * shape->channels; row++)
    for (int x = 0; x < shape->width; x++)
      image->samples[(gsize)row * shape->width + x]
          = get_sample (start, shape, rand, x, row % shape->height);
  return image;
}

/* Where each sample of `start` lies between its darkest and brightest, or in its shape's range
 * where it is flat. */
static void
find_range (const FscImage *start, int *low, int *high)
{
  *low = *high = start->samples[0];
  for (gsize i = 0; i < fsc_shape_get_n_samples (&start->shape); i++)
    {
      *low = MIN (*low, start->samples[i]);
      *high = MAX (*high, start->samples[i]);
    }
  if (*low == *high)
    {
      *low = start->shape.lowest;
      *high = start->shape.highest;
    }
}

FscImage *
fsc_start_image_stretch (const FscImage *start, const FscShape *shape, int darkest, int brightest,
                         GError **error)
{
  FscImage *image = fsc_image_new (shape, error);
  const FscShape *from = &start->shape;
  int low, high;

  find_range (start, &low, &high);
  for (int row = 0; image && row < shape->height * shape->channels; row++)
    {
      /* A grey frame takes a colour start's green. */
      int channel = from->channels == 1 ? 0 : shape->channels == 1 ? 1 : row / shape->height;
      gint64 y = (gint64)(row % shape->height) * from->height / shape->height;
      const gint32 *source = fsc_image_get_plane (start, channel) + y * from->width;

      for (gint64 x = 0; x < shape->width; x++)
        image->samples[(gsize)row * shape->width + x]
            = darkest
              + (gint64)(source[x * from->width / shape->width] - low) * (brightest - darkest)
                    / (high - low);
    }
  return image;
}
