#include "codec/backend/attempt.h"

/* The samples of all groups in flight: some 300 MB on the host, and under 4 GiB on a device. */
#define HOST_SAMPLES (12 << 20)
#define DEVICE_SAMPLES (64 << 20)

typedef struct
{
  int count, started;
  FscAttemptFunc attempt;
  gpointer data;
  GError *error;
} Attempts;

static void
work (int worker, gpointer data)
{
  Attempts *attempts = data;

  while (!g_atomic_pointer_get (&attempts->error))
    {
      int index = g_atomic_int_add (&attempts->started, 1);
      GError *error = NULL;

      if (index >= attempts->count)
        return;
      if (!attempts->attempt (index, attempts->data, &error)
          && !g_atomic_pointer_compare_and_exchange (&attempts->error, NULL, error))
        g_error_free (error);
    }
}

static gboolean
run (FscThreadPool *threads, int workers, Attempts attempts, GError **error)
{
  workers = MIN (workers, fsc_thread_pool_get_width (threads));
  fsc_thread_pool_for_each (threads, MIN (workers, attempts.count), work, &attempts);
  if (attempts.error)
    g_propagate_error (error, attempts.error);
  return !attempts.error;
}

gboolean
fsc_attempt_each (FscThreadPool *threads, int count, FscAttemptFunc attempt, gpointer data,
                  GError **error)
{
  return run (threads, count, (Attempts){ count, 0, attempt, data }, error);
}

int
fsc_count_groups_in_flight (const FscContext *context, double group_samples)
{
  double groups = (context->device ? DEVICE_SAMPLES : HOST_SAMPLES) / group_samples;

  return CLAMP (groups, 1, FSC_DEVICE_DRIVERS);
}

gboolean
fsc_attempt_groups (FscContext *context, double group_samples, int count, FscAttemptFunc attempt,
                    gpointer data, GError **error)
{
  return run (context->device ? context->drivers : context->threads,
              fsc_count_groups_in_flight (context, group_samples),
              (Attempts){ count, 0, attempt, data }, error);
}
