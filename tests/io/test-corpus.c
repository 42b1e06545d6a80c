/* Real files, where the corpus is at hand. */
#include "codec/image/spacing.h"
#include "codec/image/statistics.h"
#include "codec/io/export.h"
#include "codec/io/open.h"
#include "tests/support/support.h"

enum
{
  NAME,
  WIDTH,
  HEIGHT,
  FRAMES,
  CHANNELS,
  LOWEST,
  HIGHEST,
  MEAN,
  TOLERANCE,
  N_COLUMNS
};

static gboolean
measure (const char *path, double found[N_COLUMNS], GError **error)
{
  g_autoptr (FscSeries) series = fsc_open_series (path, error);
  FscStatistics statistics = { 0 };

  if (!series)
    return FALSE;
  for (int i = 0; i < fsc_series_get_n_frames (series); i++)
    {
      g_autoptr (FscImage) image = fsc_series_read (series, i, error);

      if (!image)
        return FALSE;
      fsc_statistics_add (&statistics, image, FSC_WITH_PADDING);
    }
  found[WIDTH] = fsc_series_get_shape (series)->width;
  found[HEIGHT] = fsc_series_get_shape (series)->height;
  found[FRAMES] = fsc_series_get_n_frames (series);
  found[CHANNELS] = fsc_series_get_shape (series)->channels;
  found[LOWEST] = statistics.min;
  found[HIGHEST] = statistics.max;
  found[MEAN] = fsc_statistics_get_mean (&statistics);
  return TRUE;
}

static void
check_row (const char *folder, const char *row)
{
  g_auto (GStrv) fields = g_strsplit (row, "\t", -1);
  g_autofree char *path = g_build_filename (folder, fields[NAME], NULL);
  double found[N_COLUMNS] = { 0 };
  gboolean read = measure (path, found, NULL);

  g_test_message ("%s", fields[NAME]);
  g_assert_cmpint (read, ==, !g_str_equal (fields[WIDTH], "refuse"));
  for (int column = WIDTH; read && column <= MEAN; column++)
    {
      double slack = g_ascii_strtod (fields[TOLERANCE], NULL) * (column == MEAN ? 1 : 8);

      g_assert_cmpfloat_with_epsilon (found[column], g_ascii_strtod (fields[column], NULL),
                                      0.002 + (column < LOWEST ? 0 : slack));
    }
}

static void
test_formats (void)
{
  g_autofree char *table = fsc_test_require_corpus ("formats/expected.tsv");
  g_autofree char *text = NULL;

  if (!table)
    return;
  g_assert_true (g_file_get_contents (table, &text, NULL, NULL));

  g_autofree char *folder = g_path_get_dirname (table);
  g_auto (GStrv) rows = g_strsplit (text, "\n", -1);

  for (char **row = rows + 1; *row && **row; row++)
    check_row (folder, *row);
}

static void
test_slices_rise (gconstpointer name)
{
  g_autofree char *path = fsc_test_require_corpus (name);
  g_autoptr (FscSeries) series = path ? fsc_open_series (path, NULL) : NULL;
  double depth, last = -G_MAXDOUBLE;

  if (!path)
    return;
  g_assert_cmpint (fsc_series_get_n_frames (series), >, 20);
  for (int i = 0; i < fsc_series_get_n_frames (series); i++, last = depth)
    {
      g_assert_true (fsc_geometry_get_depth (&fsc_series_get_meta (series, i)->geometry, &depth));
      g_assert_cmpfloat (depth, >, last);
    }
}

/* The gantry is tilted by 18.5 degrees, and the gaps are uneven. Resampled, the NIfTI's first and
 * last slices lie where the DICOM files say, in their own plane. */
static void
test_tilted_uneven_slices_keep_their_place (void)
{
  g_autofree char *path = fsc_test_require_corpus ("series/ct-head");
  const char *out = fsc_test_get_path ("a.nii");
  FscSliceSpacing spacing;

  if (!path)
    return;

  g_autoptr (FscSeries) series = fsc_open_series (path, NULL);
  g_autoptr (FscSeries) even = fsc_series_new_evenly_spaced (series, NULL);

  g_assert_true (fsc_series_measure_spacing (series, &spacing));
  g_assert_cmpfloat_with_epsilon (spacing.displacement_mm, 22.78, 0.01);
  g_assert_true (fsc_export_series (even, out, FSC_OVERWRITE_NEVER, NULL, NULL));

  g_autoptr (FscSeries) nifti = fsc_open_series (out, NULL);

  for (int end = 0; end < 2; end++)
    {
      const FscGeometry *found
          = &fsc_series_get_meta (nifti, end * (fsc_series_get_n_frames (nifti) - 1))->geometry;
      const FscGeometry *given
          = &fsc_series_get_meta (series, end * (fsc_series_get_n_frames (series) - 1))->geometry;

      for (int axis = 0; axis < 3; axis++)
        {
          g_assert_cmpfloat_with_epsilon (found->position[axis], given->position[axis], 1e-3);
          g_assert_cmpfloat_with_epsilon (found->along_column[axis] * found->spacing_y,
                                          given->along_column[axis] * given->spacing_y, 1e-6);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/corpus/formats-read-as-expected", test_formats);
  g_test_add_data_func ("/corpus/slices-rise/dicom", "series/ct-head", test_slices_rise);
  g_test_add_data_func ("/corpus/slices-rise/nifti", "series/mr-brain.nii.gz", test_slices_rise);
  g_test_add_func ("/corpus/tilted-uneven-slices-keep-their-place",
                   test_tilted_uneven_slices_keep_their_place);
  return g_test_run ();
}
