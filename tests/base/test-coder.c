#include "codec/base/coder.h"

#include <math.h>

/* Codes a seeded mix of every kind of symbol, and asserts that each comes back. */
static void
code_symbols (FscCoder *coder, guint32 seed, int count)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  guint32 hidden = coder->reading ? 0 : G_MAXUINT32;
  FscModel model;

  fsc_models_init (&model, 1);
  for (int i = 0; i < count; i++)
    {
      int rare = g_rand_double (rand) < 0.02;
      int bit = g_rand_boolean (rand);
      guint32 odds = g_rand_int_range (rand, 1, FSC_CERTAIN);
      guint32 word = g_rand_int (rand);

      g_assert_cmpint (fsc_coder_bit (coder, &model, rare & hidden), ==, rare);
      g_assert_cmpint (fsc_coder_bit_at (coder, odds, bit & hidden), ==, bit);
      g_assert_cmpuint (fsc_coder_uniform (coder, odds, word % odds & hidden), ==, word % odds);
      g_assert_cmpuint (fsc_coder_bits (coder, 32, word & hidden), ==, word);
    }
}

static void
test_reads_what_it_wrote (void)
{
  for (int count = 0; count < 400; count++)
    {
      guint32 seed = g_test_rand_int ();
      FscCoder coder;

      fsc_coder_init_writer (&coder);
      code_symbols (&coder, seed, count);

      g_autoptr (GBytes) bytes = fsc_coder_finish (&coder);

      fsc_coder_init_reader (&coder, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
      code_symbols (&coder, seed, count);
      g_assert_false (fsc_coder_has_overrun (&coder));
      fsc_coder_bits (&coder, 16, 0);
      g_assert_true (fsc_coder_has_overrun (&coder));
    }
}

static void
test_nears_the_entropy (void)
{
  const int count = 200000;
  const double one = 0.1;
  FscCoder coder;
  FscModel model;

  fsc_models_init (&model, 1);
  fsc_coder_init_writer (&coder);
  for (int i = 0; i < count; i++)
    fsc_coder_bit (&coder, &model, g_test_rand_double () < one);

  g_autoptr (GBytes) bytes = fsc_coder_finish (&coder);
  double entropy_bytes = -count * (one * log2 (one) + (1 - one) * log2 (1 - one)) / 8;

  g_assert_cmpfloat (g_bytes_get_size (bytes), <, 1.02 * entropy_bytes);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/coder/reads-what-it-wrote", test_reads_what_it_wrote);
  g_test_add_func ("/coder/nears-the-entropy", test_nears_the_entropy);
  return g_test_run ();
}
