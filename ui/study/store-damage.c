/* Which frames of an item cannot be shown. */
#include "ui/study/store.h"

void
fsc_store_mark_damaged (FscStore *self, FscStoreItem *item, int frame)
{
  if (!item->damaged)
    item->damaged = g_new0 (gboolean, fsc_series_get_n_frames (fsc_store_item_get_series (item)));
  item->damaged[frame] = TRUE;
  g_signal_emit_by_name (self, "damage-changed", item);
}

typedef struct
{
  FscStoreItem *item; /* not for the worker */
  FscArchive *archive;
  gboolean missing[];
} Check;

static gboolean
check_work (gpointer data, const FscProgress *progress, GError **error)
{
  Check *check = data;

  return fsc_archive_find_damage (check->archive, check->missing, progress, error);
}

static void
check_done (gpointer owner, gpointer data, const GError *error)
{
  const Check *check = data;
  int frames = fsc_archive_get_info (check->archive)->frames, count = 0;
  g_autofree char *faults = g_strjoinv (" ", (char **)fsc_archive_get_faults (check->archive));
  g_autoptr (GString) message = g_string_new (error ? error->message : faults);

  if (check->archive != fsc_store_item_get_archive (check->item))
    return;
  check->item->checked = TRUE;
  for (int frame = 0; !error && frame < frames; frame++)
    if (check->missing[frame])
      {
        fsc_store_mark_damaged (owner, check->item, frame);
        count++;
      }
  if (count > 0)
    g_string_append_printf (
        message, "%sThe file is damaged: %d of its %d frames %s lost, and marked on the slider.",
        message->len ? " " : "", count, frames, count == 1 ? "is" : "are");
  if (message->len > 0)
    g_signal_emit_by_name (owner, "failed", message->str);
}

static void
check_free (gpointer data)
{
  Check *check = data;

  g_object_unref (check->item);
  fsc_archive_unref (check->archive);
  g_free (check);
}

void
fsc_store_find_damage (FscStore *self, FscStoreItem *item)
{
  static const FscJobKind kind = { check_work, check_done, check_free };
  FscArchive *archive = fsc_store_item_get_archive (item);

  fsc_job_cancel (&self->damage_job);
  if (!archive || !item->path || item->checked)
    return;

  Check *check
      = g_malloc0 (sizeof *check + fsc_archive_get_info (archive)->frames * sizeof *check->missing);

  check->item = g_object_ref (item);
  check->archive = fsc_archive_ref (archive);
  fsc_job_start (&self->damage_job, &kind, self, check);
}
