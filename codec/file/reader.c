#include "codec/file/reader.h"

#include "codec/base/error.h"
#include "codec/file/checksum.h"

#include <stdio.h>

static gboolean
fail_damaged (GError **error)
{
  return fsc_fail (error, FSC_ERROR_DAMAGED, "The file is cut short or damaged");
}

gboolean
fsc_reader_sniff (const char *path)
{
  FILE *file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? fopen (path, "rbe") : NULL;
  char signature[FSC_SIGNATURE_BYTES];

  if (!file)
    return FALSE;

  gboolean found = fread (signature, sizeof signature, 1, file) == 1
                   && memcmp (signature, FSC_SIGNATURE, sizeof signature) == 0;

  fclose (file);
  return found;
}

gboolean
fsc_reader_read_at (FscReader *reader, guint64 offset, void *buffer, gsize size, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&reader->mutex);
  gsize found;

  if (!g_seekable_seek (G_SEEKABLE (reader->stream), offset, G_SEEK_SET, NULL, error)
      || !g_input_stream_read_all (reader->stream, buffer, size, &found, NULL, error))
    return FALSE;
  return found == size || fail_damaged (error);
}

GBytes *
fsc_reader_read (FscReader *reader, const FscChunk *chunk, GError **error)
{
  g_autofree guint8 *data = g_try_malloc (MAX (chunk->size, 1));

  if (!data)
    {
      fsc_fail (error, FSC_ERROR_LIMIT, "There is not enough memory to read the file");
      return NULL;
    }
  if (!fsc_reader_read_at (reader, chunk->offset, data, chunk->size, error))
    return NULL;
  if (fsc_checksum_add (0, data, chunk->size) != chunk->checksum)
    {
      fsc_fail (error, FSC_ERROR_DAMAGED, "The file is damaged: a checksum does not match");
      return NULL;
    }
  return g_bytes_new_take (g_steal_pointer (&data), chunk->size);
}

static gboolean
read_opening (FscReader *reader, GError **error)
{
  guint8 opening[FSC_OPENING_BYTES] = { 0 };

  if (!fsc_reader_read_at (reader, 0, opening, MIN (reader->size, sizeof opening), error))
    return FALSE;
  if (memcmp (opening, FSC_SIGNATURE, FSC_SIGNATURE_BYTES) != 0)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "It is not an .fsc file, or its start is damaged");
  if (reader->size < FSC_OPENING_BYTES + FSC_CLOSING_BYTES)
    return fail_damaged (error);
  if (opening[FSC_SIGNATURE_BYTES] != FSC_FORMAT_VERSION)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                     "The file is damaged, or comes from a later Fractoscope (format version %d)",
                     opening[FSC_SIGNATURE_BYTES]);
  return TRUE;
}

static gboolean
read_directory (FscReader *reader, GError **error)
{
  guint64 end = reader->size - FSC_CLOSING_BYTES;
  guint32 closing[2];

  if (!fsc_reader_read_at (reader, end, closing, sizeof closing, error))
    return FALSE;

  FscChunk place
      = { .size = GUINT32_FROM_LE (closing[0]), .checksum = GUINT32_FROM_LE (closing[1]) };

  if (place.size > end - FSC_OPENING_BYTES)
    return fail_damaged (error);
  place.offset = end - place.size;

  g_autoptr (GBytes) bytes = fsc_reader_read (reader, &place, error);

  if (!bytes)
    return FALSE;
  reader->chunks = fsc_directory_parse (bytes, &reader->header, error);
  if (!reader->chunks)
    return FALSE;

  guint64 filled = FSC_OPENING_BYTES;

  for (guint i = 0; i < reader->chunks->len; i++)
    filled += g_array_index (reader->chunks, FscChunk, i).size;
  return filled == place.offset || fail_damaged (error);
}

FscReader *
fsc_reader_new (GInputStream *stream, GError **error)
{
  g_autoptr (FscReader) reader = g_new0 (FscReader, 1);

  reader->stream = g_object_ref (stream);
  g_mutex_init (&reader->mutex);
  if (!g_seekable_seek (G_SEEKABLE (stream), 0, G_SEEK_END, NULL, error))
    return NULL;
  reader->size = g_seekable_tell (G_SEEKABLE (stream));
  if (!read_opening (reader, error) || !read_directory (reader, error))
    return NULL;

  for (guint i = 0; i < reader->chunks->len; i++)
    {
      g_autoptr (GBytes) bytes
          = fsc_reader_read (reader, &g_array_index (reader->chunks, FscChunk, i), error);

      if (!bytes)
        return NULL;
    }
  return g_steal_pointer (&reader);
}

void
fsc_reader_free (FscReader *reader)
{
  g_clear_pointer (&reader->chunks, g_array_unref);
  g_object_unref (reader->stream);
  g_mutex_clear (&reader->mutex);
  g_free (reader);
}
