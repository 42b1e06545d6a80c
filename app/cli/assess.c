#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "codec/analysis/rescale.h"
#include "codec/assess/assessment-file.h"
#include "codec/assess/assessment-text.h"
#include "codec/base/limits.h"

#include <math.h>

static struct
{
  char *ratios, *window, *lesion, *seed, *frames;
  gboolean with_patient;
} given;

static const GOptionEntry entries[] = {
  FSC_OPTION ("ratios", &given.ratios, "R,R,...", "The ratios to try (default: 5,10,20,40)"),
  FSC_OPTION ("window", &given.window, "C,W", "The window to judge in (default: the file's)"),
  FSC_OPTION ("lesion", &given.lesion, "MM,CONTRAST", "The discs to plant (default: 4 mm, 20 HU)"),
  FSC_OPTION ("seed", &given.seed, "N", "Plant them at other places (default: 1)"),
  FSC_OPTION ("frames", &given.frames, "N", "Use at most N frames (default: 48 of 512x512)"),
  FSC_FLAG ("with-patient", &given.with_patient, "Put the patient's details in the PDF"),
  G_OPTION_ENTRY_NULL,
};

static gboolean
parse_options (FscAssessOptions *options, const char *output, GError **error)
{
  g_autoptr (GError) refusal = NULL;
  FscVoi *window = &options->display.window;
  double lesion[2] = { 0 };
  int seed = 0;

  if ((given.ratios && !fsc_assess_options_parse_ratios (options, given.ratios, &refusal))
      || (output && !fsc_assessment_check_name (output, &refusal)))
    return fsc_fail_usage (error, "%s", refusal->message);
  if (given.lesion
      && !(fsc_split_numbers (given.lesion, ",", 2, lesion) && lesion[0] > 0 && lesion[1] != 0))
    return fsc_fail_usage (error,
                           "--lesion takes a diameter above 0 and a contrast other than 0, "
                           "as MM,CONTRAST, not \"%s\"",
                           given.lesion);
  if (!fsc_parse_window (given.window, &window->centre, &window->width, error)
      || !fsc_parse_whole ("--seed", given.seed, 1, G_MAXINT, &seed, error)
      || !fsc_parse_whole ("--frames", given.frames, 1, FSC_MAX_FRAMES, &options->most_frames,
                           error))
    return FALSE;
  options->lesion = (FscLesionOptions){ lesion[0], lesion[1], seed };
  return TRUE;
}

static void
tell_rows (JsonObject *result, const FscAssessment *assessment)
{
  JsonArray *rows = json_array_new ();

  for (guint i = 0; i < assessment->rows->len; i++)
    {
      const FscAssessmentRow *row = fsc_assessment_get_row (assessment, i);
      JsonObject *object = json_object_new ();

      fsc_result_set_text (object, "method", fsc_assess_method_get_key (row->method));
      for (int field = 0; field < FSC_ASSESSMENT_FIELDS; field++)
        if (!isnan (fsc_assessment_row_get_field (row, field)))
          fsc_result_set_number (object, fsc_assessment_get_field_key (field),
                                 fsc_assessment_row_get_field (row, field));
      json_array_add_object_element (rows, object);
    }
  json_object_set_array_member (result, "rows", rows);
}

static void
tell (JsonObject *result, const FscAssessment *assessment)
{
  const FscAssessOptions *options = &assessment->options;
  const FscHeadline *headline = &fsc_assessment_get_row (assessment, 0)->headline;
  g_autofree char *area = fsc_headline_describe_area (headline);

  fsc_result_set_text (result, "frames_assessed", assessment->frames);
  fsc_result_set_text (result, "units", fsc_rescale_get_units (assessment->meta));
  fsc_result_set_text (result, "area", area);
  fsc_result_set_number (result, "area_share", headline->area_share);
  if (options->display.voi_lut > 0)
    fsc_result_set_number (result, "voi_lut", options->display.voi_lut);
  else
    {
      fsc_result_set_number (result, "window_centre", options->display.window.centre);
      fsc_result_set_number (result, "window_width", options->display.window.width);
    }
  fsc_result_set_number (result, "lesion_diameter", options->lesion.diameter_mm);
  fsc_result_set_number (result, "lesion_contrast", options->lesion.contrast);
  fsc_result_set_number (result, "seed", options->lesion.seed);
  tell_rows (result, assessment);
  fsc_result_set_text (result, "limits", fsc_assessment_limits);
  for (guint i = 0; i < assessment->notices->len; i++)
    fsc_result_add_notice (result, assessment->notices->pdata[i]);
}

/* Units and modality come from the file, and must not steer the terminal. */
static char *
make_table (const FscAssessment *assessment)
{
  g_autofree char *table = fsc_assessment_format_table (assessment);
  g_autofree char *whole = g_strconcat (table, fsc_assessment_limits, "\n", NULL);
  g_auto (GStrv) lines = g_strsplit (whole, "\n", -1);

  for (char **line = lines; *line; line++)
    {
      g_autofree char *raw = *line;

      *line = fsc_make_printable (raw);
    }
  return g_strjoinv ("\n", lines);
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  const char *output = invocation->output;
  FscAssessOptions options = { 0 };

  if (!parse_options (&options, output, error)
      || (output && !fsc_output_check (output, invocation->overwrite, invocation->inputs, error)))
    return FALSE;

  g_autoptr (FscSeries) series = fsc_invocation_open (invocation, 0, error);
  FscVoi *window = &options.display.window;

  if (!series)
    return FALSE;
  if (given.window)
    *window = fsc_voi_make (fsc_series_get_meta (series, 0), window->centre, window->width);

  g_autoptr (FscAssessment) assessment
      = fsc_assessment_new (series, &options, invocation->context, &invocation->progress, error);

  if (!assessment
      || (output
          && !fsc_assessment_save (assessment, output, given.with_patient, invocation->overwrite,
                                   error)))
    return FALSE;
  fsc_result_set_size (invocation->result, &assessment->shape, fsc_series_get_n_frames (series));
  tell (invocation->result, assessment);
  fsc_result_set_text (invocation->result, "output", output);
  fsc_invocation_tell_backend (invocation);
  invocation->table = make_table (assessment);
  return TRUE;
}

const FscSubcommand fsc_command_assess = {
  .name = "assess",
  .synopsis = "IN [-o OUT.pdf|OUT.csv]",
  .summary = "Compare the modes and JPEG 2000 by errors and by lesions lost",
  .least_inputs = 1,
  .most_inputs = 1,
  .may_write = TRUE,
  .wants_device = TRUE,
  .options = entries,
  .run = run,
};
