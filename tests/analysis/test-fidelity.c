#include "codec/analysis/body.h"
#include "codec/analysis/contrast-loss.h"
#include "codec/analysis/fidelity.h"
#include "codec/analysis/figures.h"
#include "tests/support/support.h"

#include <math.h>

#define SIDE 96

static const FscDisplay brain = { { .centre = 40, .width = 80 } };

static void
fill (FscImage *image, FscRect rect, double hu)
{
  for (int y = rect.y; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x++)
      image->samples[y * SIDE + x] = lround ((hu - image->meta->intercept) / image->meta->slope);
}

/* A square of 64 pixels of tissue in air. */
static FscImage *
make_slice (double slope, double intercept, double tissue_hu)
{
  FscImage *image = fsc_test_flat_image (fsc_shape_make (SIDE, SIDE, 1, 16, TRUE), 0);
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  meta->slope = slope;
  meta->intercept = intercept;
  fsc_meta_set_text (meta, FSC_TEXT_MODALITY, "CT");
  fsc_meta_set_text (meta, FSC_TEXT_UNITS, "HU");
  fsc_image_set_meta (image, meta);
  fill (image, (FscRect){ 0, 0, SIDE, SIDE }, -1000);
  fill (image, (FscRect){ 16, 16, 64, 64 }, tissue_hu);
  return image;
}

static FscHeadline
measure (const FscImage *original, const FscImage *other)
{
  FscFidelity fidelity = { 0 };

  g_assert_true (
      fsc_fidelity_add_pair (&fidelity, original, other, NULL, &brain, fsc_test_cpu (), NULL));
  return fsc_fidelity_get_headline (&fidelity);
}

static void
test_air_does_not_flatter (void)
{
  g_autoptr (FscImage) original = make_slice (2, -1024, 30);
  g_autoptr (FscImage) other = make_slice (2, -1024, 40);
  FscHeadline headline = measure (original, other);

  g_assert_cmpfloat_with_epsilon (headline.rms_error, 10, 1e-9);
  g_assert_cmpfloat (headline.largest_error, ==, 10);
  g_assert_cmpfloat_with_epsilon (headline.area_share, 64.0 * 64 / SIDE / SIDE, 1e-9);
  g_assert_cmpfloat_with_epsilon (headline.windowed_psnr, 20 * log10 (79.0 / 10), 0.2);
}

static void
test_ssim_sees_the_window (void)
{
  g_autoptr (FscImage) original = make_slice (1, 0, 30);
  g_autoptr (FscImage) other = make_slice (1, 0, 30);
  g_autofree guint8 *levels = fsc_display_make_table (&brain, &original->shape, original->meta);
  FscFigures figures = { 0 };

  for (int x = 16; x < 80; x += 2)
    fill (original, (FscRect){ x, 16, 1, 64 }, 40);
  g_assert_true (
      fsc_figures_add_pair (&figures, original, other, NULL, levels, fsc_test_cpu (), NULL));
  g_assert_cmpfloat (fsc_ssim_get_mean (&figures.ssim), >, 0.99);
  g_assert_cmpfloat (measure (original, other).windowed_ssim, <, 0.4);
}

static void
test_each_side_has_its_rescale (void)
{
  g_autoptr (FscImage) original = make_slice (1, -1024, 30);
  g_autoptr (FscImage) same = make_slice (0.5, 0, 30);
  g_autoptr (FscImage) shifted = make_slice (1, -1017, 37);
  g_autofree guint8 *levels = fsc_display_make_table (&brain, &original->shape, original->meta);
  FscFigures figures = { 0 };

  g_assert_cmpfloat (measure (original, same).rms_error, ==, 0);
  g_assert_cmpfloat (measure (original, shifted).rms_error, ==, 7);
  g_assert_true (
      fsc_figures_add_pair (&figures, original, same, NULL, levels, fsc_test_cpu (), NULL));
  g_assert_cmpint (figures.stored.largest_error, ==, 0);
  g_assert_true (
      fsc_figures_add_pair (&figures, original, shifted, NULL, levels, fsc_test_cpu (), NULL));
  g_assert_cmpint (figures.stored.largest_error, ==, 7);
}

static void
test_body_keeps_enclosed_air (void)
{
  g_autoptr (FscImage) image = make_slice (1, 0, 30);

  fill (image, (FscRect){ 30, 30, 10, 10 }, -900);

  g_autofree guint8 *body = fsc_body_find (image);

  g_assert_cmpuint (body[35 * SIDE + 35], ==, 1);
  g_assert_cmpuint (body[16 * SIDE + 16], ==, 1);
  g_assert_cmpuint (body[15 * SIDE + 16], ==, 0);
}

static void
test_frame_without_body_counts_whole (void)
{
  g_autoptr (FscImage) original = make_slice (1, 0, -1000);
  g_autoptr (FscImage) other = make_slice (1, 0, -997);
  FscHeadline headline = measure (original, other);

  g_assert_cmpfloat (headline.area_share, ==, 1);
  g_assert_cmpfloat_with_epsilon (headline.rms_error, 2, 1e-9);
}

static void
test_faded_spot_outranks_large_error (void)
{
  g_autoptr (FscImage) original = make_slice (1, 0, 30);
  g_autoptr (FscImage) other = make_slice (1, 0, 30);
  FscContrastLosses losses = { 0 };

  g_assert_true (fsc_contrast_losses_add_pair (&losses, original, other, &brain, 2, NULL));
  g_assert_cmpint (losses.count, ==, 0);

  fill (original, (FscRect){ 56, 36, 9, 9 }, 38);
  fill (original, (FscRect){ 28, 60, 9, 9 }, 900);
  fill (other, (FscRect){ 28, 60, 9, 9 }, 600);
  g_assert_true (fsc_contrast_losses_add_pair (&losses, original, other, &brain, 3, NULL));
  g_assert_cmpint (losses.count, >, 0);
  g_assert_cmpint (losses.places[0].frame, ==, 3);
  g_assert_cmpint (losses.places[0].x, ==, 60);
  g_assert_cmpint (losses.places[0].y, ==, 40);
  g_assert_cmpfloat (losses.places[0].kept, <, 0.01);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/fidelity/air-does-not-flatter", test_air_does_not_flatter);
  g_test_add_func ("/fidelity/ssim-sees-the-window", test_ssim_sees_the_window);
  g_test_add_func ("/fidelity/each-side-has-its-rescale", test_each_side_has_its_rescale);
  g_test_add_func ("/fidelity/body-keeps-enclosed-air", test_body_keeps_enclosed_air);
  g_test_add_func ("/fidelity/frame-without-body-counts-whole",
                   test_frame_without_body_counts_whole);
  g_test_add_func ("/fidelity/faded-spot-outranks-large-error",
                   test_faded_spot_outranks_large_error);
  return g_test_run ();
}
