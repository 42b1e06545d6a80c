#include "codec/analysis/figures.h"
#include "codec/analysis/roi.h"
#include "codec/analysis/worst.h"
#include "codec/base/error.h"
#include "codec/image/meta.h"
#include "tests/support/support.h"

#include <math.h>

/* A window in which only the sign of a value matters. */
static guint8 *
make_threshold (const FscShape *shape)
{
  guint8 *levels = g_malloc (shape->highest - shape->lowest + 1);

  for (int value = shape->lowest; value <= shape->highest; value++)
    levels[value - shape->lowest] = value > 0 ? 255 : 0;
  return levels;
}

static void
add_pair (FscFigures *figures, const FscImage *a, const FscImage *b, const FscRect *region,
          FscContext *context)
{
  g_autoptr (GError) error = NULL;
  g_autofree guint8 *levels = make_threshold (&a->shape);

  fsc_figures_add_pair (figures, a, b, region, levels, context, &error);
  g_assert_no_error (error);
}

static void
test_ssim_equals_scikit_image (FscContext *context)
{
  /* From structural_similarity (a, b, data_range=peak, channel_axis=0) on the pixels below. */
  static const struct
  {
    int width, height, channels, bits;
    gboolean is_signed;
    double ssim;
  } cases[] = {
    { 7, 7, 1, 8, FALSE, 0.978911640610 },
    { 90, 150, 1, 12, TRUE, 0.933285873244 },
    { 33, 20, 3, 8, FALSE, 0.985642903753 },
    { 200, 80, 1, 16, FALSE, 0.443820031448 },
  };

  for (gsize n = 0; n < G_N_ELEMENTS (cases); n++)
    {
      int width = cases[n].width, height = cases[n].height, values = 1 << cases[n].bits;
      FscShape shape
          = fsc_shape_make (width, height, cases[n].channels, cases[n].bits, cases[n].is_signed);
      g_autoptr (FscImage) a = fsc_test_flat_image (shape, 0);
      g_autoptr (FscImage) b = fsc_test_flat_image (shape, 0);
      FscFigures figures = { 0 };

      for (int i = 0; i < width * height * shape.channels; i++)
        {
          int x = i % width, y = i / width % height, z = i / width / height;
          int noise = ((x * 7 + y * 13 + z) % 11 - 5) * (values / 64);

          a->samples[i] = (x * x * 3 + y * 17 + z * 40 + x * y) % values + shape.lowest;
          b->samples[i] = CLAMP (a->samples[i] + noise, shape.lowest, shape.highest);
        }
      add_pair (&figures, a, b, NULL, context);
      g_assert_cmpfloat_with_epsilon (fsc_ssim_get_mean (&figures.ssim), cases[n].ssim, 1e-10);
    }
}

static void
test_frames_add_up (void)
{
  FscShape shape = fsc_shape_make (10, 10, 1, 12, TRUE);
  g_autoptr (FscImage) a = fsc_test_flat_image (shape, 0);
  g_autoptr (FscImage) b = fsc_test_flat_image (shape, 0);
  FscFigures figures = { 0 };

  b->samples[11] = 30;
  b->samples[88] = -40;
  add_pair (&figures, a, b, NULL, fsc_test_cpu ());
  add_pair (&figures, a, a, NULL, fsc_test_cpu ());
  g_assert_cmpint (figures.stored.largest_error, ==, 40);
  g_assert_cmpfloat_with_epsilon (fsc_difference_get_psnr (&figures.stored),
                                  20 * log10 (4095 / sqrt (2500.0 / 200)), 1e-9);
  g_assert_cmpfloat_with_epsilon (fsc_difference_get_psnr (&figures.windowed), 10 * log10 (200),
                                  1e-9);
  g_assert_cmpuint (figures.ssim.windows, ==, 32);
  g_assert_cmpfloat (fsc_figures_get_texture_distance (&figures), >, 0);
}

static void
test_region_sees_only_itself (FscContext *context)
{
  FscShape shape = fsc_shape_make (40, 30, 3, 8, FALSE);
  g_autoptr (FscImage) a = fsc_test_noise_image (shape, 1);
  g_autoptr (FscImage) b = fsc_test_noise_image (shape, 2);

  for (int side = 1; side < 12; side++)
    {
      FscRect region = { 5, 7, side, 1 + side / 2 * 2 };
      FscFigures figures = { 0 };

      for (int channel = 0; channel < 3; channel++)
        for (int i = 0; i < region.width * region.height; i++)
          {
            int at = (region.y + i / side) * shape.width + region.x + i % side;

            fsc_image_get_plane (b, channel)[at] = fsc_image_get_plane (a, channel)[at];
          }
      add_pair (&figures, a, b, &region, context);
      g_assert_true (isinf (fsc_difference_get_psnr (&figures.stored)));
      g_assert_cmpuint (figures.ssim.windows, >, 0);
      g_assert_cmpfloat_with_epsilon (fsc_ssim_get_mean (&figures.ssim), 1, 1e-12);
      g_assert_cmpfloat (fsc_figures_get_texture_distance (&figures), ==, 0);
    }
}

static void
test_misfits_are_refused (void)
{
  g_autoptr (FscImage) a = fsc_test_flat_image (fsc_shape_make (8, 8, 1, 8, FALSE), 0);
  g_autoptr (FscImage) wider = fsc_test_flat_image (fsc_shape_make (9, 8, 1, 8, FALSE), 0);
  g_autoptr (FscImage) colour = fsc_test_flat_image (fsc_shape_make (8, 8, 3, 8, FALSE), 0);
  const FscImage *others[] = { wider, colour, a };
  FscFigures figures = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    {
      g_autoptr (GError) error = NULL;
      FscRect region = { others[i] == a, 0, 8, 8 };

      fsc_figures_add_pair (&figures, a, others[i], &region, NULL, fsc_test_cpu (), &error);
      g_assert_error (error, FSC_ERROR, FSC_ERROR_REQUEST);
    }
}

static void
test_worst_places_are_apart (void)
{
  FscShape shape = fsc_shape_make (100, 50, 1, 8, FALSE);
  g_autoptr (FscImage) a = fsc_test_flat_image (shape, 100);
  g_autoptr (FscImage) b = fsc_test_flat_image (shape, 100);
  const FscPlace expected[] = { { 1, 99, 49, 60 }, { 0, 15, 3, 50 }, { 1, 15, 3, 50 } };
  FscWorst worst = { 0 };

  b->samples[3 * 100 + 15] = 50;
  b->samples[3 * 100 + 17] = 140;
  fsc_worst_add_pair (&worst, a, b, 0);
  b->samples[49 * 100 + 99] = 160;
  fsc_worst_add_pair (&worst, a, b, 1);
  g_assert_cmpmem (worst.places, worst.count * sizeof (FscPlace), expected, sizeof expected);
}

static void
test_roi_is_rescaled_without_padding (void)
{
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (4, 4, 1, 12, FALSE), 10);
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  meta->slope = 2;
  meta->intercept = -1000;
  meta->padding = (FscPadding){ TRUE, 0, 0 };
  fsc_image_set_meta (image, meta);
  image->samples[0] = 4000;
  image->samples[5] = image->samples[6] = 0;
  image->samples[9] = 20;

  FscRoiStatistics ellipse = fsc_roi_measure (&(FscRoi){ 0, 0, 4, 4, TRUE }, image);

  g_assert_cmpuint (ellipse.count, ==, 10);
  g_assert_cmpfloat_with_epsilon (ellipse.mean, -978, 1e-9);
  g_assert_cmpfloat_with_epsilon (ellipse.deviation, 6, 1e-9);
  g_assert_cmpfloat (ellipse.min, ==, -980);
  g_assert_cmpfloat (ellipse.max, ==, -960);
  g_assert_cmpfloat (fsc_roi_measure (&(FscRoi){ -9, -9, 1, 1 }, image).mean, ==, 7000);
  g_assert_cmpuint (fsc_roi_measure (&(FscRoi){ 5, 0, 9, 4 }, image).count, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/figures/ssim-equals-scikit-image", test_ssim_equals_scikit_image);
  fsc_test_add_backends ("/figures/region-sees-only-itself", test_region_sees_only_itself);
  g_test_add_func ("/figures/frames-add-up", test_frames_add_up);
  g_test_add_func ("/figures/misfits-are-refused", test_misfits_are_refused);
  g_test_add_func ("/figures/worst-places-are-apart", test_worst_places_are_apart);
  g_test_add_func ("/figures/roi-is-rescaled-without-padding",
                   test_roi_is_rescaled_without_padding);
  return g_test_run ();
}
