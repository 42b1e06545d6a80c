/* Writing an opened file again, without encoding. */
#include "codec/file/archive-private.h"

#include "codec/base/error.h"
#include "codec/file/writer.h"
#include "codec/image/meta-pack.h"
#include "codec/io/atomic-file.h"

/* Ratios nearer than this are the same. */
#define SAME_RATIO 1.02

static GBytes *
pack_stripped (const FscArchive *archive, GError **error)
{
  g_autoptr (GPtrArray) metas = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_meta_unref);

  for (int i = 0; i < archive->info.frames; i++)
    g_ptr_array_add (metas, fsc_meta_new_stripped (archive->source_metas->pdata[i]));
  return fsc_meta_pack_checked ((FscMeta **)metas->pdata, metas->len, error);
}

/* The groups and, unless identity is to go, the chunks that this version does not know. */
static gboolean
copy_other_chunks (FscArchive *archive, gboolean strip, FscWriter *writer,
                   const FscProgress *progress, GError **error)
{
  static const char held[]
      = { FSC_CHUNK_METADATA, FSC_CHUNK_METADATA_COPY, FSC_CHUNK_NOTES, FSC_CHUNK_SOURCES, 0 };
  const GArray *chunks = archive->reader->chunks;

  for (guint i = 0; i < chunks->len; i++)
    {
      const FscChunk *chunk = &g_array_index (chunks, FscChunk, i);
      gboolean is_group = chunk->type == FSC_CHUNK_GROUP;

      if (strchr (held, chunk->type) || (strip && !is_group))
        continue;

      g_autoptr (GBytes) bytes = fsc_reader_read (archive->reader, chunk, error);

      if (!bytes
          || !(is_group ? fsc_writer_add_group (writer, chunk->frames, bytes, error)
                        : fsc_writer_add (writer, chunk->type, bytes, error))
          || !fsc_progress_report (progress, (i + 1.0) / chunks->len, error))
        return FALSE;
    }
  return TRUE;
}

static GBytes *
read_metadata (FscArchive *archive, GError **error)
{
  const FscChunk *chunk = fsc_reader_find (archive->reader, FSC_CHUNK_METADATA);
  const FscChunk *copy = fsc_reader_find (archive->reader, FSC_CHUNK_METADATA_COPY);
  GBytes *bytes = chunk ? fsc_reader_read (archive->reader, chunk, copy ? NULL : error)
                        : g_bytes_new (NULL, 0);

  return bytes || !copy ? bytes : fsc_reader_read (archive->reader, copy, error);
}

static gboolean
save (FscArchive *archive, GBytes *notes, gboolean strip, const char *path,
      const FscProgress *progress, GError **error)
{
  FscHeader header = archive->reader->header;
  const char *whole[] = { fsc_archive_is_part (archive) ? archive->reader->path : NULL, NULL };

  header.settings.strip_metadata |= strip;
  if (!fsc_output_check (path, FSC_OVERWRITE_ALLOWED, whole, error))
    return FALSE;

  g_autoptr (GBytes) metadata
      = strip ? pack_stripped (archive, error) : read_metadata (archive, error);
  g_autoptr (FscAtomicFile) file
      = metadata ? fsc_atomic_file_new (path, FSC_OVERWRITE_ALLOWED, error) : NULL;
  g_autoptr (FscWriter) writer
      = file ? fsc_writer_new (fsc_atomic_file_get_stream (file), header.version, error) : NULL;

  return writer && fsc_writer_add_unless_empty (writer, FSC_CHUNK_METADATA, metadata, error)
         && copy_other_chunks (archive, strip, writer, progress, error)
         && fsc_writer_add_unless_empty (writer, FSC_CHUNK_SOURCES, archive->sources, error)
         && (fsc_header_count_copies (&header) == 1
             || fsc_writer_add_unless_empty (writer, FSC_CHUNK_METADATA_COPY, metadata, error))
         && fsc_writer_add_unless_empty (writer, FSC_CHUNK_NOTES, notes, error)
         && fsc_writer_finish (writer, &header, error) && fsc_atomic_file_commit (file, error);
}

gboolean
fsc_archive_save (FscArchive *archive, GBytes *notes, const char *path, const FscProgress *progress,
                  GError **error)
{
  return save (archive, notes, FALSE, path, progress, error);
}

gboolean
fsc_archive_save_stripped (FscArchive *archive, GBytes *notes, const char *path,
                           const FscProgress *progress, GError **error)
{
  return save (archive, notes, TRUE, path, progress, error);
}

static char *
describe_fidelity (const FscArchiveInfo *info)
{
  return info->largest_error == 0 ? g_strdup ("is lossless")
                                  : g_strdup_printf ("is at %.1f:1 with a largest error of %d",
                                                     info->ratio, info->largest_error);
}

char *
fsc_archive_describe_loss (FscArchive *archive, const char *path)
{
  const FscArchiveInfo *info = &archive->info;
  g_autoptr (FscReader) reader = fsc_reader_open (path, NULL);
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *ours = describe_fidelity (info);

  if (reader && !reader->header.codec)
    return g_strdup_printf ("%s keeps its files byte for byte, and this encoding does not.", name);
  if (info->largest_error == 0 || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return NULL;
  if (!reader)
    return g_strdup_printf ("%s may be an original, and this encoding %s.", name, ours);

  FscArchiveInfo old = fsc_archive_info_make (&reader->header, reader->chunks, reader->size);
  g_autofree char *theirs = describe_fidelity (&old);

  if (info->largest_error <= old.largest_error && info->ratio <= SAME_RATIO * old.ratio)
    return NULL;
  return g_strdup_printf ("%s %s, and this encoding %s.", name, theirs, ours);
}
