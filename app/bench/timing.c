#include "app/bench/suite.h"

#include <stdlib.h>

#define MOST_RUNS 21
#define LEAST_RUNS 3
#define BUDGET_MS 300

/* Warming up is lost in a slow run, so the first one counts too; a long one counts alone. */
#define SLOW_RUN_MS 200
#define LONG_RUN_MS 3000

typedef struct
{
  FscBenchFunc func;
  gpointer data;
} Work;

static int
compare_times (const void *a, const void *b)
{
  double first = *(const double *)a, second = *(const double *)b;

  return (first > second) - (first < second);
}

gboolean
fsc_bench_repeat (FscBenchTimedFunc func, gpointer data, double *milliseconds, GError **error)
{
  double times[MOST_RUNS], total = 0;
  int runs = 0;

  if (!func (data, milliseconds, error))
    return FALSE;
  if (*milliseconds >= LONG_RUN_MS)
    return TRUE;
  if (*milliseconds >= SLOW_RUN_MS)
    total = times[runs++] = *milliseconds;
  while (runs < LEAST_RUNS || (runs < MOST_RUNS && total < BUDGET_MS))
    {
      if (!func (data, &times[runs], error))
        return FALSE;
      total += times[runs++];
    }
  qsort (times, runs, sizeof *times, compare_times);
  *milliseconds = (times[(runs - 1) / 2] + times[runs / 2]) / 2;
  return TRUE;
}

static gboolean
run_by_the_clock (gpointer data, double *milliseconds, GError **error)
{
  const Work *work = data;
  gint64 start = g_get_monotonic_time ();
  gboolean done = work->func (work->data, error);

  *milliseconds = (double)(g_get_monotonic_time () - start) / G_TIME_SPAN_MILLISECOND;
  return done;
}

gboolean
fsc_bench_time (FscBenchFunc func, gpointer data, double *milliseconds, GError **error)
{
  Work work = { func, data };

  return fsc_bench_repeat (run_by_the_clock, &work, milliseconds, error);
}
