#define _GNU_SOURCE
#include "codec/base/parallel.h"

#include <sched.h>

typedef struct
{
  FscWorkFunc work;
  gpointer data;
  int count;
  int next;
  int unfinished;
  GMutex mutex;
  GCond finished;
} Loop;

static void
loop_clear (gpointer data)
{
  Loop *loop = data;

  g_mutex_clear (&loop->mutex);
  g_cond_clear (&loop->finished);
}

static void
loop_drain (Loop *loop)
{
  for (int index; (index = g_atomic_int_add (&loop->next, 1)) < loop->count;)
    {
      loop->work (index, loop->data);
      if (g_atomic_int_dec_and_test (&loop->unfinished))
        {
          g_mutex_lock (&loop->mutex);
          g_cond_signal (&loop->finished);
          g_mutex_unlock (&loop->mutex);
        }
    }
}

/* A worker may arrive after the loop is over, hence its own reference. */
static void
help (gpointer loop, gpointer unused)
{
  loop_drain (loop);
  g_atomic_rc_box_release_full (loop, loop_clear);
}

static gpointer
create_pool (gpointer unused)
{
  return g_thread_pool_new (help, NULL, fsc_parallel_get_width () - 1, TRUE, NULL);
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

void
fsc_parallel_for (int count, FscWorkFunc work, gpointer data)
{
  static GOnce once = G_ONCE_INIT;
  int helpers = MIN (count, fsc_parallel_get_width ()) - 1;

  if (helpers <= 0)
    {
      fsc_sequential_for (count, work, data);
      return;
    }

  GThreadPool *pool = g_once (&once, create_pool, NULL);
  Loop *loop = g_atomic_rc_box_new (Loop);

  *loop = (Loop){ .work = work, .data = data, .count = count, .unfinished = count };
  g_mutex_init (&loop->mutex);
  g_cond_init (&loop->finished);
  for (int i = 0; i < helpers; i++)
    g_thread_pool_push (pool, g_atomic_rc_box_acquire (loop), NULL);

  loop_drain (loop);
  g_mutex_lock (&loop->mutex);
  while (g_atomic_int_get (&loop->unfinished) > 0)
    g_cond_wait (&loop->finished, &loop->mutex);
  g_mutex_unlock (&loop->mutex);
  g_atomic_rc_box_release_full (loop, loop_clear);
}
