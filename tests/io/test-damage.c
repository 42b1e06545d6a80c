/* Files that are emptied, cut, changed or packed, among those of a series. */
#define _GNU_SOURCE /* memmem */

#include "codec/base/error.h"
#include "codec/io/open.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gstdio.h>
#include <utime.h>

static GBytes *
make_slice (const char *series_uid, int z)
{
  g_autoptr (FscDicom) dicom = fsc_made_new_slice (z);

  fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_SERIES_INSTANCE_UID, series_uid, 0);
  return fsc_made_finish (dicom, &(guint16){ z }, 1);
}

static FscCatalogue *
scan_folder (void)
{
  return fsc_catalogue_scan ((const char *[]){ fsc_test_get_folder (), NULL }, NULL, NULL);
}

/* IM1 to IM3 are one series, and IM4 to IM6 another. Takes `content`, which IM2 has in place of its
 * own. */
static void
assert_first_series_lacks (GBytes *content)
{
  g_autoptr (GError) error = NULL;

  fsc_made_save ("IM2", content);

  g_autoptr (FscCatalogue) catalogue = scan_folder ();
  g_autoptr (FscSeries) kept = fsc_made_archive (catalogue->series->pdata[0]);

  g_assert_cmpuint (catalogue->failures->len, ==, 1);
  g_assert_true (((FscFailure *)catalogue->failures->pdata[0])->in_series);
  g_assert_false (fsc_series_check_complete (catalogue->series->pdata[0], &error));
  g_assert_nonnull (strstr (error->message, "IM2"));
  g_assert_true (fsc_series_check_complete (catalogue->series->pdata[1], NULL));
  g_assert_true (fsc_made_mentions (fsc_series_list_notices (kept), "IM2"));
}

static void
test_damaged_slice_fails_its_own_series (void)
{
  g_autoptr (GBytes) whole = make_slice ("2.25.1", 2);

  for (int i = 1; i <= 6; i++)
    fsc_made_save ((char[]){ 'I', 'M', '0' + i, '\0' },
                   make_slice (i <= 3 ? "2.25.1" : "2.25.2", i));
  assert_first_series_lacks (g_bytes_new_take (g_malloc0 (2000), 2000));
  assert_first_series_lacks (g_bytes_new_static ("<html>Not found", 15));
  for (gsize size = 0; size < g_bytes_get_size (whole); size += 2)
    assert_first_series_lacks (g_bytes_new_from_bytes (whole, 0, size));
}

static void
test_plain_strays_fail_nothing (void)
{
  static const char *const empty[] = { "LOCKFILE", "README.txt", "._1.dcm", "log2.txt", "DIRFILE" };

  fsc_made_save ("1.dcm", make_slice ("2.25.1", 1));
  fsc_made_save ("2.dcm", make_slice ("2.25.1", 2));
  for (gsize i = 0; i < G_N_ELEMENTS (empty); i++)
    fsc_made_save (empty[i], g_bytes_new (NULL, 0));

  g_autoptr (FscCatalogue) catalogue = scan_folder ();

  g_assert_cmpuint (catalogue->failures->len, ==, 0);
  g_assert_cmpuint (catalogue->strays->len, ==, G_N_ELEMENTS (empty));
}

static void
test_emptied_picture_fails_its_stack (void)
{
  for (int i = 1; i <= 3; i++)
    fsc_made_save ((char[]){ '0' + i, '.', 'p', 'g', 'm', '\0' },
                   g_bytes_new_static ("P2 1 1 9 5", i == 3 ? 0 : 10));

  g_autoptr (FscCatalogue) catalogue = scan_folder ();

  g_assert_false (fsc_series_check_complete (catalogue->series->pdata[0], NULL));
}

static void
test_changed_file_is_refused (void)
{
  g_autoptr (GError) error = NULL;

  fsc_made_save ("a", make_slice ("2.25.1", 1));
  fsc_made_save ("b", make_slice ("2.25.1", 2));

  g_autoptr (FscSeries) series = fsc_open_series (fsc_test_get_folder (), NULL);

  /* The size stays, and a file system's clock may not have moved yet. */
  g_assert_cmpint (
      g_utime (fsc_made_save ("a", make_slice ("2.25.1", 3)), &(struct utimbuf){ 1, 1 }), ==, 0);
  g_assert_null (fsc_series_read (series, 0, &error));
  g_assert_nonnull (strstr (error->message, "changed"));

  g_autoptr (FscSeries) rest = fsc_series_new_readable (series, NULL, NULL);

  fsc_made_assert_firsts (rest, (int[]){ 2, -1 });
  g_assert_true (fsc_made_mentions (fsc_series_list_notices (rest), "could not be read: a"));
}

static const char *
save_zip (void)
{
  struct archive *zip = archive_write_new ();
  const char *path = fsc_test_get_path ("cd.zip");

  archive_write_set_format_zip (zip);
  archive_write_set_bytes_in_last_block (zip, 1);
  archive_write_open_filename (zip, path);
  for (int z = 3; z > 0; z--)
    {
      g_autoptr (GBytes) file = make_slice ("2.25.1", z);
      g_autofree char *name = g_strdup_printf ("DICOM/I%d", z);
      struct archive_entry *entry = archive_entry_new ();

      archive_entry_set_pathname (entry, name);
      archive_entry_set_filetype (entry, AE_IFREG);
      archive_entry_set_size (entry, g_bytes_get_size (file));
      archive_write_header (zip, entry);
      archive_write_data (zip, g_bytes_get_data (file, NULL), g_bytes_get_size (file));
      archive_entry_free (entry);
    }
  g_assert_cmpint (archive_write_free (zip), ==, ARCHIVE_OK);
  return path;
}

static void
test_zip_opens (void)
{
  const char *path = save_zip ();
  g_autoptr (FscSeries) named = fsc_open_series (path, NULL);
  g_autoptr (FscSeries) found = fsc_open_series (fsc_test_get_folder (), NULL);

  fsc_made_assert_firsts (named, (int[]){ 1, 2, 3, -1 });
  fsc_test_assert_same_frames (found, named);
  g_assert_cmpstrv (fsc_series_get_paths (named), ((const char *[]){ path, NULL }));
}

static void
test_damaged_zip_is_refused (void)
{
  g_autoptr (GByteArray) zip = g_bytes_unref_to_array (fsc_test_read_file (save_zip ()));
  g_autoptr (GError) cut = NULL;
  g_autoptr (GError) flipped = NULL;
  g_autoptr (GError) huge = NULL;
  guint8 *directory = memmem (zip->data, zip->len, "PK\1\2", 4);

  g_assert_null (
      fsc_open_series (fsc_made_save ("a", g_bytes_new (zip->data, zip->len / 2)), &cut));
  g_assert_error (cut, FSC_ERROR, FSC_ERROR_DAMAGED);
  zip->data[200] ^= 1;
  g_assert_null (
      fsc_open_series (fsc_made_save ("b", g_bytes_new (zip->data, zip->len)), &flipped));
  g_assert_nonnull (strstr (flipped->message, "I3"));
  zip->data[25] = directory[27] = 0xf0; /* the high byte of the first member's size */
  g_assert_null (fsc_open_series (fsc_made_save ("c", g_bytes_new (zip->data, zip->len)), &huge));
  g_assert_error (huge, FSC_ERROR, FSC_ERROR_LIMIT);
}

static void
test_dicomdir_finds_renamed_files (void)
{
  static const char *const names[][2]
      = { { "CD\\IM1", "Cd/IM1.dcm" }, { "CD\\IM2", "Cd/im2.DCM" }, { "CD\\IM3", "Cd/IM3.;1" } };
  g_autoptr (FscDicom) dicom = fsc_dicom_new (NULL, NULL);
  FscDataset *top = fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_SOP_CLASS_UID,
                                  "1.2.840.10008.1.3.10", 0);

  g_assert_cmpint (g_mkdir (fsc_test_get_path ("Cd"), 0700), ==, 0);
  fsc_made_save ("Cd/IM1.PGM", g_bytes_new_static ("P2 1 1 9 5", 10));
  for (int i = 0; i < 3; i++)
    {
      fsc_made_add (top, FSC_DCM_DIRECTORY_RECORD_SEQUENCE, FSC_DCM_REFERENCED_FILE_ID, names[i][0],
                    0);
      fsc_made_save (names[i][1], make_slice ("2.25.1", i));
    }

  g_autoptr (FscSeries) series
      = fsc_open_series (fsc_made_save ("DICOMDIR", fsc_dicom_serialise (dicom, NULL)), NULL);

  fsc_made_assert_firsts (series, (int[]){ 0, 1, 2, -1 });
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/damage/damaged-slice-fails-its-own-series",
                   test_damaged_slice_fails_its_own_series);
  g_test_add_func ("/damage/plain-strays-fail-nothing", test_plain_strays_fail_nothing);
  g_test_add_func ("/damage/emptied-picture-fails-its-stack", test_emptied_picture_fails_its_stack);
  g_test_add_func ("/damage/changed-file-is-refused", test_changed_file_is_refused);
  g_test_add_func ("/damage/zip-opens", test_zip_opens);
  g_test_add_func ("/damage/damaged-zip-is-refused", test_damaged_zip_is_refused);
  g_test_add_func ("/damage/dicomdir-finds-renamed-files", test_dicomdir_finds_renamed_files);
  return g_test_run ();
}
