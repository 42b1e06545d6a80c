#include "ui/study/job.h"

#define PROGRESS_STEPS 10000

struct FscJob
{
  const FscJobKind *kind;
  FscJob **slot; /* NULL once cancelled */
  gpointer owner;
  gpointer data;
  GCancellable *cancellable;
  int steps_done; /* atomic */
};

static int running_jobs;

static void
note_progress (double fraction, gpointer data)
{
  FscJob *job = data;
  int steps = fraction * PROGRESS_STEPS;
  int before;

  do
    before = g_atomic_int_get (&job->steps_done);
  while (steps > before && !g_atomic_int_compare_and_exchange (&job->steps_done, before, steps));
}

static void
work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  FscJob *job = data;
  FscProgress progress = fsc_progress_make (cancellable, note_progress, job);
  GError *error = NULL;

  if (fsc_progress_report (&progress, 0, &error) && job->kind->work (job->data, &progress, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
finish (GObject *source, GAsyncResult *result, gpointer data)
{
  FscJob *job = data;
  g_autoptr (GError) error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  if (job->slot)
    {
      *job->slot = NULL;
      if (job->kind->done)
        job->kind->done (job->owner, job->data, error);
    }
  job->kind->free (job->data);
  g_object_unref (job->cancellable);
  g_free (job);
  running_jobs--;
}

void
fsc_job_start (FscJob **slot, const FscJobKind *kind, gpointer owner, gpointer data)
{
  FscJob *job = g_new (FscJob, 1);

  fsc_job_cancel (slot);
  *job = (FscJob){ kind, slot, owner, data, g_cancellable_new () };
  *slot = job;
  running_jobs++;

  g_autoptr (GTask) task = g_task_new (NULL, job->cancellable, finish, job);

  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, work);
}

void
fsc_job_cancel (FscJob **slot)
{
  FscJob *job = g_steal_pointer (slot);

  if (!job)
    return;
  job->slot = NULL;
  g_cancellable_cancel (job->cancellable);
}

double
fsc_job_get_progress (const FscJob *job)
{
  return (double)g_atomic_int_get (&job->steps_done) / PROGRESS_STEPS;
}

gboolean
fsc_job_any_running (void)
{
  return running_jobs > 0;
}
