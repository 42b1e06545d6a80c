#include "codec/io/open.h"
#include "tests/cli/runner.h"
#include "tests/support/support.h"

#define N_SERIES 5

static void
write_archive (void)
{
  fsc_cli_write_phantoms ("in/ct", 24, 3);
  fsc_cli_write_phantoms ("in/deep/er/mr.nii.gz", 24, 2);
  fsc_cli_write_phantoms ("in/=sum(\"a,b\").png", 24, 1);
  fsc_cli_write_phantoms ("in/twin.png", 24, 1);
  fsc_cli_write_phantoms ("in/twin.tif", 32, 1);
  g_assert_true (g_file_set_contents (fsc_test_get_path ("in/README"), "Scans", -1, NULL));
}

static void
test_second_run_skips (void)
{
  write_archive ();

  JsonObject *first = fsc_cli_run ("encode in -o out");

  g_assert_cmpfloat (fsc_cli_get (first, "encoded"), ==, N_SERIES);
  g_assert_cmpfloat (fsc_cli_get (first, "passed_over"), ==, 1);
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("info out/ct.fsc"), "frames"), ==, 3);
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("info out/deep/er/mr.fsc"), "frames"), ==, 2);
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("encode in -o out"), "skipped"), ==, N_SERIES);
  g_assert_nonnull (strstr (fsc_cli_fail (1, "encode in -o out --detail"), "other options"));
}

static void
test_bad_file_stops_nothing (void)
{
  g_autofree char *csv = NULL;

  write_archive ();
  g_assert_true (g_file_set_contents (fsc_test_get_path ("in/cut.pgm"), "P5 9 9 255\nx", -1, NULL));
  g_assert_nonnull (strstr (fsc_cli_fail (1, "encode in -o out --report r.csv"), "cut.pgm"));
  g_assert_true (g_file_get_contents (fsc_test_get_path ("r.csv"), &csv, NULL, NULL));

  g_auto (GStrv) encoded = g_strsplit (csv, "\"encoded\"", -1);

  g_assert_cmpuint (g_strv_length (encoded), ==, N_SERIES + 1);
  g_assert_nonnull (strstr (csv, "\"in/cut.pgm\",,\"failed\""));
  g_assert_nonnull (strstr (csv, "\"in/=sum(\"\"a,b\"\").png\""));
}

static void
test_shards_cover_each_series_once (void)
{
  write_archive ();
  for (int shards = 1; shards <= N_SERIES + 1; shards += 2 + (shards > 1))
    {
      g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

      for (int shard = 1; shard <= shards; shard++)
        {
          JsonArray *rows = json_object_get_array_member (
              fsc_cli_run ("encode in -o out --force --shard %d/%d", shard, shards), "series");

          for (guint i = 0; i < json_array_get_length (rows); i++)
            g_assert_true (
                g_hash_table_add (seen, (gpointer)json_object_get_string_member (
                                            json_array_get_object_element (rows, i), "output")));
        }
      g_assert_cmpuint (g_hash_table_size (seen), ==, N_SERIES);
    }
}

/* From the output of each series to its shard. */
static GHashTable *
run_shards (const char *folder)
{
  GHashTable *shards = g_hash_table_new (g_str_hash, g_str_equal);

  for (int shard = 1; shard <= 3; shard++)
    {
      JsonArray *rows = json_object_get_array_member (
          fsc_cli_run ("encode in -o %s --shard %d/3", folder, shard), "series");

      for (guint i = 0; i < json_array_get_length (rows); i++)
        g_hash_table_insert (shards,
                             (gpointer)(json_object_get_string_member (
                                            json_array_get_object_element (rows, i), "output")
                                        + strlen (folder)),
                             GINT_TO_POINTER (shard));
    }
  return shards;
}

static void
assert_kept (gpointer name, gpointer shard, gpointer now)
{
  g_assert_true (g_hash_table_lookup (now, name) == shard);
}

static void
test_new_study_moves_nothing (void)
{
  write_archive ();

  g_autoptr (GHashTable) before = run_shards ("out");

  fsc_cli_write_phantoms ("in/a-first.png", 24, 1);
  fsc_cli_write_phantoms ("in/ct.png", 24, 1);
  fsc_cli_write_phantoms ("in/deep/er/mr.tif", 24, 1);
  for (int fresh = 0; fresh < 2; fresh++)
    {
      g_autoptr (GHashTable) after = run_shards (fresh ? "new" : "out");

      g_assert_cmpuint (g_hash_table_size (after), ==, N_SERIES + 3);
      g_hash_table_foreach (before, assert_kept, after);
    }
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("info new/ct.fsc"), "frames"), ==, 3);
}

static void
test_any_change_is_noticed (void)
{
  fsc_cli_write_phantoms ("in/ct", 24, 8);
  fsc_cli_run ("encode in -o out");

  g_autoptr (FscSeries) series = fsc_open_series (fsc_test_get_path ("in/ct"), NULL);
  const char *changed[] = { fsc_series_get_paths (series)[5], fsc_test_get_path ("out/ct.fsc") };

  for (int i = 0; i < 2; i++)
    {
      g_autoptr (GByteArray) file = g_bytes_unref_to_array (fsc_test_read_file (changed[i]));

      file->data[i ? file->len / 2 : file->len - 2] ^= 1;
      g_assert_true (g_file_set_contents (changed[i], (char *)file->data, file->len, NULL));
      g_assert_nonnull (
          strstr (fsc_cli_fail (1, "encode in -o out"), i ? "is damaged" : "other files"));
      fsc_cli_run ("encode in -o out --force");
      g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("encode in -o out"), "skipped"), ==, 1);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/batch/second-run-skips", test_second_run_skips);
  g_test_add_func ("/batch/bad-file-stops-nothing", test_bad_file_stops_nothing);
  g_test_add_func ("/batch/shards-cover-each-series-once", test_shards_cover_each_series_once);
  g_test_add_func ("/batch/new-study-moves-nothing", test_new_study_moves_nothing);
  g_test_add_func ("/batch/any-change-is-noticed", test_any_change_is_noticed);
  return g_test_run ();
}
