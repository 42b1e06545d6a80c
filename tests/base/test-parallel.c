#include "tests/support/support.h"

#define SIDE 37

static void
count_call (int index, gpointer calls)
{
  g_atomic_int_inc ((int *)calls + index);
}

static void
count_row (int row, gpointer calls)
{
  fsc_context_for_each (fsc_test_cpu (), SIDE, count_call, ((int (*)[SIDE])calls)[row]);
}

static void
test_nested_loops_visit_each_index_once (void)
{
  int calls[SIDE][SIDE] = { 0 };

  for (int round = 0; round < 100; round++)
    fsc_context_for_each (fsc_test_cpu (), SIDE, count_row, calls);
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++)
      g_assert_cmpint (calls[row][column], ==, 100);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/parallel/nested-loops-visit-each-index-once",
                   test_nested_loops_visit_each_index_once);
  return g_test_run ();
}
