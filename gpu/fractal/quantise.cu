/* The encoder's closed loop, in a wavefront. */
#include "codec/fractal/encode/quantise.h"
#include "gpu/fractal/quick-cost.cuh"
#include "gpu/fractal/wavefront.cuh"

namespace
{
constexpr int CREW = 8;

__global__ void
__launch_bounds__ (FSC_WARP_SIZE *CREW)
    quantise_kernel (const __grid_constant__ FscBatch batch, FscWavefront front, int warp_bytes)
{
  auto &memory = *fsc_crew_get_memory<FscQuantiserMemory> (warp_bytes);

  fsc_wavefront_run (
      batch, front, [&](int plane, int root) __attribute__ ((always_inline)) {
        FscRootJob job
            = fsc_root_job_make (&batch, plane, root, &memory.encoder.common, &memory.decoded);

        job.search = reinterpret_cast<FscMapSearch *> (&memory + 1);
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

  /* A slice alone wants its result soon. In a series other groups have a use for the room, and with
   * more tickets to a warp, fewer stand idle beside the slowest. */
  FscWavefrontWarps warps
      = { batch->lone ? 1 : CREW, batch->lone || batch->count == 1 ? 2 : 4,
          sizeof (FscQuantiserMemory) + (searches ? sizeof (FscMapSearch) : 0) };

  /* Streams share the queues of a card, so nothing is left waiting behind this long launch. */
  return fsc_wavefront_launch (quantise_kernel, batch, warps, progress, error)
         && fsc_cuda_finish (error);
}
