/* The store's job that makes the report of a file that was opened. */
#include "ui/study/store.h"

typedef struct
{
  FscStoreItem *item; /* not for the worker */
  FscSeriesPair pair;
  FscReport *report;
} Reporting;

static void
reporting_free (gpointer data)
{
  Reporting *reporting = data;

  g_object_unref (reporting->item);
  fsc_series_pair_clear (&reporting->pair);
  g_clear_pointer (&reporting->report, fsc_report_free);
  g_free (reporting);
}

static gboolean
measure_slices (Reporting *reporting, const FscProgress *progress, GError **error)
{
  FscReport *report = reporting->report;
  int count = report->info.frames;

  report->frame_differences = g_new0 (FscDifference, count);
  for (int i = 0; i < count; i++)
    {
      g_autoptr (FscImage) original = NULL;
      g_autoptr (FscImage) decoded = NULL;

      if (!fsc_series_pair_read (&reporting->pair, i, &original, &decoded, error)
          || !fsc_progress_report (progress, (i + 1.0) / count, error))
        return FALSE;
      report->frame_differences[i] = fsc_difference_measure (original, decoded, NULL);
      fsc_difference_add (&report->difference, &report->frame_differences[i]);
    }
  return TRUE;
}

static gboolean
reporting_work (gpointer data, const FscProgress *progress, GError **error)
{
  Reporting *reporting = data;
  FscArchive *archive = fsc_series_get_archive (reporting->pair.reconstruction);
  FscReport *report = reporting->report = g_new0 (FscReport, 1);

  report->info = *fsc_archive_get_info (archive);
  report->notices = g_ptr_array_new_with_free_func (g_free);
  if (report->info.has_maps && !fsc_archive_summarise (archive, &report->summary, progress, error))
    return FALSE;
  return !reporting->pair.original || measure_slices (reporting, progress, error);
}

static void
reporting_done (gpointer owner, gpointer data, const GError *error)
{
  Reporting *reporting = data;
  FscStoreItem *item = reporting->item;

  if (error)
    g_signal_emit_by_name (owner, "failed", error->message);
  if (error || item->report || item->pair.reconstruction != reporting->pair.reconstruction)
    return;
  item->report = g_steal_pointer (&reporting->report);
  g_signal_emit_by_name (owner, "report-changed", item);
}

void
fsc_store_make_report (FscStore *self, FscStoreItem *item)
{
  static const FscJobKind reporting = { reporting_work, reporting_done, reporting_free };
  FscArchive *archive = fsc_store_item_get_archive (item);

  fsc_job_cancel (&self->report_job);
  if (archive && !item->report)
    fsc_job_start (
        &self->report_job, &reporting, self,
        g_memdup2 (&(Reporting){ g_object_ref (item), fsc_series_pair_ref (&item->pair) },
                   sizeof (Reporting)));
}
