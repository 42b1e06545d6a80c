/* What a PACS draws and measures beside the pixels. All of it goes through packed metadata. */
#include "codec/archive/release-1-graphics.h"
#include "codec/image/display.h"
#include "codec/image/spacing.h"
#include "codec/io/export.h"
#include "codec/io/open.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"

static FscImage *
read_first (FscDicom *dicom, int first)
{
  g_autoptr (FscSeries) series = fsc_made_open (fsc_made_finish (dicom, &(guint16){ first }, 1));
  g_autoptr (FscSeries) kept = fsc_made_archive (series);

  return fsc_series_read (kept, 0, NULL);
}

/* "#" for white, "." for black and "-" for grey, row by row, under a window that shows every pixel
 * grey. */
static void
assert_picture (const FscImage *image, gboolean hide_overlays, const char *expected)
{
  FscDisplay display = { { 0, 1e6, FSC_VOI_LINEAR }, .hide_overlays = hide_overlays };
  g_autoptr (FscImage) shown = fsc_display_render (&display, image, NULL);
  g_autofree char *found = g_malloc0 (strlen (expected) + 1);

  for (gsize i = 0; expected[i]; i++)
    found[i] = shown->samples[i] == 255 ? '#' : shown->samples[i] == 0 ? '.' : '-';
  g_assert_cmpstr (found, ==, expected);
}

/* Through a DICOM export. Only the metadata matters. */
static FscImage *
crop (const FscImage *image, FscRect region, int scale)
{
  FscShape shape = fsc_shape_make (region.width * scale, region.height * scale, 1, 16, FALSE);
  g_autoptr (FscImage) part = fsc_test_flat_image (shape, 5);
  g_autoptr (FscMeta) meta
      = fsc_meta_new_resampled (image->meta, &region, shape.width, shape.height, "Cropped");

  fsc_image_set_meta (part, meta);

  g_autoptr (FscSeries) series = fsc_series_new_from_images (&part, 1);

  return fsc_open_image (fsc_made_export (series, "crop.dcm"), 0, NULL);
}

/* Two rows of four in a frame, from the second row and third column on. */
static void
add_overlay (FscDataset *top, guint16 bits)
{
  fsc_made_set (top, FSC_DCM_OVERLAY_ROWS, "2", FSC_DCM_OVERLAY_COLUMNS, "4",
                FSC_DCM_OVERLAY_ORIGIN, "2\\3", 0);
  fsc_dataset_set_words (top, FSC_DCM_OVERLAY_DATA, "OW", &bits, 1);
}

static void
test_overlay_has_a_place_and_a_switch (void)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();

  add_overlay (fsc_dicom_get_dataset (dicom), 0x2d);

  g_autoptr (FscImage) image = read_first (dicom, 0);
  g_autoptr (FscImage) part = crop (image, (FscRect){ 2, 1, 2, 2 }, 2);
  g_autoptr (FscMeta) stripped = fsc_meta_new_stripped (image->meta);

  assert_picture (image, FALSE, "----------#-##-----#----");
  assert_picture (image, TRUE, "------------------------");
  assert_picture (part, FALSE, "##--##----##--##");
  g_assert_false (fsc_meta_has_overlays (stripped));
}

static void
test_collimator_follows_a_crop (void)
{
  static const struct
  {
    guint32 tag;
    const char *stated, *moved;
  } values[] = {
    { FSC_DCM_COLLIMATOR_LEFT_VERTICAL_EDGE, "3", "2" },
    { FSC_DCM_COLLIMATOR_RIGHT_VERTICAL_EDGE, "6", "7" },
    { FSC_DCM_COLLIMATOR_UPPER_HORIZONTAL_EDGE, "0", "0" },
    { FSC_DCM_COLLIMATOR_LOWER_HORIZONTAL_EDGE, "9", "9" },
    { FSC_DCM_CENTER_OF_CIRCULAR_COLLIMATOR, "3\\5", "3\\5" },
    { FSC_DCM_RADIUS_OF_CIRCULAR_COLLIMATOR, "3", "6" },
    { FSC_DCM_VERTICES_OF_THE_POLYGONAL_COLLIMATOR, "2\\3\\2\\6\\5\\4", "1\\1\\1\\7\\7\\3" },
  };
  g_autoptr (FscDicom) dicom = fsc_made_new ();
  FscDataset *top = fsc_dicom_get_dataset (dicom);
  FscDataset *own
      = fsc_dataset_add_item (fsc_dataset_add_item (top, FSC_DCM_SHARED_FUNCTIONAL_GROUPS_SEQUENCE),
                              FSC_DCM_COLLIMATOR_SHAPE_SEQUENCE);

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    {
      fsc_made_set (top, values[i].tag, values[i].stated, 0);
      fsc_made_set (own, values[i].tag, values[i].stated, 0);
    }

  g_autoptr (FscImage) image = read_first (dicom, 0);
  g_autoptr (FscImage) part = crop (image, (FscRect){ 2, 1, 4, 4 }, 2);
  g_autoptr (FscDicom) exported = fsc_dicom_new (part->meta->attributes, NULL);

  top = fsc_dicom_get_dataset (exported);
  own = fsc_dataset_get_item (fsc_dataset_get_item (top, FSC_DCM_SHARED_FUNCTIONAL_GROUPS_SEQUENCE),
                              FSC_DCM_COLLIMATOR_SHAPE_SEQUENCE);
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    {
      g_autofree char *found = fsc_dataset_get_string (top, values[i].tag);

      g_assert_cmpstr (found, ==, values[i].moved);
      g_assert_true (fsc_dataset_has_code (own, values[i].tag, values[i].moved));
    }
}

static void
test_overlay_frames_follow_their_origin (void)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();

  add_overlay (fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_NUMBER_OF_FRAMES, "3",
                             FSC_DCM_NUMBER_OF_FRAMES_IN_OVERLAY, "2", FSC_DCM_IMAGE_FRAME_ORIGIN,
                             "2", 0),
               0x0801);

  g_autoptr (FscSeries) series = fsc_made_open (fsc_made_finish (dicom, (guint16[]){ 0, 0, 0 }, 3));
  g_autoptr (FscSeries) last = fsc_series_new_mapped (series, &(FscSeriesMap){ .first = 2 });
  g_autoptr (FscImage) image = fsc_open_image (fsc_made_export (last, "a.dcm"), 0, NULL);

  g_assert_false (fsc_meta_has_overlays (fsc_series_get_meta (series, 0)));
  g_assert_true (fsc_made_mentions (fsc_export_list_notices (series, "a.tif"), "no overlays"));
  assert_picture (image, FALSE, "-------------#--");
}

static void
test_overlay_stays_in_resampled_slices (void)
{
  static const int places[] = { 0, 2, 4, 8 };

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autoptr (FscDicom) dicom = fsc_made_new_slice (places[i]);
      char name[] = { 'a' + i, 0 };

      add_overlay (fsc_dicom_get_dataset (dicom), 0x2d);
      fsc_made_save (name, fsc_made_finish (dicom, &(guint16){ 0 }, 1));
    }

  g_autoptr (FscSeries) series = fsc_open_series (fsc_test_get_path ("."), NULL);
  g_autoptr (FscSeries) even = fsc_series_new_evenly_spaced (series, NULL);
  g_autoptr (FscImage) between = fsc_open_image (fsc_made_export (even, "even.dcm"), 3, NULL);

  g_assert_cmpint (fsc_series_get_n_frames (even), ==, 5);
  assert_picture (between, FALSE, "----------#-##-----#----");
}

/* Those of a version 1 file whose second frame has these attributes, which it takes. */
static GStrv
list_release_1_notices (GPtrArray *attributes)
{
  g_autoptr (FscArchive) archive
      = fsc_archive_open (g_test_get_filename (G_TEST_DIST, "ui", "release-1-graphics.fsc", NULL),
                          fsc_test_cpu (), NULL);
  g_autoptr (GPtrArray) metas = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_meta_unref);
  FscMeta *second = fsc_meta_new ();

  second->attributes = attributes;
  g_ptr_array_add (metas, NULL);
  g_ptr_array_add (metas, second);
  fsc_archive_set_source_metas (archive, metas);
  fsc_release_1_read_graphics (archive);

  g_autoptr (FscSeries) series = fsc_archive_to_series (archive);

  return fsc_series_list_notices (series);
}

static void
test_release_1_tells_what_it_lacks (void)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();
  GPtrArray *damaged = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);

  fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_OVERLAY_BITS_ALLOCATED, "16", 0);

  g_autoptr (FscImage) image = read_first (dicom, 0);

  g_assert_true (fsc_made_mentions (
      list_release_1_notices (g_ptr_array_ref (image->meta->attributes)), "spare bits"));
  g_ptr_array_add (damaged, g_bytes_new_static ("\x10\0\x10\0PN\x40\0ab", 10));
  g_assert_true (fsc_made_mentions (list_release_1_notices (damaged), "damaged"));
}

static void
test_shutters_of_every_shape (void)
{
  static const char *const cases[][2] = {
    { "RECTANGULAR", ".........----....----..........." },
    { "CIRCULAR", "...-......---....-----....---..." },
    { "POLYGONAL", "-----...---.....-..............." },
    { "RECTANGULAR\\CIRCULAR", "..........---....----..........." },
    { "BITMAP", "----------.-..-----.------------" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FscDicom) dicom = fsc_made_new ();
      FscDataset *top = fsc_made_set (
          fsc_dicom_get_dataset (dicom), FSC_DCM_SHUTTER_SHAPE, cases[i][0],
          FSC_DCM_SHUTTER_LEFT_VERTICAL_EDGE, "2", FSC_DCM_SHUTTER_RIGHT_VERTICAL_EDGE, "5",
          FSC_DCM_SHUTTER_UPPER_HORIZONTAL_EDGE, "2", FSC_DCM_SHUTTER_LOWER_HORIZONTAL_EDGE, "3",
          FSC_DCM_CENTER_OF_CIRCULAR_SHUTTER, "3\\4", FSC_DCM_RADIUS_OF_CIRCULAR_SHUTTER, "2",
          FSC_DCM_VERTICES_OF_THE_POLYGONAL_SHUTTER, "1\\1\\1\\5\\3\\1",
          FSC_DCM_SHUTTER_OVERLAY_GROUP, "24576", 0);

      add_overlay (top, 0x2d);

      g_autoptr (FscImage) image = read_first (dicom, 0);
      g_autoptr (FscImage) lower = crop (image, (FscRect){ 0, 1, FSC_MADE_SIDE, 3 }, 1);

      assert_picture (image, TRUE, cases[i][1]);
      assert_picture (lower, TRUE, cases[i][1] + FSC_MADE_SIDE);
    }
}

static void
test_supplemental_palette (void)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();
  FscDataset *top
      = fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_PIXEL_PRESENTATION, "COLOR", 0);

  for (int i = 0; i < 3; i++)
    {
      fsc_dataset_set_words (top, FSC_DCM_RED_PALETTE_COLOR_LOOKUP_TABLE_DESCRIPTOR + i, "US",
                             (guint16[]){ 2, 32, 16 }, 3);
      fsc_dataset_set_words (top, FSC_DCM_RED_PALETTE_COLOR_LOOKUP_TABLE_DATA + i, "OW",
                             (guint16[]){ i << 8, 0xffff }, 2);
    }

  g_autoptr (FscImage) image = read_first (dicom, 0);
  FscDisplay display = fsc_display_default (image);
  g_autoptr (FscImage) shown = fsc_display_render (&display, image, NULL);

  for (int i = 0; i < 3; i++)
    {
      g_assert_cmpint (fsc_image_get_plane (shown, i)[31], ==, 255);
      g_assert_cmpint (fsc_image_get_plane (shown, i)[32], ==, i);
    }
}

static void
test_angiogram_skips_its_logarithmic_table (void)
{
  for (int is_angiogram = 0; is_angiogram < 2; is_angiogram++)
    {
      g_autoptr (FscDicom) dicom = fsc_made_new ();
      FscDataset *top = fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_MODALITY,
                                      is_angiogram ? "XA" : "CR",
                                      FSC_DCM_PIXEL_INTENSITY_RELATIONSHIP, "LOG", 0);
      FscDataset *table = fsc_dataset_add_item (top, FSC_DCM_MODALITY_LUT_SEQUENCE);

      fsc_dataset_set_words (table, FSC_DCM_LUT_DESCRIPTOR, "US", (guint16[]){ 2, 0, 16 }, 3);
      fsc_dataset_set_words (table, FSC_DCM_LUT_DATA, "OW", (guint16[]){ 0, 900 }, 2);

      g_autoptr (FscImage) image = read_first (dicom, 0);

      g_assert_cmpfloat (fsc_meta_rescale (image->meta, 1), ==, is_angiogram ? 1 : 900);
    }
}

static void
test_uncorrected_spacing_is_at_the_detector (void)
{
  static const char *const cases[][2]
      = { { "0.20\\0.2", NULL }, { "0.18\\0.18", NULL }, { "0.2\\0.2", "FIDUCIAL" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FscDicom) dicom = fsc_made_new ();

      fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_IMAGER_PIXEL_SPACING, "0.2\\0.2",
                    FSC_DCM_PIXEL_SPACING, cases[i][0], FSC_DCM_PIXEL_SPACING_CALIBRATION_TYPE,
                    cases[i][1], 0);

      g_autoptr (FscImage) image = read_first (dicom, 0);

      g_assert_cmpint (image->meta->geometry.spacing_kind, ==,
                       i == 0 ? FSC_SPACING_DETECTOR : FSC_SPACING_PATIENT);
    }
}

static void
add_region (FscDataset *top, const char *first_row, const char *last_row, const char *units_across,
            const char *cm)
{
  fsc_made_add (top, FSC_DCM_SEQUENCE_OF_ULTRASOUND_REGIONS, FSC_DCM_REGION_LOCATION_MIN_X0, "0",
                FSC_DCM_REGION_LOCATION_MAX_X1, "7", FSC_DCM_REGION_LOCATION_MIN_Y0, first_row,
                FSC_DCM_REGION_LOCATION_MAX_Y1, last_row, FSC_DCM_PHYSICAL_UNITS_X_DIRECTION,
                units_across, FSC_DCM_PHYSICAL_UNITS_Y_DIRECTION, "3", FSC_DCM_PHYSICAL_DELTA_X, cm,
                FSC_DCM_PHYSICAL_DELTA_Y, cm, 0);
}

/* 0 for a length in pixels. */
static double
measure_spacing (const FscImage *image, double y0, double y1)
{
  FscGeometry geometry = fsc_meta_get_geometry_between (image->meta, 1, y0, 2, y1);

  return geometry.spacing_kind == FSC_SPACING_PATIENT ? geometry.spacing_x : 0;
}

static void
test_ultrasound_ruler_uses_its_region (void)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();
  FscDataset *top = fsc_dicom_get_dataset (dicom);

  add_region (top, "0", "1", "3", "0.5");
  add_region (top, "2", "3", "3", "0.25");
  add_region (top, "4", "5", "4", "0.5");
  add_region (top, "6", "20", "3", "0.5");

  g_autoptr (FscImage) image = read_first (dicom, 0);
  g_autoptr (FscImage) inside = crop (image, (FscRect){ 0, 2, 4, 2 }, 2);
  g_autoptr (FscImage) across = crop (image, (FscRect){ 0, 2, 4, 4 }, 2);

  g_assert_cmpint (image->meta->geometry.spacing_kind, ==, FSC_SPACING_NONE);
  g_assert_cmpfloat (measure_spacing (image, 0.5, 1.5), ==, 5);
  g_assert_cmpfloat (measure_spacing (image, 2.5, 3.5), ==, 2.5);
  g_assert_cmpfloat (measure_spacing (image, 1.5, 2.5), ==, 0);
  g_assert_cmpfloat (measure_spacing (image, 4.5, 5.5), ==, 0);
  g_assert_cmpfloat (measure_spacing (image, 6.5, 7.5), ==, 0);
  g_assert_nonnull (strstr (image->meta->texts[FSC_TEXT_NOTICE], "does not fit"));
  g_assert_cmpfloat (inside->meta->geometry.spacing_x, ==, 1.25);
  g_assert_cmpint (across->meta->geometry.spacing_kind, ==, FSC_SPACING_NONE);
  g_assert_cmpfloat (measure_spacing (across, 0.5, 3.5), ==, 1.25);
}

static void
test_mammogram_names_side_and_view (void)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();

  fsc_made_add (fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_IMAGE_LATERALITY, "L", 0),
                FSC_DCM_VIEW_CODE_SEQUENCE, FSC_DCM_CODE_VALUE, "R-10226", 0);

  g_autoptr (FscImage) image = read_first (dicom, 0);
  g_autofree char *view = fsc_meta_describe_view (image->meta);

  g_assert_cmpstr (view, ==, "L MLO");
}

/* 70 kg, and 280 MBq with a half-life of an hour, injected at 23:30. */
static void
test_suv (void)
{
  static const struct
  {
    const char *correction, *series_time, *weight;
    double suv; /* of 4000 Bq/ml */
  } cases[] = {
    { "START", "003000", "70", 2 }, { "ADMIN", "003000", "70", 1 }, { "NONE", "003000", "70", 4 },
    { "START", "020000", "70", 2 }, /* a series that was made later */
    { "START", "003000", NULL, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FscDicom) dicom = fsc_made_new ();
      FscDataset *top = fsc_made_set (
          fsc_dicom_get_dataset (dicom), FSC_DCM_UNITS, "BQML", FSC_DCM_RESCALE_SLOPE, "4",
          FSC_DCM_DECAY_CORRECTION, cases[i].correction, FSC_DCM_PATIENT_WEIGHT, cases[i].weight,
          FSC_DCM_SERIES_DATE, "20200102", FSC_DCM_SERIES_TIME, cases[i].series_time,
          FSC_DCM_ACQUISITION_DATE, "20200102", FSC_DCM_ACQUISITION_TIME, "013000",
          FSC_DCM_FRAME_REFERENCE_TIME, "3600000", 0);
      const char *units;

      fsc_made_add (top, FSC_DCM_RADIOPHARMACEUTICAL_INFORMATION_SEQUENCE,
                    FSC_DCM_RADIONUCLIDE_TOTAL_DOSE, "280000000", FSC_DCM_RADIONUCLIDE_HALF_LIFE,
                    "3600", FSC_DCM_RADIOPHARMACEUTICAL_START_TIME, "233000", 0);

      g_autoptr (FscImage) image = read_first (dicom, 0);

      g_assert_cmpfloat_with_epsilon (fsc_meta_get_real_value (image->meta, 1000, &units),
                                      cases[i].suv > 0 ? cases[i].suv : 4000, 1e-6);
      g_assert_cmpstr (units, ==, cases[i].suv > 0 ? "SUVbw" : "BQML");
    }
}

static void
test_real_world_value_mapping (void)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();
  const char *units;

  for (int i = 0; i < 2; i++)
    {
      FscDataset *item
          = fsc_made_add (fsc_dicom_get_dataset (dicom), FSC_DCM_REAL_WORLD_VALUE_MAPPING_SEQUENCE,
                          i ? FSC_DCM_REAL_WORLD_VALUE_LUT_DATA : FSC_DCM_REAL_WORLD_VALUE_SLOPE,
                          i ? "7\\9" : "0.5", FSC_DCM_REAL_WORLD_VALUE_INTERCEPT, "3", 0);

      fsc_dataset_set_words (item, FSC_DCM_REAL_WORLD_VALUE_FIRST_VALUE_MAPPED, "US",
                             &(guint16){ 10 * i }, 1);
      fsc_dataset_set_words (item, FSC_DCM_REAL_WORLD_VALUE_LAST_VALUE_MAPPED, "US",
                             &(guint16){ i ? 11 : 9 }, 1);
      fsc_made_add (item, FSC_DCM_MEASUREMENT_UNITS_CODE_SEQUENCE, FSC_DCM_CODE_VALUE,
                    i ? "ms" : "mm2/s", 0);
    }

  g_autoptr (FscImage) image = read_first (dicom, 0);

  g_assert_cmpfloat (fsc_meta_get_real_value (image->meta, 4, &units), ==, 5);
  g_assert_cmpstr (units, ==, "mm2/s");
  g_assert_cmpfloat (fsc_meta_get_real_value (image->meta, 11, &units), ==, 9);
  g_assert_cmpstr (units, ==, "ms");
  g_assert_cmpfloat (fsc_meta_get_real_value (image->meta, 12, &units), ==, 12);
  g_assert_null (units);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/graphics/overlay-has-a-place-and-a-switch",
                   test_overlay_has_a_place_and_a_switch);
  g_test_add_func ("/graphics/overlay-frames-follow-their-origin",
                   test_overlay_frames_follow_their_origin);
  g_test_add_func ("/graphics/collimator-follows-a-crop", test_collimator_follows_a_crop);
  g_test_add_func ("/graphics/overlay-stays-in-resampled-slices",
                   test_overlay_stays_in_resampled_slices);
  g_test_add_func ("/graphics/release-1-tells-what-it-lacks", test_release_1_tells_what_it_lacks);
  g_test_add_func ("/graphics/shutters-of-every-shape", test_shutters_of_every_shape);
  g_test_add_func ("/graphics/supplemental-palette", test_supplemental_palette);
  g_test_add_func ("/graphics/angiogram-skips-its-logarithmic-table",
                   test_angiogram_skips_its_logarithmic_table);
  g_test_add_func ("/graphics/uncorrected-spacing-is-at-the-detector",
                   test_uncorrected_spacing_is_at_the_detector);
  g_test_add_func ("/graphics/ultrasound-ruler-uses-its-region",
                   test_ultrasound_ruler_uses_its_region);
  g_test_add_func ("/graphics/mammogram-names-side-and-view", test_mammogram_names_side_and_view);
  g_test_add_func ("/graphics/suv", test_suv);
  g_test_add_func ("/graphics/real-world-value-mapping", test_real_world_value_mapping);
  return g_test_run ();
}
