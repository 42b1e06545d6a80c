#include "codec/io/export.h"
#include "tests/assess/liver.h"
#include "tests/cli/runner.h"
#include "tests/support/support.h"

/* The same values in HU, stored `offset` higher, and then made `error_hu` brighter. */
static void
write_liver (const char *name, int offset, int error_hu)
{
  g_autoptr (FscSeries) liver = fsc_test_liver_series (96, 1, 10);
  g_autoptr (FscImage) source = fsc_series_read (liver, 0, NULL);
  g_autoptr (FscImage) image = fsc_test_flat_image (source->shape, 0);
  g_autoptr (FscMeta) meta = fsc_meta_copy (source->meta);

  meta->intercept -= offset;
  fsc_image_set_meta (image, meta);
  for (gsize i = 0; i < fsc_shape_get_area (&image->shape); i++)
    image->samples[i] = source->samples[i] + offset + error_hu;

  g_autoptr (FscSeries) series = fsc_series_new_from_images (&image, 1);

  g_assert_true (
      fsc_export_series (series, fsc_test_get_path (name), FSC_OVERWRITE_NEVER, NULL, NULL));
}

static void
test_compare_uses_each_rescale (void)
{
  write_liver ("a.dcm", 0, 0);
  write_liver ("b.dcm", 500, 3);

  JsonObject *result = fsc_cli_run ("compare a.dcm b.dcm");

  g_assert_cmpfloat (fsc_cli_get (result, "rms_error"), ==, 3);
  g_assert_cmpfloat (fsc_cli_get (result, "largest_error"), ==, 3);
  g_assert_cmpfloat (fsc_cli_get (result, "windowed_ssim"), >, 0.99);
  g_assert_cmpfloat_with_epsilon (fsc_cli_get (result, "area_share"), G_PI * 0.48 * 0.48, 0.01);
  g_assert_cmpstr (json_object_get_string_member (result, "units"), ==, "HU");
}

static void
test_rows_agree_with_compare (void)
{
  write_liver ("a.dcm", 0, 0);

  JsonArray *rows = json_object_get_array_member (
      fsc_cli_run ("assess a.dcm --ratios 12 --window 80,200 --lesion 3,-25 -o a.csv"), "rows");
  JsonObject *row = json_array_get_object_element (rows, 1);
  g_autoptr (GBytes) csv = fsc_test_read_file (fsc_test_get_path ("a.csv"));

  fsc_cli_run ("encode a.dcm -o a.fsc --detail --ratio 12");

  JsonObject *compared = fsc_cli_run ("compare a.dcm a.fsc --window 80,200");

  g_assert_cmpuint (json_array_get_length (rows), ==, 4);
  g_assert_cmpstr (json_object_get_string_member (row, "method"), ==, "detail");
  g_assert_cmpfloat (fsc_cli_get (row, "lesions_planted"), >, 0);
  g_assert_cmpfloat_with_epsilon (fsc_cli_get (row, "rms_error"),
                                  fsc_cli_get (compared, "rms_error"), 1e-9);
  g_assert_cmpfloat_with_epsilon (fsc_cli_get (row, "windowed_ssim"),
                                  fsc_cli_get (compared, "windowed_ssim"), 1e-9);
  g_assert_cmpmem (g_bytes_get_data (csv, NULL), 7, "method,", 7);
  g_assert_nonnull (strstr (fsc_cli_fail (1, "assess a.dcm -o a.csv"), "--force"));
}

static void
test_bad_usage_is_refused (void)
{
  static const char *const options[]
      = { "--ratios 1",     "--ratios 5,,8", "--lesion 4", "--lesion 4,0",
          "--lesion -4,20", "--window 40,0", "-o a.png" };

  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    g_assert_nonnull (fsc_cli_fail (2, "assess a.dcm %s", options[i]));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/command/compare-uses-each-rescale", test_compare_uses_each_rescale);
  g_test_add_func ("/command/rows-agree-with-compare", test_rows_agree_with_compare);
  g_test_add_func ("/command/bad-usage-is-refused", test_bad_usage_is_refused);
  return g_test_run ();
}
