#include "app/cli/command.h"
#include "app/cli/report.h"
#include "codec/file/ratio-limits.h"
#include "codec/image/frame-cache.h"
#include "codec/image/statistics.h"

static gboolean
measure (FscInvocation *invocation, FscSeries *series, int first, int count,
         FscStatistics *statistics, GError **error)
{
  g_autoptr (FscSeries) chosen
      = fsc_series_new_read_ahead (series, first, count, invocation->context->threads);

  for (int frame = 0; frame < count; frame++)
    {
      g_autoptr (FscImage) image = fsc_series_read (chosen, frame, error);

      if (!image || !fsc_progress_report (&invocation->progress, (frame + 1.0) / count, error))
        return FALSE;
      fsc_statistics_add (statistics, image, FSC_WITH_PADDING);
    }
  return TRUE;
}

static void
tell_geometry (JsonObject *result, const FscGeometry *geometry)
{
  double depth_mm;

  if (geometry->spacing_kind >= FSC_SPACING_DETECTOR)
    {
      fsc_result_set_number (result, "spacing_x_mm", geometry->spacing_x);
      fsc_result_set_number (result, "spacing_y_mm", geometry->spacing_y);
      fsc_result_set_text (result, "spacing_at",
                           geometry->spacing_kind == FSC_SPACING_PATIENT ? "patient" : "detector");
    }
  if (fsc_geometry_get_depth (geometry, &depth_mm))
    fsc_result_set_number (result, "slice_position_mm", depth_mm);
}

static void
tell_meta (JsonObject *result, const FscMeta *meta)
{
  static const char *const keys[FSC_N_TEXTS] = {
    [FSC_TEXT_MODALITY] = "modality",
    [FSC_TEXT_BODY_PART] = "body_part",
    [FSC_TEXT_UNITS] = "units",
    [FSC_TEXT_DERIVATION] = "derivation",
    [FSC_TEXT_PATIENT_NAME] = "patient_name",
    [FSC_TEXT_PATIENT_ID] = "patient_id",
    [FSC_TEXT_STUDY_DATE] = "study_date",
    [FSC_TEXT_STUDY_DESCRIPTION] = "study_description",
    [FSC_TEXT_SERIES_DESCRIPTION] = "series_description",
  };
  g_autofree char *lossy = fsc_meta_describe_lossy (meta);

  for (int text = 0; text < FSC_N_TEXTS; text++)
    if (keys[text])
      fsc_result_set_text (result, keys[text], meta->texts[text]);
  if (meta->slope != 1 || meta->intercept != 0)
    {
      fsc_result_set_number (result, "slope", meta->slope);
      fsc_result_set_number (result, "intercept", meta->intercept);
    }
  if (meta->quantiser.present)
    {
      fsc_result_set_number (result, "quantiser_offset", meta->quantiser.offset);
      fsc_result_set_number (result, "quantiser_step", meta->quantiser.step);
    }
  if (meta->frame_time_ms > 0)
    fsc_result_set_number (result, "frame_time_ms", meta->frame_time_ms);
  tell_geometry (result, &meta->geometry);
  json_object_set_boolean_member (result, "lossy", lossy != NULL);
  fsc_result_set_text (result, "lossy_label", lossy);
}

static gboolean
tell_archive (FscInvocation *invocation, FscArchive *archive, const FscMeta *meta, GError **error)
{
  const FscArchiveInfo *info = fsc_archive_get_info (archive);
  FscCodeSummary summary = { 0 };

  if (!fsc_archive_summarise (archive, &summary, &invocation->progress, error))
    return FALSE;
  fsc_report_tell_file (invocation->result, info, &summary);

  g_autofree char *warning = fsc_ratio_limit_warn_of_file (meta, info);

  if (warning)
    fsc_result_add_notice (invocation->result, warning);
  return TRUE;
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  g_autoptr (FscSeries) series = fsc_invocation_open (invocation, 0, error);
  JsonObject *result = invocation->result;
  FscStatistics statistics = { 0 };
  int first, count;

  if (!series || !fsc_invocation_get_frames (invocation, series, &first, &count, error)
      || !measure (invocation, series, first, count, &statistics, error))
    return FALSE;

  const FscShape *shape = fsc_series_get_shape (series);
  const FscMeta *meta = fsc_meta_or_default (fsc_series_get_meta (series, first));
  FscArchive *archive = fsc_series_get_archive (series);

  fsc_result_set_size (result, shape, fsc_series_get_n_frames (series));
  fsc_result_set_number (result, "bits", fsc_shape_get_bits (shape));
  json_object_set_boolean_member (result, "signed", shape->lowest < 0);
  fsc_result_set_number (result, "min", statistics.min);
  fsc_result_set_number (result, "max", statistics.max);
  fsc_result_set_number (result, "mean", fsc_statistics_get_mean (&statistics));
  tell_meta (result, meta);
  return !archive || tell_archive (invocation, archive, meta, error);
}

const FscSubcommand fsc_command_info = {
  .name = "info",
  .synopsis = "IN",
  .summary = "Describe an image, a series or an .fsc file",
  .least_inputs = 1,
  .most_inputs = 1,
  .takes_frame = TRUE,
  .run = run,
};
