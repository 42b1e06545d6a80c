#include "codec/base/error.h"
#include "codec/bounded/padding.h"
#include "codec/version-1/bounded/bounded.h"
#include "tests/support/support.h"

static gsize
count_samples (const FscImage *image)
{
  return fsc_shape_get_area (&image->shape) * image->shape.channels;
}

static FscImage *
copy_image (const FscImage *image)
{
  FscImage *copy = fsc_test_flat_image (image->shape, 0);

  memcpy (copy->samples, image->samples, count_samples (image) * sizeof (gint32));
  copy->padding = image->padding;
  return copy;
}

static void
assert_bound_holds (const FscImage *original, const FscImage *attractor, const FscImage *frame,
                    const FscV1Bound *bound)
{
  const FscShape *shape = &frame->shape;
  const FscRect *protect = &bound->protect;
  const FscPadding *padding = &frame->padding;

  for (gsize i = 0; i < count_samples (frame); i++)
    {
      gsize pixel = i % fsc_shape_get_area (shape);
      int x = pixel % shape->width - protect->x, y = pixel / shape->width - protect->y;
      int value = frame->samples[i];

      g_assert_true (value >= shape->lowest && value <= shape->highest);
      if (bound->skip)
        g_assert_cmpint (value >= padding->lowest && value <= padding->highest, ==, bound->skip[i]);
      if ((bound->skip && bound->skip[i])
          || (x >= 0 && x < protect->width && y >= 0 && y < protect->height))
        g_assert_cmpint (value, ==, original->samples[i]);
      else if (bound->max_error < 0)
        g_assert_cmpint (value, ==, attractor->samples[i]);
      else
        g_assert_cmpint (ABS (value - original->samples[i]), <=, bound->max_error);
    }
}

/* Encodes on all cores and decodes on one. */
static GBytes *
round_trip (const FscImage *original, const FscImage *attractor, FscV1Bound bound)
{
  g_autoptr (FscImage) encoded = copy_image (attractor);
  g_autoptr (FscImage) decoded = copy_image (attractor);
  g_autoptr (GError) error = NULL;
  GBytes *bytes = fsc_v1_bounded_encode (original, encoded, &bound, fsc_test_cpu (), NULL, &error);

  g_assert_no_error (error);
  fsc_v1_bounded_decode (bytes, decoded, &bound, fsc_test_reference (), NULL, &error);
  g_assert_no_error (error);
  fsc_test_assert_same_pixels (encoded, decoded);
  assert_bound_holds (original, attractor, decoded, &bound);
  return bytes;
}

/* The size of the layer over an attractor that says nothing. */
static gsize
measure (const FscImage *original, int max_error)
{
  g_autoptr (FscImage) attractor = fsc_test_flat_image (original->shape, 0);
  g_autoptr (GBytes) bytes = round_trip (original, attractor, (FscV1Bound){ max_error });

  return g_bytes_get_size (bytes);
}

static int
pick (int lowest, int highest)
{
  return g_test_rand_int_range (lowest, highest + 1);
}

/* Noise, a phantom, a flat image, only the extremes, or only every so many levels. */
static FscImage *
random_image (FscShape shape)
{
  int kind = pick (0, 5), gap = pick (2, 9);

  if (kind == 0)
    return fsc_test_flat_image (shape, pick (shape.lowest, shape.highest));

  FscImage *image
      = (pick (0, 2) ? fsc_test_phantom_image : fsc_test_noise_image) (shape, g_test_rand_int ());

  for (gsize i = 0; i < count_samples (image); i++)
    if (kind == 1)
      image->samples[i] = image->samples[i] % 2 ? shape.lowest : shape.highest;
    else if (kind == 2)
      image->samples[i] -= (image->samples[i] - shape.lowest) % gap;
  return image;
}

static FscImage *
disturb (const FscImage *image, int amount)
{
  FscImage *copy = copy_image (image);

  for (gsize i = 0; i < count_samples (copy); i++)
    {
      int value = copy->samples[i] + pick (-amount, amount);

      copy->samples[i] = CLAMP (value, image->shape.lowest, image->shape.highest);
    }
  return copy;
}

static void
test_bound_holds_for_any_input (void)
{
  static const int bounds[] = { -1, 0, 0, 1, 2, 8, 300, 65535, G_MAXINT };

  for (int round = 0; round < 600; round++)
    {
      int side = round % 4 ? 40 : 3;
      FscShape shape = fsc_shape_make (pick (1, side), pick (1, side), round % 3 ? 1 : 3,
                                       pick (1, 16), pick (0, 1));
      g_autoptr (FscImage) original = random_image (shape);
      g_autoptr (FscImage) attractor
          = pick (0, 1) ? random_image (shape) : disturb (original, pick (0, 3));
      FscV1Bound bound = { bounds[pick (0, G_N_ELEMENTS (bounds) - 1)] };
      int padding = original->samples[0];

      original->padding = (FscPadding){ pick (0, 1), padding - pick (0, 2), padding + pick (0, 1) };
      if (pick (0, 1))
        {
          bound.protect = (FscRect){ pick (0, shape.width - 1), pick (0, shape.height - 1) };
          bound.protect.width = pick (1, shape.width - bound.protect.x);
          bound.protect.height = pick (1, shape.height - bound.protect.y);
        }

      g_autoptr (FscPaddingMask) mask = fsc_padding_mask_new (original);

      if (mask)
        {
          fsc_padding_mask_apply (mask, attractor);
          bound.skip = mask->skip;
        }
      g_bytes_unref (round_trip (original, attractor, bound));
    }
}

static void
test_sections_cover_a_large_frame (void)
{
  static const FscRect sizes[]
      = { { .width = 1031, .height = 19 }, { .width = 9, .height = 1100 } };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      FscShape shape = fsc_shape_make (sizes[i].width, sizes[i].height, 3, 10, FALSE);
      g_autoptr (FscImage) original = fsc_test_phantom_image (shape, 1);
      g_autoptr (FscImage) attractor = disturb (original, 20);
      FscRect protect = { 2, 3, shape.width - 5, shape.height - 4 };

      g_bytes_unref (round_trip (original, attractor, (FscV1Bound){ 3, protect }));
      g_bytes_unref (round_trip (original, attractor, (FscV1Bound){ -1, protect }));
    }
}

static void
test_noise_does_not_grow (void)
{
  g_autoptr (FscImage) noise = fsc_test_noise_image (fsc_shape_make (128, 128, 1, 16, TRUE), 1);

  g_assert_cmpuint (measure (noise, 0), <=, 128 * 128 * 2 + 32);
}

static void
test_flat_areas_cost_almost_nothing (void)
{
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (256, 256, 1, 12, FALSE), 700);

  g_assert_cmpuint (measure (image, 0), <=, 16);
  image->samples[9000] = 3000;
  image->samples[9001] = 0;
  g_assert_cmpuint (measure (image, 0), <=, 150);
}

static void
test_unused_levels_cost_almost_nothing (void)
{
  g_autoptr (FscImage) image = fsc_test_phantom_image (fsc_shape_make (128, 128, 1, 8, FALSE), 1);
  gsize dense = measure (image, 0);

  image->shape.highest = G_MAXUINT16;
  for (gsize i = 0; i < count_samples (image); i++)
    image->samples[i] *= 257;
  g_assert_cmpuint (measure (image, 0), <=, dense + 100);
}

static void
test_equal_channels_cost_little_more_than_one (void)
{
  g_autoptr (FscImage) grey = fsc_test_phantom_image (fsc_shape_make (128, 128, 1, 12, FALSE), 1);
  g_autoptr (FscImage) colour = fsc_test_flat_image (fsc_shape_make (128, 128, 3, 12, FALSE), 0);

  for (gsize i = 0; i < count_samples (colour); i++)
    colour->samples[i] = grey->samples[i % count_samples (grey)];
  g_assert_cmpuint (measure (colour, 0), <=, measure (grey, 0) * 5 / 4);
}

static void
test_attractor_within_the_bound_is_kept (void)
{
  g_autoptr (FscImage) noise = fsc_test_noise_image (fsc_shape_make (128, 128, 1, 8, FALSE), 1);
  g_autoptr (FscImage) attractor = disturb (noise, 2);
  g_autoptr (FscImage) frame = copy_image (attractor);
  g_autoptr (GBytes) bytes
      = fsc_v1_bounded_encode (noise, frame, &(FscV1Bound){ 2 }, fsc_test_cpu (), NULL, NULL);

  fsc_test_assert_same_pixels (frame, attractor);
  g_assert_cmpuint (g_bytes_get_size (bytes), <=, 40);
}

static void
test_damaged_bytes_stay_in_range (void)
{
  g_autoptr (FscImage) original = fsc_test_phantom_image (fsc_shape_make (24, 17, 3, 16, TRUE), 1);
  g_autoptr (FscImage) attractor = disturb (original, 500);
  g_autoptr (GBytes) sound = round_trip (original, attractor, (FscV1Bound){ 1 });
  int size = g_bytes_get_size (sound);

  for (int round = 0; round < 400; round++)
    {
      gboolean cut = round % 8 == 0;
      guint8 *data = g_memdup2 (g_bytes_get_data (sound, NULL), size);
      g_autoptr (GBytes) bytes = g_bytes_new_take (data, cut ? pick (0, size - 1) : size);
      g_autoptr (FscImage) frame = copy_image (attractor);
      g_autoptr (GError) error = NULL;

      data[pick (0, round % 2 ? 20 : size - 1)] ^= pick (1, 255);
      if (!fsc_v1_bounded_decode (bytes, frame, &(FscV1Bound){ 1 }, fsc_test_cpu (), NULL, &error)
          || cut)
        g_assert_error (error, FSC_ERROR, FSC_ERROR_DAMAGED);
      assert_bound_holds (original, attractor, frame, &(FscV1Bound){ G_MAXUINT16 });
    }
}

static void
test_cancelled_encode_fails (void)
{
  g_autoptr (FscImage) original = fsc_test_noise_image (fsc_shape_make (9, 900, 1, 8, FALSE), 1);
  g_autoptr (FscImage) frame = copy_image (original);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  FscProgress progress = fsc_progress_make (cancellable, NULL, NULL);

  g_cancellable_cancel (cancellable);
  g_assert_null (fsc_v1_bounded_encode (original, frame, &(FscV1Bound){ 0 }, fsc_test_cpu (),
                                        &progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/bounded/bound-holds-for-any-input", test_bound_holds_for_any_input);
  g_test_add_func ("/bounded/sections-cover-a-large-frame", test_sections_cover_a_large_frame);
  g_test_add_func ("/bounded/damaged-bytes-stay-in-range", test_damaged_bytes_stay_in_range);
  g_test_add_func ("/bounded/cancelled-encode-fails", test_cancelled_encode_fails);
  g_test_add_func ("/bounded/noise-does-not-grow", test_noise_does_not_grow);
  g_test_add_func ("/bounded/flat-areas-cost-almost-nothing", test_flat_areas_cost_almost_nothing);
  g_test_add_func ("/bounded/unused-levels-cost-almost-nothing",
                   test_unused_levels_cost_almost_nothing);
  g_test_add_func ("/bounded/attractor-within-the-bound-is-kept",
                   test_attractor_within_the_bound_is_kept);
  g_test_add_func ("/bounded/equal-channels-cost-little-more-than-one",
                   test_equal_channels_cost_little_more_than_one);
  return g_test_run ();
}
