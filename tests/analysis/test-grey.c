#include "codec/analysis/grey.h"
#include "tests/support/support.h"

#include <math.h>

static void
assert_is_luma (FscImage *colour, FscContext *context)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscImage) grey = fsc_grey_convert (colour, context, &error);

  g_assert_no_error (error);
  g_assert_cmpint (grey->shape.channels, ==, 1);
  g_assert_cmpint (grey->shape.highest, ==, colour->shape.highest);
  for (gsize i = 0; i < fsc_shape_get_area (&colour->shape); i++)
    {
      double thousandths = 299.0 * fsc_image_get_plane (colour, 0)[i]
                           + 587.0 * fsc_image_get_plane (colour, 1)[i]
                           + 114.0 * fsc_image_get_plane (colour, 2)[i];

      g_assert_cmpint (grey->samples[i], ==, floor (thousandths / 1000 + 0.5));
    }
}

static void
test_luma_is_rounded (FscContext *context)
{
  for (int round = 0; round < 24; round++)
    {
      int width = round ? g_test_rand_int_range (1, 200) : 1;
      int height = round ? g_test_rand_int_range (1, 100) : 1;
      g_autoptr (FscImage) colour = fsc_test_noise_image (
          fsc_shape_make (width, height, 3, 8 + round % 3 * 4, round % 2), g_test_rand_int ());

      assert_is_luma (colour, context);
    }
}

static void
test_palette_gives_the_same (FscContext *context)
{
  for (int round = 0; round < 12; round++)
    {
      g_autoptr (FscImage) colour
          = fsc_test_flat_image (fsc_shape_make (1 + 37 * round, 1 + 13 * round, 3, 8, FALSE), 0);
      gsize area = fsc_shape_get_area (&colour->shape);
      FscPalette *palette = colour->palette = g_malloc (sizeof *palette + area);

      for (int i = 0; i < FSC_PALETTE_SIZE * 3; i++)
        palette->colours[i / 3][i % 3] = g_test_rand_int ();
      for (gsize i = 0; i < area; i++)
        {
          palette->indices[i] = g_test_rand_int ();
          for (int channel = 0; channel < 3; channel++)
            fsc_image_get_plane (colour, channel)[i]
                = palette->colours[palette->indices[i]][channel];
        }
      assert_is_luma (colour, context);
    }
}

static void
test_grey_stays (void)
{
  g_autoptr (FscImage) image = fsc_test_noise_image (fsc_shape_make (5, 4, 1, 12, TRUE), 1);
  g_autoptr (FscImage) grey = fsc_grey_convert (image, fsc_test_cpu (), NULL);

  fsc_test_assert_same_pixels (image, grey);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/grey/luma-is-rounded", test_luma_is_rounded);
  fsc_test_add_backends ("/grey/palette-gives-the-same", test_palette_gives_the_same);
  g_test_add_func ("/grey/grey-stays", test_grey_stays);
  return g_test_run ();
}
