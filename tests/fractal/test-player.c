#include "codec/analysis/difference.h"
#include "codec/fractal/encoder.h"
#include "codec/fractal/player.h"
#include "tests/support/support.h"

#include <math.h>

static const FscEncodeOptions modes[] = { { { FSC_TARGET_STEP, 30 } },
                                          { { FSC_TARGET_STEP, 30 }, TRUE },
                                          { .preset = FSC_PRESET_PAPER } };

static FscCode *
make_code (gsize mode, int channels)
{
  g_autoptr (FscImage) image
      = fsc_test_phantom_image (fsc_shape_make (75, 62, channels, 12, TRUE), 3);
  g_autoptr (FscEncoded) encoded
      = fsc_fractal_encode (image, &modes[mode], fsc_test_cpu (), NULL, NULL);

  return fsc_code_parse (encoded->bytes, &image->shape, fsc_test_cpu (), NULL);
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
      g_autoptr (FscCode) code = make_code (mode, 1);
      g_autoptr (FscImage) start = fsc_start_image_new (starts[mode], fsc_code_get_shape (code));
      g_autoptr (FscPlayer) player = fsc_player_new (code, start, context, NULL);
      g_autoptr (FscImage) usual = draw (code, context, 60, NULL, 1);
      g_autoptr (FscImage) late = fsc_player_get_image (player, 60, NULL, NULL);
      g_autoptr (FscImage) early = fsc_player_get_image (player, 1, NULL, NULL);

      g_assert_cmpfloat (get_rms (usual, early), >, 3);
      g_assert_cmpfloat (get_rms (usual, late), <, 0.5);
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
      g_autoptr (FscCode) code = make_code (mode, mode ? 1 : 3);
      g_autoptr (FscImage) decoded = fsc_code_decode (code, context, NULL, NULL);
      g_autoptr (FscImage) drawn = draw (code, context, FSC_ITERATION_FINISHED, NULL, 1);
      g_autoptr (FscImage) doubled = draw (code, context, FSC_ITERATION_FINISHED, NULL, 2);
      g_autoptr (FscImage) shrunk = halve (doubled, &decoded->shape);

      fsc_test_assert_same_pixels (drawn, decoded);
      g_assert_cmpfloat (get_rms (decoded, shrunk), <, 8);
    }
}

static void
test_region_is_part_of_the_whole (FscContext *context)
{
  const FscRect region = { 21, 30, 9, 7 };
  g_autoptr (FscCode) code = make_code (1, 1);
  g_autoptr (FscImage) whole = draw (code, context, FSC_ITERATION_FINISHED, NULL, 8);
  g_autoptr (FscImage) part = draw (code, context, FSC_ITERATION_FINISHED, &region, 8);

  for (int y = 0; y < part->shape.height; y++)
    for (int x = 0; x < part->shape.width; x++)
      g_assert_cmpint (part->samples[y * part->shape.width + x], ==,
                       whole->samples[(y + 8 * region.y) * whole->shape.width + x + 8 * region.x]);
}

/* Scaled pictures are floats, which a device may round differently. */
static void
test_equals_the_reference (FscContext *context)
{
  static const double scales[] = { 0.3, 1, 2.5, FSC_MAX_SCALE };
  const FscRect region = { 30, 20, 8, 7 };

  for (gsize mode = 0; mode < G_N_ELEMENTS (modes); mode++)
    {
      g_autoptr (FscCode) code = make_code (mode, mode ? 1 : 3);

      for (gsize i = 0; i < G_N_ELEMENTS (scales); i++)
        for (int iteration = FSC_ITERATION_FINISHED; iteration < 8; iteration += 4)
          {
            const FscRect *area = scales[i] > 4 ? &region : NULL;
            g_autoptr (FscImage) expected
                = draw (code, fsc_test_reference (), iteration, area, scales[i]);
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
  fsc_test_add_backends ("/player/region-is-part-of-the-whole", test_region_is_part_of_the_whole);
  fsc_test_add_fast_backends ("/player/equals-the-reference", test_equals_the_reference);
  return g_test_run ();
}
