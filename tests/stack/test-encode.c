#include "codec/io/open.h"
#include "codec/stack/pass.h"
#include "tests/stack/fixture.h"

#include <math.h>

/* No fewer than the file around one group takes here. */
#define CONTAINER_BYTES 80

static GPtrArray *
new_noise_stack (FscShape shape, int slices)
{
  GPtrArray *frames = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);

  for (int slice = 0; slice < slices; slice++)
    g_ptr_array_add (frames, fsc_test_noise_image (shape, g_test_rand_int ()));
  return frames;
}

static double
count_raw_bytes (const GPtrArray *frames)
{
  const FscShape *shape = fsc_test_stack_get_shape (frames);

  return (double)fsc_shape_get_area (shape) * shape->channels * frames->len
         * fsc_shape_get_bits (shape) / 8;
}

static GBytes *
encode_to_ratio (const GPtrArray *frames, double ratio, FscContext *context)
{
  FscTarget goal = { FSC_TARGET_BYTES, count_raw_bytes (frames) / ratio + CONTAINER_BYTES };
  GBytes *bytes = fsc_test_stack_encode (frames, goal, context);

  g_assert_cmpfloat (g_bytes_get_size (bytes), <=, goal.value);
  g_assert_cmpfloat (g_bytes_get_size (bytes), >=, 0.9 * goal.value - CONTAINER_BYTES);
  return bytes;
}

static double
measure_psnr (GBytes *bytes, const GPtrArray *frames)
{
  FscDifference difference = fsc_test_stack_measure (bytes, frames, fsc_test_cpu ());

  return fsc_difference_get_psnr (&difference);
}

static void
test_equals_reference (FscContext *context)
{
  g_autoptr (GPtrArray) frames = fsc_test_stack_new (fsc_shape_make (270, 100, 1, 8, FALSE), 5, 1);
  g_autoptr (GBytes) expected = encode_to_ratio (frames, 8, fsc_test_reference ());
  g_autoptr (GBytes) actual = encode_to_ratio (frames, 8, context);
  g_autofree FscStackHeader *header = g_new0 (FscStackHeader, 1);

  g_assert_true (g_bytes_equal (actual, expected));
  fsc_stack_layout_init (&header->layout, fsc_test_stack_get_shape (frames), frames->len);
  g_ptr_array_unref (fsc_stack_payload_split (actual, header, NULL));
  g_assert_cmpint (header->codebooks[FSC_STACK_FINEST].size, >, 0);
}

static void
test_lands_below_a_size (void)
{
  static const double RATIOS[] = { 4, 10, 30, 100 };
  FscShape shapes[]
      = { fsc_shape_make (130, 120, 1, 8, FALSE), fsc_shape_make (90, 100, 1, 16, TRUE),
          fsc_shape_make (80, 70, 3, 8, FALSE) };

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autoptr (GPtrArray) frames = fsc_test_stack_new (shapes[i], 7, g_test_rand_int ());
      double last_psnr = INFINITY;

      for (gsize k = 0; k < G_N_ELEMENTS (RATIOS); k++)
        {
          g_autoptr (GBytes) bytes = encode_to_ratio (frames, RATIOS[k], fsc_test_cpu ());
          double psnr = measure_psnr (bytes, frames);

          g_assert_cmpfloat (psnr, <, last_psnr);
          last_psnr = psnr;
        }
    }
}

/* Every block of noise is worth coding at the same step, so the size falls off a cliff there. */
static void
test_lands_on_noise (void)
{
  g_autoptr (GPtrArray) frames = new_noise_stack (fsc_shape_make (200, 180, 1, 8, FALSE), 6);

  for (int ratio = 5; ratio <= 160; ratio *= 2)
    g_bytes_unref (encode_to_ratio (frames, ratio, fsc_test_cpu ()));
}

static void
test_meets_an_error (void)
{
  GPtrArray *frames;

  for (int i = 0; (frames = fsc_test_stack_new_case (i)); i++, g_ptr_array_unref (frames))
    for (int psnr = 30; psnr <= 50; psnr += 20)
      {
        double peak = fsc_shape_get_peak (fsc_test_stack_get_shape (frames));
        FscTarget goal = { FSC_TARGET_ERROR, peak * peak / pow (10, psnr / 10.0) };
        g_autoptr (GBytes) bytes = fsc_test_stack_encode (frames, goal, fsc_test_cpu ());
        double reached = measure_psnr (bytes, frames);

        g_assert_cmpfloat (reached, >=, psnr);
        if (g_bytes_get_size (bytes) > 500)
          g_assert_cmpfloat (reached, <, psnr + 1);
      }
}

static void
test_finest_step_keeps_noise (void)
{
  for (int bits = 4; bits <= 16; bits += 4)
    {
      g_autoptr (GPtrArray) frames = new_noise_stack (fsc_shape_make (37, 29, 1, bits, TRUE), 3);
      g_autoptr (GBytes) bytes
          = fsc_test_stack_encode (frames, (FscTarget){ FSC_TARGET_STEP, 0.01 }, fsc_test_cpu ());

      g_assert_cmpint (fsc_test_stack_measure (bytes, frames, fsc_test_cpu ()).largest_error, <=,
                       bits < 16 ? 0 : 4);
    }
}

static void
test_flat_stack_is_exact_and_tiny (void)
{
  g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);

  for (int slice = 0; slice < 8; slice++)
    g_ptr_array_add (frames, fsc_test_flat_image (fsc_shape_make (200, 200, 1, 16, TRUE), -1234));

  g_autoptr (GBytes) bytes = fsc_test_stack_encode (frames, (FscTarget){ 0 }, fsc_test_cpu ());

  g_assert_cmpuint (g_bytes_get_size (bytes), <, 100);
  g_assert_true (isinf (measure_psnr (bytes, frames)));
}

static void
test_coarsest_step_gives_the_least (void)
{
  g_autoptr (GPtrArray) frames = fsc_test_stack_new (fsc_shape_make (100, 100, 1, 8, FALSE), 4, 1);
  g_autoptr (GBytes) bytes
      = fsc_test_stack_encode (frames, (FscTarget){ FSC_TARGET_STEP, 1e9 }, fsc_test_cpu ());

  g_assert_cmpuint (g_bytes_get_size (bytes), <, 60);
  g_assert_cmpfloat (measure_psnr (bytes, frames), >, 6);
}

static void
test_repeated_slices_cost_little (void)
{
  g_autoptr (GPtrArray) frames = fsc_test_stack_new (fsc_shape_make (128, 128, 1, 8, FALSE), 1, 1);
  FscTarget goal = { FSC_TARGET_ERROR, 4 };
  g_autoptr (GBytes) one = fsc_test_stack_encode (frames, goal, fsc_test_cpu ());

  while (frames->len < FSC_STACK_MAX_SLICES)
    g_ptr_array_add (frames, fsc_image_ref (frames->pdata[0]));

  g_autoptr (GBytes) all = fsc_test_stack_encode (frames, goal, fsc_test_cpu ());

  g_assert_cmpfloat (g_bytes_get_size (all), <, 1.5 * g_bytes_get_size (one));
}

static void
test_keeps_padding (FscContext *context)
{
  g_autoptr (GPtrArray) frames = fsc_test_stack_new (fsc_shape_make (90, 77, 1, 12, TRUE), 4, 1);

  fsc_test_stack_pad (frames, 3);
  ((FscImage *)frames->pdata[3])->padding.present = FALSE;

  g_autoptr (GBytes) bytes = fsc_test_stack_encode_quickly (frames);
  g_autoptr (FscStackGroup) group = fsc_test_stack_parse (bytes, frames, context);

  for (guint slice = 0; slice < frames->len; slice++)
    {
      g_autoptr (FscImage) decoded = fsc_stack_group_decode (group, slice, NULL);
      const FscImage *frame = frames->pdata[slice];

      g_assert_cmpint (decoded->padding.present, ==, frame->padding.present);
      for (int i = 0; frame->padding.present && i < 90 * 77; i++)
        if (MIN (frame->samples[i], decoded->samples[i]) <= frame->padding.highest)
          g_assert_cmpint (decoded->samples[i], ==, frame->samples[i]);
    }
}

static void
test_large_group_lands_from_a_sample (void)
{
  g_autoptr (GPtrArray) frames
      = fsc_test_stack_new (fsc_shape_make (1700, 1300, 1, 8, FALSE), 4, 1);
  FscStackLayout layout;

  fsc_stack_layout_init (&layout, fsc_test_stack_get_shape (frames), frames->len);
  g_assert_true (fsc_stack_pass_is_sampled (&layout));
  g_bytes_unref (encode_to_ratio (frames, 60, fsc_test_cpu ()));
}

static void
cancel_halfway (double fraction, gpointer cancellable)
{
  g_assert_true (fraction >= 0 && fraction <= 1);
  if (fraction > 0.5)
    g_cancellable_cancel (cancellable);
}

static void
test_cancels (FscContext *context)
{
  g_autoptr (GPtrArray) frames = fsc_test_stack_new (fsc_shape_make (300, 60, 1, 8, FALSE), 4, 1);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  FscProgress progress = fsc_progress_make (cancellable, cancel_halfway, cancellable);
  g_autoptr (GError) error = NULL;

  g_autoptr (FscStackEncoder) encoder
      = fsc_stack_encoder_new ((FscImage **)frames->pdata, frames->len, context, NULL);

  g_assert_null (fsc_stack_encoder_encode (encoder, 10, &progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_group_length_bounds_memory (void)
{
  static const int CASES[][3] = { { 512, 1, 16 }, { 2048, 1, 8 }, { 2048, 3, 2 }, { 16384, 1, 1 } };

  for (gsize i = 0; i < G_N_ELEMENTS (CASES); i++)
    {
      FscShape shape = fsc_shape_make (CASES[i][0], CASES[i][0], CASES[i][1], 8, FALSE);

      g_assert_cmpint (fsc_stack_get_group_length (&shape), ==, CASES[i][2]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_fast_backends ("/stack/encode/equals-reference", test_equals_reference);
  g_test_add_func ("/stack/encode/lands-below-a-size", test_lands_below_a_size);
  g_test_add_func ("/stack/encode/lands-on-noise", test_lands_on_noise);
  g_test_add_func ("/stack/encode/meets-an-error", test_meets_an_error);
  g_test_add_func ("/stack/encode/finest-step-keeps-noise", test_finest_step_keeps_noise);
  g_test_add_func ("/stack/encode/flat-stack-is-exact-and-tiny", test_flat_stack_is_exact_and_tiny);
  g_test_add_func ("/stack/encode/coarsest-step-gives-the-least",
                   test_coarsest_step_gives_the_least);
  g_test_add_func ("/stack/encode/repeated-slices-cost-little", test_repeated_slices_cost_little);
  fsc_test_add_backends ("/stack/encode/keeps-padding", test_keeps_padding);

  g_test_add_func ("/stack/encode/large-group-lands-from-a-sample",
                   test_large_group_lands_from_a_sample);
  fsc_test_add_backends ("/stack/encode/cancels", test_cancels);
  g_test_add_func ("/stack/encode/group-length-bounds-memory", test_group_length_bounds_memory);
  return g_test_run ();
}
