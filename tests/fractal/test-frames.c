#include "codec/analysis/difference.h"
#include "codec/base/error.h"
#include "codec/fractal/encode/padding-fill.h"
#include "tests/fractal/fixture.h"

#include <math.h>

static const FscEncodeOptions modes[] = {
  { .effort = FSC_EFFORT_FAST },
  { .detail = TRUE },
  { .detail = TRUE, .without_maps = TRUE },
  { .preset = FSC_PRESET_PAPER },
  { .preset = FSC_PRESET_PAPER, .range = 8, .step = 3, .effort = FSC_EFFORT_FAST },
  { .preset = FSC_PRESET_CMU, .range = 2, .domain = 16 },
};

/* Takes the step from the options' target, or else about a hundredth of the range. */
static FscEncoded *
encode (FscImage *image, FscEncodeOptions options, FscContext *context)
{
  double step
      = options.target.value ? options.target.value : fsc_shape_get_peak (&image->shape) / 100.0;

  return fsc_test_encode (&image, 1, options, options.preset ? 0 : step, context);
}

static double
get_psnr (const FscImage *image, const FscEncoded *encoded)
{
  FscDifference difference = fsc_difference_measure (image, encoded->decoded[0], NULL);

  return fsc_difference_get_psnr (&difference);
}

static FscImage *
make_scan (int side)
{
  return fsc_test_phantom_image (fsc_shape_make (side, side, 1, 12, FALSE), 7);
}

/* Of any depth, sign and colour: a phantom, noise, the two extremes at random, or one of them. */
static FscImage *
draw_image (int round)
{
  int longest = round % 5 ? 50 : 3;
  FscShape shape = fsc_shape_make (
      g_test_rand_int_range (1, longest), g_test_rand_int_range (1, longest), round % 3 ? 1 : 3,
      g_test_rand_bit () ? 16 : g_test_rand_int_range (2, 16), g_test_rand_bit ());
  int kind = g_test_rand_int_range (0, 4);
  FscImage *image = kind ? fsc_test_noise_image (shape, g_test_rand_int ())
                         : fsc_test_phantom_image (shape, g_test_rand_int ());

  for (gsize i = 0; kind > 1 && i < fsc_shape_get_n_samples (&shape); i++)
    image->samples[i] = kind == 2 && image->samples[i] % 2 ? shape.lowest : shape.highest;
  return image;
}

static void
test_any_image (FscContext *context)
{
  for (int round = 0; round < 42; round++)
    {
      g_autoptr (FscImage) image = draw_image (round / 2);
      g_autoptr (FscEncoded) encoded = encode (image, modes[round % G_N_ELEMENTS (modes)], context);

      for (gsize i = 0; i < fsc_shape_get_n_samples (&image->shape); i++)
        {
          g_assert_cmpint (encoded->decoded[0]->samples[i], >=, image->shape.lowest);
          g_assert_cmpint (encoded->decoded[0]->samples[i], <=, image->shape.highest);
        }
    }
}

static void
test_bound_holds (FscContext *context)
{
  static const int bounds[] = { 0, 1, 2, 8, 300 };

  for (int round = 0; round < 42; round++)
    {
      g_autoptr (FscImage) image = draw_image (round);
      FscEncodeOptions settings = modes[round % 4];

      settings.bounded = TRUE;
      settings.max_error = bounds[g_test_rand_int_range (0, G_N_ELEMENTS (bounds))];

      g_autoptr (FscEncoded) encoded = round % 3
                                           ? encode (image, settings, context)
                                           : fsc_test_encode (&image, 1, settings, 0, context);

      g_assert_cmpint (fsc_difference_measure (image, encoded->decoded[0], NULL).largest_error, <=,
                       settings.max_error);
    }
}

static void
test_near_the_reference (FscContext *context)
{
  const FscEncodeOptions cases[]
      = { { .preset = FSC_PRESET_PAPER }, { .target = { FSC_TARGET_STEP, 40 } } };
  g_autoptr (FscImage) image = make_scan (128);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FscEncoded) exact = encode (image, cases[i], fsc_test_reference ());
      g_autoptr (FscEncoded) fast = encode (image, cases[i], context);

      g_assert_cmpfloat (get_psnr (image, fast), >, get_psnr (image, exact) - 0.15);
      g_assert_cmpfloat (g_bytes_get_size (fast->bytes), <, 1.03 * g_bytes_get_size (exact->bytes));
    }
}

static void
test_maps_and_coefficients_pay (void)
{
  g_autoptr (FscImage) image = make_scan (192);
  g_autoptr (FscEncoded) means
      = fsc_test_encode_to_size (&image, 1, (FscEncodeOptions){ .without_maps = TRUE }, 700);
  g_autoptr (FscEncoded) maps = fsc_test_encode_to_size (&image, 1, (FscEncodeOptions){ 0 }, 700);
  g_autoptr (FscEncoded) terms
      = fsc_test_encode_to_size (&image, 1, (FscEncodeOptions){ .detail = TRUE }, 700);
  const FscCodeSummary *parts = &terms->summary;

  g_assert_cmpfloat (get_psnr (image, maps), >, get_psnr (image, means) + 0.2);
  g_assert_cmpfloat (get_psnr (image, terms), >, get_psnr (image, means) + 0.3);
  g_assert_cmpfloat (means->summary.map_share, ==, 0);
  g_assert_cmpfloat (maps->summary.map_share, >, 0.05);
  g_assert_cmpfloat (maps->summary.cosine_bytes, ==, 0);
  g_assert_cmpfloat (parts->cosine_bytes, >, 0);
  g_assert_cmpfloat_with_epsilon (parts->frame_bytes + parts->map_bytes + parts->cosine_bytes,
                                  g_bytes_get_size (terms->bytes), 1);
}

static void
test_protected_region_is_exact (FscContext *context)
{
  g_autoptr (FscImage) image = make_scan (128);
  FscEncodeOptions settings = { .protect = { 37, 50, 30, 21 } };
  g_autoptr (FscEncoded) encoded = encode (image, settings, context);

  g_assert_cmpint (
      fsc_difference_measure (image, encoded->decoded[0], &settings.protect).largest_error, ==, 0);
  g_assert_cmpint (fsc_difference_measure (image, encoded->decoded[0], NULL).largest_error, >, 0);
}

static void
test_padding_stays_padding (FscContext *context)
{
  g_autoptr (FscImage) whole = make_scan (128);
  g_autoptr (FscImage) padded = make_scan (128);
  FscEncodeOptions settings = { { FSC_TARGET_STEP, 60 } };

  padded->padding = (FscPadding){ TRUE, 0, 0 };
  for (int i = 0; i < 128 * 128; i++)
    if (hypot (i % 128 - 63.5, (i >> 7) - 63.5) > 60)
      padded->samples[i] = 0;

  g_autoptr (FscEncoded) plain = encode (whole, settings, context);
  g_autoptr (FscEncoded) encoded = encode (padded, settings, context);

  for (int i = 0; i < 128 * 128; i++)
    g_assert_cmpint (encoded->decoded[0]->samples[i] == 0, ==, padded->samples[i] == 0);
  g_assert_cmpuint (g_bytes_get_size (encoded->bytes), <, g_bytes_get_size (plain->bytes) + 150);
}

/* The frame goes up in two parts, and ends within a root each way. */
static void
test_padding_is_filled (FscContext *context)
{
  const int width = 301, height = 930, value = -2000;
  g_autoptr (FscImage) padded
      = fsc_test_phantom_image (fsc_shape_make (width, height, 1, 12, FALSE), 3);

  padded->shape.lowest = value;
  padded->padding = (FscPadding){ TRUE, value, value };
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      if (hypot (3 * (x - 160), y - 500) > 425)
        padded->samples[y * width + x] = value;

  g_autoptr (FscPaddingMask) mask = fsc_padding_mask_new (padded);
  g_autoptr (FscImage) filled = fsc_padding_fill (padded, mask, NULL);
  g_autoptr (FscEncoded) encoded = encode (padded, modes[0], context);
  g_autoptr (FscEncoded) plain = encode (filled, modes[0], context);

  for (int i = 0; i < width * height; i++)
    {
      g_assert_cmpint (filled->samples[i], >=, 0);
      g_assert_cmpint (encoded->decoded[0]->samples[i], ==,
                       mask->skip[i] ? value : plain->decoded[0]->samples[i]);
    }
}

/* Small tiles would cost a sparse code more than fast effort may lose. */
static void
test_sparse_code_has_larger_tiles (void)
{
  const FscEncodeOptions fast = { .detail = TRUE, .effort = FSC_EFFORT_FAST };
  const double steps[] = { 2, 200 };
  g_autoptr (FscImage) scan = make_scan (256);

  for (int sparse = 0; sparse < 2; sparse++)
    {
      g_autoptr (FscEncoder) encoder = fsc_encoder_new (&scan, 1, &fast, fsc_test_cpu (), NULL);
      g_autoptr (FscEncoded) before = fsc_encoder_encode (encoder, steps[sparse], NULL, NULL);
      FscEstimate estimate;

      g_assert_true (fsc_encoder_estimate (encoder, steps[sparse], &estimate, NULL, NULL));

      g_autoptr (FscEncoded) after = fsc_encoder_encode (encoder, steps[sparse], NULL, NULL);

      g_assert_cmpint (g_bytes_equal (before->bytes, after->bytes), ==, !sparse);
      g_assert_cmpuint (g_bytes_get_size (after->bytes), <=, g_bytes_get_size (before->bytes));
      g_assert_cmpfloat (get_psnr (scan, after), >, get_psnr (scan, before) - 0.1);
    }
}

static void
test_presets_follow_the_papers (FscContext *context)
{
  g_autoptr (FscImage) image = fsc_test_phantom_image (fsc_shape_make (128, 128, 1, 8, FALSE), 2);
  const FscEncodeOptions presets[]
      = { { .preset = FSC_PRESET_PAPER }, { .preset = FSC_PRESET_CMU, .domain = 16 } };

  for (int cmu = 0; cmu < 2; cmu++)
    {
      g_autoptr (FscEncoded) encoded = encode (image, presets[cmu], context);
      g_autoptr (FscGroup) group
          = fsc_group_parse (encoded->bytes, &image->shape, 1, context, NULL);
      g_autoptr (FscCode) code = fsc_group_get_code (group, 0, NULL);

      g_assert_cmpfloat (g_bytes_get_size (encoded->bytes), <, 0.6 * 128 * 128);
      g_assert_cmpfloat (get_psnr (image, encoded), >, 40);
      g_assert_cmpint (fsc_code_get_n_blocks (code), ==, 1024);
      for (gsize i = 0; i < fsc_code_get_n_blocks (code); i++)
        {
          FscBlockInfo block = fsc_code_get_block (code, i);

          g_assert_cmpfloat (fabs (block.contrast), <, 1);
          g_assert_cmpint (block.domain.width, ==, block.contrast ? 8 << cmu : 0);
          g_assert_cmpint ((block.domain.x | block.domain.y) % (cmu ? 16 : 4), ==, 0);
        }
    }
}

static void
cancel_half_way (double fraction, gpointer cancellable)
{
  if (fraction > 0.3)
    g_cancellable_cancel (cancellable);
}

static void
test_cancel (FscContext *context)
{
  g_autoptr (FscImage) image = make_scan (96);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  FscProgress progress = fsc_progress_make (cancellable, cancel_half_way, cancellable);
  g_autoptr (GError) error = NULL;

  g_assert_null (fsc_fractal_encode (&image, 1, &modes[0], 40, context, &progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_altered_code (FscContext *context)
{
  g_autoptr (GPtrArray) frames = fsc_test_make_volume (fsc_shape_make (72, 56, 1, 12, FALSE), 3);
  const FscImage *image = frames->pdata[0];

  for (gsize mode = 0; mode < G_N_ELEMENTS (modes); mode++)
    {
      int count = modes[mode].preset ? 1 : 3;
      g_autoptr (FscEncoded) encoded
          = fsc_test_encode ((FscImage **)frames->pdata, count, modes[mode], 40, context);
      gsize size = g_bytes_get_size (encoded->bytes);

      for (int round = 0; round < 60; round++)
        {
          guint8 *data = g_memdup2 (g_bytes_get_data (encoded->bytes, NULL), size);
          g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
          g_autoptr (GError) error = NULL;

          data[g_test_rand_int_range (0, round % 2 ? size : 16)] ^= g_test_rand_int_range (1, 256);

          g_autoptr (FscGroup) group
              = fsc_group_parse (bytes, &image->shape, count, context, &error);
          g_autoptr (FscImage) decoded
              = group ? fsc_group_decode (group, count - 1, NULL, &error) : NULL;

          g_assert_true (decoded || g_error_matches (error, FSC_ERROR, FSC_ERROR_DAMAGED));
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/frames/any-image-decodes-alike-everywhere", test_any_image);
  fsc_test_add_backends ("/frames/bound-holds-for-any-image", test_bound_holds);
  fsc_test_add_fast_backends ("/frames/is-near-the-reference", test_near_the_reference);
  g_test_add_func ("/frames/maps-and-coefficients-pay", test_maps_and_coefficients_pay);
  fsc_test_add_fast_backends ("/frames/protected-region-is-exact", test_protected_region_is_exact);
  fsc_test_add_fast_backends ("/frames/padding-stays-padding", test_padding_stays_padding);
  fsc_test_add_fast_backends ("/frames/padding-is-filled", test_padding_is_filled);
  g_test_add_func ("/frames/sparse-code-has-larger-tiles", test_sparse_code_has_larger_tiles);
  fsc_test_add_backends ("/frames/presets-follow-the-papers", test_presets_follow_the_papers);
  fsc_test_add_backends ("/frames/stops-when-cancelled", test_cancel);
  fsc_test_add_fast_backends ("/frames/altered-code-is-refused-or-decodes", test_altered_code);
  return g_test_run ();
}
