#include "tests/cli/runner.h"
#include "tests/support/support.h"

static void
write_text (const char *name, const char *text)
{
  g_assert_true (g_file_set_contents (fsc_test_get_path (name), text, -1, NULL));
}

static void
test_reported_figures_are_true (FscContext *context)
{
  static const char *const modes[] = {
    "",
    "--bpp 1 --detail",
    "--psnr 44",
    "--max-error 3",
    "--preset paper",
    "--ratio 14",
    "--preset cmu",
    "--codec stack",
    "--protect 5,5,9,9 --bpp 2",
  };

  fsc_cli_write_phantoms ("a.png", 64, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (modes); i++)
    {
      JsonObject *encoded = fsc_cli_run ("encode a.png -o a.fsc --force --backend %s %s",
                                         context->backend->name, modes[i]);

      fsc_cli_run ("decode a.fsc -o b.png --force");

      JsonObject *compared = fsc_cli_run ("compare a.png b.png");
      g_autoptr (GBytes) file = fsc_test_read_file (fsc_test_get_path ("a.fsc"));

      g_assert_cmpstr (json_object_get_string_member (encoded, "backend"), ==,
                       context->backend->name);
      g_assert_cmpfloat (fsc_cli_get (encoded, "bytes"), ==, g_bytes_get_size (file));
      g_assert_cmpfloat (fsc_cli_get (encoded, "psnr"), ==, fsc_cli_get (compared, "psnr"));
      g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("info a.fsc"), "largest_error"), ==,
                         fsc_cli_get (compared, "largest_error"));
    }
}

static void
test_decode_at_any_size (void)
{
  fsc_cli_write_phantoms ("a.tif", 40, 3);
  fsc_cli_run ("encode a.tif -o a.fsc --max-error 0");
  fsc_cli_run ("decode a.fsc -o half.png --frame 1 --scale 0.5");
  g_assert_cmpint (fsc_cli_read ("half.png")->shape.width, ==, 20);

  JsonObject *large
      = fsc_cli_run ("decode a.fsc -o large.png --frame 3 --scale 64 --region 1,2,3,4");

  g_assert_true (json_object_get_boolean_member (large, "synthesised"));
  g_assert_cmpint (fsc_cli_read ("large.png")->shape.height, ==, 256);
  fsc_cli_run ("decode a.fsc -o first.pgm --frame 1");
  fsc_test_assert_same_pixels (fsc_cli_read ("first.pgm"), fsc_cli_read ("a.tif"));
  fsc_cli_run ("decode a.fsc -o start.pgm --frame 1 --iterations 0 --start black");
  g_assert_cmpfloat (fsc_cli_get (fsc_cli_run ("info start.pgm"), "min"), ==,
                     fsc_cli_get (fsc_cli_run ("info start.pgm"), "max"));
  g_assert_nonnull (strstr (fsc_cli_fail (1, "decode a.fsc -o all.png"), "--frame"));
  fsc_cli_fail (1, "decode a.fsc -o none.png --frame 4");
  fsc_cli_fail (1, "decode a.fsc -o none.png --frame 1 --region 30,30,20,20");
}

static void
test_small_commands (FscContext *context)
{
  write_text ("colour.ppm", "P3 2 1 255  255 0 0  10 200 30");
  write_text ("grey.pgm", "P2 3 3 255  1 9 1  9 5 9  1 1 1");
  fsc_cli_run ("grey colour.ppm -o luma.pgm --backend %s", context->backend->name);
  g_assert_cmpint (fsc_cli_read ("luma.pgm")->samples[0], ==, 76);
  g_assert_cmpint (fsc_cli_read ("luma.pgm")->samples[1], ==, 124);

  JsonObject *texture = fsc_cli_run ("texture grey.pgm -o lbp.png --pattern lbp --backend %s",
                                     context->backend->name);

  g_assert_cmpint (fsc_cli_read ("lbp.png")->samples[0], ==, 1 + 16 + 64);
  g_assert_cmpint (
      json_array_get_int_element (json_object_get_array_member (texture, "histogram"), 81), ==, 1);
  fsc_cli_run ("render grey.pgm -o shown.png --window 5.5,5");
  g_assert_cmpint (fsc_cli_read ("shown.png")->samples[1], ==, 255);
  g_assert_cmpint (fsc_cli_read ("shown.png")->samples[4], ==, 128);
  fsc_cli_run ("zoom colour.ppm -o large.ppm --scale 2.5 --backend %s", context->backend->name);
  g_assert_cmpint (fsc_cli_read ("large.ppm")->shape.width, ==, 5);
}

static void
test_bad_usage (void)
{
  static const char *const lines[] = {
    "",
    "squash a.png",
    "encode a.png",
    "encode a.png -o a.fsc --bpp 1 --ratio 2",
    "encode a.png -o a.fsc --bpp 0,5",
    "encode a.png -o a.fsc --max-error -1",
    "encode a.png -o a.fsc --preset paper --detail",
    "encode a.png -o a.fsc --codec stack --max-error 1",
    "encode a.png -o out --shard 3/2",
    "zoom a.png -o b.png --scale 65",
    "zoom a.png -o b.xyz --scale 2",
    "info a.png --backend abacus",
    "bench --suite none",
  };

  fsc_cli_write_phantoms ("a.png", 16, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    g_assert_nonnull (strstr (fsc_cli_fail (2, "%s", lines[i]), "--help"));
}

static void
test_nothing_is_overwritten (void)
{
  fsc_cli_write_phantoms ("a.png", 16, 1);
  write_text ("a.fsc", "old");
  g_assert_nonnull (strstr (fsc_cli_fail (1, "encode a.png -o a.fsc"), "--force"));
  g_assert_nonnull (strstr (fsc_cli_fail (1, "info a.fsc"), "a.fsc"));
  fsc_cli_fail (1, "zoom a.png -o ./a.png --scale 2 --force");
  g_assert_cmpint (fsc_cli_read ("a.png")->shape.width, ==, 16);
  g_assert_nonnull (strstr (fsc_cli_fail (1, "encode a.png -o missing/a.fsc"), "missing"));
}

static void
test_bench_reports_rows (void)
{
  JsonArray *rows
      = json_object_get_array_member (fsc_cli_run ("bench --suite texture --backend cpu"), "rows");

  g_assert_cmpuint (json_array_get_length (rows), >=, 6);
  g_assert_true (json_object_has_member (json_array_get_object_element (rows, 0), "milliseconds"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/commands/reported-figures-are-true", test_reported_figures_are_true);
  g_test_add_func ("/commands/decode-at-any-size", test_decode_at_any_size);
  fsc_test_add_backends ("/commands/grey-texture-render-zoom", test_small_commands);
  g_test_add_func ("/commands/bad-usage-ends-with-2", test_bad_usage);
  g_test_add_func ("/commands/nothing-is-overwritten", test_nothing_is_overwritten);
  g_test_add_func ("/commands/bench-reports-rows", test_bench_reports_rows);
  return g_test_run ();
}
