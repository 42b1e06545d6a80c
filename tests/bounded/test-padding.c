#include "codec/base/error.h"
#include "codec/bounded/padding.h"
#include "tests/support/support.h"

#include <math.h>

#define OUTSIDE (-2000)

/* As a CT slice: padding outside the inscribed circle. */
static FscImage *
circle_image (int side)
{
  FscImage *image = fsc_test_flat_image (fsc_shape_make (side, side, 1, 16, TRUE), 40);

  image->padding = (FscPadding){ TRUE, OUTSIDE, OUTSIDE };
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++)
      if (hypot (2 * x + 1 - side, 2 * y + 1 - side) > side)
        image->samples[y * side + x] = OUTSIDE;
  return image;
}

/* Puts the image's padding, by way of its bytes, into noise. */
static GBytes *
round_trip (const FscImage *image)
{
  g_autoptr (FscPaddingMask) mask = fsc_padding_mask_new (image);
  GBytes *bytes = fsc_padding_mask_encode (mask);
  g_autoptr (FscPaddingMask) decoded = fsc_padding_mask_decode (bytes, &image->shape, NULL);
  g_autoptr (FscImage) frame = fsc_test_noise_image (image->shape, g_test_rand_int ());
  const FscPadding *padding = &image->padding;

  g_assert_nonnull (decoded);
  fsc_padding_mask_apply (decoded, frame);
  for (gsize i = 0; i < fsc_shape_get_area (&image->shape); i++)
    {
      int value = frame->samples[i];

      g_assert_true (value >= image->shape.lowest && value <= image->shape.highest);
      if (image->samples[i] >= padding->lowest && image->samples[i] <= padding->highest)
        g_assert_cmpint (value, ==, image->samples[i]);
      else
        g_assert_true (value < padding->lowest || value > padding->highest);
    }
  return bytes;
}

static void
test_padding_and_only_padding_comes_back (void)
{
  for (int round = 0; round < 500; round++)
    {
      FscShape shape = fsc_shape_make (g_test_rand_int_range (1, 50), g_test_rand_int_range (1, 50),
                                       1, g_test_rand_int_range (1, 7), round % 2);
      g_autoptr (FscImage) image
          = (round % 3 ? fsc_test_phantom_image : fsc_test_noise_image) (shape, round);
      int value = image->samples[0];

      image->padding = (FscPadding){ TRUE, value - g_test_rand_int_range (0, 3),
                                     value + g_test_rand_int_range (0, 3) };
      g_bytes_unref (round_trip (image));
    }
}

static void
test_circle_costs_almost_nothing (void)
{
  g_autoptr (FscImage) image = circle_image (512);
  g_autoptr (GBytes) bytes = round_trip (image);

  g_test_message ("%zu bytes", g_bytes_get_size (bytes));
  g_assert_cmpuint (g_bytes_get_size (bytes), <=, 220);
}

static void
test_other_pixels_move_to_the_nearest_value (void)
{
  g_autoptr (FscImage) frame = fsc_test_flat_image (fsc_shape_make (6, 1, 1, 8, FALSE), 0);
  static const gint32 before[] = { 9, 10, 11, 12, 13, 14 }, after[] = { 9, 9, 9, 14, 14, 14 };

  frame->padding = (FscPadding){ TRUE, 10, 13 };

  g_autoptr (FscPaddingMask) mask = fsc_padding_mask_new (frame);

  memcpy (frame->samples, before, sizeof before);
  fsc_padding_mask_apply (mask, frame);
  g_assert_cmpmem (frame->samples, sizeof after, after, sizeof after);
}

static void
test_no_mask_without_padding_in_range (void)
{
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (4, 4, 1, 8, FALSE), 0);

  g_assert_null (fsc_padding_mask_new (image));
  image->padding = (FscPadding){ TRUE, OUTSIDE, OUTSIDE };
  g_assert_null (fsc_padding_mask_new (image));
}

static void
test_damaged_bytes_stay_in_range (void)
{
  g_autoptr (FscImage) image = circle_image (40);
  g_autoptr (GBytes) sound = round_trip (image);
  int size = g_bytes_get_size (sound);

  for (int round = 0; round < 2000; round++)
    {
      guint8 *data = g_memdup2 (g_bytes_get_data (sound, NULL), size);
      g_autoptr (GBytes) bytes = g_bytes_new_take (data, round % 4 ? size : round / 4 % size);
      g_autoptr (GError) error = NULL;

      data[g_test_rand_int_range (0, size)] ^= g_test_rand_int_range (1, 256);

      g_autoptr (FscPaddingMask) mask = fsc_padding_mask_decode (bytes, &image->shape, &error);

      if (!mask)
        {
          g_assert_error (error, FSC_ERROR, FSC_ERROR_DAMAGED);
          continue;
        }
      fsc_padding_mask_apply (mask, image);
      for (gsize i = 0; i < fsc_shape_get_area (&image->shape); i++)
        g_assert_true (image->samples[i] >= G_MININT16 && image->samples[i] <= G_MAXINT16);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/padding/padding-and-only-padding-comes-back",
                   test_padding_and_only_padding_comes_back);
  g_test_add_func ("/padding/other-pixels-move-to-the-nearest-value",
                   test_other_pixels_move_to_the_nearest_value);
  g_test_add_func ("/padding/no-mask-without-padding-in-range",
                   test_no_mask_without_padding_in_range);
  g_test_add_func ("/padding/damaged-bytes-stay-in-range", test_damaged_bytes_stay_in_range);
  g_test_add_func ("/padding/circle-costs-almost-nothing", test_circle_costs_almost_nothing);
  return g_test_run ();
}
