/* GIF, by libcgif. One palette serves every frame, so that only what changes is written. */
#include "ui/export/animation.h"

#include "codec/base/error.h"
#include "codec/base/portable.h"

#include <cgif.h>
#include <errno.h>

#define MOST_FRAMES_A_SECOND 50 /* browsers slow down anything faster */

/* The palette: greys, each ink's blends with the background, and a colour cube. */
#define GREYS 64
#define BLENDS 8
#define CUBE_SIDE 5
#define CUBE_STEP (255.0 / (CUBE_SIDE - 1))

#define KEY_BITS 5 /* of each channel, in the table of nearest entries */

typedef struct
{
  const FscAnimation *animation;
  CGIF *gif;
  GError *error;
  int frames;
  int n_greys, n_colours;
  guint8 palette[256][3];
  guint8 nearest[1 << 3 * KEY_BITS];
} Writer;

static int
get_channel (guint32 colour, int channel)
{
  return (int)(colour >> (16 - 8 * channel) & 255);
}

static void
add_blend (Writer *writer, guint32 from, guint32 to, double way)
{
  for (int i = 0; i < 3; i++)
    writer->palette[writer->n_colours][i]
        = (guint8)(get_channel (from, i) * (1 - way) + get_channel (to, i) * way + 0.5);
  writer->n_colours++;
}

static void
make_palette (Writer *writer)
{
  const FscAnimation *animation = writer->animation;

  writer->n_greys = animation->colour || animation->inks[0] ? GREYS : 256;
  for (int i = 0; i < writer->n_greys; i++)
    add_blend (writer, 0, 0xffffff, i / (writer->n_greys - 1.0));
  for (int ink = 0; ink < FSC_ANIMATION_INKS && animation->inks[ink]; ink++)
    for (int i = 1; i <= BLENDS; i++)
      add_blend (writer, animation->background, animation->inks[ink], (double)i / BLENDS);
  for (int i = 0; animation->colour && i < CUBE_SIDE * CUBE_SIDE * CUBE_SIDE; i++)
    {
      for (int channel = 0, rest = i; channel < 3; channel++, rest /= CUBE_SIDE)
        writer->palette[writer->n_colours][channel] = (guint8)(rest % CUBE_SIDE * CUBE_STEP);
      writer->n_colours++;
    }
}

static void
find_nearest (Writer *writer)
{
  for (int key = 0; key < (int)G_N_ELEMENTS (writer->nearest); key++)
    for (int entry = 0, least = G_MAXINT; entry < writer->n_colours; entry++)
      {
        int distance = 0;

        for (int channel = 0; channel < 3; channel++)
          {
            int level = key >> channel * KEY_BITS & ((1 << KEY_BITS) - 1);
            int miss = ((2 * level + 1) << (7 - KEY_BITS)) - writer->palette[entry][channel];

            distance += miss * miss;
          }
        if (distance < least)
          {
            least = distance;
            writer->nearest[key] = entry;
          }
      }
}

static guint8
choose_entry (const Writer *writer, guint32 pixel, int x, int y)
{
  static const int bayer[4][4]
      = { { 0, 8, 2, 10 }, { 12, 4, 14, 6 }, { 3, 11, 1, 9 }, { 15, 7, 13, 5 } };

  if (((pixel ^ pixel >> 8) & 0xffff) == 0 || writer->n_colours == writer->n_greys)
    return (get_channel (pixel, 0) * (writer->n_greys - 1) + 127) / 255;

  int dither = writer->animation->colour ? 4 * bayer[y % 4][x % 4] - 30 : 0, key = 0;

  for (int channel = 0; channel < 3; channel++)
    key |= fsc_clamp (get_channel (pixel, channel) + dither, 0, 255) >> (8 - KEY_BITS)
                                                                            << channel * KEY_BITS;
  return writer->nearest[key];
}

static int
write_bytes (void *data, const uint8_t *bytes, size_t size)
{
  Writer *writer = data;

  return writer->error
         || !fsc_atomic_file_write (writer->animation->file, bytes, size, &writer->error);
}

/* libcgif fails where writing does, and else for want of memory. */
static gboolean
fail (Writer *writer, GError **error)
{
  if (!writer->error)
    return fsc_atomic_file_fail (writer->animation->file, ENOMEM, error);
  g_propagate_error (error, g_error_copy (writer->error));
  return FALSE;
}

static void
free_gif (gpointer data)
{
  Writer *writer = data;

  if (writer->gif)
    cgif_close (writer->gif);
  g_clear_error (&writer->error);
  g_free (writer);
}

static gpointer
open_gif (const FscAnimation *animation, GError **error)
{
  if (animation->rate > MOST_FRAMES_A_SECOND)
    {
      fsc_fail (error, FSC_ERROR_REQUEST, "A GIF has at most %d frames a second, not %d",
                MOST_FRAMES_A_SECOND, animation->rate);
      return NULL;
    }

  Writer *writer = g_new0 (Writer, 1);

  writer->animation = animation;
  make_palette (writer);
  if (writer->n_colours > writer->n_greys)
    find_nearest (writer);
  writer->gif = cgif_newgif (&(CGIF_Config){
      .pGlobalPalette = writer->palette[0],
      .numGlobalPaletteEntries = writer->n_colours,
      .attrFlags = CGIF_ATTR_IS_ANIMATED,
      .width = animation->width,
      .height = animation->height,
      .pWriteFn = write_bytes,
      .pContext = writer,
  });
  if (writer->gif)
    return writer;
  fail (writer, error);
  free_gif (writer);
  return NULL;
}

static gboolean
add_to_gif (gpointer data, cairo_surface_t *image, int frames, GError **error)
{
  Writer *writer = data;
  const FscAnimation *animation = writer->animation;
  const guint32 *pixels = fsc_animation_get_pixels (image);
  g_autofree guint8 *entries = g_malloc_n (animation->width, animation->height);
  int start_cs = 100 * writer->frames / animation->rate;

  for (int y = 0, i = 0; y < animation->height; y++)
    for (int x = 0; x < animation->width; x++, i++)
      entries[i] = choose_entry (writer, pixels[i], x, y);
  writer->frames += frames;

  CGIF_FrameConfig frame = {
    .pImageData = entries,
    .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
    .delay = 100 * writer->frames / animation->rate - start_cs,
  };

  return cgif_addframe (writer->gif, &frame) == CGIF_OK || fail (writer, error);
}

static gboolean
finish_gif (gpointer data, GError **error)
{
  Writer *writer = data;

  return cgif_close (g_steal_pointer (&writer->gif)) == CGIF_OK || fail (writer, error);
}

const FscAnimationFormat fsc_animation_gif = { FALSE, open_gif, add_to_gif, finish_gif, free_gif };
