#include "codec/file/directory.h"

#include "codec/base/error.h"
#include "codec/base/limits.h"
#include "codec/file/checksum.h"
#include "codec/file/settings.h"

/* So that no sum of a header's numbers overflows. */
#define MAX_HEADER_NUMBER (1 << 24)
#define MAX_CHUNK_BYTES ((guint64)1 << 48)

/* In version 2 the first number is this times the codec's version, plus the codec; or 0. */
#define CODECS 16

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

int
fsc_header_count_copies (const FscHeader *header)
{
  return header->version > 1 && (!header->codec || header->frames > header->group_frames) ? 2 : 1;
}

guint32
fsc_directory_checksum (int version, const void *data, gsize size)
{
  guint8 opening[FSC_OPENING_BYTES] = FSC_SIGNATURE;

  opening[FSC_SIGNATURE_BYTES] = version;
  return fsc_checksum_add (version > 1 ? fsc_checksum_add (0, opening, sizeof opening) : 0, data,
                           size);
}

static void
put_word (GByteArray *out, guint32 value)
{
  value = GUINT32_TO_LE (value);
  g_byte_array_append (out, (const guint8 *)&value, sizeof value);
}

static void
put_header (GByteArray *out, const FscHeader *header)
{
  const FscShape *shape = &header->shape;
  const FscCodecOps *codec = header->codec;

  fsc_put_number (out,
                  !codec ? 0 : codec->codec + (header->version > 1 ? CODECS * codec->version : 0));
  if (!codec)
    return;
  fsc_put_number (out, shape->width);
  fsc_put_number (out, shape->height);
  fsc_put_number (out, shape->channels);
  fsc_put_signed (out, shape->lowest);
  fsc_put_number (out, shape->highest - shape->lowest);
  if (header->version == 1)
    {
      fsc_put_number (out, header->frames);
      fsc_put_number (out, header->group_frames);
    }
  fsc_put_number (out, header->largest_error);
  if (header->version == 1)
    fsc_put_number (out, header->stamp);
  else
    fsc_put_settings (out, &header->settings);
}

static void
put_chunk (GByteArray *out, const FscChunk *chunk, int version)
{
  guint8 type = chunk->type == FSC_CHUNK_GROUP && version > 1 ? chunk->frames : chunk->type;

  g_byte_array_append (out, &type, 1);
  fsc_put_number (out, chunk->size);
  put_word (out, chunk->checksum);
}

GByteArray *
fsc_directory_format (const FscHeader *header, const GArray *chunks)
{
  GByteArray *out = g_byte_array_new ();
  g_autoptr (GByteArray) size = g_byte_array_new ();

  put_header (out, header);
  for (guint i = 0; i < chunks->len; i++)
    put_chunk (out, &g_array_index (chunks, FscChunk, i), header->version);

  guint32 checksum = fsc_directory_checksum (header->version, out->data, out->len);

  fsc_put_number (size, out->len);
  if (header->version == 1)
    put_word (out, out->len);
  for (guint i = size->len; header->version > 1 && i-- > 0;)
    g_byte_array_append (out, &size->data[i], 1);
  put_word (out, checksum);
  if (fsc_header_count_copies (header) > 1)
    {
      guint length = out->len;

      g_byte_array_set_size (out, 2 * length);
      memcpy (out->data + length, out->data, length);
    }
  return out;
}

guint64
fsc_directory_count_metadata (const FscHeader *header, const GArray *chunks)
{
  g_autoptr (GByteArray) entries = g_byte_array_new ();
  guint64 bytes = 0;

  for (guint i = 0; i < chunks->len; i++)
    {
      const FscChunk *chunk = &g_array_index (chunks, FscChunk, i);

      if (chunk->type == FSC_CHUNK_GROUP)
        continue;
      bytes += chunk->size;
      if (header->version > 1)
        put_chunk (entries, chunk, header->version);
    }
  return bytes + (guint64)entries->len * fsc_header_count_copies (header);
}

static void
take_series (FscByteCursor *cursor, FscHeader *header)
{
  FscShape *shape = &header->shape;

  shape->width = fsc_take_number (cursor, MAX_HEADER_NUMBER);
  shape->height = fsc_take_number (cursor, MAX_HEADER_NUMBER);
  shape->channels = fsc_take_number (cursor, MAX_HEADER_NUMBER);
  shape->lowest = fsc_take_signed (cursor, MAX_HEADER_NUMBER);
  shape->highest = shape->lowest + (int)fsc_take_number (cursor, MAX_HEADER_NUMBER);
  if (header->version == 1)
    {
      header->frames = fsc_take_number (cursor, MAX_HEADER_NUMBER);
      header->group_frames = fsc_take_number (cursor, MAX_HEADER_NUMBER);
    }
  header->largest_error = fsc_take_number (cursor, MAX_HEADER_NUMBER);
  header->settings.codec = header->codec->codec;
  if (header->version == 1)
    header->stamp = fsc_take_number (cursor, G_MAXUINT32);
  else
    fsc_take_settings (cursor, &header->settings);
}

static GArray *
take_chunks (FscByteCursor *cursor, FscHeader *header)
{
  GArray *chunks = g_array_new (FALSE, FALSE, sizeof (FscChunk));
  guint64 offset = FSC_OPENING_BYTES;
  int frames = 0;

  while (cursor->left > 0 && !cursor->failed)
    {
      FscChunk chunk = { .offset = offset, .first = frames };

      fsc_take_bytes (cursor, &chunk.type, 1);
      chunk.size = fsc_take_number (cursor, MAX_CHUNK_BYTES);
      fsc_take_bytes (cursor, &chunk.checksum, sizeof chunk.checksum);
      chunk.checksum = GUINT32_FROM_LE (chunk.checksum);
      if (header->version == 1 && chunk.type == FSC_CHUNK_GROUP)
        chunk.frames = MIN (header->group_frames, header->frames - frames);
      else if (header->version > 1 && chunk.type <= FSC_GROUP_MAX_FRAMES)
        {
          chunk.frames = chunk.type;
          chunk.type = FSC_CHUNK_GROUP;
          header->group_frames = MAX (header->group_frames, chunk.frames);
        }
      frames += chunk.frames;
      offset += chunk.size;
      cursor->failed
          |= offset > MAX_CHUNK_BYTES || frames > MAX_HEADER_NUMBER
             || (chunk.type == FSC_CHUNK_GROUP
                 && (chunk.frames < 1 || chunk.size < (gsize)chunk.frames * FSC_CHECKSUM_BYTES));
      g_array_append_val (chunks, chunk);
    }
  cursor->failed |= header->version == 1 && frames != header->frames;
  header->frames = frames;
  return chunks;
}

static gboolean
check_series (const FscHeader *header, GError **error)
{
  const FscRect *protect = &header->settings.protect;

  if (!fsc_shape_check (&header->shape, error))
    return FALSE;
  if (header->frames < 1 || header->frames > FSC_MAX_FRAMES)
    return fsc_fail (error, FSC_ERROR_LIMIT, "It claims %d frames; a file holds from 1 to %d",
                     header->frames, FSC_MAX_FRAMES);
  if (header->group_frames > header->codec->get_group_length (&header->shape, NULL))
    return fsc_fail (error, FSC_ERROR_DAMAGED, "It claims groups of %d frames",
                     header->group_frames);
  if (protect->x + protect->width > header->shape.width
      || protect->y + protect->height > header->shape.height)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "It claims a protected region outside the image");
  return TRUE;
}

GArray *
fsc_directory_parse (GBytes *bytes, int version, FscHeader *header, GError **error)
{
  FscByteCursor cursor = fsc_byte_cursor_make (bytes);
  int content = fsc_take_number (&cursor, MAX_HEADER_NUMBER);

  *header = (FscHeader){ version };
  if (version == 1 || content > 0)
    {
      header->codec = version == 1 ? fsc_codec_find (content, 1)
                                   : fsc_codec_find (content % CODECS, content / CODECS);
      if (!header->codec)
        {
          fsc_fail (error, FSC_ERROR_UNSUPPORTED, "It uses codec %d, which this version lacks",
                    content);
          return NULL;
        }
      take_series (&cursor, header);
    }

  g_autoptr (GArray) chunks = take_chunks (&cursor, header);

  if (cursor.failed)
    fsc_fail (error, FSC_ERROR_DAMAGED, "Its directory is damaged");
  else if (!header->codec || check_series (header, error))
    return g_steal_pointer (&chunks);
  return NULL;
}
