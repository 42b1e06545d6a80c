#include "codec/assess/assessment-file.h"
#include "codec/assess/assessment-text.h"
#include "codec/assess/jpeg-2000.h"
#include "codec/base/error.h"
#include "tests/assess/liver.h"
#include "tests/support/support.h"

static FscAssessment *
assess (const char *ratios, const FscProgress *progress, GError **error)
{
  g_autoptr (FscSeries) series = fsc_test_liver_series (96, 1, 10);
  FscAssessOptions options = { 0 };

  g_assert_true (fsc_assess_options_parse_ratios (&options, ratios, NULL));
  return fsc_assessment_new (series, &options, fsc_test_cpu (), progress, error);
}

static void
test_rows_cover_methods_and_ratios (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscAssessment) assessment = assess ("12, 5:1,12", NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (assessment->rows->len, ==, 8);
  for (guint i = 0; i < assessment->rows->len; i++)
    {
      const FscAssessmentRow *row = fsc_assessment_get_row (assessment, i);

      g_assert_cmpuint (row->method, ==, i / 2);
      g_assert_cmpfloat (row->asked_ratio, ==, i % 2 ? 12 : 5);
      g_assert_cmpfloat (row->ratio, >, 0.97 * row->asked_ratio);
      g_assert_cmpint (row->lesions.planted, >, 0);
      if (row->method == FSC_ASSESS_BOUNDED)
        g_assert_cmpfloat (row->headline.largest_error, <=, row->error_bound);
      if (i % 2)
        g_assert_cmpfloat (row->headline.rms_error, >, row[-1].headline.rms_error);
    }
  g_assert_nonnull (fsc_assessment_find_last_intact (assessment, FSC_ASSESS_DETAIL));

  g_autofree char *csv = fsc_assessment_format_csv (assessment);
  g_auto (GStrv) lines = g_strsplit (csv, "\r\n", -1);

  g_assert_cmpuint (g_strv_length (lines), ==, 10);
  g_assert_true (g_str_has_prefix (lines[0], "method,ratio,rms_error,largest_error,windowed_psnr,"
                                             "windowed_ssim,lesions_planted,lesions_lost,"));
  g_assert_true (g_str_has_prefix (lines[8], "jpeg2000,1"));
}

static void
test_pdf_names_the_patient_only_if_asked (void)
{
  g_autofree char *reader = g_find_program_in_path ("pdftotext");

  if (!reader)
    {
      g_test_skip ("pdftotext is not installed");
      return;
    }

  g_autoptr (FscAssessment) assessment = assess ("12,10000", NULL, NULL);
  const char *path = fsc_test_get_path ("report.PDF");

  for (int with_patient = 0; with_patient < 2; with_patient++)
    {
      const char *arguments[] = { reader, path, "-", NULL };
      g_autofree char *text = NULL;

      g_assert_true (
          fsc_assessment_save (assessment, path, with_patient, FSC_OVERWRITE_ALLOWED, NULL));
      g_assert_true (
          g_spawn_sync (NULL, (char **)arguments, NULL, 0, NULL, NULL, &text, NULL, NULL, NULL));
      g_assert_cmpint (strstr (text, FSC_TEST_LIVER_PATIENT) != NULL, ==, with_patient);
      g_assert_nonnull (strstr (text, "RMS error (HU)"));
      g_assert_nonnull (strstr (text, "Detail at 10000:1 is left out"));
      g_assert_nonnull (strstr (text, "Not a clinical validation"));
    }
}

static void
cancel_midway (double fraction, gpointer cancellable)
{
  if (fraction > 0.2)
    g_cancellable_cancel (cancellable);
}

static void
test_can_be_cancelled (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  FscProgress progress = fsc_progress_make (cancellable, cancel_midway, cancellable);
  g_autoptr (GError) error = NULL;

  g_assert_null (assess ("10", &progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_bad_ratios_are_refused (void)
{
  static const char *const texts[] = { "", "1", "5,", "5;10", "nan", "-3", "1e9", "ten" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;

      fsc_assess_options_parse_ratios (&(FscAssessOptions){ 0 }, texts[i], &error);
      g_assert_error (error, FSC_ERROR, FSC_ERROR_REQUEST);
    }
}

static void
test_excerpt_says_what_it_holds (void)
{
  g_autoptr (FscSeries) series = fsc_test_liver_series (8, 256, 0);
  g_autoptr (FscExcerpt) excerpt = fsc_excerpt_new (series, 50, fsc_test_cpu (), NULL, NULL);
  g_autofree char *text = fsc_excerpt_describe (excerpt);

  g_assert_cmpstr (text, ==, "48 of 256 frames (35 to 50, 121 to 136, 206 to 221)");
}

static void
test_jpeg_2000_takes_every_shape (void)
{
  const FscShape shapes[]
      = { fsc_shape_make (61, 47, 1, 12, TRUE), fsc_shape_make (40, 40, 3, 8, FALSE),
          fsc_shape_make (300, 3, 1, 16, FALSE) };

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autoptr (FscSeries) series = fsc_test_phantom_series (shapes[i], 2, NULL);
      double ratio = 0;
      g_autoptr (FscSeries) coded
          = fsc_jpeg_2000_code_series (series, 3, &ratio, fsc_test_cpu (), NULL, NULL);
      g_autoptr (FscImage) original = fsc_series_read (series, 1, NULL);
      g_autoptr (FscImage) decoded = fsc_series_read (coded, 1, NULL);
      FscDifference difference = fsc_difference_measure (original, decoded, NULL);

      g_assert_cmpfloat (ratio, >, 2.8);
      g_assert_cmpfloat (fsc_difference_get_psnr (&difference), >, 35);
      g_assert_cmpuint (decoded->meta->lossy_steps->len, ==, 1);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/assessment/rows-cover-methods-and-ratios", test_rows_cover_methods_and_ratios);
  g_test_add_func ("/assessment/pdf-names-the-patient-only-if-asked",
                   test_pdf_names_the_patient_only_if_asked);
  g_test_add_func ("/assessment/can-be-cancelled", test_can_be_cancelled);
  g_test_add_func ("/assessment/bad-ratios-are-refused", test_bad_ratios_are_refused);
  g_test_add_func ("/assessment/excerpt-says-what-it-holds", test_excerpt_says_what_it_holds);
  g_test_add_func ("/assessment/jpeg-2000-takes-every-shape", test_jpeg_2000_takes_every_shape);
  return g_test_run ();
}
