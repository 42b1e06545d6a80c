/* An encode is many loops of under a millisecond each, and waking a thread takes a tenth of that.
 * So loops are posted without a lock, and threads look for more work before they sleep. */
#define _GNU_SOURCE
#include "codec/base/parallel.h"

#include "codec/base/thread.h"

#include <sched.h>

/* Of loops that run at once; any more run on their own threads alone. */
#define SLOTS 64
#define CACHE_LINE 64
#define SPIN_US 200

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
} WaitQueue;

struct FscThreadPool
{
  Loop loops[SLOTS];
  WaitQueue idle_workers, waiting_callers;
  int width;
  int started, closing;
  GPtrArray *workers;
};

static void
wait_until (WaitQueue *queue, gboolean (*holds) (gpointer subject), gpointer subject)
{
  for (gint64 end_us = g_get_monotonic_time () + SPIN_US; g_get_monotonic_time () < end_us;
       g_thread_yield ())
    if (holds (subject))
      return;
  g_mutex_lock (&queue->mutex);
  g_atomic_int_inc (&queue->sleepers);
  while (!holds (subject))
    g_cond_wait (&queue->changed, &queue->mutex);
  g_atomic_int_add (&queue->sleepers, -1);
  g_mutex_unlock (&queue->mutex);
}

/* After the change that the sleepers wait for. The lock prevents a lost wake-up. */
static void
wake (WaitQueue *queue)
{
  if (g_atomic_int_get (&queue->sleepers) == 0)
    return;
  g_mutex_lock (&queue->mutex);
  g_mutex_unlock (&queue->mutex);
  g_cond_broadcast (&queue->changed);
}

static gboolean
needs_a_worker (gpointer data)
{
  FscThreadPool *pool = data;

  for (Loop *loop = pool->loops; loop < pool->loops + SLOTS; loop++)
    if (g_atomic_int_get (&loop->unstarted) > 0)
      return TRUE;
  return g_atomic_int_get (&pool->closing);
}

static gboolean
is_finished (gpointer loop)
{
  return g_atomic_int_get (&((Loop *)loop)->unfinished) == 0;
}

static void
drain (FscThreadPool *pool, Loop *loop)
{
  for (int left; (left = g_atomic_int_get (&loop->unstarted)) > 0;)
    if (g_atomic_int_compare_and_exchange (&loop->unstarted, left, left - 1))
      {
        loop->work (loop->count - left, loop->data);
        if (g_atomic_int_dec_and_test (&loop->unfinished))
          wake (&pool->waiting_callers);
      }
}

static gpointer
serve (gpointer data)
{
  FscThreadPool *pool = data;

  while (!g_atomic_int_get (&pool->closing))
    {
      wait_until (&pool->idle_workers, needs_a_worker, pool);
      for (Loop *loop = pool->loops; loop < pool->loops + SLOTS; loop++)
        drain (pool, loop);
    }
  return NULL;
}

/* Where threads are short, those that there are do the work. */
static void
start_workers (FscThreadPool *pool)
{
  for (int i = 1; i < pool->width; i++)
    {
      GThread *worker = fsc_thread_try_new ("worker", serve, pool);

      if (worker)
        g_ptr_array_add (pool->workers, worker);
    }
}

int
fsc_count_cores (void)
{
  cpu_set_t allowed;

  /* g_get_num_processors () ignores the mask that taskset and Slurm set. */
  if (sched_getaffinity (0, sizeof allowed, &allowed) != 0)
    return g_get_num_processors ();
  return CPU_COUNT (&allowed);
}

FscThreadPool *
fsc_thread_pool_new (int width)
{
  FscThreadPool *pool = g_aligned_alloc0 (1, sizeof *pool, CACHE_LINE);

  pool->width = width > 0 ? width : fsc_count_cores ();
  pool->workers = g_ptr_array_new ();
  return pool;
}

void
fsc_thread_pool_free (FscThreadPool *pool)
{
  g_atomic_int_set (&pool->closing, TRUE);
  wake (&pool->idle_workers);
  for (guint i = 0; i < pool->workers->len; i++)
    g_thread_join (pool->workers->pdata[i]);
  g_ptr_array_unref (pool->workers);
  g_aligned_free (pool);
}

int
fsc_thread_pool_get_width (const FscThreadPool *pool)
{
  return pool->width;
}

static Loop *
take_slot (FscThreadPool *pool)
{
  for (Loop *loop = pool->loops; loop < pool->loops + SLOTS; loop++)
    if (g_atomic_int_compare_and_exchange (&loop->taken, FALSE, TRUE))
      return loop;
  return NULL;
}

void
fsc_thread_pool_for_each (FscThreadPool *pool, int count, FscWorkFunc work, gpointer data)
{
  Loop *loop = MIN (count, pool->width) > 1 ? take_slot (pool) : NULL;

  if (!loop)
    {
      for (int index = 0; index < count; index++)
        work (index, data);
      return;
    }
  if (g_atomic_int_compare_and_exchange (&pool->started, FALSE, TRUE))
    start_workers (pool);
  loop->work = work;
  loop->data = data;
  loop->count = count;
  g_atomic_int_set (&loop->unfinished, count);
  g_atomic_int_set (&loop->unstarted, count);
  wake (&pool->idle_workers);
  drain (pool, loop);
  wait_until (&pool->waiting_callers, is_finished, loop);
  g_atomic_int_set (&loop->taken, FALSE);
}
