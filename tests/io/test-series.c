#include "codec/base/error.h"
#include "codec/io/open.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"

static void
write_bytes (const char *name, GBytes *bytes, gsize cut)
{
  g_assert_true (g_file_set_contents (fsc_test_get_path (name), g_bytes_get_data (bytes, NULL),
                                      g_bytes_get_size (bytes) - cut, NULL));
}

/* A slice under a tilted gantry. Its first pixel and its slope are `height`; a height of 0 has no
 * position. */
static void
write_slice (const char *name, const char *series_uid, int number, int height, gsize cut)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();
  FscDataset *top = fsc_dicom_get_dataset (dicom);

  fsc_dataset_set_string (top, FSC_DCM_SERIES_INSTANCE_UID, series_uid);
  fsc_dataset_set_number (top, FSC_DCM_INSTANCE_NUMBER, number);
  if (height)
    {
      fsc_dataset_set_number (top, FSC_DCM_RESCALE_SLOPE, height);
      fsc_dataset_set_string (top, FSC_DCM_IMAGE_ORIENTATION_PATIENT, "1\\0\\0\\0\\0.8\\-0.6");
      fsc_dataset_set_numbers (top, FSC_DCM_IMAGE_POSITION_PATIENT, (double[]){ 0, 0, height }, 3);
    }

  g_autoptr (GBytes) bytes = fsc_made_finish (dicom, &(guint16){ height ? height : number }, 1);

  write_bytes (name, bytes, cut);
}

static void
assert_order (FscSeries *series, const int *firsts, int count)
{
  g_assert_cmpint (fsc_series_get_n_frames (series), ==, count);
  for (int i = 0; i < count; i++)
    {
      g_autoptr (FscImage) image = fsc_series_read (series, i, NULL);

      g_assert_cmpint (image->samples[0], ==, firsts[i]);
      if (!image->meta->geometry.has_position)
        continue;
      g_assert_cmpfloat (image->meta->slope, ==, firsts[i]);
      g_assert_cmpfloat (image->meta->geometry.position[2], ==, firsts[i]);
    }
}

static void
test_folder_is_grouped_and_sorted (void)
{
  write_slice ("a", "2.25.1", 1, 30, 0);
  write_slice ("b.txt", "2.25.1", 2, 4, 0);
  write_slice ("c.dcm", "2.25.1", 3, 9, 0);
  write_slice ("d", "2.25.2", 10, 0, 0);
  write_slice ("e", "2.25.2", 9, 0, 0);
  g_assert_true (g_file_set_contents (fsc_test_get_path ("notes.dcm"), "No image", -1, NULL));

  g_autoptr (FscCatalogue) catalogue
      = fsc_catalogue_scan ((const char *[]){ fsc_test_get_folder (), NULL }, NULL, NULL);

  g_assert_cmpuint (catalogue->series->len, ==, 2);
  g_assert_cmpuint (catalogue->strays->len, ==, 1);
  g_assert_cmpuint (catalogue->failures->len, ==, 0);
  assert_order (catalogue->series->pdata[0], (int[]){ 4, 9, 30 }, 3);
  assert_order (catalogue->series->pdata[1], (int[]){ 9, 10 }, 2);
}

static void
test_cut_slice_is_named (void)
{
  g_autoptr (GError) error = NULL;

  write_slice ("whole", "2.25.1", 1, 1, 0);
  write_slice ("cut-short", "2.25.1", 2, 2, 10);
  g_assert_null (fsc_open_series (fsc_test_get_folder (), &error));
  g_assert_error (error, FSC_ERROR, FSC_ERROR_DAMAGED);
  g_assert_nonnull (strstr (error->message, "cut-short"));
}

/* A disc that is mounted under Linux shows its names in small letters. */
static void
test_dicomdir (void)
{
  g_autoptr (FscDicom) dicom = fsc_dicom_new (NULL, NULL);
  static const char *const names[] = { "IM1", "IM2" };

  write_slice ("im1", "2.25.1", 1, 7, 0);
  write_slice ("IM2", "2.25.1", 2, 5, 0);
  write_slice ("UNLISTED", "2.25.1", 3, 6, 0);
  fsc_dataset_set_string (fsc_dicom_get_dataset (dicom), FSC_DCM_SOP_CLASS_UID,
                          "1.2.840.10008.1.3.10");
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    fsc_dataset_set_string (
        fsc_dataset_add_item (fsc_dicom_get_dataset (dicom), FSC_DCM_DIRECTORY_RECORD_SEQUENCE),
        FSC_DCM_REFERENCED_FILE_ID, names[i]);

  g_autoptr (GBytes) bytes = fsc_dicom_serialise (dicom, NULL);
  g_autoptr (GError) error = NULL;

  write_bytes ("DICOMDIR", bytes, 0);

  g_autoptr (FscSeries) series = fsc_open_series (fsc_test_get_path ("DICOMDIR"), &error);

  g_assert_no_error (error);
  assert_order (series, (int[]){ 5, 7 }, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/series/folder-is-grouped-and-sorted", test_folder_is_grouped_and_sorted);
  g_test_add_func ("/series/cut-slice-is-named", test_cut_slice_is_named);
  g_test_add_func ("/series/dicomdir-lists-its-files", test_dicomdir);
  return g_test_run ();
}
