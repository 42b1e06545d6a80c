/* DICOM exports of real files. */
#include "codec/io/dicom/values.h"
#include "tests/cli/runner.h"
#include "tests/support/support.h"

static FscDataset *
load (const char *path)
{
  FscDicom *dicom = fsc_dicom_load (path, NULL, NULL);

  g_assert_nonnull (dicom);
  g_test_queue_destroy ((GDestroyNotify)fsc_dicom_free, dicom);
  return fsc_dicom_get_dataset (dicom);
}

static gboolean
agree (FscDataset *a, FscDataset *b, guint32 tag)
{
  g_autofree char *value = fsc_dataset_get_string (a, tag);

  return fsc_dataset_has_code (b, tag, value);
}

static void
test_marked_unless_exact (void)
{
  fsc_cli_write_phantoms ("a.dcm", 32, 1);
  fsc_cli_run ("encode a.dcm -o lossy.fsc");
  fsc_cli_run ("decode lossy.fsc -o lossy.dcm");
  fsc_cli_run ("encode a.dcm -o exact.fsc --max-error 0");
  fsc_cli_run ("decode exact.fsc -o exact.dcm");

  FscDataset *source = load (fsc_test_get_path ("a.dcm"));
  FscDataset *lossy = load (fsc_test_get_path ("lossy.dcm"));
  FscDataset *exact = load (fsc_test_get_path ("exact.dcm"));

  g_assert_true (fsc_dataset_has_code (lossy, FSC_DCM_LOSSY_IMAGE_COMPRESSION, "01"));
  g_assert_true (fsc_dataset_has_code (lossy, FSC_DCM_LOSSY_IMAGE_COMPRESSION_METHOD,
                                       FSC_LOSSY_METHOD_FRACTAL));
  g_assert_cmpfloat (fsc_dataset_get_number (lossy, FSC_DCM_LOSSY_IMAGE_COMPRESSION_RATIO, 0), >,
                     2);
  g_assert_true (fsc_dataset_has (lossy, FSC_DCM_DERIVATION_DESCRIPTION));
  g_assert_true (fsc_dataset_has (lossy, FSC_DCM_SOURCE_IMAGE_SEQUENCE));
  g_assert_false (agree (source, lossy, FSC_DCM_SOP_INSTANCE_UID));
  g_assert_false (agree (source, lossy, FSC_DCM_SERIES_INSTANCE_UID));
  g_assert_true (agree (source, lossy, FSC_DCM_STUDY_INSTANCE_UID));
  g_assert_false (fsc_dataset_has (exact, FSC_DCM_LOSSY_IMAGE_COMPRESSION));
}

static void
test_geometry_follows_the_scale (void)
{
  g_autofree char *path = fsc_test_require_corpus ("formats/ct-explicit-signed-rescale.dcm");

  if (!path)
    return;
  fsc_cli_run ("zoom '%s' -o large.dcm --scale 4 --region 10,0,20,20", path);
  fsc_cli_run ("zoom '%s' -o same.dcm --scale 1", path);

  const FscGeometry *large = &fsc_cli_read ("large.dcm")->meta->geometry;
  const FscGeometry *same = &fsc_cli_read ("same.dcm")->meta->geometry;

  g_assert_cmpfloat_with_epsilon (large->spacing_x, same->spacing_x / 4, 1e-6);
  g_assert_cmpfloat_with_epsilon (large->position[0] - same->position[0],
                                  (10 - 0.375) * same->spacing_x, 1e-4);
}

static GStrv
list_errors (const char *path)
{
  g_autofree char *report = NULL;
  g_autoptr (GStrvBuilder) errors = g_strv_builder_new ();

  g_assert_true (g_spawn_sync (NULL, (char *[]){ "dciodvfy", (char *)path, NULL }, NULL,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                               &report, NULL, NULL));

  g_auto (GStrv) lines = g_strsplit (report, "\n", -1);

  for (char **line = lines; *line; line++)
    if (g_str_has_prefix (*line, "Error"))
      g_strv_builder_add (errors, *line);
  return g_strv_builder_end (errors);
}

static void
test_no_new_errors (gconstpointer name)
{
  g_autofree char *verifier = g_find_program_in_path ("dciodvfy");
  g_autofree char *path = verifier ? fsc_test_require_corpus (name) : NULL;

  if (!verifier)
    g_test_skip ("dicom3tools is not installed");
  if (!path)
    return;
  fsc_cli_run ("encode '%s' -o a.fsc --effort fast", path);
  fsc_cli_run ("decode a.fsc -o a.dcm --scale 0.5");

  g_auto (GStrv) before = list_errors (path);
  g_auto (GStrv) after = list_errors (fsc_test_get_path ("a.dcm"));

  for (char **line = after; *line; line++)
    if (!g_strv_contains ((const char *const *)before, *line))
      g_error ("%s", *line);
}

int
main (int argc, char **argv)
{
  static const char *const sources[] = {
    "series/ct-head/08.dcm",        "formats/ct-enhanced-multiframe.dcm",
    "formats/ct-jpeg-lossless.dcm", "formats/mr-multiframe.dcm",
    "formats/us-palette.dcm",
  };

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/export/marked-lossy-unless-exact", test_marked_unless_exact);
  g_test_add_func ("/export/geometry-follows-the-scale", test_geometry_follows_the_scale);
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      g_autofree char *path = g_strconcat ("/export/no-new-errors/", sources[i], NULL);

      g_test_add_data_func (path, sources[i], test_no_new_errors);
    }
  return g_test_run ();
}
