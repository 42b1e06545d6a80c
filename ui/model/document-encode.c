/* The document's jobs that make a report: the encode, and the survey of a file that was opened. */
#include "ui/model/document-private.h"

typedef struct
{
  FscEntry *entry; /* not for the worker */
  FscEngine *engine;
  FscSeries *original, *reconstruction;
  FscEncodeOptions options;
  FscReport *report;
  int index;
  FscSlice *slice;
} Encoding;

static Encoding *
encoding_new (FscDocument *self)
{
  Encoding *encoding = g_new0 (Encoding, 1);

  encoding->entry = fsc_entry_ref (self->entry);
  encoding->engine = g_object_ref (self->engine);
  encoding->original = self->entry->original ? fsc_series_ref (self->entry->original) : NULL;
  encoding->index = self->entry->index;
  return encoding;
}

static void
encoding_free (gpointer data)
{
  Encoding *encoding = data;

  fsc_entry_unref (encoding->entry);
  g_object_unref (encoding->engine);
  g_clear_pointer (&encoding->original, fsc_series_unref);
  g_clear_pointer (&encoding->reconstruction, fsc_series_unref);
  g_clear_pointer (&encoding->report, fsc_report_free);
  g_clear_pointer (&encoding->slice, fsc_slice_unref);
  g_free (encoding);
}

static gboolean
encode_work (gpointer data, const FscProgress *progress, GError **error)
{
  Encoding *encoding = data;
  FscContext *context = fsc_engine_wait (encoding->engine, progress, error);
  g_autoptr (FscArchive) archive = NULL;

  if (context)
    encoding->report = fsc_series_encode_to_archive (encoding->original, &encoding->options,
                                                     context, &archive, progress, error);
  if (!encoding->report || !fsc_progress_report (progress, 1, error))
    return FALSE;
  encoding->reconstruction = fsc_archive_to_series (archive);
  encoding->slice
      = fsc_slice_read (encoding->original, encoding->reconstruction, encoding->index, error);
  return encoding->slice != NULL;
}

static void
encode_done (gpointer owner, gpointer data, const GError *error)
{
  FscDocument *self = owner;
  Encoding *encoding = data;
  FscEntry *entry = encoding->entry;

  if (!fsc_document_end_activity (self, error))
    return;
  g_clear_pointer (&entry->reconstruction, fsc_series_unref);
  g_clear_pointer (&entry->report, fsc_report_free);
  entry->reconstruction = g_steal_pointer (&encoding->reconstruction);
  entry->report = g_steal_pointer (&encoding->report);
  fsc_document_show_encoding (self, entry, encoding->slice);
  fsc_document_set_unsaved (self, entry, TRUE);
  if (entry == self->entry)
    g_signal_emit_by_name (self, "encoded");
}

void
fsc_document_encode (FscDocument *self, const FscEncodeOptions *options)
{
  static const FscJobKind encode = { encode_work, encode_done, encoding_free };

  g_return_if_fail (fsc_document_get_original (self));

  Encoding *encoding = encoding_new (self);

  encoding->options = *options;
  self->encoding = self->entry;
  fsc_document_begin_activity (self, FSC_ACTIVITY_ENCODE, &encode, encoding);
}

static gboolean
measure_slices (Encoding *encoding, const FscProgress *progress, GError **error)
{
  FscReport *report = encoding->report;
  int count = report->info.frames;

  report->frame_differences = g_new0 (FscDifference, count);
  for (int i = 0; i < count; i++)
    {
      g_autoptr (FscImage) original = fsc_series_read (encoding->original, i, error);
      g_autoptr (FscImage) decoded
          = original ? fsc_series_read (encoding->reconstruction, i, error) : NULL;

      if (!decoded || !fsc_progress_report (progress, (i + 1.0) / count, error))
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
  FscArchive *archive = fsc_series_get_archive (encoding->reconstruction);
  FscReport *report = encoding->report = g_new0 (FscReport, 1);

  report->info = *fsc_archive_get_info (archive);
  report->notices = g_ptr_array_new_with_free_func (g_free);
  if (report->info.codec == FSC_CODEC_FRACTAL
      && !fsc_archive_summarise (archive, &report->summary, progress, error))
    return FALSE;
  return !encoding->original || measure_slices (encoding, progress, error);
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
  encoding->entry->report = g_steal_pointer (&encoding->report);
  g_signal_emit_by_name (owner, "report-changed");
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
fsc_document_survey (FscDocument *self)
{
  static const FscJobKind survey = { survey_work, survey_done, encoding_free };
  static const FscJobKind resident
      = { resident_work, resident_done, (GDestroyNotify)fsc_archive_unref };
  FscArchive *archive = fsc_document_get_archive (self);

  fsc_job_cancel (&self->survey_job);
  fsc_job_cancel (&self->resident_job);
  if (archive)
    fsc_job_start (&self->resident_job, &resident, self, fsc_archive_ref (archive));
  if (!archive || self->entry->report)
    return;

  Encoding *encoding = encoding_new (self);

  encoding->reconstruction = fsc_series_ref (self->entry->reconstruction);
  fsc_job_start (&self->survey_job, &survey, self, encoding);
}

gboolean
fsc_document_is_encoding (FscDocument *self, const FscEntry *entry)
{
  return fsc_document_is_busy (self, FSC_ACTIVITY_ENCODE) && entry == self->encoding;
}
