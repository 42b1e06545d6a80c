#include "codec/file/directory.h"

#include "codec/base/error.h"
#include "codec/base/limits.h"

/* A number takes a byte for each seven bits, the lowest first; the top bit says that more follow.
 */
#define DIGIT_BITS 7
#define MORE_DIGITS (1 << DIGIT_BITS)
#define MAX_DIGITS 6

/* So that no sum of a header's numbers overflows. */
#define MAX_HEADER_NUMBER (1 << 24)

/* Past the end it gives zeros, and remembers. */
typedef struct
{
  const guint8 *data;
  gsize left;
  gboolean failed;
} Cursor;

int
fsc_header_get_n_groups (const FscHeader *header)
{
  return (header->frames + header->group_frames - 1) / header->group_frames;
}

int
fsc_header_find_group (const FscHeader *header, int frame)
{
  return frame / header->group_frames;
}

int
fsc_header_get_group_start (const FscHeader *header, int group)
{
  return group * header->group_frames;
}

int
fsc_header_get_group_length (const FscHeader *header, int group)
{
  return MIN (header->group_frames, header->frames - group * header->group_frames);
}

double
fsc_header_get_pixels (const FscHeader *header)
{
  return (double)fsc_shape_get_area (&header->shape) * header->frames;
}

double
fsc_header_get_raw_bytes (const FscHeader *header)
{
  const FscShape *shape = &header->shape;

  return fsc_header_get_pixels (header) * shape->channels * fsc_shape_get_bits (shape) / 8;
}

static void
put_byte (GByteArray *out, guint8 value)
{
  g_byte_array_append (out, &value, 1);
}

static void
put_number (GByteArray *out, guint64 value)
{
  for (; value >= MORE_DIGITS; value >>= DIGIT_BITS)
    put_byte (out, MORE_DIGITS | value % MORE_DIGITS);
  put_byte (out, value);
}

GByteArray *
fsc_directory_format (const FscHeader *header, const GArray *chunks)
{
  GByteArray *out = g_byte_array_new ();
  const FscShape *shape = &header->shape;

  put_number (out, header->codec->codec);
  put_number (out, shape->width);
  put_number (out, shape->height);
  put_number (out, shape->channels);
  put_number (out, shape->lowest < 0 ? -2 * shape->lowest - 1 : 2 * shape->lowest);
  put_number (out, shape->highest - shape->lowest);
  put_number (out, header->frames);
  put_number (out, header->group_frames);
  put_number (out, header->largest_error);
  put_number (out, header->stamp);
  for (guint i = 0; i < chunks->len; i++)
    {
      const FscChunk *chunk = &g_array_index (chunks, FscChunk, i);

      put_byte (out, chunk->type);
      put_number (out, chunk->size);
      for (int shift = 0; shift < 32; shift += 8)
        put_byte (out, chunk->checksum >> shift);
    }
  return out;
}

static guint8
take_byte (Cursor *cursor)
{
  if (cursor->left == 0)
    {
      cursor->failed = TRUE;
      return 0;
    }
  cursor->left--;
  return *cursor->data++;
}

static guint64
take_number (Cursor *cursor)
{
  guint64 value = 0;

  for (int digit = 0; digit < MAX_DIGITS; digit++)
    {
      guint8 byte = take_byte (cursor);

      value |= (guint64)(byte % MORE_DIGITS) << (digit * DIGIT_BITS);
      if (byte < MORE_DIGITS)
        return value;
    }
  cursor->failed = TRUE;
  return 0;
}

static int
take_header_number (Cursor *cursor)
{
  guint64 value = take_number (cursor);

  cursor->failed |= value > MAX_HEADER_NUMBER;
  return cursor->failed ? 0 : (int)value;
}

static void
take_header (Cursor *cursor, FscHeader *header)
{
  FscShape *shape = &header->shape;

  header->codec = fsc_codec_find (take_header_number (cursor), FSC_FORMAT_VERSION);
  shape->width = take_header_number (cursor);
  shape->height = take_header_number (cursor);
  shape->channels = take_header_number (cursor);

  int folded = take_header_number (cursor);

  shape->lowest = folded % 2 ? -(folded + 1) / 2 : folded / 2;
  shape->highest = shape->lowest + take_header_number (cursor);
  header->frames = take_header_number (cursor);
  header->group_frames = take_header_number (cursor);
  header->largest_error = take_header_number (cursor);
  header->stamp = take_number (cursor);
}

static gboolean
check_header (const FscHeader *header, GError **error)
{
  if (!header->codec)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED, "It uses a codec that this version lacks");
  if (!fsc_shape_check (&header->shape, error))
    return FALSE;
  if (header->frames < 1 || header->frames > FSC_MAX_FRAMES)
    return fsc_fail (error, FSC_ERROR_LIMIT, "It claims %d frames; a file holds from 1 to %d",
                     header->frames, FSC_MAX_FRAMES);

  if (header->group_frames < 1
      || header->group_frames > header->codec->get_group_length (&header->shape, NULL))
    return fsc_fail (error, FSC_ERROR_DAMAGED, "It claims groups of %d frames",
                     header->group_frames);
  return TRUE;
}

GArray *
fsc_directory_parse (GBytes *bytes, FscHeader *header, GError **error)
{
  g_autoptr (GArray) chunks = g_array_new (FALSE, FALSE, sizeof (FscChunk));
  Cursor cursor = { g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };
  guint64 offset = FSC_OPENING_BYTES;

  take_header (&cursor, header);
  while (cursor.left > 0 && !cursor.failed)
    {
      FscChunk chunk = { .offset = offset };

      chunk.type = take_byte (&cursor);
      chunk.size = take_number (&cursor);
      for (int shift = 0; shift < 32; shift += 8)
        chunk.checksum |= (guint32)take_byte (&cursor) << shift;
      cursor.failed |= !g_uint64_checked_add (&offset, offset, chunk.size);
      g_array_append_val (chunks, chunk);
    }
  if (cursor.failed)
    {
      fsc_fail (error, FSC_ERROR_DAMAGED, "Its directory is damaged");
      return NULL;
    }
  return check_header (header, error) ? g_steal_pointer (&chunks) : NULL;
}
