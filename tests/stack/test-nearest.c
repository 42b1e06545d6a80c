#include "codec/stack/nearest.h"
#include "tests/support/support.h"

#define MOST_VECTORS 300

static void
fill_vectors (FscStackVector *vectors, int count, int limit, gboolean extreme)
{
  for (int i = 0; i < count; i++)
    for (int k = 0; k < FSC_STACK_DIMENSION; k++)
      vectors[i].values[k] = extreme ? (g_test_rand_bit () ? limit : -limit)
                                     : g_test_rand_int_range (-limit, limit + 1);
}

/* A limit of 1 makes ties, and the largest limit makes the largest sums. */
static void
compare_with_reference (FscContext *context,
                        gboolean (*search) (FscContext *, const FscStackSearch *, GError **))
{
  static const int SIZES[] = { 1, 2, 7, 8, 9, 100, FSC_STACK_MAX_ENTRIES };
  static FscStackVector vectors[MOST_VECTORS], entries[FSC_STACK_MAX_ENTRIES];
  gint32 biases[FSC_STACK_MAX_ENTRIES];

  for (gsize i = 0; i < 3 * G_N_ELEMENTS (SIZES); i++)
    {
      int limit = i % 3 == 0 ? 1 : FSC_STACK_SEARCH_LIMIT;
      guint16 expected[MOST_VECTORS + 1], actual[MOST_VECTORS + 1];
      FscStackSearch job
          = { vectors, g_test_rand_int_range (1, MOST_VECTORS), entries, biases, SIZES[i / 3] };

      fill_vectors (vectors, job.n_vectors, limit, i % 3 == 2);
      fill_vectors (entries, job.n_entries, limit, i % 3 == 2);
      vectors[0] = entries[0];
      for (int entry = 0; entry < job.n_entries; entry++)
        biases[entry] = i % 3 == 2 ? FSC_STACK_MAX_BIAS * g_test_rand_bit ()
                                   : g_test_rand_int_range (0, 2 * limit * limit);
      memset (expected, 0xff, sizeof expected);
      memset (actual, 0xff, sizeof actual);
      job.nearest = expected;
      g_assert_true (fsc_stack_ops_reference.search (fsc_test_reference (), &job, NULL));
      job.nearest = actual;
      g_assert_true (search (context, &job, NULL));
      g_assert_cmpmem (actual, sizeof actual, expected, sizeof expected);
    }
}

static void
test_equals_reference (FscContext *context)
{
  compare_with_reference (context, context->backend->stack->search);
}

static gboolean
search_portable (FscContext *context, const FscStackSearch *search, GError **error)
{
  fsc_stack_search_portable (search);
  return TRUE;
}

static void
test_portable_equals_reference (void)
{
  compare_with_reference (fsc_test_cpu (), search_portable);
}

static void
test_weighs_sign_and_bias (FscContext *context)
{
  FscStackVector vectors[] = { { { 10 } }, { { 0, -9 } }, { { 6, 5 } } };
  FscStackVector entries[] = { { { 10 } }, { { 0, 10 } } };
  gint32 biases[] = { 70, 50 };
  guint16 nearest[3], expected[] = { 0, 1, 1 };
  FscStackSearch search = { vectors, 3, entries, biases, 2, nearest };

  g_assert_true (context->backend->stack->search (context, &search, NULL));
  g_assert_cmpmem (nearest, sizeof nearest, expected, sizeof expected);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/stack/nearest/weighs-sign-and-bias", test_weighs_sign_and_bias);
  fsc_test_add_fast_backends ("/stack/nearest/equals-reference", test_equals_reference);
  g_test_add_func ("/stack/nearest/equals-reference/portable", test_portable_equals_reference);
  return g_test_run ();
}
