/* Fitting and applying the restoration filter. A warp takes a root; to solve, a thread takes a
 * class. */
#include "codec/fractal/encode/filter-fit.h"
#include "gpu/fractal/launchers.cuh"

namespace
{
__global__ void
__launch_bounds__ (FSC_WARP_SIZE) measure_kernel (const __grid_constant__ FscBatch batch)
{
  __shared__ FscFitMemory memory;
  FscRootJob job = fsc_root_job_make (&batch, blockIdx.y, blockIdx.x, nullptr, nullptr);

  fsc_filter_measure_root (&job, &memory);
}

__global__ void
__launch_bounds__ (FSC_WARP_SIZE) solve_kernel (const __grid_constant__ FscBatch batch)
{
  fsc_filter_solve_class (&batch, blockIdx.x, threadIdx.x);
}

__global__ void
__launch_bounds__ (FSC_WARP_SIZE) restore_kernel (const __grid_constant__ FscBatch batch)
{
  __shared__ FscTileMemory memory;
  FscRootJob job = fsc_root_job_make (&batch, blockIdx.y, blockIdx.x, nullptr, nullptr);

  fsc_restore_root (&job, &memory);
}
}

gboolean
fsc_fractal_cuda_fit_filter (FscContext *context, const FscBatch *batch, GError **error)
{
  fsc_cuda_enter (context);
  measure_kernel<<<fsc_fractal_cuda_get_grid (batch), FSC_WARP_SIZE, 0, fsc_cuda_stream ()>>> (
      *batch);
  solve_kernel<<<batch->count, FSC_FILTER_CLASSES, 0, fsc_cuda_stream ()>>> (*batch);
  return fsc_cuda_check (cudaGetLastError (), error);
}

gboolean
fsc_fractal_cuda_restore (FscContext *context, const FscBatch *batch, GError **error)
{
  fsc_cuda_enter (context);
  restore_kernel<<<fsc_fractal_cuda_get_grid (batch), FSC_WARP_SIZE, 0, fsc_cuda_stream ()>>> (
      *batch);
  return fsc_cuda_check (cudaGetLastError (), error);
}
