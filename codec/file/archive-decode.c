/* The groups and frames of an opened file. */
#include "codec/file/archive-private.h"

#include "codec/backend/attempt.h"
#include "codec/base/error.h"
#include "codec/file/checksum.h"

static void
parsed_group_clear (gpointer data)
{
  FscParsedGroup *group = data;

  group->codec->unref (group->code);
}

void
fsc_parsed_group_unref (FscParsedGroup *group)
{
  g_atomic_rc_box_release_full (group, parsed_group_clear);
}

static int
compare_with_group (const void *key, const void *element)
{
  const FscChunk *chunk = element;
  int frame = *(const int *)key;

  return frame < chunk->first ? -1 : frame >= chunk->first + chunk->frames;
}

const FscChunk *
fsc_archive_find_chunk (const FscArchive *archive, int frame)
{
  const FscChunk *chunk = bsearch (&frame, archive->groups->data, archive->groups->len,
                                   sizeof (FscChunk), compare_with_group);

  g_assert (chunk);
  return chunk;
}

int
fsc_archive_get_slice (const FscArchive *archive, int frame)
{
  return frame - fsc_archive_find_chunk (archive, frame)->first;
}

/* A group's chunk holds the checksum of each of its frames, and then its code. */
static GBytes *
read_code (FscArchive *archive, const FscChunk *chunk, guint32 *checksums, GError **error)
{
  gsize start = (gsize)chunk->frames * FSC_CHECKSUM_BYTES;
  g_autoptr (GBytes) bytes = fsc_reader_read (archive->reader, chunk, error);

  if (bytes)
    memcpy (checksums, g_bytes_get_data (bytes, NULL), start);
  return bytes ? g_bytes_new_from_bytes (bytes, start, chunk->size - start) : NULL;
}

GBytes *
fsc_archive_read_bytes (FscArchive *archive, int frame, GError **error)
{
  guint32 checksums[FSC_GROUP_MAX_FRAMES];

  return read_code (archive, fsc_archive_find_chunk (archive, frame), checksums, error);
}

static FscParsedGroup *
parse_group (FscArchive *archive, const FscChunk *chunk, GError **error)
{
  FscParsedGroup group = { archive->codec, chunk };
  g_autoptr (GBytes) bytes = read_code (archive, chunk, group.checksums, error);

  if (bytes)
    group.code = archive->codec->parse (bytes, &archive->info.shape, chunk->frames,
                                        archive->context, error);
  return group.code ? g_atomic_rc_box_dup (sizeof group, &group) : NULL;
}

FscParsedGroup *
fsc_archive_get_parsed_group (FscArchive *archive, int frame, GError **error)
{
  const FscChunk *chunk = fsc_archive_find_chunk (archive, frame);
  guint index = chunk - &g_array_index (archive->groups, FscChunk, 0);
  FscParsedGroup *resident = fsc_archive_find_resident (archive, chunk);

  if (resident)
    return resident;

  FscKeptGroup *kept = &archive->kept[index % archive->n_kept];
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&kept->mutex);

  if (!kept->group || kept->group->chunk != chunk)
    {
      g_clear_pointer (&kept->group, fsc_parsed_group_unref);
      kept->group = parse_group (archive, chunk, error);
    }
  if (kept->group)
    return g_atomic_rc_box_acquire (kept->group);
  if (chunk->frames > 1)
    g_prefix_error (error, "Frames %d to %d cannot be read. ", chunk->first + 1,
                    chunk->first + chunk->frames);
  else
    g_prefix_error (error, "Frame %d cannot be read. ", frame + 1);
  return NULL;
}

FscStackGroup *
fsc_archive_read_group (FscArchive *archive, int frame, GError **error)
{
  g_return_val_if_fail (archive->info.codec == FSC_CODEC_STACK, NULL);

  g_autoptr (FscParsedGroup) group = fsc_archive_get_parsed_group (archive, frame, error);

  return group ? archive->codec->ref (group->code) : NULL;
}

FscCode *
fsc_archive_read_code (FscArchive *archive, int frame, GError **error)
{
  g_return_val_if_fail (archive->info.has_maps, NULL);

  g_autoptr (FscParsedGroup) group = fsc_archive_get_parsed_group (archive, frame, error);

  return group ? archive->codec->get_code (group->code, frame - group->chunk->first, error) : NULL;
}

/* Gives a decoded frame its metadata, if it is right. */
static FscImage *
finish_frame (const FscArchive *archive, const FscParsedGroup *group, int slice, FscImage *image,
              GError **error)
{
  int frame = group->chunk->first + slice;

  if (fsc_checksum_pixels (image) == GUINT32_FROM_LE (group->checksums[slice]))
    return fsc_image_new_with_meta (image, archive->metas->pdata[frame]);
  fsc_fail (error, FSC_ERROR_DAMAGED, "Frame %d does not decode to the pixels that were encoded",
            frame + 1);
  return NULL;
}

static FscImage *
read_frame (gpointer data, int frame, GError **error)
{
  FscArchive *archive = data;

  fsc_archive_count_reader (archive, 1);

  int slice = fsc_archive_get_slice (archive, frame);
  g_autoptr (FscParsedGroup) group = fsc_archive_get_parsed_group (archive, frame, error);
  g_autoptr (FscImage) decoded
      = group ? archive->codec->decode (group->code, slice, archive->context, NULL, error) : NULL;
  FscImage *image = decoded ? finish_frame (archive, group, slice, decoded, error) : NULL;

  fsc_archive_count_reader (archive, -1);
  if (!image)
    fsc_error_name_file (error, archive->reader->path);
  return image;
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
  const FscChunk *chunk;
  const FscParsedGroup *parsed;
  FscImage **frames;
  const GError *damage;
} DecodedGroup;

static gboolean
hand_on_frame (int slice, gpointer data, GError **error)
{
  const DecodedGroup *group = data;
  Reading *reading = group->reading;
  g_autoptr (GError) damage = NULL;
  g_autoptr (FscImage) image = group->damage ? NULL
                                             : finish_frame (reading->archive, group->parsed, slice,
                                                             group->frames[slice], &damage);
  double done = g_atomic_int_add (&reading->frames_done, 1) + 1;

  return reading->func (group->chunk->first + slice, image, group->damage ? group->damage : damage,
                        reading->data, error)
         && fsc_progress_report (reading->progress, done / reading->archive->info.frames, error);
}

static gboolean
read_group (int index, gpointer data, GError **error)
{
  Reading *reading = data;
  FscArchive *archive = reading->archive;
  const FscChunk *chunk = &g_array_index (archive->groups, FscChunk, index);
  FscProgress silent
      = fsc_progress_make (reading->progress ? reading->progress->cancellable : NULL, NULL, NULL);
  g_auto (FscCodedGroup) coded = { 0 };
  g_autoptr (GError) cause = NULL;
  g_autoptr (FscParsedGroup) parsed = parse_group (archive, chunk, &cause);

  if (parsed)
    fsc_codec_decode_all (archive->codec, parsed->code, chunk->frames, coded.decoded,
                          archive->context, &silent, &cause);
  if (cause && !g_error_matches (cause, FSC_ERROR, FSC_ERROR_DAMAGED))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
  return fsc_attempt_each (archive->context->threads, chunk->frames, hand_on_frame,
                           &(DecodedGroup){ reading, chunk, parsed, coded.decoded, cause }, error);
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
  if (archive->reader->path)
    fsc_series_add_path (series, archive->reader->path);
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
  for (int frame = 0, sound = 0; archive->info.has_maps && frame < archive->info.frames; frame++)
    {
      g_autoptr (GError) cause = NULL;
      g_autoptr (FscCode) code = fsc_archive_read_code (archive, frame, &cause);

      if (code)
        fsc_code_summary_add (summary, sound++, fsc_code_get_summary (code), 1);
      else if (!g_error_matches (cause, FSC_ERROR, FSC_ERROR_DAMAGED))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return FALSE;
        }
      if (!fsc_progress_report (progress, (frame + 1.0) / archive->info.frames, error))
        return FALSE;
    }
  return TRUE;
}
