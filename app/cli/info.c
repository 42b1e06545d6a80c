#include "app/cli/command.h"
#include "app/cli/report.h"
#include "codec/file/ratio-limits.h"
#include "codec/file/source.h"
#include "codec/image/frame-cache.h"
#include "codec/image/statistics.h"

#include <nettle/base16.h>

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
    [FSC_TEXT_BURNED_IN] = "burned_in_annotation",
    [FSC_TEXT_PATIENT_NAME] = "patient_name",
    [FSC_TEXT_PATIENT_ID] = "patient_id",
    [FSC_TEXT_STUDY_DATE] = "study_date",
    [FSC_TEXT_STUDY_DESCRIPTION] = "study_description",
    [FSC_TEXT_SERIES_DESCRIPTION] = "series_description",
  };
  g_autofree char *lossy = fsc_meta_describe_lossy (meta);
  g_autofree char *view = fsc_meta_describe_view (meta);

  for (int text = 0; text < FSC_N_TEXTS; text++)
    if (keys[text])
      fsc_result_set_text (result, keys[text], meta->texts[text]);
  fsc_result_set_text (result, "view", view);
  if (meta->suv_factor > 0)
    fsc_result_set_number (result, "suv_factor", meta->suv_factor);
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
  if (meta->n_missing_files > 0)
    fsc_result_set_number (result, "missing_files", meta->n_missing_files);
  json_object_set_boolean_member (result, "incomplete", meta->n_missing_files > 0);
  json_object_set_boolean_member (result, "lossy", lossy != NULL);
  fsc_result_set_text (result, "lossy_label", lossy);
}

/* The options that would make the file again, as they are typed. */
static char *
format_settings (const FscEncodeOptions *settings)
{
  static const char *const targets[FSC_TARGET_STEP + 1]
      = { [FSC_TARGET_BPP] = "bpp", [FSC_TARGET_RATIO] = "ratio", [FSC_TARGET_PSNR] = "psnr" };
  const struct
  {
    const char *name;
    gboolean given;
    int value; /* -1 for none */
  } options[] = {
    { "codec stack", settings->codec == FSC_CODEC_STACK, -1 },
    { "detail", settings->detail, -1 },
    { "no-maps", settings->without_maps, -1 },
    { "effort fast", settings->effort == FSC_EFFORT_FAST, -1 },
    { "effort exhaustive", settings->effort == FSC_EFFORT_EXHAUSTIVE, -1 },
    { "preset paper", settings->preset == FSC_PRESET_PAPER, -1 },
    { "preset cmu", settings->preset == FSC_PRESET_CMU, -1 },
    { "range", settings->range > 0, settings->range },
    { "domain", settings->domain > 0, settings->domain },
    { "step", settings->step > 0, settings->step },
    { "strip-metadata", settings->strip_metadata, -1 },
    { "max-error", settings->bounded, settings->max_error },
    { "max-grey-error", settings->grey_bounded, settings->max_grey_error },
  };
  const FscRect *protect = &settings->protect;
  GString *text = g_string_new (NULL);

  if (targets[settings->target.kind])
    g_string_append_printf (text, " --%s %.15g", targets[settings->target.kind],
                            settings->target.value);
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    if (options[i].given && options[i].value < 0)
      g_string_append_printf (text, " --%s", options[i].name);
    else if (options[i].given)
      g_string_append_printf (text, " --%s %d", options[i].name, options[i].value);
  for (int i = 0; i < settings->n_windows; i++)
    g_string_append_printf (text, " --window %.15g,%.15g", settings->windows[i].centre,
                            settings->windows[i].width);
  if (protect->width > 0)
    g_string_append_printf (text, " --protect %d,%d,%d,%d", protect->x, protect->y, protect->width,
                            protect->height);
  return g_strchug (g_string_free (text, FALSE));
}

static void
tell_origin (JsonObject *result, FscArchive *archive)
{
  GBytes *sources = fsc_archive_get_sources (archive);
  g_autofree char *settings = format_settings (&fsc_archive_get_info (archive)->settings);
  g_autoptr (GPtrArray) digests = g_ptr_array_new_with_free_func (g_free);

  for (gsize at = 0; sources && at < g_bytes_get_size (sources); at += FSC_DIGEST_BYTES)
    {
      char *text = g_malloc0 (BASE16_ENCODE_LENGTH ((gsize)FSC_DIGEST_BYTES) + 1);

      base16_encode_update (text, FSC_DIGEST_BYTES,
                            (const guint8 *)g_bytes_get_data (sources, NULL) + at);
      g_ptr_array_add (digests, text);
    }
  fsc_result_set_text (result, "settings", settings);
  fsc_result_set_list (result, "source_sha256", digests);
}

static gboolean
tell_archive (FscInvocation *invocation, FscArchive *archive, const FscMeta *meta, GError **error)
{
  const FscArchiveInfo *info = fsc_archive_get_info (archive);
  FscCodeSummary summary = { 0 };
  g_autofree gboolean *missing = g_new (gboolean, info->frames);
  int damaged = 0;

  if (!fsc_archive_find_damage (archive, missing, NULL, error)
      || !fsc_archive_summarise (archive, &summary, &invocation->progress, error))
    return FALSE;
  fsc_report_tell_file (invocation->result, info, &summary);

  for (int i = 0; i < info->frames; i++)
    damaged += missing[i];
  if (damaged > 0)
    {
      fsc_result_set_number (invocation->result, "damaged_frames", damaged);
      fsc_result_add_notice (invocation->result, "The file is damaged; verify names the frames.");
    }
  if (info->version > 1)
    tell_origin (invocation->result, archive);

  g_autofree char *warning = fsc_ratio_limit_warn_of_file (meta, info);

  if (warning)
    fsc_result_add_notice (invocation->result, warning);
  return TRUE;
}

static gboolean
tell_series (FscInvocation *invocation, FscSeries *series, GError **error)
{
  JsonObject *result = invocation->result;
  FscStatistics statistics = { 0 };
  int first, count;

  if (!fsc_invocation_get_frames (invocation, series, &first, &count, error)
      || !measure (invocation, series, first, count, &statistics, error))
    return FALSE;

  const FscShape *shape = fsc_series_get_shape (series);
  const FscMeta *meta = fsc_meta_or_default (fsc_series_get_meta (series, first));
  FscArchive *archive = fsc_series_get_archive (series);

  fsc_result_set_size (result, shape, fsc_series_get_n_frames (series));
  fsc_result_set_number (result, "slices", fsc_series_get_dimensions (series).slices);
  fsc_result_set_number (result, "volumes", fsc_series_get_dimensions (series).volumes);
  fsc_result_set_number (result, "bits", fsc_shape_get_bits (shape));
  json_object_set_boolean_member (result, "signed", shape->lowest < 0);
  fsc_result_set_number (result, "min", statistics.min);
  fsc_result_set_number (result, "max", statistics.max);
  fsc_result_set_number (result, "mean", fsc_statistics_get_mean (&statistics));
  tell_meta (result, meta);
  return !archive || tell_archive (invocation, archive, meta, error);
}

/* An archive of one series is described as that series too. */
static gboolean
tell_exact (FscInvocation *invocation, GError **error)
{
  g_autoptr (FscExact) exact = fsc_exact_open (invocation->inputs[0], invocation->context, error);
  g_autoptr (FscCatalogue) catalogue
      = exact ? fsc_source_scan (invocation->inputs, invocation->context, NULL, error) : NULL;

  if (!catalogue
      || (catalogue->series->len == 1
          && !tell_series (invocation, catalogue->series->pdata[0], error)))
    return FALSE;
  json_object_remove_member (invocation->result, "settings");
  json_object_remove_member (invocation->result, "source_sha256");
  fsc_result_set_number (invocation->result, "series", catalogue->series->len);
  fsc_report_tell_exact (invocation->result, fsc_exact_get_report (exact));
  return TRUE;
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  if (fsc_exact_sniff (invocation->inputs[0]))
    return fsc_invocation_start (invocation, error) && tell_exact (invocation, error);

  g_autoptr (FscSeries) series = fsc_invocation_open (invocation, 0, error);

  return series && tell_series (invocation, series, error);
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
