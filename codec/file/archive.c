#include "codec/file/archive.h"

#include "codec/base/error.h"
#include "codec/file/attempt.h"
#include "codec/file/checksum.h"
#include "codec/file/reader.h"
#include "codec/file/writer.h"
#include "codec/image/meta-pack.h"
#include "codec/io/atomic-file.h"

/* Parsed groups are kept up to so many samples, within the two bounds. */
#define KEPT_SAMPLES (12 << 20)
#define LEAST_KEPT 3
#define MOST_KEPT 16

#define MOST_RESIDENT_BYTES ((gsize)3 << 30)

typedef struct
{
  GMutex mutex;
  int index;
  gpointer group;
} KeptGroup;

struct FscArchive
{
  FscReader *reader;
  const FscHeader *header;
  const FscCodecOps *codec;
  FscContext *context;
  FscArchiveInfo info;
  char *path;         /* NULL for a file without a name */
  GArray *groups;     /* the FscChunk of each */
  guint32 *checksums; /* of each frame's pixels, little-endian */
  GPtrArray *metas;   /* of the decoded frames */
  GBytes *notes;

  /* Group n is kept in slot n % n_kept, so that neighbours never wait for each other. */
  KeptGroup kept[MOST_KEPT];
  int n_kept;

  GMutex resident_mutex;
  GPtrArray *resident; /* the first groups, in a device's memory */
};

FscArchiveInfo
fsc_archive_info_make (const FscHeader *header, guint64 bytes, guint64 metadata_bytes)
{
  double counted = bytes - metadata_bytes;

  return (FscArchiveInfo){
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

/* Sorts the chunks by type. `metadata` stays NULL where the file has none. */
static gboolean
take_chunks (FscArchive *archive, GBytes **metadata, GError **error)
{
  FscReader *reader = archive->reader;
  guint64 metadata_bytes = 0;

  for (guint i = 0; i < reader->chunks->len; i++)
    {
      const FscChunk *chunk = &g_array_index (reader->chunks, FscChunk, i);

      if (chunk->type == FSC_CHUNK_GROUP)
        g_array_append_val (archive->groups, *chunk);
      else if (chunk->type == FSC_CHUNK_METADATA || chunk->type == FSC_CHUNK_NOTES)
        {
          GBytes **bytes = chunk->type == FSC_CHUNK_NOTES ? &archive->notes : metadata;

          if (*bytes)
            return fsc_fail (error, FSC_ERROR_DAMAGED, "It has two '%c' chunks", chunk->type);
          *bytes = fsc_reader_read (reader, chunk, error);
          if (!*bytes)
            return FALSE;
          metadata_bytes += chunk->size;
        }
      else if (!g_ascii_islower (chunk->type))
        return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                         "It has a chunk of type %d, which this version cannot read", chunk->type);
    }
  archive->info = fsc_archive_info_make (&reader->header, reader->size, metadata_bytes);
  return TRUE;
}

/* A group's chunk holds the checksum of each of its frames, and then its code. */
static gsize
get_code_offset (const FscArchive *archive, int group)
{
  return (gsize)fsc_header_get_group_length (&archive->reader->header, group) * FSC_CHECKSUM_BYTES;
}

static gboolean
take_checksums (FscArchive *archive, GError **error)
{
  const FscHeader *header = &archive->reader->header;
  int count = fsc_header_get_n_groups (header);

  if (archive->groups->len != (guint)count)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "It has %u groups of frames in place of %d",
                     archive->groups->len, count);
  archive->checksums = g_new (guint32, header->frames);
  for (int i = 0; i < count; i++)
    {
      const FscChunk *chunk = &g_array_index (archive->groups, FscChunk, i);
      guint32 *checksums = archive->checksums + (gsize)i * header->group_frames;
      gsize size = get_code_offset (archive, i);

      if (chunk->size < size)
        return fsc_fail (error, FSC_ERROR_DAMAGED, "Its group %d is too short", i + 1);
      if (!fsc_reader_read_at (archive->reader, chunk->offset, checksums, size, error))
        return FALSE;
    }
  return TRUE;
}

static void
mark_lossy (FscArchive *archive)
{
  const FscArchiveInfo *info = &archive->info;
  const char *method = archive->codec->lossy_method;
  g_autoptr (FscMeta) bare = fsc_meta_new_lossy (NULL, info->ratio, method);

  for (int i = 0; i < info->frames; i++)
    {
      g_autoptr (FscMeta) source = archive->metas->pdata[i];

      archive->metas->pdata[i]
          = source ? fsc_meta_new_lossy (source, info->ratio, method) : fsc_meta_ref (bare);
    }
}

static gboolean
load (FscArchive *archive, GError **error)
{
  g_autoptr (GBytes) metadata = NULL;
  const FscHeader *header = archive->header = &archive->reader->header;

  archive->codec = header->codec;
  archive->n_kept
      = CLAMP (KEPT_SAMPLES / fsc_shape_get_n_samples (&header->shape) / header->group_frames,
               LEAST_KEPT, MOST_KEPT);
  g_ptr_array_set_free_func (archive->resident, archive->codec->unref);

  if (!take_chunks (archive, &metadata, error) || !take_checksums (archive, error))
    return FALSE;
  if (!metadata)
    metadata = g_bytes_new (NULL, 0);
  archive->metas = fsc_meta_unpack (metadata, archive->info.frames, error);
  if (!archive->metas)
    return FALSE;

  const FscQuantiser *quantiser = &fsc_meta_or_default (archive->metas->pdata[0])->quantiser;

  if (archive->info.largest_error > 0 || (quantiser->present && !quantiser->exact))
    mark_lossy (archive);
  return TRUE;
}

FscArchive *
fsc_archive_new_from_stream (GInputStream *seekable, FscContext *context, GError **error)
{
  g_autoptr (FscArchive) archive = g_atomic_rc_box_new0 (FscArchive);

  for (int i = 0; i < MOST_KEPT; i++)
    g_mutex_init (&archive->kept[i].mutex);
  g_mutex_init (&archive->resident_mutex);
  archive->resident = g_ptr_array_new ();
  archive->context = context;
  archive->groups = g_array_new (FALSE, FALSE, sizeof (FscChunk));
  archive->reader = fsc_reader_new (seekable, error);
  return archive->reader && load (archive, error) ? g_steal_pointer (&archive) : NULL;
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
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);

  if (!stream)
    return NULL;

  FscArchive *archive = fsc_archive_new_from_stream (G_INPUT_STREAM (stream), context, error);

  if (archive)
    archive->path = g_strdup (path);
  else
    fsc_error_name_file (error, path);
  return archive;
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

  for (int i = 0; i < MOST_KEPT; i++)
    {
      if (archive->kept[i].group)
        archive->codec->unref (archive->kept[i].group);
      g_mutex_clear (&archive->kept[i].mutex);
    }
  g_ptr_array_unref (archive->resident);
  g_mutex_clear (&archive->resident_mutex);
  g_clear_pointer (&archive->reader, fsc_reader_free);
  g_clear_pointer (&archive->metas, g_ptr_array_unref);
  g_clear_pointer (&archive->notes, g_bytes_unref);
  g_array_unref (archive->groups);
  g_free (archive->checksums);
  g_free (archive->path);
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

GBytes *
fsc_archive_read_bytes (FscArchive *archive, int frame, GError **error)
{
  g_return_val_if_fail (frame >= 0 && frame < archive->info.frames, NULL);

  int group = fsc_header_find_group (archive->header, frame);
  gsize start = get_code_offset (archive, group);
  g_autoptr (GBytes) chunk
      = fsc_reader_read (archive->reader, &g_array_index (archive->groups, FscChunk, group), error);

  return chunk ? g_bytes_new_from_bytes (chunk, start, g_bytes_get_size (chunk) - start) : NULL;
}

int
fsc_archive_get_slice (const FscArchive *archive, int frame)
{
  return frame
         - fsc_header_get_group_start (archive->header,
                                       fsc_header_find_group (archive->header, frame));
}

static gpointer
parse_group (FscArchive *archive, int index, GError **error)
{
  g_autoptr (GBytes) bytes = fsc_archive_read_bytes (
      archive, fsc_header_get_group_start (archive->header, index), error);

  return bytes ? archive->codec->parse (bytes, &archive->info.shape,
                                        fsc_header_get_group_length (archive->header, index),
                                        archive->context, error)
               : NULL;
}

static gpointer
find_resident (FscArchive *archive, guint index)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&archive->resident_mutex);

  return index < archive->resident->len ? archive->codec->ref (archive->resident->pdata[index])
                                        : NULL;
}

/* A reference to the parsed group that holds `frame`. */
static gpointer
get_group (FscArchive *archive, int frame, GError **error)
{
  g_return_val_if_fail (frame >= 0 && frame < archive->info.frames, NULL);

  int index = fsc_header_find_group (archive->header, frame);
  gpointer resident = find_resident (archive, index);

  if (resident)
    return resident;

  KeptGroup *kept = &archive->kept[index % archive->n_kept];
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&kept->mutex);

  if (!kept->group || kept->index != index)
    {
      g_clear_pointer (&kept->group, archive->codec->unref);
      kept->index = index;
      kept->group = parse_group (archive, index, error);
    }
  return kept->group ? archive->codec->ref (kept->group) : NULL;
}

FscStackGroup *
fsc_archive_read_group (FscArchive *archive, int frame, GError **error)
{
  g_return_val_if_fail (archive->info.codec == FSC_CODEC_STACK, NULL);

  return get_group (archive, frame, error);
}

FscCode *
fsc_archive_read_code (FscArchive *archive, int frame, GError **error)
{
  g_return_val_if_fail (archive->info.has_maps, NULL);

  gpointer group = get_group (archive, frame, error);
  FscCode *code
      = group ? archive->codec->get_code (group, fsc_archive_get_slice (archive, frame), error)
              : NULL;

  g_clear_pointer (&group, archive->codec->unref);
  return code;
}

void
fsc_archive_make_resident (FscArchive *archive, const FscProgress *progress)
{
  gsize bytes = 0;

  if (!archive->codec->get_size_bytes || !archive->context->device)
    return;
  for (guint i = 0; i < archive->groups->len && bytes < MOST_RESIDENT_BYTES
                    && !fsc_progress_is_cancelled (progress);
       i++)
    {
      gpointer group = get_group (archive, fsc_header_get_group_start (archive->header, i), NULL);
      g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&archive->resident_mutex);

      /* A card that is full needs the room for drawing. */
      if (!group)
        {
          g_ptr_array_set_size (archive->resident, 0);
          return;
        }
      bytes += archive->codec->get_size_bytes (group);
      if (i == archive->resident->len)
        g_ptr_array_add (archive->resident, g_steal_pointer (&group));
      g_clear_pointer (&group, archive->codec->unref);
    }
}

/* Takes a decoded frame, or NULL after a failure, and gives it with its metadata if it is right. */
static FscImage *
finish_frame (const FscArchive *archive, int frame, FscImage *decoded, GError **error)
{
  g_autoptr (FscImage) image = decoded;

  if (image && fsc_checksum_pixels (image) == GUINT32_FROM_LE (archive->checksums[frame]))
    return fsc_image_new_with_meta (image, archive->metas->pdata[frame]);
  if (image)
    fsc_fail (error, FSC_ERROR_DAMAGED, "Frame %d does not decode to the pixels that were encoded",
              frame + 1);
  fsc_error_name_file (error, archive->path);
  return NULL;
}

static FscImage *
read_frame (gpointer data, int frame, GError **error)
{
  FscArchive *archive = data;
  gpointer group = get_group (archive, frame, error);
  FscImage *decoded = group ? archive->codec->decode (group, fsc_archive_get_slice (archive, frame),
                                                      archive->context, NULL, error)
                            : NULL;

  g_clear_pointer (&group, archive->codec->unref);
  return finish_frame (archive, frame, decoded, error);
}

typedef struct
{
  FscArchive *archive;
  FscFrameFunc func;
  gpointer data;
  const FscProgress *progress;
  int frames_done;
} Reading;

typedef struct
{
  Reading *reading;
  int first;
  FscImage **frames;
  const GError *damage;
} DecodedGroup;

static gboolean
hand_on_frame (int slice, gpointer data, GError **error)
{
  const DecodedGroup *group = data;
  Reading *reading = group->reading;
  int frame = group->first + slice;
  g_autoptr (GError) damage = NULL;
  g_autoptr (FscImage) image
      = group->damage ? NULL
                      : finish_frame (reading->archive, frame,
                                      g_steal_pointer (&group->frames[slice]), &damage);
  double done = g_atomic_int_add (&reading->frames_done, 1) + 1;

  return reading->func (frame, image, group->damage ? group->damage : damage, reading->data, error)
         && fsc_progress_report (reading->progress, done / reading->archive->info.frames, error);
}

static gboolean
read_group (int index, gpointer data, GError **error)
{
  Reading *reading = data;
  FscArchive *archive = reading->archive;
  int count = fsc_header_get_group_length (archive->header, index);
  FscProgress silent
      = fsc_progress_make (reading->progress ? reading->progress->cancellable : NULL, NULL, NULL);
  g_auto (FscCodedGroup) coded = { 0 };
  g_autoptr (GError) cause = NULL;
  gpointer parsed = parse_group (archive, index, &cause);

  if (parsed)
    fsc_codec_decode_all (archive->codec, parsed, count, coded.decoded, archive->context, &silent,
                          &cause);
  g_clear_pointer (&parsed, archive->codec->unref);
  if (cause && !g_error_matches (cause, FSC_ERROR, FSC_ERROR_DAMAGED))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  DecodedGroup group
      = { reading, fsc_header_get_group_start (archive->header, index), coded.decoded, cause };

  return fsc_attempt_each (archive->context->threads, count, hand_on_frame, &group, error);
}

gboolean
fsc_archive_read_all (FscArchive *archive, FscFrameFunc func, gpointer data,
                      const FscProgress *progress, GError **error)
{
  double samples
      = (double)fsc_shape_get_n_samples (&archive->info.shape) * archive->info.group_frames;

  return fsc_attempt_groups (archive->context, samples, archive->groups->len, read_group,
                             &(Reading){ archive, func, data, progress }, error);
}

static FscMeta *
get_frame_meta (gpointer data, int frame)
{
  FscArchive *archive = data;

  return archive->metas->pdata[frame];
}

static const FscSeriesSource series_source = {
  .read = read_frame,
  .get_meta = get_frame_meta,
  .free = (GDestroyNotify)fsc_archive_unref,
};

FscSeries *
fsc_archive_to_series (FscArchive *archive)
{
  FscSeries *series = fsc_series_new (&series_source, fsc_archive_ref (archive),
                                      &archive->info.shape, archive->info.frames);

  fsc_series_set_group_frames (series, archive->info.group_frames);
  if (archive->path)
    fsc_series_add_path (series, archive->path);
  return series;
}

FscArchive *
fsc_series_get_archive (FscSeries *series)
{
  return fsc_series_get_data (series, &series_source);
}

void
fsc_code_summary_add (FscCodeSummary *total, int frames, const FscCodeSummary *part, int count)
{
  if (frames == 0)
    {
      *total = *part;
      return;
    }
  total->detail |= part->detail;
  total->iterations = MAX (total->iterations, part->iterations);
  total->blocks += part->blocks;
  total->map_share = (total->map_share * frames + part->map_share * count) / (frames + count);
  total->frame_bytes += part->frame_bytes;
  total->map_bytes += part->map_bytes;
  total->cosine_bytes += part->cosine_bytes;
  total->bounded_bytes += part->bounded_bytes;
}

gboolean
fsc_archive_summarise (FscArchive *archive, FscCodeSummary *summary, const FscProgress *progress,
                       GError **error)
{
  for (int frame = 0; archive->info.has_maps && frame < archive->info.frames; frame++)
    {
      g_autoptr (FscCode) code = fsc_archive_read_code (archive, frame, error);

      if (!code || !fsc_progress_report (progress, (frame + 1.0) / archive->info.frames, error))
        return FALSE;
      fsc_code_summary_add (summary, frame, fsc_code_get_summary (code), 1);
    }
  return TRUE;
}

static gboolean
copy_all_but_notes (FscReader *reader, FscWriter *writer, const FscProgress *progress,
                    GError **error)
{
  for (guint i = 0; i < reader->chunks->len; i++)
    {
      const FscChunk *chunk = &g_array_index (reader->chunks, FscChunk, i);

      if (chunk->type == FSC_CHUNK_NOTES)
        continue;

      g_autoptr (GBytes) bytes = fsc_reader_read (reader, chunk, error);

      if (!bytes || !fsc_writer_add (writer, chunk->type, bytes, error)
          || !fsc_progress_report (progress, (i + 1.0) / reader->chunks->len, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
fsc_archive_save (FscArchive *archive, GBytes *notes, const char *path, const FscProgress *progress,
                  GError **error)
{
  g_autoptr (FscAtomicFile) file = fsc_atomic_file_new (path, FSC_OVERWRITE_ALLOWED, error);
  g_autoptr (FscWriter) writer
      = file ? fsc_writer_new (fsc_atomic_file_get_stream (file), error) : NULL;

  return writer && copy_all_but_notes (archive->reader, writer, progress, error)
         && (!notes || fsc_writer_add (writer, FSC_CHUNK_NOTES, notes, error))
         && fsc_writer_finish (writer, &archive->reader->header, error)
         && fsc_atomic_file_commit (file, error);
}
