/* Decoding in one launch. A thread is a pixel of the level that is drawn. A block first decodes,
 * into shared memory, the few pixels of each coarser level that its square is expanded from. */
#include "gpu/runtime/runtime.cuh"
#include "gpu/stack/kernels.h"

namespace
{
/* A quarter of the largest square, and the taps. */
constexpr int SUPPORT_SIDE = FSC_STACK_CUDA_MAX_SIDE / 4 + FSC_STACK_TAPS;

using Supports = gint16[FSC_STACK_FINEST][3][SUPPORT_SIDE * SUPPORT_SIDE];

/* Decodes what `area` of LEVEL is expanded from, in every channel, and returns where that lies. */
template <int LEVEL>
__device__ FscRect
decode_support (const FscStackSlice &slice, FscRect area, Supports &supports)
{
  if constexpr (LEVEL == 0)
    return area;
  else
    {
      FscRect support = fsc_stack_get_support (&slice.layout, LEVEL, area);
      FscRect coarser = decode_support<LEVEL - 1> (slice, support, supports);

      for (int channel = 0; channel < slice.layout.shape.channels; channel++)
        {
          FscStackPatch coarse = { coarser, supports[MAX (LEVEL - 2, 0)][channel] };

          for (int y = threadIdx.y; y < support.height; y += blockDim.y)
            for (int x = threadIdx.x; x < support.width; x += blockDim.x)
              supports[LEVEL - 1][channel][y * support.width + x] = fsc_stack_decode_pixel (
                  &slice, &coarse, LEVEL - 1, channel, support.x + x, support.y + y);
        }
      __syncthreads ();
      return support;
    }
}

template <int LEVEL>
__global__ void
__launch_bounds__ (FSC_STACK_CUDA_MAX_SIDE *FSC_STACK_CUDA_MAX_SIDE)
    decode_kernel (const __grid_constant__ FscStackSlice slice, FscRect area, float *samples)
{
  __shared__ Supports supports;
  int left = blockIdx.x * blockDim.x, top = blockIdx.y * blockDim.y;
  FscRect square = { area.x + left, area.y + top, min ((int)blockDim.x, area.width - left),
                     min ((int)blockDim.y, area.height - top) };
  FscRect support = decode_support<LEVEL> (slice, square, supports);
  int u = left + threadIdx.x, v = top + threadIdx.y, channels = slice.layout.shape.channels;
  int values[3] = {};

  if (u >= area.width || v >= area.height)
    return;
#pragma unroll
  for (int channel = 0; channel < 3; channel++)
    if (channel < channels)
      {
        FscStackPatch coarse = { support, supports[LEVEL - 1][channel] };

        values[channel]
            = fsc_stack_decode_pixel (&slice, &coarse, LEVEL, channel, area.x + u, area.y + v);
      }
  for (int channel = 0; channel < channels; channel++)
    samples[(channel * area.height + v) * area.width + u]
        = fsc_stack_finish_pixel (&slice, LEVEL, channel, area.x + u, area.y + v, values);
}

__global__ void
resample_kernel (const __grid_constant__ FscStackSampling sampling, const float *samples,
                 float *values)
{
  int u = blockIdx.x * blockDim.x + threadIdx.x, v = blockIdx.y * blockDim.y + threadIdx.y;
  gsize channel = blockIdx.z;

  if (u < sampling.width && v < sampling.height)
    values[(channel * sampling.height + v) * sampling.width + u] = fsc_stack_resample_pixel (
        &sampling, samples + channel * sampling.area.width * sampling.area.height, u, v);
}

dim3
make_grid (int width, int height, int depth, int side)
{
  return dim3 (fsc_divide_up (width, side), fsc_divide_up (height, side), depth);
}

void
launch_decode (const FscStackSlice &slice, int level, FscRect area, int side, float *samples)
{
  auto kernel = level == 1 ? decode_kernel<1> : level == 2 ? decode_kernel<2> : decode_kernel<3>;

  kernel<<<make_grid (area.width, area.height, 1, side), dim3 (side, side), 0,
           fsc_cuda_stream ()>>> (slice, area, samples);
}

gboolean
decode (FscContext *context, const FscStackSlice *slice, int level, const FscRect *area,
        float *samples, GError **error)
{
  fsc_cuda_enter (context);
  launch_decode (*slice, level, *area, FSC_STACK_CUDA_SIDE, samples);
  return fsc_cuda_finish (error);
}

gboolean
resample (FscContext *context, const FscStackSampling *sampling, int channels, const float *samples,
          float *values, GError **error)
{
  fsc_cuda_enter (context);
  constexpr int side = FSC_STACK_CUDA_SIDE;

  resample_kernel<<<make_grid (sampling->width, sampling->height, channels, side),
                    dim3 (side, side), 0, fsc_cuda_stream ()>>> (*sampling, samples, values);
  return fsc_cuda_finish (error);
}
}

extern "C" const FscStackOps fsc_stack_ops_cuda = { fsc_stack_cuda_search, decode, resample };

gboolean
fsc_stack_cuda_time_decode (const FscStackGroup *group, int slice, int side, FscPicture *picture,
                            double *milliseconds, GError **error)
{
  fsc_cuda_enter (group->context);

  FscStackSlice source = fsc_stack_group_get_slice (group, slice);
  FscRect whole = { 0, 0, group->layout.shape.width, group->layout.shape.height };
  FscStopwatch stopwatch;

  stopwatch.start ();
  launch_decode (source, FSC_STACK_FINEST, whole, side, picture->values);
  return stopwatch.stop (milliseconds, error);
}
