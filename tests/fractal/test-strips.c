/* A card's entropy coder beside the host's. */
#include "codec/base/error.h"
#include "codec/fractal/stages/batch.h"
#include "tests/fractal/fixture.h"

/* More tasks than any host takes. */
#define BUSY (1 << 20)

typedef struct
{
  FscImage *frames[FSC_GROUP_MAX_SLICES];
  GError *error;
} Decoded;

static void
decoded_clear (Decoded *decoded)
{
  for (int i = 0; i < FSC_GROUP_MAX_SLICES; i++)
    g_clear_pointer (&decoded->frames[i], fsc_image_unref);
  g_clear_error (&decoded->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Decoded, decoded_clear)

static Decoded
decode (GBytes *bytes, const GPtrArray *frames, FscContext *context)
{
  Decoded decoded = { 0 };
  g_autoptr (FscGroup) group
      = fsc_group_parse (bytes, &FRAMES (frames)[0]->shape, frames->len, context, &decoded.error);

  if (group)
    fsc_group_decode_all (group, decoded.frames, NULL, &decoded.error);
  return decoded;
}

static void
assert_same_blocks (GBytes *bytes, const GPtrArray *frames, FscContext *context)
{
  const FscShape *shape = &FRAMES (frames)[0]->shape;
  g_autoptr (FscGroup) here = fsc_group_parse (bytes, shape, frames->len, context, NULL);
  g_autoptr (FscGroup) there = fsc_group_parse (bytes, shape, frames->len, context->host, NULL);
  g_autoptr (FscCode) ours = fsc_group_get_code (here, frames->len - 1, NULL);
  g_autoptr (FscCode) theirs = fsc_group_get_code (there, frames->len - 1, NULL);

  g_assert_cmpuint (fsc_code_get_n_blocks (ours), ==, fsc_code_get_n_blocks (theirs));
  g_assert_cmpfloat (fsc_code_get_summary (ours)->map_bytes, ==,
                     fsc_code_get_summary (theirs)->map_bytes);
  g_assert_cmpfloat (fsc_code_get_summary (ours)->cosine_bytes, ==,
                     fsc_code_get_summary (theirs)->cosine_bytes);
  for (gsize i = 0; i < fsc_code_get_n_blocks (ours); i++)
    {
      FscBlockInfo a = fsc_code_get_block (ours, i), b = fsc_code_get_block (theirs, i);

      g_assert_cmpmem (&a.range, sizeof a.range, &b.range, sizeof b.range);
      g_assert_cmpint (a.n_domains, ==, b.n_domains);
    }
}

static void
assert_coded_alike (const GPtrArray *frames, FscEncodeOptions options, double step,
                    FscContext *context)
{
  context->tasks = -BUSY;

  g_autoptr (FscEncoded) host
      = fsc_fractal_encode (FRAMES (frames), frames->len, &options, step, context, NULL, NULL);

  context->tasks = BUSY;

  g_autoptr (FscEncoded) card
      = fsc_test_encode (FRAMES (frames), frames->len, options, step, context);

  g_assert_true (g_bytes_equal (card->bytes, host->bytes));
  g_assert_cmpfloat (card->summary.map_bytes, ==, host->summary.map_bytes);
  g_assert_cmpfloat (card->summary.cosine_bytes, ==, host->summary.cosine_bytes);
  g_assert_cmpfloat (card->summary.map_share, ==, host->summary.map_share);
  assert_same_blocks (card->bytes, frames, context);
  g_assert_cmpint (context->tasks, ==, BUSY);
  context->tasks = 0;
}

static void
test_same_bytes (void)
{
  FscContext *context = fsc_test_require_cuda ();

  for (int i = 0; context && i < 8; i++)
    {
      FscShape shape
          = fsc_shape_make (g_test_rand_int_range (1, 150), g_test_rand_int_range (1, 110),
                            i % 3 ? 1 : 3, g_test_rand_int_range (6, 17), FALSE);
      g_autoptr (GPtrArray) frames = fsc_test_make_volume (shape, 1 + i / 2);

      assert_coded_alike (frames, (FscEncodeOptions){ .detail = i % 2, .effort = i % 3 },
                          shape.highest / (i < 4 ? 40.0 : 900.0), context);
    }
}

/* Several strips to a plane; bytes that are all but certain; and more of them than there is room
 * for. */
static void
test_extremes (void)
{
  FscContext *context = fsc_test_require_cuda ();
  FscShape shape = fsc_shape_make (300, 200, 1, 16, FALSE);
  g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);

  for (int i = 0; context && i < 6; i++)
    {
      g_ptr_array_set_size (frames, 0);
      g_ptr_array_add (frames, i / 2 == 1 ? fsc_test_flat_image (shape, 77)
                                          : fsc_test_noise_image (shape, i));
      assert_coded_alike (frames, (FscEncodeOptions){ .detail = i % 2, .effort = FSC_EFFORT_FAST },
                          i < 4 ? 4000 : 1 / 16.0, context);
    }
}

static void
test_damage (void)
{
  FscContext *context = fsc_test_require_cuda ();
  g_autoptr (GPtrArray) frames = fsc_test_make_volume (fsc_shape_make (70, 50, 1, 12, FALSE), 3);

  for (int i = 0; context && i < 40; i++)
    {
      g_autoptr (FscEncoded) encoded
          = fsc_fractal_encode (FRAMES (frames), 3, &(FscEncodeOptions){ .detail = i % 2 }, 12,
                                fsc_test_cpu (), NULL, NULL);
      gsize size = g_bytes_get_size (encoded->bytes);
      guint8 *data = g_memdup2 (g_bytes_get_data (encoded->bytes, NULL), size);

      data[size - g_test_rand_int_range (1, i < 20 ? 30 : size / 2)]
          ^= g_test_rand_int_range (1, 256);
      context->tasks = BUSY;

      g_autoptr (GBytes) damaged = g_bytes_new_take (data, size);
      g_auto (Decoded) card = decode (damaged, frames, context);
      g_auto (Decoded) host = decode (damaged, frames, context->host);

      context->tasks = 0;
      if (host.error)
        g_assert_error (card.error, FSC_ERROR, FSC_ERROR_DAMAGED);
      else
        g_assert_no_error (card.error);
      for (guint slice = 0; !host.error && slice < frames->len; slice++)
        fsc_test_assert_same_pixels (card.frames[slice], host.frames[slice]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/strips/card-codes-as-the-host-does", test_same_bytes);
  g_test_add_func ("/strips/card-codes-noise-and-blanks", test_extremes);
  g_test_add_func ("/strips/card-reads-damage-as-the-host-does", test_damage);
  return g_test_run ();
}
