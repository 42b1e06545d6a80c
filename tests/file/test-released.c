/* Files that a released version wrote. They are never made again: a change that fails here breaks
 * the promise that every file opens in every later version. */
#include "codec/file/archive.h"
#include "codec/file/checksum.h"
#include "tests/support/support.h"

static void
check_file (const char *name, const char *checksums, FscContext *context)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "file", "version-1", name, NULL);
  g_autoptr (FscArchive) archive = fsc_archive_open (path, context, &error);

  g_assert_no_error (error);

  g_autoptr (FscSeries) series = fsc_archive_to_series (archive);
  g_autoptr (GString) found = g_string_new (NULL);

  for (int i = 0; i < fsc_series_get_n_frames (series); i++)
    {
      g_autoptr (FscImage) image = fsc_series_read (series, i, &error);

      g_assert_no_error (error);
      g_string_append_printf (found, "%s%08x", i ? " " : "", fsc_checksum_pixels (image));
    }
  g_assert_cmpstr (found->str, ==, checksums);
}

static void
test_version_1 (FscContext *context)
{
  g_autofree char *path
      = g_test_build_filename (G_TEST_DIST, "file", "version-1", "checksums.txt", NULL);
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));

  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);

  g_assert_nonnull (lines[0]);
  for (char **line = lines; *line; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, " ", 2);

      check_file (fields[0], fields[1], context);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/released/version-1-decodes", test_version_1);
  return g_test_run ();
}
