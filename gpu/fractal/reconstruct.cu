/* The decoder's leaves, in a wavefront. */
#include "codec/fractal/decode/reconstruct.h"
#include "gpu/fractal/wavefront.cuh"

namespace
{
struct Memory
{
  FscBlockMemory block;
  FscRootPixels decoded;
};

__global__ void
__launch_bounds__ (FSC_WARP_SIZE)
    reconstruct_kernel (const __grid_constant__ FscBatch batch, FscWavefront front, int warp_bytes)
{
  Memory *memory = fsc_crew_get_memory<Memory> (warp_bytes);

  fsc_wavefront_run (
      batch, front, [&](int plane, int root) __attribute__ ((always_inline)) {
        FscRootJob job = fsc_root_job_make (&batch, plane, root, &memory->block, &memory->decoded);

        fsc_reconstruct_root (&job);
      });
}
}

gboolean
fsc_fractal_cuda_reconstruct (FscContext *context, const FscBatch *batch, GError **error)
{
  fsc_cuda_enter (context);
  return fsc_wavefront_launch (reconstruct_kernel, batch, { 1, 2, sizeof (Memory) }, nullptr,
                               error);
}
