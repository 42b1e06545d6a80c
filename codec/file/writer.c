#include "codec/file/writer.h"

#include "codec/file/checksum.h"

struct FscWriter
{
  GOutputStream *stream;
  GArray *chunks;
  guint64 size;
};

static gboolean
put (FscWriter *writer, const void *data, gsize size, GError **error)
{
  writer->size += size;
  return size == 0 || g_output_stream_write_all (writer->stream, data, size, NULL, NULL, error);
}

FscWriter *
fsc_writer_new (GOutputStream *stream, GError **error)
{
  static const guint8 version = FSC_FORMAT_VERSION;
  g_autoptr (FscWriter) writer = g_new0 (FscWriter, 1);

  writer->stream = stream;
  writer->chunks = g_array_new (FALSE, FALSE, sizeof (FscChunk));
  if (!put (writer, FSC_SIGNATURE, FSC_SIGNATURE_BYTES, error) || !put (writer, &version, 1, error))
    return NULL;
  return g_steal_pointer (&writer);
}

void
fsc_writer_free (FscWriter *writer)
{
  g_array_unref (writer->chunks);
  g_free (writer);
}

gboolean
fsc_writer_add (FscWriter *writer, guint8 type, GBytes *bytes, GError **error)
{
  gsize size;
  const void *data = g_bytes_get_data (bytes, &size);
  FscChunk chunk = { type, fsc_checksum_add (0, data, size), writer->size, size };

  g_array_append_val (writer->chunks, chunk);
  return put (writer, data, size, error);
}

gboolean
fsc_writer_rewind (FscWriter *writer, int groups, GError **error)
{
  for (guint i = 0; i < writer->chunks->len; i++)
    {
      FscChunk chunk = g_array_index (writer->chunks, FscChunk, i);

      if (chunk.type != FSC_CHUNK_GROUP || groups-- > 0)
        continue;
      g_array_set_size (writer->chunks, i);
      writer->size = chunk.offset;
      return g_seekable_seek (G_SEEKABLE (writer->stream), chunk.offset, G_SEEK_SET, NULL, error)
             && g_seekable_truncate (G_SEEKABLE (writer->stream), chunk.offset, NULL, error);
    }
  return TRUE;
}

gboolean
fsc_writer_finish (FscWriter *writer, const FscHeader *header, GError **error)
{
  g_autoptr (GByteArray) directory = fsc_directory_format (header, writer->chunks);
  guint32 closing[] = {
    GUINT32_TO_LE (directory->len),
    GUINT32_TO_LE (fsc_checksum_add (0, directory->data, directory->len)),
  };

  G_STATIC_ASSERT (sizeof closing == FSC_CLOSING_BYTES);
  return put (writer, directory->data, directory->len, error)
         && put (writer, closing, sizeof closing, error);
}

guint64
fsc_writer_get_size (const FscWriter *writer)
{
  return writer->size;
}

guint64
fsc_writer_get_overhead (const FscHeader *header, guint64 group_bytes, guint64 metadata_bytes)
{
  g_autoptr (GArray) chunks = g_array_new (FALSE, FALSE, sizeof (FscChunk));
  FscChunk group = { .size = group_bytes }, metadata = { .size = metadata_bytes };
  FscHeader worst = *header;

  worst.largest_error = header->shape.highest - header->shape.lowest;
  if (metadata_bytes > 0)
    g_array_append_val (chunks, metadata);
  for (int i = 0; i < fsc_header_get_n_groups (header); i++)
    g_array_append_val (chunks, group);

  g_autoptr (GByteArray) directory = fsc_directory_format (&worst, chunks);

  return FSC_OPENING_BYTES + directory->len + FSC_CLOSING_BYTES;
}
