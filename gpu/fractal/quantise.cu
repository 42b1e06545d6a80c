/* The encoder's closed loop, in a wavefront. */
#include "codec/fractal/encode/quantise.h"
#include "gpu/fractal/wavefront.cuh"

namespace
{
__global__ void
__launch_bounds__ (FSC_WARP_SIZE)
    quantise_kernel (const __grid_constant__ FscBatch batch, int *counters)
{
  fsc_wavefront_run (batch, counters, [] (const FscRootJob *job) { fsc_quantise_root (job); });
}
}

gboolean
fsc_fractal_cuda_quantise (FscContext *context, const FscBatch *batch, const FscProgress *progress,
                           GError **error)
{
  fsc_cuda_enter (context);
  return fsc_wavefront_launch (quantise_kernel, batch, fsc_encoder_count_memory_bytes (batch),
                               progress, error);
}
