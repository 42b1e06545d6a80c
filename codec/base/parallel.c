/* An encode is some thirty loops of under a millisecond each, and waking a thread takes a tenth of
 * that. So loops are posted without a lock, and threads look for more work before they sleep. */
#define _GNU_SOURCE
#include "codec/base/parallel.h"

#include <sched.h>

/* Of loops that run at once; any more run on their own threads alone. */
#define SLOTS 32
#define CACHE_LINE 64
#define LINGER_US 500

/* `work`, `data` and `count` may be read by whoever holds an index: the loop cannot end before. */
typedef struct
{
  _Alignas(CACHE_LINE) int taken;
  int unstarted, unfinished;
  int count;
  FscWorkFunc work;
  gpointer data;
} Loop;

/* Where threads sleep until a condition holds. */
typedef struct
{
  GMutex mutex;
  GCond changed;
  int sleepers;
} Bed;

static Loop loops[SLOTS];
static Bed idle_workers, waiting_callers;

static void
wait_until (Bed *bed, gboolean (*holds) (Loop *loop), Loop *loop)
{
  for (gint64 end_us = g_get_monotonic_time () + LINGER_US; g_get_monotonic_time () < end_us;
       g_thread_yield ())
    if (holds (loop))
      return;
  g_mutex_lock (&bed->mutex);
  g_atomic_int_inc (&bed->sleepers);
  while (!holds (loop))
    g_cond_wait (&bed->changed, &bed->mutex);
  g_atomic_int_add (&bed->sleepers, -1);
  g_mutex_unlock (&bed->mutex);
}

/* After the change that the sleepers wait for. The lock lets any that has missed it lie down. */
static void
wake (Bed *bed)
{
  if (g_atomic_int_get (&bed->sleepers) == 0)
    return;
  g_mutex_lock (&bed->mutex);
  g_mutex_unlock (&bed->mutex);
  g_cond_broadcast (&bed->changed);
}

static gboolean
any_has_work (Loop *first)
{
  for (Loop *loop = first; loop < first + SLOTS; loop++)
    if (g_atomic_int_get (&loop->unstarted) > 0)
      return TRUE;
  return FALSE;
}

static gboolean
is_finished (Loop *loop)
{
  return g_atomic_int_get (&loop->unfinished) == 0;
}

static void
drain (Loop *loop)
{
  for (int left; (left = g_atomic_int_get (&loop->unstarted)) > 0;)
    if (g_atomic_int_compare_and_exchange (&loop->unstarted, left, left - 1))
      {
        loop->work (loop->count - left, loop->data);
        if (g_atomic_int_dec_and_test (&loop->unfinished))
          wake (&waiting_callers);
      }
}

static gpointer
serve (gpointer unused)
{
  for (;;)
    {
      wait_until (&idle_workers, any_has_work, loops);
      for (Loop *loop = loops; loop < loops + SLOTS; loop++)
        drain (loop);
    }
  return NULL;
}

/* Where threads are short, those that there are do the work. */
static gpointer
start_workers (gpointer unused)
{
  for (int i = 1; i < fsc_parallel_get_width (); i++)
    {
      g_autoptr (GThread) worker G_GNUC_UNUSED = g_thread_try_new ("worker", serve, NULL, NULL);
    }
  return NULL;
}

static gpointer
count_cores (gpointer unused)
{
  cpu_set_t allowed;

  /* g_get_num_processors () ignores the mask that taskset and Slurm set. */
  if (sched_getaffinity (0, sizeof allowed, &allowed) != 0)
    return GUINT_TO_POINTER (g_get_num_processors ());
  return GINT_TO_POINTER (CPU_COUNT (&allowed));
}

int
fsc_parallel_get_width (void)
{
  static GOnce once = G_ONCE_INIT;

  return GPOINTER_TO_INT (g_once (&once, count_cores, NULL));
}

void
fsc_sequential_for (int count, FscWorkFunc work, gpointer data)
{
  for (int index = 0; index < count; index++)
    work (index, data);
}

static Loop *
take_slot (void)
{
  for (Loop *loop = loops; loop < loops + SLOTS; loop++)
    if (g_atomic_int_compare_and_exchange (&loop->taken, FALSE, TRUE))
      return loop;
  return NULL;
}

void
fsc_parallel_for (int count, FscWorkFunc work, gpointer data)
{
  static GOnce once = G_ONCE_INIT;
  Loop *loop = MIN (count, fsc_parallel_get_width ()) > 1 ? take_slot () : NULL;

  if (!loop)
    {
      fsc_sequential_for (count, work, data);
      return;
    }
  g_once (&once, start_workers, NULL);
  loop->work = work;
  loop->data = data;
  loop->count = count;
  g_atomic_int_set (&loop->unfinished, count);
  g_atomic_int_set (&loop->unstarted, count);
  wake (&idle_workers);
  drain (loop);
  wait_until (&waiting_callers, is_finished, loop);
  g_atomic_int_set (&loop->taken, FALSE);
}
