/* An animated PNG is plain PNGs whose data chunks are renamed and numbered, with a control chunk
 * before each. An image after the first holds only the rectangle that changed. */
#include "ui/export/animation.h"

#include "codec/base/rect.h"

#include <errno.h>
#include <zlib.h>

#define SIGNATURE_BYTES 8
#define WORD_BYTES 4
#define CHUNK_FRAME_BYTES 12 /* length, type and checksum */
#define HEADER_BYTES (SIGNATURE_BYTES + CHUNK_FRAME_BYTES + 13)

typedef struct
{
  const FscAnimation *animation;
  guint32 count, sequence;
  guint32 *shown; /* the last image, or NULL */
} Writer;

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

static GByteArray *
encode_part (const Writer *writer, cairo_surface_t *image, FscRect part, GError **error)
{
  int stride = cairo_image_surface_get_stride (image);
  cairo_surface_t *view = cairo_image_surface_create_for_data (
      cairo_image_surface_get_data (image) + (gsize)part.y * stride + part.x * sizeof (guint32),
      CAIRO_FORMAT_RGB24, part.width, part.height, stride);
  g_autoptr (GByteArray) bytes = g_bytes_unref_to_array (fsc_animation_encode_still (view));

  cairo_surface_destroy (view);
  if (bytes->len > HEADER_BYTES)
    return g_steal_pointer (&bytes);
  fsc_atomic_file_fail (writer->animation->file, ENOMEM, error);
  return NULL;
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
put_animation_control (GByteArray *out, guint32 count)
{
  put_chunk (out, "acTL", (const guint32[]){ count, 0 }, 2, NULL, 0);
}

/* Notes `image` as shown. The result is never empty. */
static FscRect
find_change (Writer *writer, cairo_surface_t *image)
{
  int width = writer->animation->width, height = writer->animation->height;
  int left = width - 1, right = 0, top = height - 1, bottom = 0;
  const guint32 *pixels = fsc_animation_get_pixels (image);

  if (!writer->shown)
    {
      writer->shown = g_memdup2 (pixels, sizeof *pixels * width * height);
      return (FscRect){ 0, 0, width, height };
    }
  for (int y = 0, i = 0; y < height; y++)
    for (int x = 0; x < width; x++, i++)
      if (pixels[i] != writer->shown[i])
        {
          writer->shown[i] = pixels[i];
          left = MIN (left, x);
          right = MAX (right, x);
          top = MIN (top, y);
          bottom = y;
        }
  return (FscRect){ left, top, MAX (right - left, 0) + 1, MAX (bottom - top, 0) + 1 };
}

static gpointer
open_png (const FscAnimation *animation, GError **error)
{
  return g_memdup2 (&(Writer){ animation }, sizeof (Writer));
}

static gboolean
add_to_png (gpointer data, cairo_surface_t *image, int frames, GError **error)
{
  static const guint8 keep_and_replace[] = { 0, 0 };
  Writer *writer = data;
  FscRect part = find_change (writer, image);
  guint32 delay = (guint32)frames << 16 | writer->animation->rate, length = 0;
  const guint32 control[] = { writer->sequence++, part.width, part.height, part.x, part.y, delay };
  g_autoptr (GByteArray) still = encode_part (writer, image, part, error);
  g_autoptr (GByteArray) out = g_byte_array_new ();

  if (!still)
    return FALSE;
  if (writer->count == 0)
    {
      g_byte_array_append (out, still->data, HEADER_BYTES);
      put_animation_control (out, 0);
    }
  put_chunk (out, "fcTL", control, G_N_ELEMENTS (control), keep_and_replace,
             sizeof keep_and_replace);
  for (gsize at = HEADER_BYTES; at < still->len; at += length + CHUNK_FRAME_BYTES)
    {
      const guint8 *type = still->data + at + WORD_BYTES, *body = type + WORD_BYTES;

      memcpy (&length, still->data + at, sizeof length);
      length = GUINT32_FROM_BE (length);
      if (memcmp (type, "IDAT", WORD_BYTES) != 0)
        continue;
      if (writer->count == 0)
        put_chunk (out, "IDAT", NULL, 0, body, length);
      else
        put_chunk (out, "fdAT", (const guint32[]){ writer->sequence++ }, 1, body, length);
    }
  writer->count++;
  return fsc_atomic_file_write (writer->animation->file, out->data, out->len, error);
}

/* Only now is the number of images known. */
static gboolean
finish_png (gpointer data, GError **error)
{
  Writer *writer = data;
  FscAtomicFile *file = writer->animation->file;
  g_autoptr (GByteArray) end = g_byte_array_new ();
  g_autoptr (GByteArray) control = g_byte_array_new ();

  put_chunk (end, "IEND", NULL, 0, NULL, 0);
  put_animation_control (control, writer->count);
  return fsc_atomic_file_write (file, end->data, end->len, error)
         && g_seekable_seek (G_SEEKABLE (fsc_atomic_file_get_stream (file)), HEADER_BYTES,
                             G_SEEK_SET, NULL, error)
         && fsc_atomic_file_write (file, control->data, control->len, error);
}

static void
free_png (gpointer data)
{
  g_free (((Writer *)data)->shown);
  g_free (data);
}

static gboolean
add_to_folder (gpointer data, cairo_surface_t *image, int frames, GError **error)
{
  Writer *writer = data;
  const FscAnimation *animation = writer->animation;
  g_autoptr (GByteArray) still
      = encode_part (writer, image, (FscRect){ 0, 0, animation->width, animation->height }, error);

  for (int i = 0; still && i < frames; i++)
    {
      g_autofree char *name
          = g_strdup_printf ("frame-%0*u.png", animation->digits, ++writer->count);
      g_autoptr (FscAtomicFile) file = fsc_atomic_file_new_in (animation->file, name, error);

      if (!file || !fsc_atomic_file_write (file, still->data, still->len, error)
          || !fsc_atomic_file_commit (file, error))
        return FALSE;
    }
  return still != NULL;
}

static gboolean
finish_folder (gpointer data, GError **error)
{
  return TRUE;
}

const FscAnimationFormat fsc_animation_png = { FALSE, open_png, add_to_png, finish_png, free_png };
const FscAnimationFormat fsc_animation_frames
    = { TRUE, open_png, add_to_folder, finish_folder, free_png };
