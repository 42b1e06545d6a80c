/* GIF through libcgif, with a palette for each frame. */
#include "ui/export/animation.h"

#include "ui/viewport/paint.h"

#include <cgif.h>

#define COLOURS 256

/* The shades of red, green and blue in the palette of a colour frame. */
static const int shades[] = { 6, 7, 6 };

static guint
get_channel (guint32 pixel, int channel)
{
  return pixel >> (16 - 8 * channel) & 255;
}

static gboolean
is_grey (const guint32 *pixels, gsize count)
{
  for (gsize i = 0; i < count; i++)
    if ((pixels[i] ^ pixels[i] >> 8) & 0xffff)
      return FALSE;
  return TRUE;
}

static void
fill_palette (guint8 palette[COLOURS][3], gboolean grey)
{
  for (int index = 0; index < COLOURS; index++)
    for (int channel = 0, rest = index; channel < 3; rest /= shades[channel++])
      palette[index][channel] = grey ? index : rest % shades[channel] * 255 / (shades[channel] - 1);
}

static guint8
dither (guint32 pixel, int x, int y)
{
  static const int bayer[4][4]
      = { { 0, 8, 2, 10 }, { 12, 4, 14, 6 }, { 3, 11, 1, 9 }, { 15, 7, 13, 5 } };
  guint threshold = bayer[y % 4][x % 4] * 16 + 8, index = 0;

  for (int channel = 2; channel >= 0; channel--)
    index = index * shades[channel]
            + (get_channel (pixel, channel) * (shades[channel] - 1) + threshold) / 255;
  return index;
}

static int
collect (void *bytes, const uint8_t *data, const size_t size)
{
  g_byte_array_append (bytes, data, size);
  return 0;
}

static gboolean
add_frame (CGIF *gif, const FscAnimationFrame *frame)
{
  int width = cairo_image_surface_get_width (frame->surface);
  gsize count = (gsize)width * cairo_image_surface_get_height (frame->surface);
  const guint32 *pixels = fsc_paint_get_row (frame->surface, 0);
  gboolean grey = is_grey (pixels, count);
  g_autofree guint8 *indices = g_malloc (count);
  guint8 palette[COLOURS][3];
  CGIF_FrameConfig config = { palette[0], indices, CGIF_FRAME_ATTR_USE_LOCAL_TABLE,
                              .delay = frame->delay_ms / 10, .numLocalPaletteEntries = COLOURS };

  fill_palette (palette, grey);
  for (gsize i = 0; i < count; i++)
    indices[i] = grey ? get_channel (pixels[i], 0) : dither (pixels[i], i % width, i / width);
  return cgif_addframe (gif, &config) == CGIF_OK;
}

GBytes *
fsc_animation_encode_gif (const FscAnimationFrame *frames, int count)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  CGIF_Config config = {
    .attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE,
    .width = cairo_image_surface_get_width (frames->surface),
    .height = cairo_image_surface_get_height (frames->surface),
    .pWriteFn = collect,
    .pContext = bytes,
  };
  CGIF *gif = cgif_newgif (&config);
  int added = 0;

  while (gif && added < count && add_frame (gif, &frames[added]))
    added++;
  if (!gif || cgif_close (gif) != CGIF_OK || added < count)
    return NULL;
  return g_byte_array_free_to_bytes (g_steal_pointer (&bytes));
}
