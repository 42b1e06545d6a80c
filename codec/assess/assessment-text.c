#include "codec/assess/assessment-text.h"

#include "codec/analysis/rescale.h"
#include "codec/file/ratio-limits.h"

#include <math.h>

const char fsc_assessment_limits[]
    = "This is a technical measurement of one series in one window, and no clinical validation. "
      "Planted discs are simpler than real findings, and kept contrast does not prove that a "
      "reader "
      "would see one. Fractoscope is not a certified medical device.";

static const char *const field_keys[FSC_ASSESSMENT_FIELDS] = {
  "ratio",         "rms_error",       "largest_error", "windowed_psnr",
  "windowed_ssim", "lesions_planted", "lesions_lost",  "lesions_leaked",
  "contrast_kept", "asked_ratio",     "error_bound",
};

const char *
fsc_assessment_get_field_key (int field)
{
  return field_keys[field];
}

double
fsc_assessment_row_get_field (const FscAssessmentRow *row, int field)
{
  const double values[FSC_ASSESSMENT_FIELDS] = {
    row->ratio,
    row->headline.rms_error,
    row->headline.largest_error,
    row->headline.windowed_psnr,
    row->headline.windowed_ssim,
    row->lesions.planted,
    row->lesions.lost,
    row->lesions.leaked,
    row->lesions.planted > 0 ? row->lesions.mean_kept : NAN,
    row->asked_ratio,
    row->method == FSC_ASSESS_BOUNDED ? (double)row->error_bound : NAN,
  };

  return values[field];
}

char *
fsc_assessment_format_heading (const FscAssessment *assessment, int column)
{
  static const char *const headings[FSC_ASSESSMENT_COLUMNS] = {
    "Method", "Ratio", "RMS error", "Largest", "PSNR (dB)", "SSIM", "Lesions lost", "Leaked"
  };

  if (column == 2 || column == 3)
    return g_strdup_printf ("%s (%s)", headings[column], fsc_rescale_get_units (assessment->meta));
  return g_strdup (headings[column]);
}

char *
fsc_assessment_format_cell (const FscAssessmentRow *row, int column)
{
  const FscHeadline *headline = &row->headline;
  const FscLesionResult *lesions = &row->lesions;

  switch (column)
    {
    case 0:
      if (row->method != FSC_ASSESS_BOUNDED)
        return g_strdup (fsc_assess_method_get_name (row->method));
      return row->error_bound ? g_strdup_printf ("Bounded to %d", row->error_bound)
                              : g_strdup ("Lossless");
    case 1:
      return g_strdup_printf ("%.1f:1", row->ratio);
    case 2:
      return fsc_headline_format_error (headline->rms_error);
    case 3:
      return fsc_headline_format_error (headline->largest_error);
    case 4:
      return isinf (headline->windowed_psnr) ? g_strdup ("same")
                                             : g_strdup_printf ("%.1f", headline->windowed_psnr);
    case 5:
      return g_strdup_printf ("%.4f", headline->windowed_ssim);
    case 6:
      return lesions->planted ? g_strdup_printf ("%d of %d", lesions->lost, lesions->planted)
                              : g_strdup ("-");
    default:
      return lesions->planted ? g_strdup_printf ("%d", lesions->leaked) : g_strdup ("-");
    }
}

char *
fsc_display_describe (const FscDisplay *display, const FscMeta *meta)
{
  if (display->voi_lut > 0)
    return g_strdup_printf ("of the file's VOI LUT %d", display->voi_lut);
  return g_strdup_printf ("W %.5g / L %.5g %s", display->window.width, display->window.centre,
                          fsc_rescale_get_units (meta));
}

char *
fsc_assessment_describe_scope (const FscAssessment *assessment)
{
  const FscAssessmentRow *first = fsc_assessment_get_row (assessment, 0);
  const FscShape *shape = &assessment->shape;
  const char *modality = fsc_meta_get_text (assessment->meta, FSC_TEXT_MODALITY);
  g_autofree char *window = fsc_display_describe (&assessment->options.display, assessment->meta);
  g_autofree char *area = fsc_headline_describe_area (&first->headline);
  g_autofree char *lesion
      = fsc_lesion_options_describe (&assessment->options.lesion, assessment->meta);

  return g_strdup_printf ("%s, %dx%d, %d bits: %s.\n"
                          "The figures cover %s; PSNR and SSIM are in the window %s.\n"
                          "Lesions: %d discs of %s, from seed %u.",
                          modality ? modality : "Image", shape->width, shape->height,
                          fsc_shape_get_bits (shape), assessment->frames, area, window,
                          first->lesions.planted, lesion, assessment->options.lesion.seed);
}

char *
fsc_assessment_describe_outcome (const FscAssessment *assessment)
{
  GString *text = g_string_new (NULL);
  const char *kind = NULL;
  int limit = fsc_ratio_limit_find (assessment->meta, &kind);
  g_autofree char *warning = fsc_ratio_limit_warn (assessment->meta, 1);

  for (FscAssessMethod method = 0; method < FSC_N_ASSESS_METHODS; method++)
    {
      const FscAssessmentRow *row = fsc_assessment_find_last_intact (assessment, method);

      if (row)
        g_string_append_printf (text, "%s %s up to %.1f:1",
                                text->len ? "," : "No lesion was lost or leaked with",
                                fsc_assess_method_get_name (method), row->ratio);
    }
  if (text->len > 0)
    g_string_append (text, ".\n");
  else if (fsc_assessment_get_row (assessment, 0)->lesions.planted > 0)
    g_string_append (text, "Every method lost or leaked lesions at the lowest ratio tried.\n");
  if (limit > 0)
    g_string_append_printf (text,
                            "The published limit for %s is %d:1 (German Roentgen Society, "
                            "2009; drawn up for JPEG and JPEG 2000).",
                            kind, limit);
  else
    g_string_append (text, "No limit is published for this kind of image, or its kind is unknown.");
  if (warning)
    g_string_append_printf (text, " %s", warning);
  return g_string_free (text, FALSE);
}

char *
fsc_assessment_describe_patient (const FscAssessment *assessment)
{
  static const FscText texts[] = {
    FSC_TEXT_PATIENT_NAME,       FSC_TEXT_PATIENT_ID, FSC_TEXT_PATIENT_BIRTH_DATE,
    FSC_TEXT_INSTITUTION,        FSC_TEXT_STUDY_DATE, FSC_TEXT_STUDY_DESCRIPTION,
    FSC_TEXT_SERIES_DESCRIPTION,
  };
  GString *line = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      const char *text = fsc_meta_get_text (assessment->meta, texts[i]);

      if (text)
        g_string_append_printf (line, "%s%s", line->len ? " · " : "", text);
    }
  return g_string_free (line, line->len == 0);
}

char *
fsc_assessment_format_table (const FscAssessment *assessment)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *scope = fsc_assessment_describe_scope (assessment);
  g_autofree char *outcome = fsc_assessment_describe_outcome (assessment);
  GString *table = g_string_new (NULL);
  int widths[FSC_ASSESSMENT_COLUMNS] = { 0 };

  for (guint line = 0; line <= assessment->rows->len; line++)
    for (int column = 0; column < FSC_ASSESSMENT_COLUMNS; column++)
      {
        char *cell = line ? fsc_assessment_format_cell (
                         fsc_assessment_get_row (assessment, line - 1), column)
                          : fsc_assessment_format_heading (assessment, column);

        widths[column] = MAX (widths[column], (int)strlen (cell));
        g_ptr_array_add (cells, cell);
      }
  g_string_append_printf (table, "%s\n", scope);
  for (guint i = 0; i < cells->len; i++)
    if (i % FSC_ASSESSMENT_COLUMNS == 0)
      g_string_append_printf (table, "\n%-*s", widths[0], (char *)cells->pdata[i]);
    else
      g_string_append_printf (table, "  %*s", widths[i % FSC_ASSESSMENT_COLUMNS],
                              (char *)cells->pdata[i]);
  g_string_append_printf (table, "\n\n%s\n", outcome);
  for (guint i = 0; i < assessment->notices->len; i++)
    g_string_append_printf (table, "%s\n", (char *)assessment->notices->pdata[i]);
  return g_string_free (table, FALSE);
}

char *
fsc_assessment_format_csv (const FscAssessment *assessment)
{
  GString *csv = g_string_new ("method");

  for (int field = 0; field < FSC_ASSESSMENT_FIELDS; field++)
    g_string_append_printf (csv, ",%s", field_keys[field]);
  for (guint i = 0; i < assessment->rows->len; i++)
    {
      const FscAssessmentRow *row = fsc_assessment_get_row (assessment, i);

      g_string_append_printf (csv, "\r\n%s", fsc_assess_method_get_key (row->method));
      for (int field = 0; field < FSC_ASSESSMENT_FIELDS; field++)
        {
          double value = fsc_assessment_row_get_field (row, field);
          char text[G_ASCII_DTOSTR_BUF_SIZE];

          g_string_append_printf (
              csv, ",%s", isnan (value) ? "" : g_ascii_formatd (text, sizeof text, "%.6g", value));
        }
    }
  return g_string_free (g_string_append (csv, "\r\n"), FALSE);
}
