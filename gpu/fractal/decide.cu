/* The encoder's decision. A warp takes a root, and needs no other. */
#include "codec/fractal/encode/decide.h"
#include "gpu/fractal/launchers.cuh"

namespace
{
/* The roots of a launch, so that it ends soon and a cancellation is seen. */
constexpr int LAUNCH_ROOTS = 8192;

__global__ void
__launch_bounds__ (FSC_WARP_SIZE) decide_kernel (const __grid_constant__ FscBatch batch, int first)
{
  FscRootJob job = fsc_root_job_make (
      &batch, blockIdx.y, fsc_batch_get_sampled_root (&batch, blockIdx.y, first + blockIdx.x),
      nullptr);

  fsc_decide_root (&job);
}
}

gboolean
fsc_fractal_cuda_decide (FscContext *context, const FscBatch *batch, const FscProgress *progress,
                         GError **error)
{
  int roots = fsc_batch_count_sampled_roots (batch), at_once = LAUNCH_ROOTS / batch->count;

  fsc_cuda_enter (context);
  for (int first = 0; first < roots; first += at_once)
    {
      if ((first > 0 && !fsc_cuda_finish (error))
          || !fsc_progress_report (progress, (double)first / roots, error))
        return FALSE;
      decide_kernel<<<dim3 (MIN (roots - first, at_once), batch->count), FSC_WARP_SIZE,
                      fsc_encoder_count_memory_bytes (batch), fsc_cuda_stream ()>>> (*batch, first);
    }
  return fsc_cuda_check (cudaGetLastError (), error);
}
