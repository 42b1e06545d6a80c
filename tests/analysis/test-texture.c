#include "codec/analysis/texture.h"
#include "codec/base/error.h"
#include "tests/support/support.h"

static FscImage *
find_codes (const FscImage *image, FscPattern pattern, FscCodeHistogram *histogram,
            FscContext *context)
{
  g_autoptr (GError) error = NULL;
  FscImage *codes = fsc_texture_to_codes (image, pattern, histogram, context, &error);

  g_assert_no_error (error);
  return codes;
}

static void
test_worked_example (FscContext *context)
{
  /* The ring, from east and clockwise, is 5 9 2 2 7 4 6 1, round a 5. */
  static const gint32 pixels[] = { 4, 6, 1, 7, 5, 5, 2, 2, 9 };
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (3, 3, 1, 8, FALSE), 0);

  memcpy (image->samples, pixels, sizeof pixels);

  g_autoptr (FscImage) lbp = find_codes (image, FSC_PATTERN_LBP, NULL, context);
  g_autoptr (FscImage) lndp = find_codes (image, FSC_PATTERN_LNDP, NULL, context);

  g_assert_cmpuint (fsc_shape_get_area (&lbp->shape), ==, 1);
  g_assert_cmpint (lbp->samples[0], ==, 1 + 2 + 16 + 64);
  g_assert_cmpint (lndp->samples[0], ==, 255 - 1);
}

/* Every depth, in grey and colour; few bits make many ties. */
static FscShape
draw_shape (int round)
{
  return fsc_shape_make (round ? g_test_rand_int_range (3, 150) : 32,
                         round ? g_test_rand_int_range (3, 80) : 3, round % 5 == 4 ? 3 : 1,
                         16 - round % 16, round / 16 % 2);
}

static void
test_codes_equal_reference (FscContext *context)
{
  for (int round = 0; round < 64; round++)
    {
      FscPattern pattern = round / 32;
      g_autoptr (FscImage) image = (round % 3 ? fsc_test_noise_image : fsc_test_phantom_image) (
          draw_shape (round), g_test_rand_int ());
      FscCodeHistogram counted = { 0 }, tally = { 0 };
      g_autoptr (FscImage) expected = find_codes (image, pattern, NULL, fsc_test_reference ());
      g_autoptr (FscImage) actual = find_codes (image, pattern, &counted, context);

      fsc_test_assert_same_pixels (expected, actual);
      for (gsize i = 0; i < fsc_shape_get_area (&expected->shape); i++)
        tally.counts[expected->samples[i]]++;
      g_assert_cmpmem (&counted, sizeof counted, &tally, sizeof tally);
    }
}

static void
test_loss_equals_reference (FscContext *context)
{
  for (int round = 0; round < 16; round++)
    {
      FscShape shape = draw_shape (round);
      g_autoptr (FscImage) a = fsc_test_phantom_image (shape, g_test_rand_int ());
      g_autoptr (FscImage) b = fsc_test_noise_image (shape, g_test_rand_int ());
      g_autoptr (FscImage) expected = fsc_texture_map_loss (a, b, fsc_test_reference (), NULL);
      g_autoptr (FscImage) actual = fsc_texture_map_loss (a, b, context, NULL);

      fsc_test_assert_same_pixels (expected, actual);
    }
}

static void
test_loss_shows_where_grain_went (FscContext *context)
{
  FscShape shape = fsc_shape_make (130, 34, 1, 12, FALSE);
  g_autoptr (FscImage) grainy = fsc_test_noise_image (shape, 7);
  g_autoptr (FscImage) smoothed = fsc_test_noise_image (shape, 7);

  for (int i = 0; i < shape.width * shape.height; i++)
    if (i % shape.width >= shape.width / 2)
      smoothed->samples[i] = 2000;

  g_autoptr (FscImage) loss = fsc_texture_map_loss (grainy, smoothed, context, NULL);

  g_assert_cmpint (loss->shape.width, ==, 16);
  g_assert_cmpint (loss->shape.height, ==, 4);
  g_assert_cmpint (loss->samples[2], ==, 0);
  g_assert_cmpint (loss->samples[13], >, FSC_LOSS_FULL * 3 / 4);
}

static void
test_tiny_image_is_refused (FscContext *context)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (9, 2, 1, 8, FALSE), 3);

  g_assert_null (fsc_texture_to_codes (image, FSC_PATTERN_LNDP, NULL, context, &error));
  g_assert_error (error, FSC_ERROR, FSC_ERROR_REQUEST);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/texture/worked-example", test_worked_example);
  fsc_test_add_backends ("/texture/codes-equal-reference", test_codes_equal_reference);
  fsc_test_add_fast_backends ("/texture/loss-equals-reference", test_loss_equals_reference);
  fsc_test_add_backends ("/texture/loss-shows-where-grain-went", test_loss_shows_where_grain_went);
  fsc_test_add_backends ("/texture/tiny-image-is-refused", test_tiny_image_is_refused);
  return g_test_run ();
}
