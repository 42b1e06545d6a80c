/* An animated PNG is plain PNGs whose data chunks are renamed and numbered, with a control chunk
 * before each frame. */
#include "ui/export/animation.h"

#include <zlib.h>

#define SIGNATURE_BYTES 8
#define WORD_BYTES 4
#define CHUNK_FRAME_BYTES 12 /* length, type and checksum */

static cairo_status_t
collect (void *bytes, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

GBytes *
fsc_animation_encode_still (cairo_surface_t *surface)
{
  GByteArray *bytes = g_byte_array_new ();

  cairo_surface_write_to_png_stream (surface, collect, bytes);
  return g_byte_array_free_to_bytes (bytes);
}

static void
put_word (GByteArray *out, guint32 word)
{
  word = GUINT32_TO_BE (word);
  g_byte_array_append (out, (const guint8 *)&word, sizeof word);
}

/* A chunk of `n_words` numbers and then `size` bytes. */
static void
put_chunk (GByteArray *out, const char *type, const guint32 *words, int n_words, const guint8 *data,
           guint32 size)
{
  put_word (out, n_words * WORD_BYTES + size);

  guint start = out->len;

  g_byte_array_append (out, (const guint8 *)type, WORD_BYTES);
  for (int i = 0; i < n_words; i++)
    put_word (out, words[i]);
  g_byte_array_append (out, data, size);
  put_word (out, crc32 (0, out->data + start, out->len - start));
}

static void
put_frame_control (GByteArray *out, const FscAnimationFrame *frame, guint32 sequence)
{
  static const guint8 keep_and_replace[] = { 0, 0 };
  const guint32 words[] = {
    sequence,
    cairo_image_surface_get_width (frame->surface),
    cairo_image_surface_get_height (frame->surface),
    0,
    0,
    (guint32)frame->delay_ms << 16 | 1000,
  };

  put_chunk (out, "fcTL", words, G_N_ELEMENTS (words), keep_and_replace, sizeof keep_and_replace);
}

GBytes *
fsc_animation_encode_png (const FscAnimationFrame *frame, guint32 *sequence)
{
  g_autoptr (GBytes) still = fsc_animation_encode_still (frame->surface);
  GByteArray *out = g_byte_array_new ();
  gsize size;
  const guint8 *png = g_bytes_get_data (still, &size);
  guint32 length;

  for (gsize at = SIGNATURE_BYTES; at < size; at += length + CHUNK_FRAME_BYTES)
    {
      const guint8 *type = png + at + WORD_BYTES, *data = type + WORD_BYTES;

      memcpy (&length, png + at, sizeof length);
      length = GUINT32_FROM_BE (length);
      if (memcmp (type, "IHDR", WORD_BYTES) == 0)
        {
          if (frame->index == 0)
            {
              g_byte_array_append (out, png, at + length + CHUNK_FRAME_BYTES);
              put_chunk (out, "acTL", (const guint32[]){ frame->count, 0 }, 2, NULL, 0);
            }
          put_frame_control (out, frame, (*sequence)++);
        }
      else if (memcmp (type, "IDAT", WORD_BYTES) == 0 && frame->index == 0)
        put_chunk (out, "IDAT", NULL, 0, data, length);
      else if (memcmp (type, "IDAT", WORD_BYTES) == 0)
        put_chunk (out, "fdAT", (const guint32[]){ (*sequence)++ }, 1, data, length);
    }
  if (frame->index == frame->count - 1)
    put_chunk (out, "IEND", NULL, 0, NULL, 0);
  return g_byte_array_free_to_bytes (out);
}
