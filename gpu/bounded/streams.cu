/* The bounded layer on the card: moves a job there and back, and lays out its streams. A stream
 * follows its guides a few rows behind, so all the frames of a group are under way at once. */
#include "gpu/bounded/rows.cuh"

#include "codec/bounded/job.h"

#include <vector>

namespace
{
constexpr int ROWS_BEHIND_GUIDE = FSC_GUIDE_ROWS_AHEAD + 1;

/* A stream reads from two guides back, and a row above its own. */
constexpr int HISTORY_ROWS = 16;
static_assert (HISTORY_ROWS > 2 * ROWS_BEHIND_GUIDE + 2);

/* About 0.45 MB each. */
constexpr int MAX_BATCH_STREAMS = 768;

/* Even noise takes little more than two. A code that needs more is left to the host. */
constexpr int ROOM_BYTES_PER_SAMPLE = 3;

/* The card takes as long over a group as a host thread takes over this many sections. */
constexpr int LEAST_SECTIONS_A_THREAD = 4;

/* A block is a stream, whose code it moves up against those before it. */
__global__ void
pack_codes (const FscStreamTask *tasks, const FscStreamState *states, const gsize *starts,
            guint8 *packed)
{
  const guint8 *from = tasks[blockIdx.x].stream.bytes;

  for (guint32 i = threadIdx.x; i < states[blockIdx.x].coder.position; i += blockDim.x)
    packed[starts[blockIdx.x] + i] = from[i];
}

/* Some sections, through all their planes. */
class Batch
{
public:
  Batch (const FscRankJob *on_device, int first, int sections, GError **failure)
      : job (on_device), planes (job->count * job->channels), first_section (first),
        count (sections * planes), tasks (count), starts (count + 1), coders (count),
        error (failure)
  {
  }

  bool start ()
  {
    gsize rows = (gsize)count * HISTORY_ROWS;

    if (!errors.allocate (rows * FSC_HISTORY_ROW_ERRORS, error)
        || !weights.allocate (rows * FSC_HISTORY_ROW_WEIGHTS, error)
        || !states.allocate (count, error)
        || !fsc_cuda_check (
            cudaMemsetAsync (states.data, 0, count * sizeof (FscStreamState), fsc_cuda_stream ()),
            error))
      return false;
    for (int i = 0; i < count; i++)
      {
        int plane = i % planes;
        gsize row = (gsize)(i - plane) * HISTORY_ROWS;
        FscSectionHistory history
            = { planes, HISTORY_ROWS, errors.data + row * FSC_HISTORY_ROW_ERRORS,
                weights.data + row * FSC_HISTORY_ROW_WEIGHTS };
        FscStream &stream = tasks[i].stream;

        stream = fsc_rank_job_describe (job, plane, first_section + i / planes, &history);
        stream.size = job->reading ? g_bytes_get_size (*get_code (i))
                                   : stream.width * stream.height * ROOM_BYTES_PER_SAMPLE + 64;
        starts[i + 1] = starts[i] + stream.size;
        tasks[i].first_step = (plane / job->channels + plane % job->channels) * ROWS_BEHIND_GUIDE;
        steps = MAX (steps, tasks[i].first_step + stream.height);
      }
    if (!(job->reading ? upload_codes () : codes.allocate (starts[count], error)))
      return false;
    for (int i = 0; i < count; i++)
      tasks[i].stream.bytes = codes.data + starts[i];
    return device_tasks.upload (tasks.data (), count, error);
  }

  bool run (const FscProgress *progress)
  {
    FscStreamTasks all = { device_tasks.data,         states.data, count, steps, !!job->reading,
                           !!job->frames[0].attractor };

    if (!fsc_stream_tasks_run (all, progress, error))
      return false;
    return fsc_cuda_check (cudaMemcpy2DAsync (coders.data (), sizeof (FscStreamCoder),
                                              &states.data->coder, sizeof (FscStreamState),
                                              sizeof (FscStreamCoder), count,
                                              cudaMemcpyDeviceToHost, fsc_cuda_stream ()),
                           error)
           && fsc_cuda_finish (error);
  }

  bool has_overrun () const
  {
    for (const FscStreamCoder &coder : coders)
      if (fsc_stream_has_overrun (&coder, job->reading))
        return true;
    return false;
  }

  bool download_codes ()
  {
    FscDeviceArray<gsize> device_starts;
    FscDeviceArray<guint8> packed;

    for (int i = 0; i < count; i++)
      starts[i + 1] = starts[i] + coders[i].position;
    if (!device_starts.upload (starts.data (), count, error)
        || !packed.allocate (starts[count], error))
      return false;
    pack_codes<<<count, 1024, 0, fsc_cuda_stream ()>>> (device_tasks.data, states.data,
                                                        device_starts.data, packed.data);

    guint8 *host = g_new (guint8, starts[count]);
    g_autoptr (GBytes) all = g_bytes_new_take (host, starts[count]);

    if (!packed.download (host, starts[count], error))
      return false;
    for (int i = 0; i < count; i++)
      *get_code (i) = g_bytes_new_from_bytes (all, starts[i], coders[i].position);
    return true;
  }

private:
  GBytes **get_code (int i) const
  {
    return fsc_rank_job_get_stream (job, i % planes, first_section + i / planes);
  }

  bool upload_codes ()
  {
    g_autofree guint8 *all = g_new (guint8, starts[count]);

    for (int i = 0; i < count; i++)
      memcpy (all + starts[i], g_bytes_get_data (*get_code (i), nullptr), tasks[i].stream.size);
    return codes.upload (all, starts[count], error);
  }

  const FscRankJob *job;
  int planes, first_section, count, steps = 0;
  std::vector<FscStreamTask> tasks;
  std::vector<gsize> starts;
  std::vector<FscStreamCoder> coders;
  GError **error;

  FscDeviceArray<FscStreamTask> device_tasks;
  FscDeviceArray<FscStreamState> states;
  FscDeviceArray<gint32> errors;
  FscDeviceArray<gint16> weights;
  FscDeviceArray<guint8> codes;
};

struct DeviceFrame
{
  FscDeviceArray<guint16> ranks, attractor;
  FscDeviceArray<guint8> skip;
};

gboolean
code (FscRankJob *job, FscContext *context, const FscProgress *progress, GError **error)
{
  int planes = job->count * job->channels, sections = fsc_rank_job_count_sections (job);
  gsize area = (gsize)job->width * job->height, samples = area * job->channels;

  if (planes * fsc_divide_up (sections, fsc_context_get_width (context)) < LEAST_SECTIONS_A_THREAD)
    return fsc_bounded_ops_host.code (job, context->host, progress, error);
  fsc_cuda_enter (context);

  FscRankJob on_device = *job;
  DeviceFrame frames[FSC_BOUNDED_MAX_FRAMES];

  for (int i = 0; i < job->count; i++)
    {
      const FscRankFrame &host = job->frames[i];
      DeviceFrame &frame = frames[i];

      if (!(job->reading ? frame.ranks.allocate (samples, error)
                         : frame.ranks.upload (host.ranks, samples, error))
          || (host.attractor && !frame.attractor.upload (host.attractor, samples, error))
          || (host.skip && !frame.skip.upload (host.skip, area, error)))
        return FALSE;
      on_device.frames[i]
          = { host.coding, frame.ranks.data, frame.attractor.data, frame.skip.data };
    }
  for (int first = 0, most = MAX_BATCH_STREAMS / planes; first < sections; first += most)
    {
      int count = MIN (most, sections - first);
      FscProgress part = fsc_progress_part (progress, (double)first / sections,
                                            (double)(first + count) / sections);
      Batch batch (&on_device, first, count, error);

      if (!batch.start () || !batch.run (&part))
        return FALSE;
      if (batch.has_overrun ())
        return job->reading ? fsc_rank_job_fail_damaged (error)
                            : fsc_bounded_ops_host.code (job, context->host, progress, error);
      if (!job->reading && !batch.download_codes ())
        return FALSE;
    }

  /* An exact encoder's ranks are those that went up, but for the samples passed over. */
  for (int i = 0; i < job->count; i++)
    if ((job->reading || job->frames[i].coding.tolerance > 0)
        && !frames[i].ranks.download (job->frames[i].ranks, samples, error))
      return FALSE;
  return TRUE;
}
}

extern "C" const FscBoundedOps fsc_bounded_ops_cuda = { code };
