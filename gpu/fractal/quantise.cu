/* The encoder's closed loop, in a wavefront. */
#include "codec/fractal/encode/quantise.h"
#include "gpu/fractal/wavefront.cuh"

namespace
{
__global__ void
__launch_bounds__ (FSC_WARP_SIZE)
    quantise_kernel (const __grid_constant__ FscBatch batch, int *counters)
{
  __shared__ FscQuantiserMemory memory;

  fsc_wavefront_run (
      batch, counters, [&](int plane, int root) __attribute__ ((always_inline)) {
        FscRootJob job
            = fsc_root_job_make (&batch, plane, root, &memory.encoder.common, &memory.decoded);

        job.search = fsc_fractal_cuda_get_search ();
        fsc_quantise_root (&job, memory.cells);
      });
}
}

gboolean
fsc_fractal_cuda_quantise (FscContext *context, const FscBatch *batch, const FscProgress *progress,
                           GError **error)
{
  bool searches = false;

  for (int i = 0; i < batch->count; i++)
    searches |= fsc_quantise_searches (batch, &batch->planes[i]);
  fsc_cuda_enter (context);
  return fsc_wavefront_launch (quantise_kernel, batch, searches ? sizeof (FscMapSearch) : 0,
                               progress, error);
}
