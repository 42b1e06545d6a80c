/* The store's jobs that make a report: the encode, and the survey of a file that was opened. */
#include "ui/study/store.h"

typedef struct
{
  FscStoreItem *item; /* not for the worker */
  FscBackendLoader *loader;
  FscSeriesPair pair;
  FscEncodeOptions options;
  FscReport *report;
  int index;
  FscSlice *slice;
} Encoding;

static Encoding *
encoding_new (FscStore *self, FscStoreItem *item)
{
  Encoding *encoding = g_new0 (Encoding, 1);

  encoding->item = g_object_ref (item);
  encoding->loader = g_object_ref (self->loader);
  encoding->pair.original = item->pair.original ? fsc_series_ref (item->pair.original) : NULL;
  encoding->index = item->index;
  return encoding;
}

static void
encoding_free (gpointer data)
{
  Encoding *encoding = data;

  g_object_unref (encoding->item);
  g_object_unref (encoding->loader);
  fsc_series_pair_clear (&encoding->pair);
  g_clear_pointer (&encoding->report, fsc_report_free);
  g_clear_pointer (&encoding->slice, fsc_slice_unref);
  g_free (encoding);
}

static gboolean
encode_work (gpointer data, const FscProgress *progress, GError **error)
{
  Encoding *encoding = data;
  FscContext *context = fsc_backend_loader_wait (encoding->loader, progress, error);
  g_autoptr (FscArchive) archive = NULL;

  if (context)
    encoding->report = fsc_series_encode_to_archive (encoding->pair.original, &encoding->options,
                                                     context, &archive, progress, error);
  if (!encoding->report || !fsc_progress_report (progress, 1, error))
    return FALSE;
  encoding->pair.reconstruction = fsc_archive_to_series (archive);
  encoding->slice = fsc_slice_read (&encoding->pair, encoding->index, error);
  return encoding->slice != NULL;
}

static void
encode_done (gpointer owner, gpointer data, const GError *error)
{
  FscStore *self = owner;
  Encoding *encoding = data;
  FscStoreItem *item = encoding->item;

  if (error)
    return;
  g_clear_pointer (&item->pair.reconstruction, fsc_series_unref);
  g_clear_pointer (&item->report, fsc_report_free);
  item->pair.reconstruction = g_steal_pointer (&encoding->pair.reconstruction);
  item->report = g_steal_pointer (&encoding->report);
  fsc_store_announce (self, "encoding-changed", item, encoding->slice);
  fsc_store_set_unsaved (self, item, TRUE);
  g_signal_emit_by_name (self, "encoded", item);
}

void
fsc_store_encode (FscStore *self, FscStoreItem *item, const FscEncodeOptions *options)
{
  static const FscJobKind encode = { encode_work, encode_done, encoding_free };

  g_return_if_fail (item->pair.original);

  Encoding *encoding = encoding_new (self, item);

  encoding->options = *options;
  self->encoding = item;
  fsc_job_queue_start (self->jobs, FSC_JOB_ENCODE, &encode, self, encoding);
}

static gboolean
measure_slices (Encoding *encoding, const FscProgress *progress, GError **error)
{
  FscReport *report = encoding->report;
  int count = report->info.frames;

  report->frame_differences = g_new0 (FscDifference, count);
  for (int i = 0; i < count; i++)
    {
      g_autoptr (FscImage) original = NULL;
      g_autoptr (FscImage) decoded = NULL;

      if (!fsc_series_pair_read (&encoding->pair, i, &original, &decoded, error)
          || !fsc_progress_report (progress, (i + 1.0) / count, error))
        return FALSE;
      report->frame_differences[i] = fsc_difference_measure (original, decoded, NULL);
      fsc_difference_add (&report->difference, &report->frame_differences[i]);
    }
  return TRUE;
}

static gboolean
survey_work (gpointer data, const FscProgress *progress, GError **error)
{
  Encoding *encoding = data;
  FscArchive *archive = fsc_series_get_archive (encoding->pair.reconstruction);
  FscReport *report = encoding->report = g_new0 (FscReport, 1);

  report->info = *fsc_archive_get_info (archive);
  report->notices = g_ptr_array_new_with_free_func (g_free);
  if (report->info.codec == FSC_CODEC_FRACTAL
      && !fsc_archive_summarise (archive, &report->summary, progress, error))
    return FALSE;
  return !encoding->pair.original || measure_slices (encoding, progress, error);
}

static void
survey_done (gpointer owner, gpointer data, const GError *error)
{
  Encoding *encoding = data;

  if (error)
    {
      g_signal_emit_by_name (owner, "failed", error->message);
      return;
    }
  encoding->item->report = g_steal_pointer (&encoding->report);
  g_signal_emit_by_name (owner, "report-changed", encoding->item);
}

static gboolean
resident_work (gpointer archive, const FscProgress *progress, GError **error)
{
  fsc_archive_make_resident (archive, progress);
  return TRUE;
}

static void
resident_done (gpointer owner, gpointer data, const GError *error)
{
}

void
fsc_store_survey (FscStore *self, FscStoreItem *item)
{
  static const FscJobKind survey = { survey_work, survey_done, encoding_free };
  static const FscJobKind resident
      = { resident_work, resident_done, (GDestroyNotify)fsc_archive_unref };
  FscArchive *archive = fsc_store_item_get_archive (item);

  fsc_job_cancel (&self->survey_job);
  fsc_job_cancel (&self->resident_job);
  if (archive)
    fsc_job_start (&self->resident_job, &resident, self, fsc_archive_ref (archive));
  if (!archive || item->report)
    return;

  Encoding *encoding = encoding_new (self, item);

  encoding->pair.reconstruction = fsc_series_ref (item->pair.reconstruction);
  fsc_job_start (&self->survey_job, &survey, self, encoding);
}

gboolean
fsc_store_is_encoding (FscStore *self, const FscStoreItem *item)
{
  return fsc_job_queue_find (self->jobs, FSC_JOB_ENCODE) && item == self->encoding;
}
