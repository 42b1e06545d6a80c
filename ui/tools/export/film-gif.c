/* GIF89a, with a palette for each frame. */
#include "ui/tools/export/film.h"

#include "ui/tools/paint.h"

#define COLOURS 256
#define INDEX_BITS 8
#define CLEAR_CODE COLOURS
#define END_CODE (COLOURS + 1)
#define MAX_CODES 4096
#define BLOCK_BYTES 255

/* The shades of red, green and blue in the palette of a colour frame. */
static const int shades[] = { 6, 7, 6 };

#define PUT(out, ...)                                                                              \
  g_byte_array_append (out, (const guint8[]){ __VA_ARGS__ },                                       \
                       sizeof ((const guint8[]){ __VA_ARGS__ }))
#define SHORT(value) (value) & 255, (value) >> 8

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
put_palette (GByteArray *out, gboolean grey)
{
  for (int index = 0; index < COLOURS; index++)
    for (int channel = 0, rest = index; channel < 3; rest /= shades[channel++])
      PUT (out, grey ? index : rest % shades[channel] * 255 / (shades[channel] - 1));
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

typedef struct
{
  GByteArray *bytes;
  guint32 pending;
  int n_pending;
  guint next_code;
  guint16 (*longer)[COLOURS]; /* the code of a string with one more index, or 0 */
} Lzw;

static void
put_code (Lzw *lzw, guint code)
{
  lzw->pending |= code << lzw->n_pending;
  lzw->n_pending += g_bit_storage (lzw->next_code - 1);
  for (; lzw->n_pending >= 8; lzw->n_pending -= 8, lzw->pending >>= 8)
    PUT (lzw->bytes, lzw->pending);
}

static void
start_afresh (Lzw *lzw)
{
  put_code (lzw, CLEAR_CODE);
  memset (lzw->longer, 0, MAX_CODES * sizeof *lzw->longer);
  lzw->next_code = END_CODE + 1;
}

static GByteArray *
compress (const guint8 *indices, gsize count)
{
  Lzw lzw = { g_byte_array_new (), .next_code = END_CODE + 1 };
  guint string = indices[0];

  lzw.longer = g_malloc_n (MAX_CODES, sizeof *lzw.longer);
  start_afresh (&lzw);
  for (gsize i = 1; i < count; i++)
    {
      guint16 *longer = &lzw.longer[string][indices[i]];

      if (*longer)
        {
          string = *longer;
          continue;
        }
      put_code (&lzw, string);
      string = indices[i];
      *longer = lzw.next_code++;
      if (lzw.next_code == MAX_CODES)
        start_afresh (&lzw);
    }
  put_code (&lzw, string);
  lzw.next_code++; /* the decoder makes an entry for the last string too */
  put_code (&lzw, END_CODE);
  PUT (lzw.bytes, lzw.pending);
  g_free (lzw.longer);
  return lzw.bytes;
}

static void
put_image (GByteArray *out, const guint32 *pixels, int width, int height)
{
  enum
  {
    HAS_FULL_PALETTE = 0x87
  };
  gsize count = (gsize)width * height;
  gboolean grey = is_grey (pixels, count);
  g_autofree guint8 *indices = g_malloc0 (count);

  for (gsize i = 0; i < count; i++)
    indices[i] = grey ? get_channel (pixels[i], 0) : dither (pixels[i], i % width, i / width);

  g_autoptr (GByteArray) codes = compress (indices, count);

  PUT (out, ',', SHORT (0), SHORT (0), SHORT (width), SHORT (height), HAS_FULL_PALETTE);
  put_palette (out, grey);
  PUT (out, INDEX_BITS);
  for (guint at = 0; at < codes->len; at += BLOCK_BYTES)
    {
      guint8 size = MIN (BLOCK_BYTES, codes->len - at);

      PUT (out, size);
      g_byte_array_append (out, codes->data + at, size);
    }
  PUT (out, 0);
}

GBytes *
fsc_film_encode_gif (const FscFilmFrame *frame)
{
  enum
  {
    EIGHT_BITS_A_CHANNEL = 0x70,
    TIMING = 0xf9,
  };
  static const char loop_for_ever[] = "!\xff\x0bNETSCAPE2.0\x03\x01\0\0";
  int width = cairo_image_surface_get_width (frame->surface);
  int height = cairo_image_surface_get_height (frame->surface);
  GByteArray *out = g_byte_array_new ();

  if (frame->index == 0)
    {
      PUT (out, 'G', 'I', 'F', '8', '9', 'a', SHORT (width), SHORT (height), EIGHT_BITS_A_CHANNEL,
           0, 0);
      g_byte_array_append (out, (const guint8 *)loop_for_ever, sizeof loop_for_ever);
    }
  PUT (out, '!', TIMING, 4, 0, SHORT (frame->delay_ms / 10), 0, 0);
  put_image (out, fsc_paint_get_row (frame->surface, 0), width, height);
  if (frame->index == frame->count - 1)
    PUT (out, ';');
  return g_byte_array_free_to_bytes (out);
}
