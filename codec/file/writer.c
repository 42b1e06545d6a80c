#include "codec/file/writer.h"

#include "codec/file/checksum.h"
#include "codec/file/numbers.h"

struct FscWriter
{
  GOutputStream *stream;
  GArray *chunks;
  guint64 start, size; /* where the file starts in the stream, and its size so far */
};

static gboolean
put (FscWriter *writer, const void *data, gsize size, GError **error)
{
  writer->size += size;
  return size == 0 || g_output_stream_write_all (writer->stream, data, size, NULL, NULL, error);
}

FscWriter *
fsc_writer_new (GOutputStream *stream, int version, GError **error)
{
  guint8 byte = version;
  g_autoptr (FscWriter) writer = g_new0 (FscWriter, 1);

  writer->stream = stream;
  writer->start = G_IS_SEEKABLE (stream) ? g_seekable_tell (G_SEEKABLE (stream)) : 0;
  writer->chunks = g_array_new (FALSE, FALSE, sizeof (FscChunk));
  if (!put (writer, FSC_SIGNATURE, FSC_SIGNATURE_BYTES, error) || !put (writer, &byte, 1, error))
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
fsc_writer_add_unless_empty (FscWriter *writer, guint8 type, GBytes *bytes, GError **error)
{
  return !bytes || g_bytes_get_size (bytes) == 0 || fsc_writer_add (writer, type, bytes, error);
}

gboolean
fsc_writer_add_group (FscWriter *writer, int frames, GBytes *bytes, GError **error)
{
  gboolean done = fsc_writer_add (writer, FSC_CHUNK_GROUP, bytes, error);

  g_array_index (writer->chunks, FscChunk, writer->chunks->len - 1).frames = frames;
  return done;
}

void
fsc_writer_adopt (FscWriter *writer, guint8 type)
{
  guint64 end = g_seekable_tell (G_SEEKABLE (writer->stream)) - writer->start;
  FscChunk chunk = { type, 0, writer->size, end - writer->size };

  g_array_append_val (writer->chunks, chunk);
  writer->size = end;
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
      return g_seekable_seek (G_SEEKABLE (writer->stream), writer->start + chunk.offset, G_SEEK_SET,
                              NULL, error)
             && g_seekable_truncate (G_SEEKABLE (writer->stream), writer->start + chunk.offset,
                                     NULL, error);
    }
  return TRUE;
}

guint64
fsc_writer_get_size (const FscWriter *writer)
{
  return writer->size;
}

gboolean
fsc_writer_finish (FscWriter *writer, const FscHeader *header, GError **error)
{
  g_autoptr (GByteArray) directory = fsc_directory_format (header, writer->chunks);

  return put (writer, directory->data, directory->len, error);
}

const GArray *
fsc_writer_get_chunks (const FscWriter *writer)
{
  return writer->chunks;
}

guint64
fsc_writer_get_overhead (const FscHeader *header, int groups, guint64 bytes)
{
  g_autoptr (GArray) chunks = g_array_new (FALSE, FALSE, sizeof (FscChunk));
  FscHeader worst = *header;

  /* Sizes take the most digits where groups are alike, but for one that rounding may add. */
  FscChunk group = { .size = groups > 1 ? bytes / groups * FSC_MORE_DIGITS : bytes };

  worst.largest_error = header->shape.highest - header->shape.lowest;
  for (int i = 0; i < groups; i++)
    g_array_append_val (chunks, group);

  g_autoptr (GByteArray) directory = fsc_directory_format (&worst, chunks);

  /* The entries of the metadata may lengthen the directory's own size by a digit. */
  return FSC_OPENING_BYTES + directory->len + fsc_header_count_copies (header);
}
