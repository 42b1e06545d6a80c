/* A block is one warp, and codes one row of one stream; its shared memory holds the rows around
 * that one. A launch is one step of the tasks of all the host's threads. Launches of their own
 * would not fill the card: it runs only eight threads' chains of launches at once, and more
 * hardware queues slow its start by up to 0.6 s. So the threads queue up, and take turns to launch
 * for all. */
#include "gpu/bounded/rows.cuh"

#include "codec/bounded/row.h"

namespace
{
constexpr int MAX_JOBS = 64;

/* Between two looks at the queue and at cancellation: about 5 ms. */
constexpr int STEPS_A_TURN = 8;

constexpr int BLOCKS_A_MULTIPROCESSOR = 8;

struct Job
{
  FscStreamTasks tasks;
  int step;
  bool running; /* in the turn under way */
  GError *error;
};

struct Turn
{
  struct
  {
    FscStreamTasks tasks;
    int step, first_block;
  } jobs[MAX_JOBS];
  int count, blocks;
  bool has_attractors;
};

__global__ void
__launch_bounds__ (FSC_WARP_SIZE, BLOCKS_A_MULTIPROCESSOR)
    code_rows (const __grid_constant__ Turn turn, int step)
{
  extern __shared__ int4 shared[];
  FscStreamScratch *scratch = reinterpret_cast<FscStreamScratch *> (shared);
  int job = turn.count - 1;

  while (turn.jobs[job].first_block > (int)blockIdx.x)
    job--;

  const FscStreamTasks &tasks = turn.jobs[job].tasks;
  int index = blockIdx.x - turn.jobs[job].first_block;
  const FscStreamTask *task = &tasks.tasks[index];
  FscStreamState *state = &tasks.states[index];
  int y = turn.jobs[job].step + step - task->first_step;

  __builtin_assume (__isGlobal (task) && __isGlobal (state));
  if (y < 0 || y >= task->stream.height)
    return;
  if (tasks.reading)
    fsc_row_code (&task->stream, state, scratch, y, TRUE);
  else
    fsc_row_code (&task->stream, state, scratch, y, FALSE);
}

bool
is_over (const Job *job)
{
  return job->error || job->step >= job->tasks.steps;
}

/* The oldest jobs, as many as the card holds at once. A block more would double a launch's time. */
Turn
choose_jobs (const GQueue *queue)
{
  int capacity = fsc_cuda_count_multiprocessors () * BLOCKS_A_MULTIPROCESSOR;
  Turn turn = {};

  for (GList *link = queue->head; link && turn.count < MAX_JOBS; link = link->next)
    if (Job *job = static_cast<Job *> (link->data);
        !is_over (job) && (turn.count == 0 || turn.blocks + job->tasks.count <= capacity))
      {
        turn.jobs[turn.count++] = { job->tasks, job->step, turn.blocks };
        turn.blocks += job->tasks.count;
        turn.has_attractors |= job->tasks.has_attractors;
        job->running = true;
      }
  return turn;
}

/* Called with the lock, which it gives up while the card works. */
void
take_turn (FscLaunchQueue *queue)
{
  Turn turn = choose_jobs (&queue->jobs);
  g_autoptr (GError) error = nullptr;

  /* Without the attractor's rows, one more block fits in a multiprocessor. */
  gsize shared_bytes = sizeof (FscStreamScratch)
                       - (turn.has_attractors ? 0 : 3 * FSC_ROW_STRIDE * sizeof (gint32));

  queue->busy = true;
  g_mutex_unlock (&queue->lock);
  for (int step = 0; step < STEPS_A_TURN; step++)
    code_rows<<<turn.blocks, FSC_WARP_SIZE, shared_bytes, fsc_cuda_stream ()>>> (turn, step);
  fsc_cuda_finish (&error);
  g_mutex_lock (&queue->lock);
  for (GList *link = queue->jobs.head; link; link = link->next)
    if (Job *job = static_cast<Job *> (link->data); job->running)
      {
        job->running = false;
        job->step += STEPS_A_TURN;
        job->error = error ? g_error_copy (error) : nullptr;
      }
  queue->busy = false;
  g_cond_broadcast (&queue->turn_ended);
}
}

bool
fsc_stream_tasks_run (const FscStreamTasks &tasks, const FscProgress *progress, GError **error)
{
  FscLaunchQueue *queue = &fsc_cuda_get_context ()->device->bounded_jobs;
  Job job = { tasks };
  bool wanted = true;

  g_mutex_lock (&queue->lock);
  g_queue_push_tail (&queue->jobs, &job);
  while (job.running || (wanted && !is_over (&job)))
    {
      if (queue->busy)
        g_cond_wait (&queue->turn_ended, &queue->lock);
      else
        take_turn (queue);

      /* A job that is no longer wanted takes no part in further turns. */
      if (!wanted)
        continue;

      double done = MIN (1.0, (double)job.step / tasks.steps);

      g_mutex_unlock (&queue->lock);
      wanted = fsc_progress_report (progress, done, error);
      g_mutex_lock (&queue->lock);
      if (!wanted)
        job.tasks.steps = 0;
    }
  g_queue_remove (&queue->jobs, &job);
  g_mutex_unlock (&queue->lock);
  if (job.error)
    g_propagate_error (wanted ? error : nullptr, job.error);
  return wanted && !job.error;
}
