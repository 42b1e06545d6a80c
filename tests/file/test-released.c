/* Files that a released version wrote. They are never made again: a change that fails here breaks
 * the promise that every file opens in every later version. */
#include "codec/archive/exact.h"
#include "codec/file/checksum.h"
#include "tests/support/support.h"

typedef char *(*DescribeFunc) (FscArchive *archive);

static guint32
add_bytes (guint32 checksum, GBytes *bytes)
{
  return fsc_checksum_add (checksum, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static guint32
add_tags (guint32 checksum, const FscMeta *meta)
{
  static const FscText texts[] = { FSC_TEXT_MODALITY,   FSC_TEXT_UNITS,      FSC_TEXT_PATIENT_NAME,
                                   FSC_TEXT_PATIENT_ID, FSC_TEXT_STUDY_DATE, FSC_TEXT_SERIES_UID };
  double numbers[] = { meta->slope,
                       meta->intercept,
                       meta->geometry.spacing_x,
                       meta->geometry.spacing_y,
                       meta->quantiser.step,
                       meta->inverted,
                       meta->lossy_steps ? meta->lossy_steps->len : 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    if (meta->texts[texts[i]])
      checksum = fsc_checksum_add (checksum, meta->texts[texts[i]], strlen (meta->texts[texts[i]]));
  for (guint i = 0; meta->attributes && i < meta->attributes->len; i++)
    checksum = add_bytes (checksum, meta->attributes->pdata[i]);
  return fsc_checksum_add (checksum, numbers, sizeof numbers);
}

/* The checksums of all its pixels, of its tags and of its measurements. */
static char *
digest (FscArchive *archive)
{
  g_autoptr (FscSeries) series = fsc_archive_to_series (archive);
  GBytes *notes = fsc_archive_get_notes (archive);
  guint32 pixels = 0, tags = 0;

  for (int i = 0; i < fsc_series_get_n_frames (series); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (FscImage) image = fsc_series_read (series, i, &error);

      g_assert_no_error (error);
      pixels = fsc_checksum_add (pixels, image->samples,
                                 fsc_shape_get_n_samples (&image->shape) * sizeof *image->samples);
      tags = add_tags (tags, fsc_meta_or_default (image->meta));
    }
  return g_strdup_printf ("%08x %08x %08x", pixels, tags, notes ? add_bytes (0, notes) : 0);
}

static char *
list_checksums (FscArchive *archive)
{
  g_autoptr (GError) error = NULL;

  g_autoptr (FscSeries) series = fsc_archive_to_series (archive);
  GString *found = g_string_new (NULL);

  for (int i = 0; i < fsc_series_get_n_frames (series); i++)
    {
      g_autoptr (FscImage) image = fsc_series_read (series, i, &error);

      g_assert_no_error (error);
      g_string_append_printf (found, "%s%08x", i ? " " : "", fsc_checksum_pixels (image));
    }
  return g_string_free (found, FALSE);
}

/* Each line of `list` names a file in `folder`, and what `describe` gave when it was released. */
static void
check_files (const char *list, const char *folder, DescribeFunc describe, FscContext *context)
{
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (g_test_get_filename (G_TEST_DIST, "file", list, NULL), &text,
                                      NULL, NULL));

  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);

  g_assert_nonnull (lines[0]);
  for (char **line = lines; *line; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, " ", 2);
      g_autofree char *path = g_build_filename (folder, fields[0], NULL);
      g_autoptr (GError) error = NULL;
      g_autoptr (FscArchive) archive = fsc_archive_open (path, context, &error);

      g_assert_no_error (error);

      g_autofree char *found = describe (archive);

      g_assert_cmpstr (found, ==, fields[1]);
    }
}

static void
test_version_1 (FscContext *context)
{
  check_files ("version-1/checksums.txt",
               g_test_get_filename (G_TEST_DIST, "file", "version-1", NULL), list_checksums,
               context);
}

static void
test_version_2 (FscContext *context)
{
  check_files ("version-2/checksums.txt",
               g_test_get_filename (G_TEST_DIST, "file", "version-2", NULL), list_checksums,
               context);
}

/* Restoring checks each file against its SHA-256. */
static void
test_exact (FscContext *context)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscExact) exact = fsc_exact_open (
      g_test_get_filename (G_TEST_DIST, "file", "version-2", "exact.fsc", NULL), context, &error);

  g_assert_no_error (error);
  g_assert_cmpint (fsc_exact_get_report (exact)->files, ==, 6);
  g_assert_cmpint (fsc_exact_get_report (exact)->series, ==, 1);
  fsc_exact_restore (exact, fsc_test_get_path ("out"), FSC_OVERWRITE_NEVER, NULL, NULL, &error);
  g_assert_no_error (error);
  g_assert_true (g_file_test (fsc_test_get_path ("out/ct/4.dcm"), G_FILE_TEST_IS_REGULAR));
  g_assert_true (g_file_test (fsc_test_get_path ("out/empty"), G_FILE_TEST_IS_DIR));
}

static void
test_corpus (FscContext *context)
{
  g_autofree char *folder = fsc_test_require_corpus ("version-1");

  if (folder)
    check_files ("version-1/corpus.txt", folder, digest, context);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/released/version-1-decodes", test_version_1);
  fsc_test_add_fast_backends ("/released/corpus-opens-as-in-release-1", test_corpus);
  fsc_test_add_backends ("/released/version-2-decodes", test_version_2);
  fsc_test_add_backends ("/released/exact-archive-restores", test_exact);
  return g_test_run ();
}
