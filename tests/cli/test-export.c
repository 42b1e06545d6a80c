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

/* Along the middle row of the second frame: the overlay is white, and the shutter's level is 77. */
static void
assert_graphics (const char *name, int scale)
{
  fsc_cli_run ("render '%s' -o shown.png --frame 2 --window 0,1000000 --force", name);

  const FscImage *shown = fsc_cli_read ("shown.png");

  g_assert_cmpint (shown->shape.width, ==, 32L * scale);
  for (int x = 0; x < shown->shape.width; x++)
    {
      int level = shown->samples[16 * scale * shown->shape.width + x];

      g_assert_cmpint (level == 255, ==, x >= 14 * scale && x < 18 * scale);
      g_assert_cmpint (level == 77, ==, x < 10 * scale);
    }
}

static gboolean
has_notice (JsonObject *result, const char *words)
{
  JsonArray *notices = json_object_get_array_member (result, "notices");

  for (guint i = 0; i < json_array_get_length (notices); i++)
    if (strstr (json_array_get_string_element (notices, i), words))
      return TRUE;
  return FALSE;
}

/* Release 1 made the file from two frames of 32x32, with a shutter left of 10 and, on the second,
 * an overlay from 14 to 18 both ways. */
static void
test_graphics_follow_the_scale (void)
{
  const char *released = g_test_get_filename (G_TEST_DIST, "ui", "release-1-graphics.fsc", NULL);
  const char *sources[] = { released, "new.fsc", "plain.dcm" };

  fsc_cli_run ("decode '%s' -o plain.dcm", released);
  fsc_cli_run ("encode '%s' -o new.fsc", released);
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      assert_graphics (sources[i], 1);
      for (int decodes = 0; decodes <= g_str_has_suffix (sources[i], ".fsc"); decodes++)
        {
          const char *command = decodes ? "decode" : "zoom";

          fsc_cli_run ("%s '%s' -o large.dcm --scale 2 --force", command, sources[i]);
          assert_graphics ("large.dcm", 2);
          g_assert_true (has_notice (
              fsc_cli_run ("%s '%s' -o large.tif --scale 2 --force", command, sources[i]),
              "keeps no overlays"));
        }
    }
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
  g_test_add_func ("/export/graphics-follow-the-scale", test_graphics_follow_the_scale);
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      g_autofree char *path = g_strconcat ("/export/no-new-errors/", sources[i], NULL);

      g_test_add_data_func (path, sources[i], test_no_new_errors);
    }
  return g_test_run ();
}
