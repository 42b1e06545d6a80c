/* Entropy coding. A warp takes a strip, and is slower at it than a core; but there are hundreds. */
#include "codec/fractal/bitstream/walk.h"
#include "gpu/fractal/crew.cuh"

#include <vector>

namespace
{
constexpr int WRITING_CREW = 7, JOIN_THREADS = 256;

/* A job, and its places in the arrays that all share. */
struct Task
{
  FscStripForm form;
  FscStripCode code;
  gsize above;
  gsize first, size; /* of the bytes, or of a writer's words until it has ended */
  bool failed;
};

struct Arrays
{
  const FscTables *tables;
  int count;
  Task *tasks;
  FscNeighbour *above;
  guint8 *bytes;
  unsigned long long *words;
  guint32 *bytes_used;
};

/* FALSE where a reader has overrun its bytes. */
FSC_STAGE bool
walk_strip (const Arrays &arrays, Task *task, FscCoder *coder, int warp_bytes)
{
  FscWalk walk;
  bool sound = true;

  walk.syntax.coder = *coder;
  fsc_walk_start (&walk, task->form, &task->code, arrays.tables,
                  fsc_crew_get_memory<FscWalkMemory> (warp_bytes), arrays.above + task->above);
  for (int i = 0; sound && i < fsc_strip_form_count_roots (task->form); i++)
    {
      fsc_walk_root (&walk, i);
      sound = !fsc_coder_has_overrun (&walk.syntax.coder);
    }
  *coder = walk.syntax.coder;
  return sound;
}

__global__ void
__launch_bounds__ (FSC_WARP_SIZE *WRITING_CREW) write_kernel (Arrays arrays, int warp_bytes)
{
  if (fsc_crew_get_warp () >= arrays.count)
    return;

  Task task = arrays.tasks[fsc_crew_get_warp ()];
  FscCoder coder = fsc_card_coder_make_writer (arrays.words + task.first, task.size);

  walk_strip (arrays, &task, &coder, warp_bytes);
  task.failed = coder.position >= coder.size;
  if (!task.failed)
    {
      task.code.bytes = coder.position + 1;
      task.first = fsc_warp_reserve (arrays.bytes_used, task.code.bytes);
      fsc_card_coder_finish (&coder, arrays.bytes + task.first);
    }
  FSC_ONCE arrays.tasks[fsc_crew_get_warp ()] = task;
}

__global__ void
__launch_bounds__ (FSC_WARP_SIZE) read_kernel (Arrays arrays, int warp_bytes)
{
  if (fsc_crew_get_warp () >= arrays.count)
    return;

  Task task = arrays.tasks[fsc_crew_get_warp ()];
  FscCoder coder = fsc_card_coder_make_reader (arrays.bytes + task.first, task.size);

  task.code.bytes = task.size;
  task.failed = !walk_strip (arrays, &task, &coder, warp_bytes);
  FSC_ONCE arrays.tasks[fsc_crew_get_warp ()] = task;
}

__global__ void
join_kernel (const FscStripJob *jobs)
{
  const FscStripJob job = jobs[blockIdx.x];

  for (int i = threadIdx.x; i < fsc_strip_form_count_roots (job.form); i += JOIN_THREADS)
    job.joined_roots[i] = { job.code.roots[i].first + job.leaves_before, job.code.roots[i].count };
  for (gsize i = threadIdx.x; i < job.code.n_leaves; i += JOIN_THREADS)
    {
      FscLeaf leaf = job.code.leaves[i];

      leaf.first_index += job.indices_before;
      job.joined_leaves[job.leaves_before + i] = leaf;
    }
}

/* One launch, with its arrays in a single allocation. */
class Launch
{
public:
  Launch (const FscTables *tables, const FscStripJob *jobs, int count, bool reading)
      : arrays{ tables, count }
  {
    for (const FscStripJob *job = jobs; job < jobs + count; job++)
      {
        gsize size = reading ? g_bytes_get_size (job->bytes) : job->room;

        tasks.push_back ({ job->form, job->code, n_above, reading ? n_bytes : n_words, size });
        n_above += fsc_strip_form_count_cells (job->form);
        n_bytes += size;
        n_words += reading ? 0 : fsc_card_coder_count_words (size);
      }
  }

  bool allocate (GError **error)
  {
    if (!memory.allocate (get_task_bytes () + n_above * sizeof *arrays.above + sizeof (guint32)
                              + n_words * sizeof *arrays.words + n_bytes,
                          error))
      return false;
    arrays.above = reinterpret_cast<FscNeighbour *> (memory.data);
    arrays.tasks = reinterpret_cast<Task *> (arrays.above + n_above);
    arrays.words = reinterpret_cast<unsigned long long *> (arrays.tasks + tasks.size ());
    arrays.bytes_used = reinterpret_cast<guint32 *> (arrays.words + n_words);
    arrays.bytes = reinterpret_cast<guint8 *> (arrays.bytes_used + 1);
    return fsc_cuda_check (
        cudaMemsetAsync (arrays.bytes_used, 0, sizeof (guint32), fsc_cuda_stream ()), error);
  }

  bool run (void (*kernel) (Arrays, int), int crew, GError **error)
  {
    if (!fsc_cuda_upload (arrays.tasks, tasks.data (), get_task_bytes (), error))
      return false;
    fsc_crews_launch (kernel, arrays.count, 1, crew, sizeof (FscWalkMemory), arrays);
    return fsc_cuda_finish (error)
           && fsc_cuda_download (tasks.data (), arrays.tasks, get_task_bytes (), error);
  }

  std::vector<Task> tasks;
  Arrays arrays;

private:
  gsize get_task_bytes () const { return tasks.size () * sizeof (Task); }

  gsize n_above = 0, n_bytes = 0, n_words = 0;
  FscDeviceArray<guint8> memory;
};
}

gboolean
fsc_fractal_cuda_write_strips (FscContext *context, const FscTables *tables, FscStripJob *jobs,
                               int count, GError **error)
{
  fsc_cuda_enter (context);

  Launch launch (tables, jobs, count, false);
  gsize size = 0;

  if (!launch.allocate (error) || !launch.run (write_kernel, WRITING_CREW, error))
    return FALSE;
  for (const Task &task : launch.tasks)
    size += task.code.bytes;

  std::vector<guint8> bytes (size);

  if (!fsc_cuda_download (bytes.data (), launch.arrays.bytes, size, error))
    return FALSE;
  for (int i = 0; i < count; i++)
    if (const Task &task = launch.tasks[i]; !task.failed)
      {
        jobs[i].code = task.code;
        jobs[i].bytes = g_bytes_new (&bytes[task.first], task.code.bytes);
      }
  return TRUE;
}

gboolean
fsc_fractal_cuda_read_strips (FscContext *context, const FscTables *tables, FscStripJob *jobs,
                              int count, GError **error)
{
  fsc_cuda_enter (context);

  Launch launch (tables, jobs, count, true);
  std::vector<guint8> bytes;

  for (int i = 0; i < count; i++)
    {
      gsize size;
      auto data = static_cast<const guint8 *> (g_bytes_get_data (jobs[i].bytes, &size));

      bytes.insert (bytes.end (), data, data + size);
    }
  if (!launch.allocate (error)
      || !fsc_cuda_upload (launch.arrays.bytes, bytes.data (), bytes.size (), error)
      || !launch.run (read_kernel, 1, error))
    return FALSE;
  for (int i = 0; i < count; i++)
    {
      if (launch.tasks[i].failed)
        return fsc_strip_fail_as_damaged (error);
      jobs[i].code = launch.tasks[i].code;
    }
  return TRUE;
}

gboolean
fsc_fractal_cuda_join_strips (FscContext *context, const FscStripJob *jobs, int count,
                              GError **error)
{
  fsc_cuda_enter (context);

  FscDeviceArray<FscStripJob> own;

  if (!own.upload (jobs, count, error))
    return FALSE;
  join_kernel<<<count, JOIN_THREADS, 0, fsc_cuda_stream ()>>> (own.data);
  return fsc_cuda_check (cudaGetLastError (), error);
}
