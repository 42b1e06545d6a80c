#include "app/bench/subject.h"

#include "codec/io/open.h"

#include <math.h>

#define GENERATED_SIDE 1024
#define GENERATED_BITS 12
#define GENERATED_ORGANS 160
#define GENERATED_NOISE 24

/* A disc that is darker or brighter than what it lies on, most of all at its centre. */
static void
add_organ (FscImage *image, GRand *rand, int radius)
{
  int centre_x = g_rand_int_range (rand, radius, GENERATED_SIDE - radius);
  int centre_y = g_rand_int_range (rand, radius, GENERATED_SIDE - radius);
  double density = g_rand_double_range (rand, -0.08, 0.08) * image->shape.highest;

  for (int y = -radius; y < radius; y++)
    for (int x = -radius; x < radius; x++)
      {
        double depth = 1 - (double)(x * x + y * y) / (radius * radius);

        if (depth > 0)
          image->samples[(centre_y + y) * GENERATED_SIDE + centre_x + x]
              += (gint32)(density * (1 + sqrt (depth)) / 2);
      }
}

static FscImage *
generate (GError **error)
{
  FscShape shape = fsc_shape_make (GENERATED_SIDE, GENERATED_SIDE, 1, GENERATED_BITS, FALSE);
  FscImage *image = fsc_image_new (&shape, error);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  if (!image)
    return NULL;
  for (int i = 0; i < GENERATED_ORGANS; i++)
    add_organ (image, rand, GENERATED_SIDE / (3 + i / 4));
  for (gsize i = 0; i < fsc_shape_get_area (&shape); i++)
    {
      int value
          = shape.highest / 2 + image->samples[i] + g_rand_int_range (rand, 0, GENERATED_NOISE);

      image->samples[i] = CLAMP (value, 0, shape.highest);
    }
  return image;
}

FscImage *
fsc_subject_open (const char *path, GError **error)
{
  if (!path)
    return generate (error);

  g_autoptr (FscSeries) series = fsc_open_series (path, error);

  return series ? fsc_series_read (series, fsc_series_get_n_frames (series) / 2, error) : NULL;
}

/* The pixel, along an axis of `extent`, that lands at `position` of a centred `length`. */
static int
mirror (int position, int length, int extent)
{
  int period = 2 * extent;
  int folded = ((position + (extent - length) / 2) % period + period) % period;

  return folded < extent ? folded : period - 1 - folded;
}

FscImage *
fsc_subject_fit (const FscImage *subject, int width, int height, int bits, GError **error)
{
  FscShape shape = fsc_shape_make (width, height, 1, bits, FALSE);
  FscImage *image = fsc_image_new (&shape, error);
  const gint32 *plane = fsc_image_get_plane (subject, subject->shape.channels / 2);
  gint32 lowest = plane[0], highest = plane[0];

  if (!image)
    return NULL;
  for (gsize i = 0; i < fsc_shape_get_area (&subject->shape); i++)
    {
      lowest = MIN (lowest, plane[i]);
      highest = MAX (highest, plane[i]);
    }

  double gain = (double)shape.highest / MAX (highest - lowest, 1);
  gint32 *out = image->samples;

  for (int y = 0; y < height; y++)
    {
      const gint32 *row
          = plane + (gsize)mirror (y, height, subject->shape.height) * subject->shape.width;

      for (int x = 0; x < width; x++)
        *out++ = lrint ((row[mirror (x, width, subject->shape.width)] - lowest) * gain);
    }
  return image;
}
