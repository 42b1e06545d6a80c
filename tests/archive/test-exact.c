#include "codec/archive/contents.h"
#include "codec/archive/exact.h"
#include "codec/archive/source-tree.h"
#include "codec/base/error.h"
#include "codec/file/source.h"
#include "codec/io/export.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define SIDE 40
#define SLICES 20

/* Of the tree below: the series whose files hold their pixels uncompressed, and all of them. */
#define N_NATIVE 5
#define N_SERIES 7

static const char *
make_parent (const char *name)
{
  const char *path = fsc_test_get_path (name);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  return path;
}

static void
write_series (const char *name, FscShape shape, int n_frames)
{
  g_autoptr (FscSeries) series = fsc_test_phantom_series (shape, n_frames, NULL);

  g_assert_true (fsc_export_series (series, make_parent (name), FSC_OVERWRITE_NEVER, NULL, NULL));
}

static void
write_text (const char *name, const char *text)
{
  g_assert_true (g_file_set_contents (make_parent (name), text, -1, NULL));
}

static void
write_tree (void)
{
  write_series ("in/ct", fsc_shape_make (SIDE, SIDE, 1, 12, TRUE), SLICES);
  write_series ("in/a/b/volume.nii", fsc_shape_make (33, 21, 1, 16, TRUE), 3);
  write_series ("in/a/signed.pgm", fsc_shape_make (31, 20, 1, 12, TRUE), 1);
  write_series ("in/colour.ppm", fsc_shape_make (25, 20, 3, 8, FALSE), 1);
  write_series ("in/cine.dcm", fsc_shape_make (24, 20, 1, 8, FALSE), 4);
  write_series ("in/kept.png", fsc_shape_make (64, 64, 1, 16, FALSE), 1);
  write_series ("in/kept.nii.gz", fsc_shape_make (64, 48, 1, 12, FALSE), 2);
  write_text ("in/notes/.hidden \xff\n<b>", "Scans");
  write_text ("in/notes/LOCKFILE", "");
  write_text ("in/notes/cut.pgm", "P5 9 9 255\nx");
  make_parent ("in/empty/folder/-");
}

static FscExactReport *
encode (const char *input, FscContext *context, GError **error)
{
  return fsc_exact_encode ((const char *[]){ fsc_test_get_path (input), NULL },
                           fsc_test_get_path ("a.fsc"), FSC_OVERWRITE_ALLOWED, context, NULL,
                           error);
}

static GPtrArray *
list_tree (const char *name)
{
  return fsc_source_tree_list ((const char *[]){ fsc_test_get_path (name), NULL }, NULL, NULL);
}

/* Every member of "in" is in `name` alike, but for those in `lost`. */
static void
assert_restored (const char *name, GPtrArray *lost)
{
  g_autoptr (GPtrArray) sources = list_tree ("in");
  g_autoptr (GPtrArray) restored = list_tree (name);

  g_assert_cmpuint (restored->len, ==, sources->len - (lost ? lost->len : 0));
  for (guint i = 0, k = 0; i < sources->len; i++)
    {
      const FscMember *source = sources->pdata[i];
      g_autofree char *shown = g_filename_display_name (source->name);

      if (lost && g_ptr_array_find_with_equal_func (lost, shown, g_str_equal, NULL))
        continue;

      const FscMember *copy = restored->pdata[k++];

      g_assert_cmpstr (copy->name, ==, source->name);
      g_assert_cmpint (copy->kind, ==, source->kind);
      if (copy->kind == FSC_MEMBER_FOLDER)
        continue;

      g_autoptr (GBytes) expected = fsc_test_read_file (source->path);
      g_autoptr (GBytes) actual = fsc_test_read_file (copy->path);

      g_assert_true (g_bytes_equal (expected, actual));
      g_assert_cmpint (copy->modified_s, ==, source->modified_s);
    }
}

static gboolean
restore (const char *name, FscOverwrite overwrite, GPtrArray *lost, GError **error)
{
  g_autoptr (FscExact) exact = fsc_exact_open (fsc_test_get_path ("a.fsc"), fsc_test_cpu (), error);

  return exact && fsc_exact_restore (exact, fsc_test_get_path (name), overwrite, lost, NULL, error);
}

/* The faults, a line each. */
static char *
verify (const char *source)
{
  g_autoptr (FscExact) exact = fsc_exact_open (fsc_test_get_path ("a.fsc"), fsc_test_cpu (), NULL);
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
  const char *paths[] = { source ? fsc_test_get_path (source) : NULL, NULL };

  g_assert_true (fsc_exact_verify (exact, source ? paths : NULL, faults, NULL, NULL));
  g_ptr_array_add (faults, NULL);

  char *text = g_strjoinv ("\n", (char **)faults->pdata);

  g_test_queue_free (text);
  return text;
}

static void
test_tree_comes_back (FscContext *context)
{
  g_autoptr (GError) error = NULL;

  write_tree ();

  g_autoptr (FscExactReport) report = encode ("in", context, &error);

  g_assert_no_error (error);
  g_assert_cmpint (report->series, ==, N_NATIVE);
  g_assert_cmpint (report->files, ==, SLICES + 9);
  g_assert_cmpuint (report->notices->len, ==, 1);
  g_assert_nonnull (strstr (report->notices->pdata[0], "cut.pgm"));
  g_assert_true (restore ("out", FSC_OVERWRITE_NEVER, NULL, NULL));
  assert_restored ("out", NULL);

  g_autoptr (FscCatalogue) catalogue = fsc_source_scan (
      (const char *[]){ fsc_test_get_path ("a.fsc"), NULL }, context, NULL, NULL);
  g_autoptr (FscSeries) original = fsc_open_series (fsc_test_get_path ("in/ct"), NULL);
  int n_same = 0;

  g_assert_cmpuint (catalogue->series->len, ==, N_SERIES);
  for (guint i = 0; i < catalogue->series->len; i++)
    if (fsc_series_get_n_frames (catalogue->series->pdata[i]) == SLICES)
      {
        fsc_test_assert_same_frames (catalogue->series->pdata[i], original);
        g_assert_false (fsc_archive_save (fsc_series_get_archive (catalogue->series->pdata[i]),
                                          NULL, fsc_test_get_path ("a.fsc"), NULL, NULL));
        n_same++;
      }
  g_assert_cmpint (n_same, ==, 1);
}

static void
test_large_file_spans_blocks (void)
{
  gsize size = FSC_BLOCK_BYTES + 1000;
  g_autofree char *text = g_strnfill (size, 'x');

  text[FSC_BLOCK_BYTES - 1] = text[size - 1] = 'y';
  write_text ("in/large", text);

  g_autoptr (FscExactReport) report = encode ("in", fsc_test_cpu (), NULL);

  g_assert_cmpuint (report->bytes, <, size / 100);
  g_assert_true (restore ("out", FSC_OVERWRITE_NEVER, NULL, NULL));
  assert_restored ("out", NULL);
}

static void
test_verify_names_each_difference (void)
{
  write_tree ();
  fsc_exact_report_free (encode ("in", fsc_test_cpu (), NULL));
  g_assert_cmpstr (verify ("in"), ==, "");
  write_text ("in/notes/cut.pgm", "P5 9 9 255\ny");
  write_text ("in/new", "");
  g_assert_cmpint (g_remove (fsc_test_get_path ("in/kept.png")), ==, 0);
  g_assert_cmpstr (verify ("in"), ==,
                   "kept.png is not in the source\nnew is not in the archive\nnotes/cut.pgm "
                   "differs from the source");
  g_assert_cmpstr (verify (NULL), ==, "");
}

static void
test_damage_costs_few_files (void)
{
  write_tree ();
  fsc_exact_report_free (encode ("in", fsc_test_cpu (), NULL));

  g_autoptr (GByteArray) file
      = g_bytes_unref_to_array (fsc_test_read_file (fsc_test_get_path ("a.fsc")));

  for (guint round = 0; round <= 12; round++)
    {
      guint at = (file->len - 1) * round / 12;
      g_autoptr (GPtrArray) lost = g_ptr_array_new_with_free_func (g_free);
      g_autofree char *name = g_strdup_printf ("out-%u", round);

      file->data[at] ^= 0x10;
      g_assert_true (
          g_file_set_contents (fsc_test_get_path ("a.fsc"), (char *)file->data, file->len, NULL));
      file->data[at] ^= 0x10;
      g_assert_cmpstr (verify (NULL), !=, "");
      g_assert_true (restore (name, FSC_OVERWRITE_NEVER, lost, NULL));
      g_assert_cmpuint (lost->len, <=, SLICES / 2);
      assert_restored (name, lost);
      if (lost->len == SLICES / 2)
        {
          g_assert_false (restore ("whole", FSC_OVERWRITE_NEVER, NULL, NULL));
          g_assert_false (g_file_test (fsc_test_get_path ("whole"), G_FILE_TEST_EXISTS));
        }
    }
}

static void
test_names_stay_inside (void)
{
  static const char *const names[]
      = { "a/..b", "../x", "/x", "a/../../x", "a//b", "a/", "", ".", "twin" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GPtrArray) members
          = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_member_free);

      g_ptr_array_add (members, fsc_member_new (FSC_MEMBER_FOLDER, g_strdup ("twin")));
      g_ptr_array_add (members, fsc_member_new (FSC_MEMBER_FILE, g_strdup (names[i])));

      g_autoptr (GBytes) bytes = fsc_contents_format (members);
      g_autoptr (GPtrArray) parsed = fsc_contents_parse (bytes, NULL);

      g_assert_cmpint (parsed != NULL, ==, i == 0);
    }
}

static void
test_used_folder_is_never_mixed (void)
{
  g_autoptr (GError) error = NULL;

  write_series ("in/ct", fsc_shape_make (8, 8, 1, 12, FALSE), 2);
  write_text ("in/notes/LOCKFILE", "");
  fsc_exact_report_free (encode ("in", fsc_test_cpu (), NULL));
  g_assert_true (restore ("out", FSC_OVERWRITE_NEVER, NULL, NULL));
  g_assert_false (restore ("out", FSC_OVERWRITE_NEVER, NULL, NULL));
  g_assert_true (restore ("out", FSC_OVERWRITE_ALLOWED, NULL, NULL));
  assert_restored ("out", NULL);

  /* What is missing is made again; what differs may be the only copy. */
  g_assert_cmpint (g_unlink (fsc_test_get_path ("out/ct/00002.dcm")), ==, 0);
  write_text ("out/notes/LOCKFILE", "Mine");
  g_assert_false (restore ("out", FSC_OVERWRITE_ALLOWED, NULL, &error));
  g_assert_nonnull (strstr (error->message, "LOCKFILE differs"));
  g_clear_error (&error);
  g_assert_cmpint (g_unlink (fsc_test_get_path ("out/notes/LOCKFILE")), ==, 0);
  g_assert_true (restore ("out", FSC_OVERWRITE_ALLOWED, NULL, NULL));
  assert_restored ("out", NULL);
  write_series ("out/ct/other.dcm", fsc_shape_make (8, 8, 1, 12, FALSE), 1);
  g_assert_false (restore ("out", FSC_OVERWRITE_ALLOWED, NULL, &error));
  g_assert_nonnull (strstr (error->message, "ct/other.dcm"));

  /* A link in the used folder would lead the files elsewhere. */
  make_parent ("elsewhere/-");
  g_assert_cmpint (symlink (fsc_test_get_path ("elsewhere"), make_parent ("linked/ct")), ==, 0);
  g_assert_false (restore ("linked", FSC_OVERWRITE_ALLOWED, NULL, NULL));
  g_assert_cmpint (g_rmdir (fsc_test_get_path ("elsewhere")), ==, 0);
}

static void
test_links_are_told_or_refused (void)
{
  g_autoptr (GError) error = NULL;

  write_text ("in/file", "text");
  g_assert_cmpint (symlink ("file", fsc_test_get_path ("in/link")), ==, 0);

  g_autoptr (FscExactReport) report = encode ("in", fsc_test_cpu (), NULL);

  g_assert_cmpint (report->files, ==, 2);
  g_assert_nonnull (strstr (report->notices->pdata[0], "link"));
  g_assert_cmpint (symlink (".", fsc_test_get_path ("in/loop")), ==, 0);
  g_assert_null (encode ("in", fsc_test_cpu (), &error));
  g_assert_nonnull (strstr (error->message, "loop"));
  g_assert_cmpint (g_unlink (fsc_test_get_path ("in/loop")), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_fast_backends ("/exact/tree-comes-back", test_tree_comes_back);
  g_test_add_func ("/exact/large-file-spans-blocks", test_large_file_spans_blocks);
  g_test_add_func ("/exact/verify-names-each-difference", test_verify_names_each_difference);
  g_test_add_func ("/exact/damage-costs-few-files", test_damage_costs_few_files);
  g_test_add_func ("/exact/names-stay-inside", test_names_stay_inside);
  g_test_add_func ("/exact/used-folder-is-never-mixed", test_used_folder_is_never_mixed);
  g_test_add_func ("/exact/links-are-told-or-refused", test_links_are_told_or_refused);
  return g_test_run ();
}
