/* What a lossless round trip keeps of a file, and the marks that any export keeps. */
#include "codec/image/display.h"
#include "codec/io/export.h"
#include "codec/io/open.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"

/* Takes `file`, which is in explicit little-endian, and asserts that each element comes back. */
static void
assert_comes_back (GBytes *file)
{
  g_autoptr (FscSeries) series = fsc_made_open (g_bytes_ref (file));
  g_autoptr (FscSeries) kept = fsc_made_archive (series);
  g_autoptr (FscDicom) before = fsc_dicom_load (NULL, file, NULL);
  g_autoptr (FscDicom) after = fsc_dicom_load (fsc_made_export (kept, "a.dcm"), NULL, NULL);
  FscDataset *a = fsc_dicom_get_dataset (before), *b = fsc_dicom_get_dataset (after);
  g_autoptr (GPtrArray) ours = fsc_dataset_split (a);
  g_autoptr (GPtrArray) theirs = fsc_dataset_split (b);
  g_autoptr (GBytes) pixels = fsc_dataset_get_words (a, FSC_DCM_PIXEL_DATA);
  g_autoptr (GBytes) again = fsc_dataset_get_words (b, FSC_DCM_PIXEL_DATA);

  g_assert_cmpuint (ours->len, ==, theirs->len);
  for (guint i = 0; i < ours->len; i++)
    g_assert_true (g_bytes_equal (ours->pdata[i], theirs->pdata[i]));
  g_assert_true (g_bytes_equal (pixels, again));
  g_bytes_unref (file);
}

static GBytes *
finish_with_noise (FscDicom *dicom, gsize size)
{
  g_autofree guint8 *noise = g_malloc (size);

  for (gsize i = 0; i < size; i++)
    noise[i] = g_test_rand_int ();
  return fsc_made_finish_raw (dicom, noise, size);
}

static void
test_colour_samples (void)
{
  static const char *const cases[][2] = { { "YBR_FULL", "0" },
                                          { "YBR_FULL", "1" },
                                          { "RGB", "1" },
                                          { "YBR_FULL_422", "0" },
                                          { "YBR_PARTIAL_422", "0" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FscDicom) dicom = fsc_made_new ();

      fsc_made_set_depth (fsc_made_set (fsc_dicom_get_dataset (dicom),
                                        FSC_DCM_PHOTOMETRIC_INTERPRETATION, cases[i][0],
                                        FSC_DCM_PLANAR_CONFIGURATION, cases[i][1],
                                        FSC_DCM_SAMPLES_PER_PIXEL, "3", 0),
                          8, 8);
      assert_comes_back (finish_with_noise (dicom, (gsize)FSC_MADE_PIXELS
                                                       * (strstr (cases[i][0], "422") ? 2 : 3)));
    }
}

/* The entries differ only in their low bytes, so that all indices have one colour. */
static void
test_palette_indices (void)
{
  for (int bits = 8; bits <= 16; bits += 8)
    {
      g_autoptr (FscDicom) dicom = fsc_made_new ();
      FscDataset *top = fsc_made_set (fsc_dicom_get_dataset (dicom),
                                      FSC_DCM_PHOTOMETRIC_INTERPRETATION, "PALETTE COLOR", 0);

      fsc_made_set_depth (top, bits, bits);
      for (int i = 0; i < 3; i++)
        {
          fsc_dataset_set_words (top, FSC_DCM_RED_PALETTE_COLOR_LOOKUP_TABLE_DESCRIPTOR + i, "US",
                                 (guint16[]){ 2, 100, 16 }, 3);
          fsc_dataset_set_words (top, FSC_DCM_RED_PALETTE_COLOR_LOOKUP_TABLE_DATA + i, "OW",
                                 (guint16[]){ 0x4001, 0x4002 }, 2);
        }
      assert_comes_back (finish_with_noise (dicom, FSC_MADE_PIXELS * bits / 8));
    }
}

/* Four frames of 6x6, every other one beginning inside a byte. */
static void
test_single_bits (void)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();

  fsc_made_set_depth (fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_ROWS, "6",
                                    FSC_DCM_COLUMNS, "6", FSC_DCM_NUMBER_OF_FRAMES, "4", 0),
                      1, 1);
  assert_comes_back (finish_with_noise (dicom, 18));
}

static void
test_overlay_in_high_bits (void)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();
  guint16 words[FSC_MADE_PIXELS];

  fsc_made_set_depth (fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_PIXEL_REPRESENTATION,
                                    "1", FSC_DCM_OVERLAY_ROWS, "8", FSC_DCM_OVERLAY_COLUMNS, "8",
                                    FSC_DCM_OVERLAY_BITS_ALLOCATED, "16",
                                    FSC_DCM_OVERLAY_BIT_POSITION, "14", 0),
                      16, 12);
  for (int i = 0; i < FSC_MADE_PIXELS; i++)
    words[i] = g_test_rand_int () & 0x4fff;
  assert_comes_back (fsc_made_finish_raw (dicom, words, sizeof words));
}

static void
add_icon (FscDataset *top)
{
  FscDataset *icon
      = fsc_made_add (top, FSC_DCM_ICON_IMAGE_SEQUENCE, FSC_DCM_ROWS, "2", FSC_DCM_COLUMNS, "2",
                      FSC_DCM_SAMPLES_PER_PIXEL, "1", FSC_DCM_PHOTOMETRIC_INTERPRETATION,
                      "MONOCHROME2", FSC_DCM_PIXEL_REPRESENTATION, "0", 0);

  fsc_made_set_depth (icon, 8, 8);
  fsc_dataset_set_words (icon, FSC_DCM_PIXEL_DATA, "OW", (guint16[]){ 0x0201, 0x0403 }, 2);
}

static void
test_icon_and_what_follows_the_pixels (void)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();
  FscDataset *top = fsc_made_set (fsc_dicom_get_dataset (dicom), 0x7fe10010, "VENDOR", 0);

  add_icon (top);
  fsc_dataset_set_words (top, 0x7fe11010, "OW", (guint16[]){ 7, 8 }, 2);

  g_autoptr (GBytes) file = finish_with_noise (dicom, 2 * (gsize)FSC_MADE_PIXELS);
  g_autoptr (FscSeries) compressed
      = fsc_made_open (fsc_made_transcode (file, "1.2.840.10008.1.2.5"));
  g_autoptr (FscDicom) after = fsc_dicom_load (fsc_made_export (compressed, "b.dcm"), NULL, NULL);
  g_autoptr (GBytes) icon = fsc_dataset_get_words (
      fsc_dataset_get_item (fsc_dicom_get_dataset (after), FSC_DCM_ICON_IMAGE_SEQUENCE),
      FSC_DCM_PIXEL_DATA);

  g_assert_cmpmem (g_bytes_get_data (icon, NULL), g_bytes_get_size (icon), "\1\2\3\4", 4);
  g_assert_true (fsc_dataset_has (fsc_dicom_get_dataset (after), 0x7fe11010));
  assert_comes_back (g_bytes_ref (file));
}

static FscMeta *
mark_twice (FscMeta *meta, gpointer rendered)
{
  g_autoptr (FscMeta) once = fsc_meta_new_lossy (meta, 10, FSC_LOSSY_METHOD_JPEG_2000);
  g_autoptr (FscMeta) twice = fsc_meta_new_lossy (once, 8.5, FSC_LOSSY_METHOD_FRACTAL);

  return rendered ? fsc_display_make_meta (twice) : fsc_meta_new_stripped (twice);
}

static void
test_marks_survive_every_format (void)
{
  static const char *const names[] = { "a.png", "a.pgm", "a.tif", "a.dcm", "a.nii" };
  g_autoptr (FscDicom) dicom = fsc_made_new ();

  fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_BURNED_IN_ANNOTATION, "YES",
                FSC_DCM_RESCALE_INTERCEPT, "-1024", 0);

  g_autoptr (FscSeries) series = fsc_made_open (fsc_made_finish (dicom, &(guint16){ 0 }, 1));

  g_assert_true (fsc_made_mentions (fsc_series_list_strip_notices (series), "Burned In"));
  for (gsize i = 0; i < 2 * G_N_ELEMENTS (names); i++)
    {
      g_autoptr (FscSeries) marked = fsc_series_new_mapped (
          series, &(FscSeriesMap){ .derive_meta = mark_twice, .data = i % 2 ? series : NULL });
      g_autoptr (FscImage) image = fsc_open_image (fsc_made_export (marked, names[i / 2]), 0, NULL);
      g_autofree char *label = fsc_meta_describe_lossy (image->meta);

      g_assert_cmpstr (label, ==, "Lossy 10:1 JPEG 2000, then 8.5:1 fractal");
      g_assert_cmpfloat (image->meta->intercept, ==, i % 2 ? 0 : -1024);
      if (!g_str_has_suffix (names[i / 2], ".nii"))
        g_assert_cmpstr (image->meta->texts[FSC_TEXT_BURNED_IN], ==, "YES");
    }
}

static void
test_export_needs_the_dictionary (void)
{
  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, 0);
      g_test_trap_assert_passed ();
      return;
    }

  g_autoptr (GError) error = NULL;
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (2, 2, 1, 8, FALSE), 1);

  g_setenv ("DCMDICTPATH", fsc_test_get_path ("none.dic"), TRUE);
  if (fsc_dicom_check_dictionary (NULL))
    return; /* this DCMTK has its dictionary built in */
  g_assert_false (
      fsc_export_image (image, fsc_test_get_path ("a.dcm"), FSC_OVERWRITE_NEVER, &error));
  g_assert_nonnull (strstr (error->message, "dictionary"));
  g_assert_false (g_file_test (fsc_test_get_path ("a.dcm"), G_FILE_TEST_EXISTS));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lossless/colour-samples", test_colour_samples);
  g_test_add_func ("/lossless/palette-indices", test_palette_indices);
  g_test_add_func ("/lossless/single-bits", test_single_bits);
  g_test_add_func ("/lossless/overlay-in-high-bits", test_overlay_in_high_bits);
  g_test_add_func ("/lossless/icon-and-what-follows-the-pixels",
                   test_icon_and_what_follows_the_pixels);
  g_test_add_func ("/lossless/marks-survive-every-format", test_marks_survive_every_format);
  g_test_add_func ("/lossless/export-needs-the-dictionary", test_export_needs_the_dictionary);
  return g_test_run ();
}
