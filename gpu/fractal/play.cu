/* The player. To iterate, a warp takes a root; to draw, a thread takes a pixel of the picture. */
#include "codec/fractal/decode/draw.h"
#include "codec/fractal/decode/iterate.h"
#include "gpu/fractal/launchers.cuh"

namespace
{
constexpr int DRAW_SIDE = 16;

__global__ void
__launch_bounds__ (FSC_WARP_SIZE) iterate_kernel (const __grid_constant__ FscBatch batch)
{
  __shared__ FscBlockMemory memory;
  FscRootJob job = fsc_root_job_make (&batch, blockIdx.y, blockIdx.x, &memory, nullptr);

  fsc_iterate_root (&job);
}

__global__ void
draw_kernel (const __grid_constant__ FscDrawing drawing, float *values)
{
  int u = blockIdx.x * DRAW_SIDE + threadIdx.x, v = blockIdx.y * DRAW_SIDE + threadIdx.y;

  if (u < drawing.view.width && v < drawing.view.height)
    fsc_draw_pixel (&drawing, u, v, values);
}
}

gboolean
fsc_fractal_cuda_iterate (FscContext *context, const FscBatch *batch, GError **error)
{
  fsc_cuda_enter (context);
  iterate_kernel<<<fsc_fractal_cuda_get_grid (batch), FSC_WARP_SIZE, 0, fsc_cuda_stream ()>>> (
      *batch);
  return fsc_cuda_check (cudaGetLastError (), error);
}

gboolean
fsc_fractal_cuda_draw (FscContext *context, const FscDrawing *drawing, float *values,
                       GError **error)
{
  dim3 grid (fsc_divide_up (drawing->view.width, DRAW_SIDE),
             fsc_divide_up (drawing->view.height, DRAW_SIDE));

  fsc_cuda_enter (context);
  draw_kernel<<<grid, dim3 (DRAW_SIDE, DRAW_SIDE), 0, fsc_cuda_stream ()>>> (*drawing, values);
  return fsc_cuda_finish (error);
}
