/* The encoder's decision: a launch for each level of blocks, and one that settles the partitions.
 */
#include "codec/fractal/encode/partition.h"
#include "gpu/fractal/launchers.cuh"
#include "gpu/fractal/quick-cost.cuh"

namespace
{
/* The roots of a launch, so that it ends soon. Each waits for the one before, so that progress is
 * true and a cancellation is seen. */
constexpr int LAUNCH_ROOTS = 8192;

__global__ void
__launch_bounds__ (FSC_WARP_SIZE)
    settle_kernel (const __grid_constant__ FscBatch batch, FscDecisionLaunch launch)
{
  FscRootJob job = fsc_root_job_make (
      &batch, blockIdx.y,
      fsc_batch_get_sampled_root (&batch, blockIdx.y, launch.first + blockIdx.x), nullptr, nullptr);

  fsc_partition_settle (&job,
                        launch.blocks + (blockIdx.y * launch.roots + blockIdx.x) * FSC_ROOT_BLOCKS);
}
}

gboolean
fsc_fractal_cuda_decide (FscContext *context, const FscBatch *batch, const FscProgress *progress,
                         GError **error)
{
  int roots = fsc_batch_count_sampled_roots (batch);
  int at_once = MIN (roots, LAUNCH_ROOTS / batch->count);

  fsc_cuda_enter (context);

  FscDeviceArray<FscChoice> blocks;

  if (!blocks.allocate (at_once * batch->count * FSC_ROOT_BLOCKS, error))
    return FALSE;
  for (int first = 0; first < roots; first += at_once)
    {
      FscDecisionLaunch launch = { first, MIN (roots - first, at_once), blocks.data };

      if (!fsc_cuda_finish (error) || !fsc_progress_report (progress, (double)first / roots, error))
        return FALSE;
      fsc_fractal_cuda_decide_32 (batch, launch);
      fsc_fractal_cuda_decide_16 (batch, launch);
      fsc_fractal_cuda_decide_8 (batch, launch);
      fsc_fractal_cuda_decide_4 (batch, launch);
      settle_kernel<<<dim3 (launch.roots, batch->count), FSC_WARP_SIZE, 0, fsc_cuda_stream ()>>> (
          *batch, launch);
    }
  return fsc_cuda_check (cudaGetLastError (), error);
}
