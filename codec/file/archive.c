/* Opening a file, and what is known of it without decoding. */
#include "codec/file/archive-private.h"

#include "codec/base/error.h"
#include "codec/file/digest.h"
#include "codec/image/meta-pack.h"

/* Parsed groups are kept up to so many samples, and no fewer than this. */
#define KEPT_SAMPLES (12 << 20)
#define LEAST_KEPT 3

FscArchiveInfo
fsc_archive_info_make (const FscHeader *header, const GArray *chunks, guint64 bytes)
{
  guint64 metadata_bytes = fsc_directory_count_metadata (header, chunks);
  double counted = bytes - metadata_bytes;

  return (FscArchiveInfo){
    .version = header->version,
    .settings = header->settings,
    .codec = header->codec->codec,
    .has_maps = header->codec->get_code != NULL,
    .shape = header->shape,
    .frames = header->frames,
    .group_frames = header->group_frames,
    .largest_error = header->largest_error,
    .stamp = header->stamp,
    .bytes = bytes,
    .metadata_bytes = metadata_bytes,
    .ratio = fsc_header_get_raw_bytes (header) / counted,
    .bpp = 8 * counted / fsc_header_get_pixels (header),
  };
}

/* The frames do without such a chunk, so damage to it is a fault and no failure. */
static GBytes *
read_optional (FscReader *reader, guint8 type, const char *fault)
{
  const FscChunk *chunk = fsc_reader_find (reader, type);
  GBytes *bytes = chunk ? fsc_reader_read (reader, chunk, NULL) : NULL;

  if (bytes && type == FSC_CHUNK_SOURCES && chunk->size % FSC_DIGEST_BYTES != 0)
    g_clear_pointer (&bytes, g_bytes_unref);
  if (chunk && !bytes)
    g_ptr_array_add (reader->faults, g_strdup (fault));
  return bytes;
}

static GPtrArray *
mark_lossy (const FscArchive *archive)
{
  const FscArchiveInfo *info = &archive->info;
  GPtrArray *metas = g_ptr_array_new_full (info->frames, (GDestroyNotify)fsc_meta_unref);
  FscMeta *const *sources = (FscMeta *const *)archive->source_metas->pdata;

  for (int i = 0; i < info->frames; i++)
    g_ptr_array_add (
        metas, i > 0 && sources[i] == sources[i - 1]
                   ? fsc_meta_ref (metas->pdata[i - 1])
                   : fsc_meta_new_lossy (sources[i], info->ratio, archive->codec->lossy_method));
  return metas;
}

void
fsc_archive_set_source_metas (FscArchive *archive, GPtrArray *metas)
{
  g_return_if_fail (metas->len == (guint)archive->info.frames);

  const FscQuantiser *quantiser = &fsc_meta_or_default (metas->pdata[0])->quantiser;
  gboolean lossy = archive->info.largest_error > 0 || (quantiser->present && !quantiser->exact);

  g_clear_pointer (&archive->source_metas, g_ptr_array_unref);
  g_clear_pointer (&archive->metas, g_ptr_array_unref);
  archive->source_metas = g_ptr_array_ref (metas);
  archive->metas = lossy ? mark_lossy (archive) : g_ptr_array_ref (metas);
}

static gboolean
load_metadata (FscArchive *archive, GError **error)
{
  g_autoptr (GBytes) packed
      = fsc_reader_read_either (archive->reader, FSC_CHUNK_METADATA, "metadata", error);
  g_autoptr (GPtrArray) metas
      = packed ? fsc_meta_unpack (packed, archive->info.frames, error) : NULL;

  if (metas)
    fsc_archive_set_source_metas (archive, metas);
  return metas != NULL;
}

static gboolean
load (FscArchive *archive, GError **error)
{
  FscReader *reader = archive->reader;
  const FscHeader *header = &reader->header;

  if (!header->codec)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "It is an exact archive of files, and not one series");
  archive->codec = header->codec;
  archive->info = fsc_archive_info_make (header, reader->chunks, reader->size);
  archive->n_kept
      = CLAMP (KEPT_SAMPLES / fsc_shape_get_n_samples (&header->shape) / header->group_frames,
               LEAST_KEPT, FSC_MOST_KEPT_GROUPS);
  for (guint i = 0; i < reader->chunks->len; i++)
    if (g_array_index (reader->chunks, FscChunk, i).type == FSC_CHUNK_GROUP)
      g_array_append_val (archive->groups, g_array_index (reader->chunks, FscChunk, i));
  if (!fsc_reader_check_types (reader, (const char[]){ FSC_CHUNK_GROUP, FSC_CHUNK_METADATA, 0 },
                               error)
      || !load_metadata (archive, error))
    return FALSE;
  archive->notes
      = read_optional (reader, FSC_CHUNK_NOTES, "Its measurements are damaged, and lost");
  archive->sources
      = read_optional (reader, FSC_CHUNK_SOURCES, "The digests of its sources are damaged");
  g_ptr_array_extend (archive->faults, reader->faults, NULL, NULL);
  g_ptr_array_add (archive->faults, NULL);
  return TRUE;
}

FscArchive *
fsc_archive_new_from_reader (FscReader *reader, FscContext *context, GError **error)
{
  g_autoptr (FscArchive) archive = g_atomic_rc_box_new0 (FscArchive);

  for (int i = 0; i < FSC_MOST_KEPT_GROUPS; i++)
    g_mutex_init (&archive->kept[i].mutex);
  g_mutex_init (&archive->resident_mutex);
  archive->resident
      = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)fsc_parsed_group_unref);
  archive->context = context;
  archive->groups = g_array_new (FALSE, FALSE, sizeof (FscChunk));
  archive->faults = g_ptr_array_new ();
  archive->reader = fsc_reader_ref (reader);
  if (load (archive, error))
    return g_steal_pointer (&archive);
  fsc_error_name_file (error, reader->path);
  return NULL;
}

FscArchive *
fsc_archive_new_from_stream (GInputStream *seekable, FscContext *context, GError **error)
{
  g_autoptr (FscReader) reader = fsc_reader_new (seekable, error);

  return reader ? fsc_archive_new_from_reader (reader, context, error) : NULL;
}

FscArchive *
fsc_archive_new (GBytes *bytes, FscContext *context, GError **error)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (bytes);

  return fsc_archive_new_from_stream (stream, context, error);
}

FscArchive *
fsc_archive_open (const char *path, FscContext *context, GError **error)
{
  g_autoptr (FscReader) reader = fsc_reader_open (path, error);

  return reader ? fsc_archive_new_from_reader (reader, context, error) : NULL;
}

FscArchive *
fsc_archive_ref (FscArchive *archive)
{
  return g_atomic_rc_box_acquire (archive);
}

static void
archive_clear (gpointer data)
{
  FscArchive *archive = data;

  for (int i = 0; i < FSC_MOST_KEPT_GROUPS; i++)
    {
      g_clear_pointer (&archive->kept[i].group, fsc_parsed_group_unref);
      g_mutex_clear (&archive->kept[i].mutex);
    }
  g_hash_table_unref (archive->resident);
  g_mutex_clear (&archive->resident_mutex);
  fsc_reader_unref (archive->reader);
  g_clear_pointer (&archive->source_metas, g_ptr_array_unref);
  g_clear_pointer (&archive->metas, g_ptr_array_unref);
  g_clear_pointer (&archive->notes, g_bytes_unref);
  g_clear_pointer (&archive->sources, g_bytes_unref);
  g_ptr_array_unref (archive->faults);
  g_array_unref (archive->groups);
}

void
fsc_archive_unref (FscArchive *archive)
{
  g_atomic_rc_box_release_full (archive, archive_clear);
}

const FscArchiveInfo *
fsc_archive_get_info (const FscArchive *archive)
{
  return &archive->info;
}

GBytes *
fsc_archive_get_notes (const FscArchive *archive)
{
  return archive->notes;
}

FscContext *
fsc_archive_get_context (const FscArchive *archive)
{
  return archive->context;
}

GBytes *
fsc_archive_get_sources (const FscArchive *archive)
{
  return archive->sources;
}

FscMeta *
fsc_archive_get_source_meta (const FscArchive *archive, int frame)
{
  return archive->source_metas->pdata[frame];
}

const char *const *
fsc_archive_get_faults (const FscArchive *archive)
{
  return (const char *const *)archive->faults->pdata;
}

gboolean
fsc_archive_is_part (const FscArchive *archive)
{
  return archive->reader->parent != NULL;
}

gboolean
fsc_archive_find_damage (FscArchive *archive, gboolean *missing, const FscProgress *progress,
                         GError **error)
{
  for (guint i = 0; i < archive->groups->len; i++)
    {
      const FscChunk *chunk = &g_array_index (archive->groups, FscChunk, i);
      g_autoptr (GBytes) bytes = fsc_reader_read (archive->reader, chunk, NULL);

      for (int k = 0; k < chunk->frames; k++)
        missing[chunk->first + k] = !bytes;
      if (!fsc_progress_report (progress, (i + 1.0) / archive->groups->len, error))
        return FALSE;
    }
  return TRUE;
}
