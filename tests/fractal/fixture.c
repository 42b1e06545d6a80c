#include "tests/fractal/fixture.h"

#include "codec/analysis/difference.h"

#include <math.h>

FscEncoded *
fsc_test_encode (FscImage *const *frames, int count, FscEncodeOptions options, double step,
                 FscContext *context)
{
  g_autoptr (GError) error = NULL;
  FscEncoded *encoded = fsc_fractal_encode (frames, count, &options, step, context, NULL, &error);
  FscContext *other = context == fsc_test_reference () ? fsc_test_cpu () : fsc_test_reference ();
  FscImage *ours[FSC_GROUP_MAX_SLICES];

  g_assert_no_error (error);

  g_autoptr (FscGroup) here
      = fsc_group_parse (encoded->bytes, &frames[0]->shape, count, context, NULL);
  g_autoptr (FscGroup) there
      = fsc_group_parse (encoded->bytes, &frames[0]->shape, count, other, NULL);

  g_assert_true (here && there && fsc_group_decode_all (here, ours, NULL, NULL));
  for (int slice = count - 1; slice >= 0; slice--)
    {
      g_autoptr (FscImage) theirs = fsc_group_decode (there, slice, NULL, &error);

      g_assert_no_error (error);
      fsc_test_assert_same_pixels (theirs, encoded->decoded[slice]);
      fsc_test_assert_same_pixels (ours[slice], encoded->decoded[slice]);
      fsc_image_unref (ours[slice]);
    }
  return encoded;
}

FscEncoded *
fsc_test_encode_to_size (FscImage *const *frames, int count, FscEncodeOptions options, gsize bytes)
{
  g_autoptr (FscEncoder) encoder = fsc_encoder_new (frames, count, &options, fsc_test_cpu (), NULL);
  double fine = 1, coarse = 4096;
  FscEncoded *best = NULL;

  for (int round = 0; round < 10; round++)
    {
      double step = sqrt (fine * coarse);
      g_autoptr (FscEncoded) encoded = fsc_encoder_encode (encoder, step, NULL, NULL);

      if (g_bytes_get_size (encoded->bytes) > bytes)
        fine = step;
      else
        {
          coarse = step;
          g_clear_pointer (&best, fsc_encoded_free);
          best = g_steal_pointer (&encoded);
        }
    }
  g_assert_nonnull (best);
  return best;
}

double
fsc_test_get_psnr (FscImage *const *frames, int count, const FscEncoded *encoded)
{
  double error = 0, samples = (double)count * fsc_shape_get_n_samples (&frames[0]->shape);

  for (int slice = 0; slice < count; slice++)
    error += fsc_difference_measure (frames[slice], encoded->decoded[slice], NULL).squared_error;
  return 10 * log10 (pow (fsc_shape_get_peak (&frames[0]->shape), 2) / MAX (error / samples, 0.05));
}

GPtrArray *
fsc_test_make_volume (FscShape shape, int count)
{
  GPtrArray *frames = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);
  g_autoptr (FscImage) phantom = fsc_test_phantom_image (shape, 7);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  int noise = 1 + (shape.highest - shape.lowest) / 400;

  for (int slice = 0; slice < count; slice++)
    {
      FscImage *frame = fsc_test_flat_image (shape, shape.lowest);

      for (gsize i = 0; i < fsc_shape_get_n_samples (&shape); i++)
        frame->samples[i] = fsc_clamp (phantom->samples[i - MIN (i % shape.width, (gsize)slice)]
                                           + g_rand_int_range (rand, -noise, noise + 1),
                                       shape.lowest, shape.highest);
      g_ptr_array_add (frames, frame);
    }
  return frames;
}

void
fsc_test_declare_padding (GPtrArray *frames)
{
  for (guint slice = 0; slice < frames->len; slice++)
    {
      FscImage *frame = frames->pdata[slice];
      int value = frame->samples[g_test_rand_int_range (0, fsc_shape_get_area (&frame->shape))];

      frame->padding = (FscPadding){ slice % 3 < 2, value, value + (slice % 3 ? 9 : 0) };
    }
}
