#include "codec/analysis/difference.h"
#include "codec/file/checksum.h"
#include "tests/fractal/fixture.h"

#include <math.h>

static const FscEncodeOptions detail = { .detail = TRUE };

static GPtrArray *
make_scan (int side, int count)
{
  return fsc_test_make_volume (fsc_shape_make (side, side, 1, 12, FALSE), count);
}

static void
test_any_group (FscContext *context)
{
  for (int count = 2; count <= FSC_GROUP_MAX_SLICES; count++)
    {
      FscShape shape
          = fsc_shape_make (g_test_rand_int_range (1, 80), g_test_rand_int_range (1, 50),
                            count % 4 ? 1 : 3, g_test_rand_int_range (6, 17), g_test_rand_bit ());
      g_autoptr (GPtrArray) frames = fsc_test_make_volume (shape, count);
      FscEncodeOptions options
          = { .detail = count % 2, .effort = count % 3, .bounded = count % 5 == 0, .max_error = 1 };
      double step = (shape.highest - shape.lowest) / 60.0;
      g_autoptr (FscEncoded) encoded
          = fsc_test_encode (FRAMES (frames), count, options, step, context);

      g_assert_cmpfloat (fsc_test_get_psnr (FRAMES (frames), count, encoded), >, 32);
    }
}

/* The last tiles are cut, in one direction to less than a root. */
static void
test_tiles (FscContext *context)
{
  g_autoptr (GPtrArray) frames = fsc_test_make_volume (fsc_shape_make (290, 140, 1, 12, FALSE), 2);

  for (int mode = 0; mode < 4; mode++)
    {
      FscEncodeOptions options = { .detail = mode % 2, .effort = mode / 2 };
      g_autoptr (FscEncoded) encoded = fsc_test_encode (FRAMES (frames), 2, options, 60, context);

      g_assert_cmpfloat (fsc_test_get_psnr (FRAMES (frames), 2, encoded), >, 40);
    }
}

/* The deepest slices have more rows of roots together than one launch takes. */
static void
test_several_launches (void)
{
  FscContext *context = fsc_test_require_cuda ();

  if (!context)
    return;

  g_autoptr (GPtrArray) frames
      = fsc_test_make_volume (fsc_shape_make (40, 20000, 1, 12, FALSE), FSC_GROUP_MAX_SLICES);
  g_autoptr (FscEncoded) encoded
      = fsc_test_encode (FRAMES (frames), FSC_GROUP_MAX_SLICES, detail, 60, context);

  g_assert_cmpfloat (fsc_test_get_psnr (FRAMES (frames), FSC_GROUP_MAX_SLICES, encoded), >, 40);
}

/* A slope of hundreds of steps, beside which the rounding of a faint domain can pass for a gain. */
static void
test_no_outliers (FscContext *context)
{
  FscShape shape = fsc_shape_make (128, 128, 1, 16, FALSE);
  g_autoptr (FscImage) disc = fsc_image_new (&shape, NULL);
  const gint64 step = 2;

  for (int y = 0; y < shape.height; y++)
    for (int x = 0; x < shape.width; x++)
      disc->samples[y * shape.width + x]
          = lround (2000 + 1500 * tanh ((hypot (x - 100.3, 1.2 * (y - 110.6)) - 50) / 2.5))
            + g_test_rand_int_range (0, 6);
  for (int mode = 0; mode < 2; mode++)
    {
      g_autoptr (FscEncoded) encoded
          = fsc_test_encode (&disc, 1, (FscEncodeOptions){ .detail = mode }, step, context);

      g_assert_cmpint (fsc_difference_measure (disc, encoded->decoded[0], NULL).largest_error, <=,
                       4 * step);
    }
}

static void
test_neighbours_pay (void)
{
  g_autoptr (GPtrArray) frames = make_scan (64, 8);

  for (int mode = 0; mode < 2; mode++)
    {
      g_autoptr (FscEncoded) with = fsc_test_encode_to_size (
          FRAMES (frames), 8, (FscEncodeOptions){ .detail = mode }, 2000);
      g_autoptr (FscEncoded) without = fsc_test_encode_to_size (
          FRAMES (frames), 8, (FscEncodeOptions){ .detail = mode, .without_maps = TRUE }, 2000);

      g_assert_cmpfloat (fsc_test_get_psnr (FRAMES (frames), 8, with), >,
                         fsc_test_get_psnr (FRAMES (frames), 8, without) + 3);
      g_assert_cmpfloat (without->summary.map_share, ==, 0);
      g_assert_cmpfloat (without->summary.map_bytes, ==, 0);
    }
}

static void
test_strangers_cost_nothing (void)
{
  g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);
  double apart = 0;

  for (int i = 0; i < 5; i++)
    {
      g_ptr_array_add (frames, fsc_test_noise_image (fsc_shape_make (64, 64, 1, 8, FALSE), i));

      g_autoptr (FscEncoded) alone
          = fsc_test_encode (FRAMES (frames) + i, 1, detail, 60, fsc_test_cpu ());

      apart += g_bytes_get_size (alone->bytes);
    }

  g_autoptr (FscEncoded) together
      = fsc_test_encode (FRAMES (frames), 5, detail, 60, fsc_test_cpu ());

  g_assert_cmpfloat (g_bytes_get_size (together->bytes), <, 1.01 * apart);
}

static void
test_quality_is_even (FscContext *context)
{
  g_autoptr (GPtrArray) frames = make_scan (96, FSC_GROUP_MAX_SLICES);
  g_autoptr (FscEncoded) encoded
      = fsc_test_encode (FRAMES (frames), frames->len, detail, 14, context);
  double mean = fsc_test_get_psnr (FRAMES (frames), frames->len, encoded);

  for (guint slice = 0; slice < frames->len; slice++)
    {
      FscDifference difference
          = fsc_difference_measure (frames->pdata[slice], encoded->decoded[slice], NULL);

      g_assert_cmpfloat_with_epsilon (fsc_difference_get_psnr (&difference), mean, 0.75);
    }
}

static void
test_domains_are_named (FscContext *context)
{
  g_autoptr (GPtrArray) frames = make_scan (96, 3);
  g_autoptr (FscEncoded) encoded = fsc_test_encode (FRAMES (frames), 3, detail, 40, context);
  g_autoptr (FscGroup) group
      = fsc_group_parse (encoded->bytes, &FRAMES (frames)[0]->shape, 3, context, NULL);
  g_autoptr (FscCode) code = fsc_group_get_code (group, 2, NULL);
  int area = 0, following = 0;

  for (gsize i = 0; i < fsc_code_get_n_blocks (code); i++)
    {
      FscBlockInfo block = fsc_code_get_block (code, i);
      FscBlockInfo found = fsc_code_find_block (code, block.range.x + 3, block.range.y + 2);

      g_assert_cmpmem (&found.range, sizeof found.range, &block.range, sizeof block.range);
      g_assert_cmpint (block.slice_offset, ==, -block.n_domains);
      area += block.range.width * block.range.height;
      if (block.n_domains && block.domain.x == block.range.x - 1 && block.domain.y == block.range.y)
        following += block.range.width * block.range.height;
    }
  g_assert_cmpint (area, ==, 9216);
  g_assert_cmpint (following, >, area / 2);
}

static void
test_estimates_are_near (FscContext *context)
{
  g_autoptr (GPtrArray) frames = make_scan (128, 4);

  for (int mode = 0; mode < 2; mode++)
    {
      g_autoptr (FscEncoder) encoder = fsc_encoder_new (
          FRAMES (frames), 4, &(FscEncodeOptions){ .detail = mode }, context, NULL);
      g_autoptr (FscEncoded) encoded = fsc_encoder_encode (encoder, 16, NULL, NULL);
      FscEstimate estimate;

      g_assert_true (fsc_encoder_estimate (encoder, 16, &estimate, NULL, NULL));
      g_assert_cmpfloat_with_epsilon (estimate.bytes / g_bytes_get_size (encoded->bytes), 1, 0.35);
    }
}

static void
test_card_measures (void)
{
  FscContext *context = fsc_test_require_cuda ();

  for (int count = 1; context && count <= 6; count++)
    {
      FscShape shape = fsc_shape_make (g_test_rand_int_range (1, 50 * count),
                                       g_test_rand_int_range (1, 30 * count), count % 3 ? 1 : 3,
                                       count % 2 ? 16 : 8, g_test_rand_bit ());
      g_autoptr (GPtrArray) frames = fsc_test_make_volume (shape, count);

      if (count > 2)
        fsc_test_declare_padding (frames);

      g_autoptr (FscEncoder) encoder
          = fsc_encoder_new (FRAMES (frames), count, &detail, context, NULL);

      fsc_encoder_accept_figures (encoder);

      g_autoptr (FscEncoded) encoded
          = fsc_encoder_encode (encoder, shape.highest / 5.0, NULL, NULL);
      g_autoptr (FscGroup) group
          = fsc_group_parse (encoded->bytes, &shape, count, fsc_test_cpu (), NULL);

      for (int slice = 0; slice < count; slice++)
        {
          g_autoptr (FscImage) decoded = fsc_group_decode (group, slice, NULL, NULL);
          FscDifference difference = fsc_difference_measure (frames->pdata[slice], decoded, NULL);
          const FscFrameFigures *figures = &encoded->figures[slice];

          g_assert_null (encoded->decoded[slice]);
          g_assert_cmphex (figures->checksum, ==, fsc_checksum_pixels (decoded));
          g_assert_cmpmem (&figures->difference, sizeof difference, &difference, sizeof difference);
        }
    }
}

/* Strokes of text, on which maps that form cycles fail to converge. */
static void
test_text_is_steady (void)
{
  g_autoptr (FscImage) page = fsc_test_flat_image (fsc_shape_make (96, 96, 1, 8, FALSE), 0);
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  double before[2] = { 0 };

  for (int stroke = 0; stroke < 60; stroke++)
    {
      int at = g_rand_int_range (rand, 0, 84) * 96 + g_rand_int_range (rand, 0, 84),
          way = stroke % 3 ? 95 + stroke % 3 : 1;

      for (int i = 0; i < 10; i++)
        page->samples[at + i * way] = page->samples[at + i * way + 1] = 255;
    }
  for (gsize bytes = 300; bytes < 3000; bytes *= 2)
    {
      g_autoptr (FscEncoded) plain = fsc_test_encode_to_size (
          &page, 1, (FscEncodeOptions){ .detail = TRUE, .without_maps = TRUE }, bytes);

      for (int mode = 0; mode < 2; mode++)
        {
          g_autoptr (FscEncoded) encoded
              = fsc_test_encode_to_size (&page, 1, (FscEncodeOptions){ .detail = mode }, bytes);
          double psnr = fsc_test_get_psnr (&page, 1, encoded);

          g_assert_cmpfloat (psnr, >=, before[mode]);
          if (mode)
            g_assert_cmpfloat (psnr, >, fsc_test_get_psnr (&page, 1, plain) - 0.5);
          before[mode] = psnr;
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/groups/any-group-decodes-alike-everywhere", test_any_group);
  fsc_test_add_fast_backends ("/groups/tiles-decode-alike-everywhere", test_tiles);
  g_test_add_func ("/groups/a-wavefront-spans-launches", test_several_launches);
  fsc_test_add_fast_backends ("/groups/no-block-is-far-off", test_no_outliers);
  g_test_add_func ("/groups/neighbours-pay", test_neighbours_pay);
  g_test_add_func ("/groups/strangers-cost-nothing", test_strangers_cost_nothing);
  fsc_test_add_fast_backends ("/groups/quality-is-even", test_quality_is_even);
  fsc_test_add_fast_backends ("/groups/domains-are-named-with-their-slices",
                              test_domains_are_named);
  fsc_test_add_fast_backends ("/groups/estimates-are-near", test_estimates_are_near);
  g_test_add_func ("/groups/card-measures-as-the-host-does", test_card_measures);
  g_test_add_func ("/groups/text-is-steady", test_text_is_steady);
  return g_test_run ();
}
