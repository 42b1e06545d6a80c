#include "codec/file/reader.h"
#include "tests/cli/runner.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define SLICES 20

static void
assert_has (const char *message, const char *words)
{
  if (!strstr (message, words))
    g_assert_cmpstr (message, ==, words);
}

static gboolean
exists (const char *name)
{
  return g_file_test (fsc_test_get_path (name), G_FILE_TEST_EXISTS);
}

static void
test_exact_round_trip (void)
{
  fsc_cli_write_phantoms ("in/ct", 24, 3);
  g_assert_true (g_file_set_contents (fsc_test_get_path ("in/README"), "Scans", -1, NULL));
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("encode in -o a.fsc --exact"), "files"), ==, 4);
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("info a.fsc"), "frames"), ==, 3);
  fsc_cli_run ("decode a.fsc -o out");
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("verify a.fsc out"), "verified"), ==, 1);
  fsc_cli_run ("decode a.fsc -o a.tif");
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("compare in/ct a.tif"), "largest_error"), ==, 0);
  g_assert_true (g_file_set_contents (fsc_test_get_path ("out/README"), "Scant", -1, NULL));
  assert_has (fsc_cli_fail (1, "verify a.fsc out"), "README differs");
  fsc_cli_fail (2, "encode in -o b.fsc --exact --ratio 5");
  fsc_cli_fail (2, "encode in -o b.fsc --exact --strip-metadata");
}

static void
test_damage_spares_other_frames (void)
{
  const char *path = fsc_test_get_path ("a.fsc");

  fsc_cli_write_phantoms ("ct", 24, SLICES);
  fsc_cli_run ("encode ct -o a.fsc");
  fsc_cli_run ("verify a.fsc ct");

  g_autoptr (FscReader) reader = fsc_reader_open (path, NULL);
  const FscChunk *group = fsc_reader_find (reader, FSC_CHUNK_GROUP);
  g_autoptr (GByteArray) file = g_bytes_unref_to_array (fsc_test_read_file (path));

  file->data[group->offset + group->size / 2] ^= 1;
  g_assert_true (g_file_set_contents (path, (char *)file->data, file->len, NULL));
  assert_has (fsc_cli_fail (1, "verify a.fsc"), "damaged, and lost");
  assert_has (fsc_cli_fail (1, "decode a.fsc -o out"), "cannot be read");
  g_assert_false (exists ("out"));
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("info a.fsc --frame %d", SLICES), "damaged_frames"),
                     ==, group->frames);
  fsc_cli_run ("decode a.fsc -o last.png --frame %d", SLICES);
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("decode a.fsc -o out --allow-incomplete"), "frames"),
                     ==, SLICES - group->frames);
}

static void
test_incomplete_is_refused_or_recorded (void)
{
  fsc_cli_write_phantoms ("in/ct", 24, 5);

  g_autoptr (GDir) folder = g_dir_open (fsc_test_get_path ("in/ct"), 0, NULL);
  const char *name = g_dir_read_name (folder);
  g_autofree char *path = g_build_filename (fsc_test_get_path ("in/ct"), name, NULL);

  g_assert_true (g_file_set_contents (path, "", 0, NULL));
  assert_has (fsc_cli_fail (1, "encode in/ct -o a.fsc"), name);
  assert_has (fsc_cli_fail (1, "encode in -o out"), name);
  g_assert_false (exists ("a.fsc") || exists ("out/ct.fsc"));
  fsc_cli_run ("encode in/ct -o a.fsc --allow-incomplete");
  fsc_cli_run ("encode in -o out --allow-incomplete");
  g_assert_true (json_object_get_boolean_member (fsc_cli_run ("info a.fsc"), "incomplete"));
  g_assert_true (json_object_get_boolean_member (fsc_cli_run ("info out/ct.fsc"), "incomplete"));
  g_assert_true (json_object_has_member (fsc_cli_run ("verify a.fsc in/ct"), "notices"));
}

static void
test_verify_matches_a_batch_with_its_source (void)
{
  fsc_cli_write_phantoms ("in/ct", 24, 3);
  fsc_cli_write_phantoms ("in/deep/mr.nii", 24, 2);
  fsc_cli_run ("encode in -o out --max-error 2");
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("verify out in"), "verified"), ==, 2);
  fsc_cli_write_phantoms ("in/new.png", 24, 1);
  assert_has (fsc_cli_fail (1, "verify out in"), "new.png: No .fsc file holds");
  g_assert_true (g_file_set_contents (fsc_test_get_path ("out/ct.fsc"), "", 0, NULL));
  assert_has (fsc_cli_fail (1, "verify out"), "ct.fsc");
}

static void
test_force_mixes_no_exports (void)
{
  fsc_cli_write_phantoms ("long", 16, 5);
  fsc_cli_write_phantoms ("short", 16, 3);
  fsc_cli_run ("encode long -o long.fsc");
  fsc_cli_run ("encode short -o short.fsc");
  fsc_cli_run ("decode short.fsc -o out");
  g_assert_true (g_file_set_contents (fsc_test_get_path ("out/README"), "Mine", -1, NULL));
  fsc_cli_run ("decode long.fsc -o out --force");
  assert_has (fsc_cli_fail (1, "decode short.fsc -o out --force"), "left among the new files");
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("compare long.fsc out"), "largest_error"), ==, 0);
  g_assert_true (exists ("out/README"));

  fsc_cli_run ("encode short -o exact.fsc --exact");
  fsc_cli_run ("decode exact.fsc -o files");
  g_assert_true (g_file_set_contents (fsc_test_get_path ("files/README"), "Mine", -1, NULL));
  assert_has (json_array_get_string_element (
                  json_object_get_array_member (fsc_cli_run ("decode exact.fsc -o files --force"),
                                                "notices"),
                  0),
              "README");
}

static void
test_planes_verify_apart_and_whole (void)
{
  fsc_made_save ("survey.dcm", fsc_made_planes ((guint16[]){ 10, 20, 30, 40 }, "aacc"));
  fsc_cli_run ("encode survey.dcm -o apart --max-error 0");
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("verify apart survey.dcm"), "verified"), ==, 2);
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("info apart/survey.fsc"), "frames"), ==, 2);
  fsc_cli_run ("verify apart/survey.fsc survey.dcm");
  g_assert_cmpint (g_mkdir (fsc_test_get_path ("whole"), 0700), ==, 0);
  g_assert_cmpfloat (
      fsc_cli_get (fsc_cli_run ("encode survey.dcm -o whole/a.fsc --max-error 0"), "frames"), ==,
      4);
  fsc_cli_run ("verify whole survey.dcm");
  fsc_cli_run ("verify whole/a.fsc survey.dcm");
}

static void
test_settings_and_sources_are_told (void)
{
  fsc_cli_write_phantoms ("a.pgm", 48, 1);
  fsc_cli_run ("encode a.pgm -o a.fsc --max-grey-error 2 --window 500,400 --window 2000,1500.5 "
               "--max-error 30");

  JsonObject *info = fsc_cli_run ("info a.fsc");
  g_autoptr (GBytes) source = fsc_test_read_file (fsc_test_get_path ("a.pgm"));
  g_autofree char *digest = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, source);

  g_assert_cmpstr (json_object_get_string_member (info, "settings"), ==,
                   "--max-error 30 --max-grey-error 2 --window 500,400 --window 2000,1500.5");
  g_assert_cmpstr (
      json_array_get_string_element (json_object_get_array_member (info, "source_sha256"), 0), ==,
      digest);
  fsc_cli_run ("verify a.fsc a.pgm");
  fsc_cli_fail (2, "encode a.pgm -o b.fsc --window 40,400");
  fsc_cli_fail (2, "encode a.pgm -o b.fsc --max-grey-error 256");
  fsc_cli_fail (2, "encode a.pgm -o b.fsc --max-grey-error 2 --codec stack");
}

static void
test_small_job_starts_no_device (void)
{
  fsc_cli_write_phantoms ("a.pgm", 48, 1);
  assert_has (
      json_object_get_string_member (fsc_cli_run ("encode a.pgm -o a.fsc"), "backend_reason"),
      "before CUDA");
  g_assert_true (g_regex_match_simple ("no CUDA device 9999|No NVIDIA driver|has no CUDA",
                                       fsc_cli_fail (1, "encode a.pgm -o b.fsc --device 9999"), 0,
                                       0));
  g_assert_false (exists ("b.fsc"));
}

static void
cap_memory (gpointer bytes)
{
  setrlimit (RLIMIT_AS, &(struct rlimit){ GPOINTER_TO_SIZE (bytes), GPOINTER_TO_SIZE (bytes) });
}

static int
run_capped (const char *command, gsize bytes, char **message)
{
  g_autofree char *program = g_shell_quote (g_getenv ("FSC_TEST_CLI"));
  g_autofree char *line = g_strjoin (" ", program, command, NULL);
  g_auto (GStrv) argv = NULL;
  int status;

  g_assert_true (g_shell_parse_argv (line, NULL, &argv, NULL));
  g_assert_true (g_spawn_sync (fsc_test_get_folder (), argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL,
                               cap_memory, GSIZE_TO_POINTER (bytes), NULL, message, &status, NULL));
  g_test_queue_free (*message);
  return status;
}

static void
test_out_of_memory_leaves_nothing (void)
{
  gsize least = 32 << 20;
  char *message;
  int failures = 0;

  while (least < 1 << 30 && run_capped ("--version", least, &message) != 0)
    least += least / 4;
  if (least >= 1 << 30)
    {
      g_test_skip ("The program does not start under a cap, as with a sanitizer");
      return;
    }
  fsc_cli_write_phantoms ("a.pgm", 768, 1);
  g_assert_cmpint (g_mkdir (fsc_test_get_path ("out"), 0700), ==, 0);
  for (gsize bytes = least + (1 << 20); !exists ("out/a.fsc"); bytes += 5 << 20)
    {
      int status
          = run_capped ("encode a.pgm -o out/a.fsc --backend cpu --no-maps", bytes, &message);
      g_autoptr (GDir) folder = g_dir_open (fsc_test_get_path ("out"), 0, NULL);

      if (status == 0)
        break;
      g_test_message ("In %zu bytes, wait status %d: %s", bytes, status, message);
      g_assert_true (WIFEXITED (status) && WEXITSTATUS (status) == 1);
      assert_has (message, "memory");
      g_assert_null (g_dir_read_name (folder));
      failures++;
    }
  if (failures == 0)
    g_test_skip ("The first cap was enough");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cli/exact-round-trip", test_exact_round_trip);
  g_test_add_func ("/cli/damage-spares-other-frames", test_damage_spares_other_frames);
  g_test_add_func ("/cli/incomplete-is-refused-or-recorded",
                   test_incomplete_is_refused_or_recorded);
  g_test_add_func ("/cli/verify-matches-a-batch-with-its-source",
                   test_verify_matches_a_batch_with_its_source);
  g_test_add_func ("/cli/force-mixes-no-exports", test_force_mixes_no_exports);
  g_test_add_func ("/cli/planes-verify-apart-and-whole", test_planes_verify_apart_and_whole);
  g_test_add_func ("/cli/settings-and-sources-are-told", test_settings_and_sources_are_told);
  g_test_add_func ("/cli/small-job-starts-no-device", test_small_job_starts_no_device);
  g_test_add_func ("/cli/out-of-memory-leaves-nothing", test_out_of_memory_leaves_nothing);
  return g_test_run ();
}
