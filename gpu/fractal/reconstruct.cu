/* The decoder's leaves, in a wavefront. */
#include "codec/fractal/decode/reconstruct.h"
#include "gpu/fractal/wavefront.cuh"

namespace
{
__global__ void
__launch_bounds__ (FSC_WARP_SIZE)
    reconstruct_kernel (const __grid_constant__ FscBatch batch, int *counters)
{
  __shared__ FscBlockMemory memory;
  __shared__ FscRootPixels decoded;

  fsc_wavefront_run (
      batch, counters, [&](int plane, int root) __attribute__ ((always_inline)) {
        FscRootJob job = fsc_root_job_make (&batch, plane, root, &memory, &decoded);

        fsc_reconstruct_root (&job);
      });
}
}

gboolean
fsc_fractal_cuda_reconstruct (FscContext *context, const FscBatch *batch, GError **error)
{
  fsc_cuda_enter (context);
  return fsc_wavefront_launch (reconstruct_kernel, batch, 0, nullptr, error);
}
