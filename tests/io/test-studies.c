/* Whole studies: volumes, localisers, copies, and where slices lie. */
#include "codec/image/spacing.h"
#include "codec/io/export.h"
#include "codec/io/open.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"

#define AXIAL "1\\0\\0\\0\\1\\0"

/* Its first pixel is `first`. `tag` may be 0. Instance numbers and names are in no useful order. */
static void
save_slice (double z, int first, guint32 tag, const char *text)
{
  g_autoptr (FscDicom) dicom = fsc_made_new_slice (z);
  g_autofree char *name = g_strdup_printf ("%08x%d", g_test_rand_int (), first);

  fsc_dataset_set_number (fsc_made_set (fsc_dicom_get_dataset (dicom), tag, text, 0),
                          FSC_DCM_INSTANCE_NUMBER, g_test_rand_int_range (1, 999));
  fsc_made_save (name, fsc_made_finish (dicom, &(guint16){ first }, 1));
}

static FscSeries *
open_folder (void)
{
  g_autoptr (GError) error = NULL;
  FscSeries *series = fsc_open_series (fsc_test_get_folder (), &error);

  g_assert_no_error (error);
  return series;
}

static FscCatalogue *
scan_folder (void)
{
  return fsc_catalogue_scan ((const char *[]){ fsc_test_get_folder (), NULL }, NULL, NULL);
}

static const double *
get_position (const FscSeries *series, int index)
{
  return fsc_series_get_meta (series, index)->geometry.position;
}

typedef struct
{
  const char *name;
  guint32 tag;
  const char *values[2], *label;
} Axis;

static const Axis axes[] = {
  { "acquisitions", FSC_DCM_ACQUISITION_NUMBER, { "9", "10" }, "Volume 2 of 2" },
  { "times", FSC_DCM_ACQUISITION_TIME, { "115959.5", "120002" }, "Volume 2 of 2: 2.5 s" },
  { "temporal-positions", FSC_DCM_TEMPORAL_POSITION_IDENTIFIER, { "1", "2" }, "Volume 2 of 2" },
  { "echoes", FSC_DCM_ECHO_TIME, { "4.5", "30" }, "Volume 2 of 2: TE 30 ms" },
  { "phases", FSC_DCM_TRIGGER_TIME, { "0", "40" }, "Volume 2 of 2: trigger 40 ms" },
  { "b-values", FSC_DCM_DIFFUSION_B_VALUE, { "0", "800" }, "Volume 2 of 2: b 800" },
  { "components",
    FSC_DCM_IMAGE_TYPE,
    { "ORIGINAL\\PRIMARY\\M", "ORIGINAL\\PRIMARY\\P" },
    "Volume 2 of 2: Phase" },
};

static void
check_volumes (gconstpointer data)
{
  static const int firsts[]
      = { 100, 110, 120, 130, 140, 150, 160, 170, 200, 210, 220, 230, 240, 250, 260, 270, -1 };
  const Axis *axis = data;

  for (int i = 0; i < 16; i++)
    save_slice (3 * (i % 8) + 0.001 * (i >= 8), firsts[i], axis->tag, axis->values[i / 8]);

  g_autoptr (FscSeries) series = open_folder ();
  g_autoptr (FscSeries) kept = fsc_made_archive (series);
  g_autoptr (FscSeries) nifti = fsc_open_series (fsc_made_export (kept, "a.nii"), NULL);
  g_autoptr (FscSeries) dicom = fsc_open_series (fsc_made_export (kept, "out"), NULL);
  g_autofree char *label = fsc_series_describe_volume (kept, 1);
  FscSeries *all[] = { series, kept, nifti, dicom };

  for (gsize i = 0; i < G_N_ELEMENTS (all); i++)
    {
      fsc_made_assert_firsts (all[i], firsts);
      fsc_made_assert_dimensions (all[i], 8, 2, 1);
      g_assert_cmpfloat_with_epsilon (get_position (all[i], 9)[2], 3, 0.01);
    }
  g_assert_cmpstr (label, ==, axis->label);
  g_assert_cmpint (fsc_series_get_run_length (kept), ==, 8);
}

static void
test_enhanced_files_join_and_part_again (void)
{
  /* A file for each place, with its two echoes in falling order. */
  for (int z = 0; z < 2; z++)
    {
      g_autoptr (FscDicom) dicom = fsc_made_new ();
      FscDataset *top
          = fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_NUMBER_OF_FRAMES, "2", 0);

      for (int echo = 0; echo < 2; echo++)
        {
          FscDataset *own
              = fsc_dataset_add_item (top, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);

          fsc_made_add (own, FSC_DCM_PLANE_ORIENTATION_SEQUENCE, FSC_DCM_IMAGE_ORIENTATION_PATIENT,
                        AXIAL, 0);
          fsc_made_add (own, FSC_DCM_PLANE_POSITION_SEQUENCE, FSC_DCM_IMAGE_POSITION_PATIENT,
                        z ? "0\\0\\4" : "0\\0\\0", 0);
          fsc_made_add (own, FSC_DCM_MR_ECHO_SEQUENCE, FSC_DCM_EFFECTIVE_ECHO_TIME,
                        echo ? "5" : "50", 0);
        }
      fsc_made_save (z ? "a" : "b", fsc_made_finish (dicom, (guint16[]){ 200 + z, 100 + z }, 2));
    }

  g_autoptr (FscSeries) series = open_folder ();
  g_autoptr (FscSeries) kept = fsc_made_archive (series);
  g_autoptr (FscSeries) again = fsc_open_series (fsc_made_export (kept, "out"), NULL);

  fsc_made_assert_firsts (again, (int[]){ 100, 101, 200, 201, -1 });
  fsc_made_assert_dimensions (again, 2, 2, 1);
  g_assert_cmpuint (g_strv_length ((char **)fsc_series_get_paths (again)), ==, 2);
  g_assert_null (fsc_series_get_meta (again, 0)->texts[FSC_TEXT_DERIVATION]);
}

static void
test_enhanced_file_is_divided_by_plane (void)
{
  /* A coronal localiser among three axial slices, which run against their positions. */
  fsc_made_save ("a", fsc_made_planes ((guint16[]){ 30, 90, 20, 10 }, "acaa"));

  g_autoptr (FscCatalogue) catalogue = scan_folder ();
  g_autoptr (FscSeries) whole = open_folder ();

  g_assert_cmpuint (catalogue->series->len, ==, 2);
  fsc_made_assert_firsts (catalogue->series->pdata[0], (int[]){ 10, 20, 30, -1 });
  fsc_made_assert_firsts (catalogue->series->pdata[1], (int[]){ 90, -1 });
  fsc_made_assert_firsts (whole, (int[]){ 30, 90, 20, 10, -1 });
  g_assert_true (fsc_made_mentions (fsc_series_list_notices (whole), "several planes"));
  g_assert_true (fsc_made_mentions (fsc_export_list_notices (whole, "a.nii"), "several planes"));

  g_autoptr (FscSeries) kept = fsc_made_archive (catalogue->series->pdata[0]);
  g_autoptr (FscSeries) again = fsc_open_series (fsc_made_export (kept, "b.dcm"), NULL);

  fsc_made_assert_firsts (again, (int[]){ 10, 20, 30, -1 });
  g_assert_cmpfloat (get_position (again, 1)[2], ==, -2);
}

static void
test_incomplete_volume_is_told (void)
{
  for (int i = 0; i < 6; i++)
    if (i != 1)
      save_slice (i % 3, 10 + i, FSC_DCM_ACQUISITION_NUMBER, i < 3 ? "1" : "2");

  g_autoptr (FscSeries) series = open_folder ();

  fsc_made_assert_firsts (series, (int[]){ 10, 12, 13, 14, 15, -1 });
  fsc_made_assert_dimensions (series, 5, 1, 1);
  g_assert_true (fsc_made_mentions (fsc_series_list_notices (series), "unevenly"));
}

static void
test_strangers_are_series_of_their_own (void)
{
  for (int i = 0; i < 3; i++)
    save_slice (3 * i, 10 + i, 0, NULL);
  save_slice (1, 90, FSC_DCM_IMAGE_ORIENTATION_PATIENT, "1\\0\\0\\0\\0\\-1");
  save_slice (2, 91, FSC_DCM_IMAGE_TYPE, "ORIGINAL\\PRIMARY\\LOCALIZER");
  save_slice (4, 92, FSC_DCM_PIXEL_SPACING, "2\\2");

  g_autoptr (FscSeries) stack = open_folder ();

  fsc_made_assert_firsts (stack, (int[]){ 10, 11, 12, -1 });
  g_assert_true (fsc_made_mentions (fsc_series_list_notices (stack), "localiser"));
  save_slice (9, 93, FSC_DCM_PATIENT_ID, "other");

  g_autoptr (FscCatalogue) catalogue = scan_folder ();

  g_assert_cmpuint (catalogue->series->len, ==, 5);
  g_assert_null (fsc_catalogue_get_only_series (catalogue, NULL));
}

static void
test_rotating_projections_stay_together (void)
{
  for (int i = 0; i < 6; i++)
    {
      g_autofree char *cosines = g_strdup_printf ("%d\\%d\\0\\0\\0\\-1", 6 - i, i);

      save_slice (0, i, FSC_DCM_IMAGE_ORIENTATION_PATIENT, cosines);
    }

  g_autoptr (FscSeries) series = open_folder ();

  fsc_made_assert_dimensions (series, 6, 1, 1);
}

static void
test_copies_count_once (void)
{
  /* Different images under one UID are no copies. */
  for (int i = 0; i < 4; i++)
    {
      g_autoptr (FscDicom) dicom = fsc_made_new_slice (MIN (i, 2));

      fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_SOP_INSTANCE_UID, "2.25.7", 0);

      g_autoptr (GBytes) file = fsc_made_finish (dicom, &(guint16){ MIN (i, 2) }, 1);

      fsc_made_save ((char[]){ 'a' + i, '\0' },
                     i < 3 ? g_bytes_ref (file) : fsc_made_transcode (file, "1.2.840.10008.1.2.5"));
    }

  g_autoptr (FscSeries) series = open_folder ();

  fsc_made_assert_firsts (series, (int[]){ 0, 1, 2, -1 });
  g_assert_true (fsc_made_mentions (fsc_series_list_notices (series), "counted once: d"));
}

static void
test_numbered_images_are_a_stack (void)
{
  static const char *const names[] = { "s1.pgm", "s02.pgm", "s9.pgm", "s10.pgm" };

  for (int i = 0; i < 4; i++)
    fsc_made_save (names[i], g_bytes_new_take (g_strdup_printf ("P2 1 1 255 %d", i), 12));

  g_autoptr (FscSeries) series = open_folder ();
  g_autoptr (FscCatalogue) named = fsc_catalogue_scan (
      (const char *[]){ fsc_test_get_path (names[0]), fsc_test_get_path (names[1]), NULL }, NULL,
      NULL);

  fsc_made_assert_firsts (series, (int[]){ 0, 1, 2, 3, -1 });
  g_assert_cmpuint (named->series->len, ==, 2);
}

static void
test_gap_in_numbered_images_is_told (void)
{
  static const char *const names[] = { "s10.png", "s20.png", "s40.png", "s30.png" };
  g_autoptr (FscSeries) one = fsc_test_phantom_series (fsc_shape_make (8, 8, 1, 8, FALSE), 1, NULL);

  for (int i = 0; i < 4; i++)
    {
      fsc_made_export (one, names[i]);

      g_autoptr (FscSeries) series = open_folder ();

      g_assert_cmpint (fsc_made_mentions (fsc_series_list_notices (series), "missing"), ==, i == 2);
    }
}

static void
test_missing_slice_is_measured_and_resampled (void)
{
  static const int places[] = { 0, 2, 4, 8, 10 };

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    save_slice (places[i], 10 * places[i], 0, NULL);

  g_autoptr (FscSeries) series = open_folder ();
  g_autoptr (FscSeries) even = fsc_series_new_evenly_spaced (series, NULL);

  g_assert_true (fsc_made_mentions (fsc_export_list_notices (series, "a.nii"), "up to 1.0 mm"));
  g_assert_false (fsc_made_mentions (fsc_export_list_notices (even, "a.nii"), "mm"));
  g_assert_true (fsc_made_mentions (fsc_export_list_notices (even, "a.dcm"), "Secondary Capture"));
  g_assert_false (
      fsc_made_mentions (fsc_export_list_notices (series, "a.dcm"), "Secondary Capture"));
  fsc_made_assert_firsts (even, (int[]){ 0, 20, 40, 60, 80, 100, -1 });
  g_assert_cmpfloat_with_epsilon (get_position (even, 3)[2], 6, 1e-9);
}

static void
test_tilted_gantry_keeps_its_shear (void)
{
  for (int i = 0; i < 3; i++)
    save_slice (5 * i, i, FSC_DCM_IMAGE_ORIENTATION_PATIENT, "1\\0\\0\\0\\0.8\\-0.6");

  g_autoptr (FscSeries) series = open_folder ();
  g_autoptr (FscSeries) nifti = fsc_open_series (fsc_made_export (series, "a.nii"), NULL);

  g_assert_cmpfloat_with_epsilon (get_position (nifti, 2)[1], 0, 1e-5);
  g_assert_cmpfloat_with_epsilon (get_position (nifti, 2)[2], 10, 1e-5);
  g_assert_cmpfloat_with_epsilon (fsc_series_get_meta (nifti, 2)->geometry.along_column[2], -0.6,
                                  1e-5);
}

static void
test_slopes_keep_their_values (void)
{
  static const char *const names[] = { "a.tif", "a.nii" };

  save_slice (0, 1000, FSC_DCM_RESCALE_SLOPE, "0.25");
  save_slice (3, 1000, FSC_DCM_RESCALE_SLOPE, "10");

  g_autoptr (FscSeries) series = open_folder ();

  for (int i = 0; i < 4; i++)
    {
      g_autoptr (FscImage) image
          = fsc_open_image (fsc_made_export (series, names[i / 2]), i % 2, NULL);

      g_assert_cmpfloat (fsc_meta_rescale (image->meta, fsc_image_get_stored (image, 0)), ==,
                         i % 2 ? 10000 : 250);
    }
}

static void
test_nm_volume_follows_its_detector (void)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();
  FscDataset *top
      = fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_NUMBER_OF_FRAMES, "4",
                      FSC_DCM_SLICE_VECTOR, "1\\2\\1\\2", FSC_DCM_SPACING_BETWEEN_SLICES, "-4", 0);

  fsc_made_add (top, FSC_DCM_DETECTOR_INFORMATION_SEQUENCE, FSC_DCM_IMAGE_POSITION_PATIENT,
                "0\\0\\100", FSC_DCM_IMAGE_ORIENTATION_PATIENT, AXIAL, 0);

  g_autoptr (FscSeries) series
      = fsc_made_open (fsc_made_finish (dicom, (guint16[]){ 100, 96, 200, 196 }, 4));

  fsc_made_assert_firsts (series, (int[]){ 96, 100, 196, 200, -1 });
  fsc_made_assert_dimensions (series, 2, 2, 1);
  g_assert_cmpfloat (get_position (series, 2)[2], ==, 96);
}

/* Three slices of 4x4 in a grid of two by two, twice. */
static void
test_mosaics_are_unpacked (void)
{
  for (int time = 0; time < 2; time++)
    {
      g_autoptr (FscDicom) dicom = fsc_made_new_slice (7);
      FscDataset *top = fsc_made_set (
          fsc_dicom_get_dataset (dicom), FSC_DCM_IMAGE_TYPE, "ORIGINAL\\PRIMARY\\M\\MOSAIC",
          FSC_DCM_SPACING_BETWEEN_SLICES, "3", FSC_DCM_ACQUISITION_NUMBER, time ? "2" : "1",
          0x00190010, "SIEMENS MR HEADER", 0);

      fsc_dataset_set_words (top, 0x0019100a, "US", &(guint16){ 3 }, 1);
      fsc_made_save (time ? "a" : "b", fsc_made_finish (dicom, &(guint16){ 100 * time }, 1));
    }

  g_autoptr (FscSeries) series = open_folder ();
  g_autoptr (FscSeries) kept = fsc_made_archive (series);
  g_autoptr (FscSeries) again = fsc_open_series (fsc_made_export (kept, "out"), NULL);
  g_autoptr (FscSeries) part
      = fsc_series_new_mapped (kept, &(FscSeriesMap){ .first = 2, .count = 1 });
  g_autoptr (FscSeries) alone = fsc_open_series (fsc_made_export (part, "one.dcm"), NULL);
  const double expected[] = { 2, 2, 13 };

  fsc_made_assert_firsts (again, (int[]){ 0, 4, 32, 100, 104, 132, -1 });
  fsc_made_assert_dimensions (again, 3, 2, 1);
  fsc_made_assert_firsts (alone, (int[]){ 32, -1 });
  g_assert_cmpmem (get_position (again, 5), sizeof expected, expected, sizeof expected);
  g_assert_cmpmem (get_position (alone, 0), sizeof expected, expected, sizeof expected);
}

static FscSeries *
open_slide (const char *columns)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();

  fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_NUMBER_OF_FRAMES, "4",
                FSC_DCM_DIMENSION_ORGANIZATION_TYPE, "TILED_FULL",
                FSC_DCM_TOTAL_PIXEL_MATRIX_COLUMNS, columns, FSC_DCM_TOTAL_PIXEL_MATRIX_ROWS, "10",
                0);
  return fsc_made_open (fsc_made_finish (dicom, (guint16[]){ 100, 200, 300, 400 }, 4));
}

static void
test_slide_is_put_together (void)
{
  g_autoptr (FscSeries) series = open_slide ("13");
  g_autoptr (FscSeries) huge = open_slide ("100000");
  g_autoptr (FscSeries) kept = fsc_made_archive (series);
  g_autoptr (FscImage) image = fsc_open_image (fsc_made_export (kept, "a.dcm"), 0, NULL);

  g_assert_cmpint (image->meta->tiling, ==, FSC_TILING_SLIDE);
  g_assert_cmpint (image->samples[8], ==, 200);
  g_assert_cmpint (image->samples[9 * 13 + 12], ==, 412);
  g_assert_true (fsc_made_mentions (fsc_series_list_notices (huge), "tiles"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/studies/enhanced-files-join-and-part-again",
                   test_enhanced_files_join_and_part_again);
  g_test_add_func ("/studies/enhanced-file-is-divided-by-plane",
                   test_enhanced_file_is_divided_by_plane);
  g_test_add_func ("/studies/incomplete-volume-is-told", test_incomplete_volume_is_told);
  g_test_add_func ("/studies/strangers-are-series-of-their-own",
                   test_strangers_are_series_of_their_own);
  g_test_add_func ("/studies/rotating-projections-stay-together",
                   test_rotating_projections_stay_together);
  g_test_add_func ("/studies/copies-count-once", test_copies_count_once);
  g_test_add_func ("/studies/numbered-images-are-a-stack", test_numbered_images_are_a_stack);
  g_test_add_func ("/studies/gap-in-numbered-images-is-told", test_gap_in_numbered_images_is_told);
  g_test_add_func ("/studies/missing-slice-is-measured-and-resampled",
                   test_missing_slice_is_measured_and_resampled);
  g_test_add_func ("/studies/tilted-gantry-keeps-its-shear", test_tilted_gantry_keeps_its_shear);
  g_test_add_func ("/studies/slopes-keep-their-values", test_slopes_keep_their_values);
  g_test_add_func ("/studies/nm-volume-follows-its-detector", test_nm_volume_follows_its_detector);
  g_test_add_func ("/studies/mosaics-are-unpacked", test_mosaics_are_unpacked);
  g_test_add_func ("/studies/slide-is-put-together", test_slide_is_put_together);
  for (gsize i = 0; i < G_N_ELEMENTS (axes); i++)
    {
      g_autofree char *path = g_strconcat ("/studies/volumes/", axes[i].name, NULL);

      g_test_add_data_func (path, &axes[i], check_volumes);
    }
  return g_test_run ();
}
