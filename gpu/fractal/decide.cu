/* The encoder's decision. A warp takes a root, and needs no other. */
#include "gpu/fractal/decide.cuh"

namespace
{
/* The roots of a launch, so that it ends soon. Each waits for the one before, so that progress is
 * true and a cancellation is seen. */
constexpr int LAUNCH_ROOTS = 8192;

/* A whole root has no neighbours among the cells, and no maps within the slice. */
constexpr gsize WHOLE_BYTES = offsetof (FscEncoderMemory, cells);

__global__ void
__launch_bounds__ (FSC_WARP_SIZE)
    whole_kernel (const __grid_constant__ FscBatch batch, FscDecisionLaunch launch)
{
  FscChoice whole = fsc_decide_whole (fsc_decision_share_job (batch, launch));

  FSC_ONCE *fsc_decision_get_whole (launch) = whole;
}
}

gboolean
fsc_fractal_cuda_decide (FscContext *context, const FscBatch *batch, const FscProgress *progress,
                         GError **error)
{
  int roots = fsc_batch_count_sampled_roots (batch);
  int at_once = MIN (roots, LAUNCH_ROOTS / batch->count);

  fsc_cuda_enter (context);

  FscDeviceArray<FscChoice> wholes;

  if (!wholes.allocate (at_once * batch->count, error))
    return FALSE;
  for (int first = 0; first < roots; first += at_once)
    {
      FscDecisionLaunch launch
          = { dim3 (MIN (roots - first, at_once), batch->count), first, wholes.data };

      if (!fsc_cuda_finish (error) || !fsc_progress_report (progress, (double)first / roots, error))
        return FALSE;
      whole_kernel<<<launch.grid, FSC_WARP_SIZE, WHOLE_BYTES, fsc_cuda_stream ()>>> (*batch,
                                                                                     launch);
      fsc_fractal_cuda_partition (batch, launch);
    }
  return fsc_cuda_check (cudaGetLastError (), error);
}
