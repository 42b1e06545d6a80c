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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/batch/second-run-skips", test_second_run_skips);
  g_test_add_func ("/batch/bad-file-stops-nothing", test_bad_file_stops_nothing);
  g_test_add_func ("/batch/shards-cover-each-series-once", test_shards_cover_each_series_once);
  return g_test_run ();
}
