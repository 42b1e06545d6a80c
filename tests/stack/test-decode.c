#include "codec/base/error.h"
#include "codec/stack/group.h"
#include "gpu/stack/kernels.h"
#include "tests/stack/fixture.h"

#include <math.h>

static void
assert_same_picture (const FscStackGroup *a, const FscStackGroup *b, int slice, const FscView *view)
{
  g_autoptr (FscPicture) first = fsc_test_stack_draw (a, slice, view);
  g_autoptr (FscPicture) second = fsc_test_stack_draw (b, slice, view);

  g_assert_cmpmem (first->values, fsc_picture_get_size_bytes (first), second->values,
                   fsc_picture_get_size_bytes (second));
}

static void
assert_same_slice (const FscStackGroup *a, const FscStackGroup *b, int slice)
{
  g_autoptr (FscImage) first = fsc_stack_group_decode (a, slice, NULL);
  g_autoptr (FscImage) second = fsc_stack_group_decode (b, slice, NULL);

  fsc_test_assert_same_pixels (first, second);
}

static void
test_chains_reach_every_slice (void)
{
  for (int slices = 1; slices <= FSC_STACK_MAX_SLICES; slices++)
    {
      FscStackChain chains[FSC_STACK_MAX_SLICES];
      guint coded = 0;

      fsc_stack_list_chains (slices, chains);
      for (int i = 0; i < slices; i++)
        {
          g_assert_cmpint (chains[i].slices[chains[i].length - 1], ==, chains[i].slice);
          for (int link = 0; link < chains[i].length - 1; link++)
            g_assert_true (coded >> chains[i].slices[link] & 1);
          coded |= 1U << chains[i].slice;
        }
      g_assert_cmphex (coded, ==, (1U << slices) - 1);
      g_assert_cmpint (chains[slices - 1].length, ==, fsc_stack_count_layers (slices));
      g_assert_cmpint (chains[slices - 1].length, <=, FSC_STACK_LAYERS);
    }
}

static void
test_equals_reference (FscContext *context)
{
  GPtrArray *frames;

  for (int i = 0; (frames = fsc_test_stack_new_case (i)); i++, g_ptr_array_unref (frames))
    {
      g_autoptr (GBytes) bytes = fsc_test_stack_encode_quickly (frames);
      g_autoptr (FscStackGroup) expected
          = fsc_test_stack_parse (bytes, frames, fsc_test_reference ());
      g_autoptr (FscStackGroup) actual = fsc_test_stack_parse (bytes, frames, context);

      for (guint slice = 0; slice < frames->len; slice++)
        assert_same_slice (actual, expected, slice);
      for (int k = 0; k < 24; k++)
        {
          FscView view = fsc_test_random_view (fsc_test_stack_get_shape (frames));

          assert_same_picture (actual, expected, g_test_rand_int_range (0, frames->len), &view);
        }
    }
}

static void
test_region_is_part_of_whole (FscContext *context)
{
  g_autoptr (GPtrArray) frames = fsc_test_stack_new (fsc_shape_make (300, 90, 1, 12, TRUE), 3, 1);
  g_autoptr (GBytes) bytes = fsc_test_stack_encode_quickly (frames);
  g_autoptr (FscStackGroup) group = fsc_test_stack_parse (bytes, frames, context);
  g_autoptr (FscImage) whole = fsc_stack_group_decode (group, 1, NULL);

  /* The second view hangs over two edges, and so is resampled. */
  for (int top = 37; top > -10; top -= 40)
    {
      FscView view = { 249, top, 1, top > 0 ? 31 : 60, 23 };
      g_autoptr (FscPicture) picture = fsc_test_stack_draw (group, 1, &view);

      for (int v = 0; v < view.height; v++)
        for (int u = 0; u < view.width; u++)
          g_assert_cmpfloat (picture->values[v * view.width + u], ==,
                             whole->samples[MAX (top + v, 0) * 300 + MIN (249 + u, 299)]);
    }
}

/* Every level and filter keeps a ramp, so its value tells where a pixel was taken from. */
static void
test_views_lie_where_they_say (FscContext *context)
{
  static const double SCALES[] = { 7.3, 1, 0.7, 0.5, 0.3, 0.25, 0.11, 0.0625, 0.04 };
  g_autoptr (GPtrArray) frames = fsc_test_stack_new (fsc_shape_make (400, 400, 1, 16, FALSE), 1, 1);
  FscImage *ramp = frames->pdata[0];

  for (int i = 0; i < 400 * 400; i++)
    ramp->samples[i] = 20 * (i % 400) + 30 * (i / 400);

  g_autoptr (GBytes) bytes
      = fsc_test_stack_encode (frames, (FscTarget){ FSC_TARGET_STEP, 2 }, context);
  g_autoptr (FscStackGroup) group = fsc_test_stack_parse (bytes, frames, context);

  for (gsize i = 0; i < G_N_ELEMENTS (SCALES); i++)
    {
      FscView view = { 100.3, 128, SCALES[i], 5, 4 };
      g_autoptr (FscPicture) picture = fsc_test_stack_draw (group, 0, &view);

      for (int v = 0; v < view.height; v++)
        for (int u = 0; u < view.width; u++)
          g_assert_cmpfloat_with_epsilon (picture->values[v * view.width + u],
                                          20 * (view.x + (u + 0.5) / view.scale - 0.5)
                                              + 30 * (view.y + (v + 0.5) / view.scale - 0.5),
                                          3 + 0.8 / view.scale);
    }
}

static void
test_decodes_only_what_a_view_needs (void)
{
  FscShape shape = fsc_shape_make (8192, 8192, 1, 8, FALSE);
  FscView near = { 4000, 4000, 2, 800, 600 }, far = { 0, 0, 0.1, 820, 820 };
  FscView empty = { 0, 0, 1, 0, 1 }, lost = { NAN, 0, 1, 1, 1 };
  FscStackSampling sampling;
  FscStackLayout layout;

  fsc_stack_layout_init (&layout, &shape, 1);
  g_assert_true (fsc_stack_sampling_init (&sampling, &layout, &near, NULL));
  g_assert_cmpint (sampling.level, ==, FSC_STACK_FINEST);
  g_assert_cmpint (sampling.area.width, ==, 402);
  g_assert_true (fsc_stack_sampling_init (&sampling, &layout, &far, NULL));
  g_assert_cmpint (sampling.level, ==, 2);
  g_assert_false (fsc_stack_sampling_init (&sampling, &layout, &empty, NULL));
  g_assert_false (fsc_stack_sampling_init (&sampling, &layout, &lost, NULL));
}

static void
test_refuses_cut_bytes (void)
{
  g_autoptr (GPtrArray) frames = fsc_test_stack_new (fsc_shape_make (40, 30, 1, 8, FALSE), 4, 1);
  g_autoptr (GBytes) bytes = fsc_test_stack_encode_quickly (frames);
  const FscShape *shape = fsc_test_stack_get_shape (frames);

  for (gsize size = 0; size < g_bytes_get_size (bytes); size++)
    {
      g_autoptr (GBytes) cut = g_bytes_new_from_bytes (bytes, 0, size);
      g_autoptr (GError) error = NULL;

      g_assert_null (fsc_stack_group_parse (cut, shape, 4, fsc_test_cpu (), &error));
      g_assert_error (error, FSC_ERROR, FSC_ERROR_DAMAGED);
    }
  g_assert_null (fsc_stack_group_parse (bytes, shape, 0, fsc_test_cpu (), NULL));
  g_assert_null (
      fsc_stack_group_parse (bytes, shape, FSC_STACK_MAX_SLICES + 1, fsc_test_cpu (), NULL));
}

static void
test_altered_bytes_decode_alike_or_not_at_all (FscContext *context)
{
  g_autoptr (GPtrArray) frames = fsc_test_stack_new (fsc_shape_make (70, 50, 1, 16, TRUE), 5, 1);
  const FscShape *shape = fsc_test_stack_get_shape (frames);
  int accepted = 0;

  fsc_test_stack_pad (frames, 2);

  g_autoptr (GBytes) bytes = fsc_test_stack_encode_quickly (frames);
  gsize size = g_bytes_get_size (bytes);

  for (int round = 0; round < 300; round++)
    {
      guint8 *data = g_memdup2 (g_bytes_get_data (bytes, NULL), size);
      g_autoptr (GBytes) altered = g_bytes_new_take (data, size);
      g_autoptr (GError) error = NULL;

      data[g_test_rand_int_range (0, size)] ^= g_test_rand_int_range (1, 256);

      g_autoptr (FscStackGroup) actual = fsc_stack_group_parse (altered, shape, 5, context, &error);

      if (!actual)
        {
          g_assert_error (error, FSC_ERROR, FSC_ERROR_DAMAGED);
          continue;
        }

      g_autoptr (FscStackGroup) expected
          = fsc_test_stack_parse (altered, frames, fsc_test_reference ());

      assert_same_slice (actual, expected, round % 5);
      accepted++;
    }
  g_assert_cmpint (accepted, >, 0);
}

static void
test_thread_blocks_agree (void)
{
  FscContext *cuda = fsc_test_require_cuda ();

  if (!cuda)
    return;

  g_autoptr (GPtrArray) frames = fsc_test_stack_new (fsc_shape_make (301, 150, 3, 8, FALSE), 5, 1);
  g_autoptr (GBytes) bytes = fsc_test_stack_encode_quickly (frames);
  g_autoptr (FscStackGroup) group = fsc_test_stack_parse (bytes, frames, cuda);
  g_autoptr (FscImage) expected = fsc_stack_group_decode (group, 3, NULL);
  FscView view = { 0, 0, 1, 301, 150 };

  for (int side = 4; side <= FSC_STACK_CUDA_MAX_SIDE; side += 4)
    {
      g_autoptr (FscPicture) picture = fsc_stack_group_draw (group, 0, &view, NULL);
      double milliseconds;

      g_assert_true (fsc_stack_cuda_time_decode (group, 3, side, picture, &milliseconds, NULL));

      g_autoptr (FscImage) actual = fsc_picture_to_image (picture, &expected->shape, NULL);

      fsc_test_assert_same_pixels (actual, expected);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/stack/decode/chains-reach-every-slice", test_chains_reach_every_slice);
  fsc_test_add_fast_backends ("/stack/decode/equals-reference", test_equals_reference);
  fsc_test_add_backends ("/stack/decode/region-is-part-of-whole", test_region_is_part_of_whole);
  fsc_test_add_backends ("/stack/decode/views-lie-where-they-say", test_views_lie_where_they_say);
  g_test_add_func ("/stack/decode/only-what-a-view-needs", test_decodes_only_what_a_view_needs);
  g_test_add_func ("/stack/decode/refuses-cut-bytes", test_refuses_cut_bytes);
  fsc_test_add_fast_backends ("/stack/decode/altered-bytes-decode-alike-or-not-at-all",
                              test_altered_bytes_decode_alike_or_not_at_all);
  g_test_add_func ("/stack/decode/thread-blocks-agree", test_thread_blocks_agree);
  return g_test_run ();
}
