#include "codec/analysis/difference.h"
#include "codec/file/archive.h"
#include "codec/fractal/player.h"
#include "tests/fractal/fixture.h"

#include <math.h>

static const FscEncodeOptions modes[]
    = { { .detail = FALSE }, { .detail = TRUE }, { .preset = FSC_PRESET_PAPER } };

/* The first slice of five, which takes maps from two others, but for the preset's one. */
static FscCode *
make_code (gsize mode, int channels, FscContext *context)
{
  FscShape shape = fsc_shape_make (107, 94, channels, 12, TRUE);
  int count = modes[mode].preset ? 1 : 5;
  g_autoptr (GPtrArray) frames = fsc_test_make_volume (shape, count);
  g_autoptr (FscEncoded) encoded = fsc_fractal_encode (
      (FscImage **)frames->pdata, count, &modes[mode], 30, fsc_test_cpu (), NULL, NULL);
  g_autoptr (FscGroup) group = fsc_group_parse (encoded->bytes, &shape, count, context, NULL);

  return fsc_group_get_code (group, 0, NULL);
}

static FscImage *
draw (FscCode *code, FscContext *context, int iteration, const FscRect *region, double scale)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscPlayer) player = fsc_player_new (code, NULL, context, NULL);
  FscView view;

  g_assert_true (fsc_view_init (&view, fsc_code_get_shape (code), region, scale, NULL));

  g_autoptr (FscPicture) picture = fsc_player_draw (player, iteration, &view, NULL, &error);

  g_assert_no_error (error);
  return fsc_picture_to_image (picture, fsc_code_get_shape (code), NULL);
}

static double
get_rms (const FscImage *a, const FscImage *b)
{
  FscDifference difference = fsc_difference_measure (a, b, NULL);

  return sqrt (difference.squared_error / difference.samples);
}

static void
test_any_start_converges (FscContext *context)
{
  static const char *const starts[] = { "black", "noise", "checkerboard" };

  for (gsize mode = 0; mode < G_N_ELEMENTS (modes); mode++)
    {
      g_autoptr (FscCode) code = make_code (mode, 1, context);
      g_autoptr (FscImage) start = fsc_start_image_new (starts[mode], fsc_code_get_shape (code));
      g_autoptr (FscPlayer) player = fsc_player_new (code, start, context, NULL);
      g_autoptr (FscImage) usual = draw (code, context, 60, NULL, 1);
      g_autoptr (FscImage) late = fsc_player_get_image (player, 60, NULL, NULL);
      g_autoptr (FscImage) early = fsc_player_get_image (player, 1, NULL, NULL);

      g_assert_cmpfloat (get_rms (usual, early), >, 3);
      g_assert_cmpfloat (get_rms (usual, late), <, 0.5);
      if (modes[mode].preset)
        continue;

      g_autoptr (FscImage) last
          = fsc_player_get_image (player, fsc_code_get_summary (code)->iterations, NULL, NULL);
      g_autoptr (FscImage) finished = fsc_code_decode (code, context, NULL, NULL);

      g_assert_cmpfloat (get_rms (finished, late), <, 0.1);
      g_assert_cmpfloat (get_rms (finished, last), <, 1);
    }
}

static FscImage *
halve (const FscImage *large, const FscShape *shape)
{
  FscImage *small = fsc_test_flat_image (*shape, 0);
  gsize width = large->shape.width;

  for (gsize i = 0; i < fsc_shape_get_n_samples (shape); i++)
    {
      const gint32 *cell = large->samples + i / shape->width * 2 * width + i % shape->width * 2;

      small->samples[i] = (cell[0] + cell[1] + cell[width] + cell[width + 1] + 2) >> 2;
    }
  return small;
}

static void
test_scales_agree (FscContext *context)
{
  for (gsize mode = 0; mode < G_N_ELEMENTS (modes); mode++)
    {
      g_autoptr (FscCode) code = make_code (mode, mode ? 1 : 3, context);
      g_autoptr (FscImage) decoded = fsc_code_decode (code, context, NULL, NULL);
      g_autoptr (FscImage) drawn = draw (code, context, FSC_ITERATION_FINISHED, NULL, 1);
      g_autoptr (FscImage) doubled = draw (code, context, FSC_ITERATION_FINISHED, NULL, 2);
      g_autoptr (FscImage) shrunk = halve (doubled, &decoded->shape);

      fsc_test_assert_same_pixels (drawn, decoded);
      g_assert_cmpfloat (get_rms (decoded, shrunk), <, 8);
    }
}

static void
test_padding_is_drawn (FscContext *context)
{
  FscShape shape = fsc_shape_make (75, 42, 1, 12, TRUE);
  g_autoptr (GPtrArray) frames = fsc_test_make_volume (shape, 6);

  fsc_test_declare_padding (frames);

  g_autoptr (FscEncoded) encoded
      = fsc_fractal_encode (FRAMES (frames), 6, &modes[1], 30, fsc_test_cpu (), NULL, NULL);
  g_autoptr (FscGroup) group = fsc_group_parse (encoded->bytes, &shape, 6, context, NULL);

  for (int slice = 0; slice < 6; slice++)
    {
      g_autoptr (FscCode) code = fsc_group_get_code (group, slice, NULL);
      g_autoptr (FscImage) drawn = draw (code, context, FSC_ITERATION_FINISHED, NULL, 1);

      fsc_test_assert_same_pixels (drawn, encoded->decoded[slice]);
    }
}

static void
test_region_is_part_of_the_whole (FscContext *context)
{
  const FscRect region = { 21, 30, 9, 7 };
  g_autoptr (FscCode) code = make_code (1, 1, context);
  g_autoptr (FscImage) whole = draw (code, context, FSC_ITERATION_FINISHED, NULL, 8);
  g_autoptr (FscImage) part = draw (code, context, FSC_ITERATION_FINISHED, &region, 8);

  for (int y = 0; y < part->shape.height; y++)
    for (int x = 0; x < part->shape.width; x++)
      g_assert_cmpint (part->samples[y * part->shape.width + x], ==,
                       whole->samples[(y + 8 * region.y) * whole->shape.width + x + 8 * region.x]);
}

/* Interpolation and the limited detail together overshoot by less than half the local range. */
static void
check_no_specks (FscCode *code, FscContext *context)
{
  const int scale = 8;
  g_autoptr (FscImage) small = draw (code, context, 12, NULL, 1);
  g_autoptr (FscImage) large = draw (code, context, 12, NULL, scale);
  int width = small->shape.width, height = small->shape.height;

  for (int y = 2; y < height - 2; y++)
    for (int x = 2; x < width - 2; x++)
      {
        int low = G_MAXINT, high = G_MININT;

        for (int i = 0; i < 25; i++)
          {
            low = MIN (low, small->samples[(y + i / 5 - 2) * width + x + i % 5 - 2]);
            high = MAX (high, small->samples[(y + i / 5 - 2) * width + x + i % 5 - 2]);
          }
        for (int i = 0; i < scale * scale; i++)
          {
            int value = large->samples[((y * scale + i / scale) * width + x) * scale + i % scale];

            g_assert_cmpint (abs (2 * value - low - high), <=, 2 * (high - low) + 2);
          }
      }
}

static void
test_magnified_has_no_specks (FscContext *context)
{
  g_autoptr (FscCode) code = make_code (0, 1, context);
  g_autoptr (FscArchive) archive = fsc_archive_open (
      g_test_get_filename (G_TEST_DIST, "file/version-1/fractal.fsc", NULL), context, NULL);
  g_autoptr (FscCode) released = fsc_archive_read_code (archive, 0, NULL);

  check_no_specks (code, context);
  check_no_specks (released, context);
}

/* Scaled pictures are floats, which a device may round differently. */
static void
test_equals_the_reference (FscContext *context)
{
  static const double scales[] = { 0.3, 1, 2.5, FSC_MAX_SCALE };
  const FscRect region = { 30, 20, 8, 7 };

  for (gsize mode = 0; mode < G_N_ELEMENTS (modes); mode++)
    {
      g_autoptr (FscCode) code = make_code (mode, mode ? 1 : 3, context);
      g_autoptr (FscCode) reference = make_code (mode, mode ? 1 : 3, fsc_test_reference ());

      for (gsize i = 0; i < G_N_ELEMENTS (scales); i++)
        for (int iteration = FSC_ITERATION_FINISHED; iteration < 8; iteration += 4)
          {
            const FscRect *area = scales[i] > 4 ? &region : NULL;
            g_autoptr (FscImage) expected
                = draw (reference, fsc_test_reference (), iteration, area, scales[i]);
            g_autoptr (FscImage) actual = draw (code, context, iteration, area, scales[i]);

            g_assert_cmpint (fsc_difference_measure (expected, actual, NULL).largest_error, <=,
                             scales[i] != 1);
          }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/player/any-start-converges", test_any_start_converges);
  fsc_test_add_backends ("/player/scales-agree", test_scales_agree);
  fsc_test_add_fast_backends ("/player/padding-is-drawn", test_padding_is_drawn);
  fsc_test_add_backends ("/player/region-is-part-of-the-whole", test_region_is_part_of_the_whole);
  fsc_test_add_fast_backends ("/player/equals-the-reference", test_equals_the_reference);
  fsc_test_add_fast_backends ("/player/magnified-has-no-specks", test_magnified_has_no_specks);
  return g_test_run ();
}
