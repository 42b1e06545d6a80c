#include "tests/stack/fixture.h"

#include "codec/file/encode.h"

#include <math.h>

GPtrArray *
fsc_test_stack_new (FscShape shape, int slices, guint32 seed)
{
  GPtrArray *frames = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);
  g_autoptr (FscImage) phantom = fsc_test_phantom_image (shape, seed);

  for (int slice = 0; slice < slices; slice++)
    {
      FscImage *frame = fsc_test_noise_image (shape, seed + slice);

      for (int row = 0; row < shape.height * shape.channels; row++)
        for (int x = 0; x < shape.width; x++)
          {
            gint32 *sample = &frame->samples[row * shape.width + x];
            int drifted
                = phantom->samples[row * shape.width + MIN (x + slice / 3, shape.width - 1)];

            *sample = drifted + (*sample - drifted) / 12;
          }
      g_ptr_array_add (frames, frame);
    }
  return frames;
}

void
fsc_test_stack_pad (GPtrArray *frames, int count)
{
  for (guint slice = 0; slice < frames->len; slice++)
    {
      FscImage *frame = frames->pdata[slice];
      FscShape shape = frame->shape;

      frame->padding = (FscPadding){ TRUE, shape.lowest, shape.lowest + count - 1 };
      for (int y = 0; y < shape.height; y++)
        for (int x = 0; x < shape.width; x++)
          if (hypot (2 * x - shape.width, 2 * y - shape.height) > shape.height + slice)
            frame->samples[y * shape.width + x] = shape.lowest + x / 7 % count;
    }
}

GPtrArray *
fsc_test_stack_new_case (int index)
{
  static const struct
  {
    int width, height, slices, channels, bits;
    gboolean is_signed;
    int padding_values;
  } CASES[] = {
    { 1, 1, 1, 1, 8 },
    { 1, 1, 16, 3, 8 },
    { 3, 5, 2, 1, 1 },
    { 1, 700, 3, 1, 12 },
    { 1030, 2, 5, 1, 16, TRUE },
    { 67, 45, 16, 1, 8 },
    { 270, 259, 2, 1, 10 },
    { 261, 70, 4, 3, 8 },
    { 33, 31, 7, 3, 16 },
    { 90, 77, 6, 1, 16, TRUE, 1 },
    { 50, 41, 3, 1, 12, FALSE, 3 },
  };

  if (index >= (int)G_N_ELEMENTS (CASES))
    return NULL;

  GPtrArray *frames = fsc_test_stack_new (fsc_shape_make (CASES[index].width, CASES[index].height,
                                                          CASES[index].channels, CASES[index].bits,
                                                          CASES[index].is_signed),
                                          CASES[index].slices, g_test_rand_int ());

  if (CASES[index].padding_values > 0)
    fsc_test_stack_pad (frames, CASES[index].padding_values);
  return frames;
}

GBytes *
fsc_test_stack_encode (const GPtrArray *frames, FscTarget goal, FscContext *context)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscSeries) series
      = fsc_series_new_from_images ((FscImage **)frames->pdata, frames->len);
  g_autoptr (FscArchive) archive = NULL;
  g_autoptr (FscReport) report G_GNUC_UNUSED
      = fsc_series_encode_to_archive (series, &(FscEncodeOptions){ goal, .codec = FSC_CODEC_STACK },
                                      context, &archive, NULL, &error);

  g_assert_no_error (error);
  return fsc_archive_read_bytes (archive, 0, NULL);
}

GBytes *
fsc_test_stack_encode_quickly (const GPtrArray *frames)
{
  FscTarget goal
      = { FSC_TARGET_STEP, fsc_shape_get_peak (fsc_test_stack_get_shape (frames)) / 14.0 };

  return fsc_test_stack_encode (frames, goal, fsc_test_cpu ());
}

FscStackGroup *
fsc_test_stack_parse (GBytes *bytes, const GPtrArray *frames, FscContext *context)
{
  g_autoptr (GError) error = NULL;
  FscStackGroup *group = fsc_stack_group_parse (bytes, fsc_test_stack_get_shape (frames),
                                                frames->len, context, &error);

  g_assert_no_error (error);
  return group;
}

FscDifference
fsc_test_stack_measure (GBytes *bytes, const GPtrArray *frames, FscContext *context)
{
  g_autoptr (FscStackGroup) group = fsc_test_stack_parse (bytes, frames, context);
  FscDifference total = { 0 };

  for (guint slice = 0; slice < frames->len; slice++)
    {
      g_autoptr (FscImage) decoded = fsc_stack_group_decode (group, slice, NULL);
      FscDifference part = fsc_difference_measure (frames->pdata[slice], decoded, NULL);

      fsc_difference_add (&total, &part);
    }
  return total;
}

FscView
fsc_test_random_view (const FscShape *shape)
{
  gboolean aligned = g_test_rand_bit ();
  double scale = aligned ? ldexp (1, -2 * g_test_rand_int_range (0, 3))
                         : exp2 (g_test_rand_double_range (-6, 3));
  double x = g_test_rand_double_range (-2, shape->width),
         y = g_test_rand_double_range (-2, shape->height);

  if (aligned)
    {
      x = floor (x * scale) / scale;
      y = floor (y * scale) / scale;
    }
  return (FscView){ x, y, scale,
                    g_test_rand_int_range (1, MIN ((shape->width - x) * scale, 300) + 3),
                    g_test_rand_int_range (1, MIN ((shape->height - y) * scale, 100) + 3) };
}

FscPicture *
fsc_test_stack_draw (const FscStackGroup *group, int slice, const FscView *view)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscPicture) picture = fsc_stack_group_draw (group, slice, view, &error);

  g_assert_no_error (error);
  return fsc_picture_to_host (picture, NULL);
}
