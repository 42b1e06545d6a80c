#include "codec/io/export.h"
#include "tests/support/support.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static const char *
write_old (const char *name)
{
  const char *path = fsc_test_get_path (name);

  g_assert_true (g_file_set_contents (path, "old", -1, NULL));
  return path;
}

static void
assert_old (const char *path)
{
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, "old");
}

static int
count_files (void)
{
  g_autoptr (GDir) folder = g_dir_open (fsc_test_get_folder (), 0, NULL);
  int count = 0;

  while (g_dir_read_name (folder))
    count++;
  return count;
}

/* What a kill would leave is what there is before the commit. */
static void
test_old_file_stays_until_the_commit (void)
{
  const char *path = write_old ("a");
  FscAtomicFile *file = fsc_atomic_file_new (path, FSC_OVERWRITE_ALLOWED, NULL);

  g_assert_true (fsc_atomic_file_write (file, "new", 3, NULL));
  assert_old (path);
  fsc_atomic_file_free (file);
  assert_old (path);
  g_assert_cmpint (count_files (), ==, 1);
}

static void
test_file_that_appears_is_kept (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscAtomicFile) file
      = fsc_atomic_file_new (fsc_test_get_path ("a"), FSC_OVERWRITE_NEVER, NULL);
  const char *path = write_old ("a");

  g_assert_false (fsc_atomic_file_commit (file, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS);
  assert_old (path);
}

static void
test_input_is_known_by_any_name (void)
{
  const char *inputs[] = { write_old ("a"), NULL };
  const char *alias = fsc_test_get_path ("b");

  g_assert_cmpint (symlink (inputs[0], alias), ==, 0);
  g_assert_false (fsc_output_check (alias, FSC_OVERWRITE_ALLOWED, inputs, NULL));
  g_assert_true (fsc_output_check (write_old ("c"), FSC_OVERWRITE_ALLOWED, inputs, NULL));
}

/* A limit on the size of files fails a write just as a full disk does. */
static void
test_full_disk (void)
{
  static const char *const names[] = { "a.png", "a.pgm", "a.tif", "a.nii", "a.nii.gz", "a.dcm" };
  g_autoptr (FscImage) image = fsc_test_noise_image (fsc_shape_make (64, 64, 1, 16, FALSE), 1);
  struct rlimit usual;

  getrlimit (RLIMIT_FSIZE, &usual);
  signal (SIGXFSZ, SIG_IGN);
  for (int i = 0; i < (int)G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GError) error = NULL;
      const char *path = write_old (names[i]);

      setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 8000, usual.rlim_max });
      fsc_export_image (image, path, FSC_OVERWRITE_ALLOWED, &error);
      setrlimit (RLIMIT_FSIZE, &usual);
      g_assert_nonnull (error);
      g_assert_nonnull (strstr (error->message, names[i]));
      assert_old (path);
      g_assert_cmpint (count_files (), ==, i + 1);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/atomic/old-file-stays-until-the-commit", test_old_file_stays_until_the_commit);
  g_test_add_func ("/atomic/file-that-appears-is-kept", test_file_that_appears_is_kept);
  g_test_add_func ("/atomic/input-is-known-by-any-name", test_input_is_known_by_any_name);
  g_test_add_func ("/atomic/full-disk-leaves-the-old-file", test_full_disk);
  return g_test_run ();
}
