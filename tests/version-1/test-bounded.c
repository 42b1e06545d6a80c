/* The released files show that sound bytes decode; these are the others. */
#include "codec/base/error.h"
#include "codec/version-1/bounded/bounded.h"
#include "tests/support/support.h"

/* The levels and one section, each a length and so many random bytes. */
static GBytes *
make_random_layer (int section_size)
{
  GByteArray *layer = g_byte_array_new ();
  const int sizes[] = { 16, section_size };

  for (gsize part = 0; part < G_N_ELEMENTS (sizes); part++)
    {
      g_byte_array_append (layer, (guint8[]){ sizes[part] & 255, sizes[part] >> 8, 0 }, 3);
      for (int i = 0; i < sizes[part]; i++)
        g_byte_array_append (layer, (guint8[]){ g_test_rand_int () & 255 }, 1);
    }
  return g_byte_array_free_to_bytes (layer);
}

static void
test_any_bytes_stay_in_range (void)
{
  int decoded = 0, refused = 0;

  for (int round = 0; round < 100; round++)
    {
      FscShape shape = fsc_shape_make (23, 17, round % 3 ? 1 : 3, 1 + round % 16, round % 2);
      g_autoptr (FscImage) frame = fsc_test_noise_image (shape, g_test_rand_int ());
      g_autoptr (GBytes) bytes = make_random_layer (round % 4 ? 4000 : 2);
      g_autoptr (GError) error = NULL;
      FscV1Bound bound = { round % 5, { 2, 3, 7, 5 } };

      if (fsc_v1_bounded_decode (bytes, frame, &bound, fsc_test_cpu (), NULL, &error))
        decoded++;
      else
        refused += g_error_matches (error, FSC_ERROR, FSC_ERROR_DAMAGED);
      for (gsize i = 0; i < fsc_shape_get_n_samples (&shape); i++)
        g_assert_cmpint (frame->samples[i], ==,
                         fsc_clamp (frame->samples[i], shape.lowest, shape.highest));
    }
  g_assert_cmpint (decoded, >, 0);
  g_assert_cmpint (refused, >, 0);
  g_assert_cmpint (decoded + refused, ==, 100);
}

static void
test_cut_layer_is_refused (void)
{
  g_autoptr (FscImage) frame = fsc_test_flat_image (fsc_shape_make (8, 8, 1, 8, FALSE), 0);
  g_autoptr (GBytes) whole = make_random_layer (100);

  for (gsize size = 0; size < g_bytes_get_size (whole); size++)
    {
      g_autoptr (GBytes) cut = g_bytes_new_from_bytes (whole, 0, size);
      g_autoptr (GError) error = NULL;

      fsc_v1_bounded_decode (cut, frame, &(FscV1Bound){ 0 }, fsc_test_cpu (), NULL, &error);
      g_assert_error (error, FSC_ERROR, FSC_ERROR_DAMAGED);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/version-1/bounded/any-bytes-stay-in-range", test_any_bytes_stay_in_range);
  g_test_add_func ("/version-1/bounded/cut-layer-is-refused", test_cut_layer_is_refused);
  return g_test_run ();
}
