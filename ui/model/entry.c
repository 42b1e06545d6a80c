#include "ui/model/entry.h"

FscEntry *
fsc_entry_new (const char *title, FscSeries *original, FscSeries *reconstruction)
{
  FscEntry *entry = g_rc_box_new0 (FscEntry);

  entry->title = g_strdup (title);
  entry->original = original ? fsc_series_ref (original) : NULL;
  entry->reconstruction = reconstruction ? fsc_series_ref (reconstruction) : NULL;
  return entry;
}

FscEntry *
fsc_entry_new_for_series (FscSeries *series)
{
  g_autofree char *title = fsc_series_describe (series);
  FscArchive *archive = fsc_series_get_archive (series);

  if (!archive)
    return fsc_entry_new (title, series, NULL);

  FscEntry *entry = fsc_entry_new (title, NULL, series);
  GBytes *notes = fsc_archive_get_notes (archive);

  entry->notes = notes ? g_bytes_ref (notes) : NULL;
  entry->path = g_strdup (fsc_series_get_paths (series)[0]);
  return entry;
}

FscEntry *
fsc_entry_ref (FscEntry *entry)
{
  return g_rc_box_acquire (entry);
}

static void
entry_clear (gpointer data)
{
  FscEntry *entry = data;

  g_free (entry->title);
  g_free (entry->path);
  g_clear_pointer (&entry->original, fsc_series_unref);
  g_clear_pointer (&entry->reconstruction, fsc_series_unref);
  g_clear_pointer (&entry->report, fsc_report_free);
  g_clear_pointer (&entry->notes, g_bytes_unref);
}

void
fsc_entry_unref (FscEntry *entry)
{
  g_rc_box_release_full (entry, entry_clear);
}

FscSeries *
fsc_entry_get_series (const FscEntry *entry)
{
  return entry->original ? entry->original : entry->reconstruction;
}

FscArchive *
fsc_entry_get_archive (const FscEntry *entry)
{
  return entry->reconstruction ? fsc_series_get_archive (entry->reconstruction) : NULL;
}
