/* Between samples and canvases, where a warp takes a row; and the table of the stages. */
#include "codec/fractal/decode/samples.h"
#include "gpu/fractal/launchers.cuh"

namespace
{
__global__ void
load_kernel (const __grid_constant__ FscFrames frames)
{
  fsc_samples_load_row (&frames, blockIdx.y, blockIdx.x);
}

__global__ void
store_kernel (const __grid_constant__ FscFrames frames)
{
  fsc_samples_store_row (&frames, blockIdx.y, blockIdx.x);
}

gboolean
load (FscContext *context, const FscFrames *frames, GError **error)
{
  fsc_cuda_enter (context);
  load_kernel<<<dim3 (frames->height, frames->count), FSC_WARP_SIZE, 0, fsc_cuda_stream ()>>> (
      *frames);
  return fsc_cuda_check (cudaGetLastError (), error);
}

gboolean
store (FscContext *context, const FscFrames *frames, GError **error)
{
  fsc_cuda_enter (context);
  store_kernel<<<dim3 (frames->shape.height, frames->count), FSC_WARP_SIZE, 0,
                 fsc_cuda_stream ()>>> (*frames);
  return fsc_cuda_check (cudaGetLastError (), error);
}

gboolean
clear (FscContext *context, gpointer memory, gsize size, GError **error)
{
  fsc_cuda_enter (context);
  return fsc_cuda_check (cudaMemsetAsync (memory, 0, size, fsc_cuda_stream ()), error);
}

gboolean
wait (FscContext *context, GError **error)
{
  fsc_cuda_enter (context);
  return fsc_cuda_finish (error);
}
}

extern "C" const FscFractalOps *
fsc_fractal_get_ops_cuda (void)
{
  static const FscFractalOps ops = {
    load,
    store,
    fsc_fractal_cuda_decide,
    fsc_fractal_cuda_quantise,
    fsc_fractal_cuda_fit_filter,
    fsc_fractal_cuda_reconstruct,
    fsc_fractal_cuda_restore,
    fsc_fractal_cuda_iterate,
    fsc_fractal_cuda_draw,
    clear,
    wait,
    fsc_fractal_cuda_write_strips,
    fsc_fractal_cuda_read_strips,
    fsc_fractal_cuda_join_strips,
    fsc_fractal_cuda_measure,
  };

  return &ops;
}
