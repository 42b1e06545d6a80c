/* The groups that an archive keeps at hand while it is on screen. */
#include "codec/file/archive-private.h"

#include "codec/base/error.h"

#define MOST_DEVICE_BYTES ((gsize)3 << 30)
#define MOST_HOST_BYTES ((gsize)512 << 20)

/* A user who scrolls asks for the next frame well within the first of these. */
#define QUIET_US (300 * G_TIME_SPAN_MILLISECOND)
#define POLL_US (10 * G_TIME_SPAN_MILLISECOND)

FscArchive *
fsc_archive_hold (FscArchive *archive)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&archive->resident_mutex);

  archive->holds++;
  return fsc_archive_ref (archive);
}

void
fsc_archive_release (FscArchive *archive)
{
  g_mutex_lock (&archive->resident_mutex);
  if (--archive->holds == 0)
    g_hash_table_remove_all (archive->resident);
  g_mutex_unlock (&archive->resident_mutex);
  fsc_archive_unref (archive);
}

FscParsedGroup *
fsc_archive_find_resident (FscArchive *archive, const FscChunk *chunk)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&archive->resident_mutex);
  FscParsedGroup *group = g_hash_table_lookup (archive->resident, chunk);

  return group ? g_atomic_rc_box_acquire (group) : NULL;
}

/* Returns whether to go on to another group. A damaged one is left to whoever reads it. */
static gboolean
add_group (FscArchive *archive, const FscChunk *chunk, gsize *room, GPtrArray *added)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscParsedGroup) group = fsc_archive_get_parsed_group (archive, chunk->first, &error);
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&archive->resident_mutex);

  /* A card that is full needs the room for drawing. */
  if (fsc_error_is_from_device (error))
    g_hash_table_remove_all (archive->resident);
  if (!group)
    return g_error_matches (error, FSC_ERROR, FSC_ERROR_DAMAGED);

  gsize bytes = archive->codec->get_resident_bytes (group->code);

  if (bytes == 0 || bytes > *room)
    return FALSE;
  *room -= bytes;
  g_ptr_array_add (added, (gpointer)chunk);
  g_hash_table_insert (archive->resident, (gpointer)chunk, g_steal_pointer (&group));
  return TRUE;
}

void
fsc_archive_count_reader (FscArchive *archive, int change)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&archive->resident_mutex);

  archive->readers += change;
  archive->quiet_from_us = g_get_monotonic_time () + QUIET_US;
}

static gboolean
is_quiet (FscArchive *archive)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&archive->resident_mutex);

  return archive->readers == 0 && g_get_monotonic_time () >= archive->quiet_from_us;
}

/* FALSE once cancelled. */
static gboolean
await_quiet (FscArchive *archive, const FscProgress *progress)
{
  while (!fsc_progress_is_cancelled (progress) && !is_quiet (archive))
    g_usleep (POLL_US);
  return !fsc_progress_is_cancelled (progress);
}

static void
decode_group (FscArchive *archive, const FscChunk *chunk, const FscProgress *progress)
{
  g_autoptr (FscParsedGroup) group = fsc_archive_find_resident (archive, chunk);

  for (int slice = 0; group && slice < chunk->frames && await_quiet (archive, progress); slice++)
    {
      g_autoptr (FscImage) image
          = archive->codec->decode (group->code, slice, archive->context, NULL, NULL);

      if (!image)
        return;
    }
}

/* All groups are added before any is decoded, so that what a reader decodes meanwhile stays too. */
void
fsc_archive_make_resident (FscArchive *archive, int frame, const FscProgress *progress)
{
  const FscCodecOps *codec = archive->codec;
  const FscChunk *chunks = &g_array_index (archive->groups, FscChunk, 0);
  int count = archive->groups->len, nearest = fsc_archive_find_chunk (archive, frame) - chunks;
  gsize room = codec->keeps_frames ? MOST_HOST_BYTES : MOST_DEVICE_BYTES;
  g_autoptr (GPtrArray) added = g_ptr_array_new ();

  if (!codec->get_resident_bytes || (!codec->keeps_frames && !archive->context->device))
    return;
  for (int i = 0; i < 2 * count && !fsc_progress_is_cancelled (progress); i++)
    {
      int index = i % 2 ? nearest + (i + 1) / 2 : nearest - i / 2;

      if (index >= 0 && index < count && !add_group (archive, &chunks[index], &room, added))
        break;
    }
  for (guint i = 0; codec->keeps_frames && i < added->len; i++)
    decode_group (archive, added->pdata[i], progress);
}
