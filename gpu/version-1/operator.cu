/* The operator on the device. To iterate, a warp takes a leaf and its lanes share the pixels; to
 * draw, a thread takes a pixel of the picture. Neither uses shared memory. */
#include "codec/version-1/fractal/drawing.h"
#include "gpu/runtime/runtime.cuh"

namespace
{
constexpr int LANES = 32;
constexpr int LEAVES_PER_BLOCK = 8;
constexpr int FILL_THREADS = 256;
constexpr int DRAW_SIDE = 16;

__device__ int
sum_over_warp (int value)
{
  for (int distance = LANES / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync (~0U, value, distance);
  return value;
}

__global__ void
fill_kernel (gint32 *canvas, gsize count, int value)
{
  gsize i = (gsize)blockIdx.x * FILL_THREADS + threadIdx.x;

  if (i < count)
    canvas[i] = value;
}

__global__ void
iterate_kernel (FscV1Operator op, const gint32 *__restrict__ from, gint32 *__restrict__ to,
                gint32 *domain_means)
{
  int index = blockIdx.x * LEAVES_PER_BLOCK + threadIdx.y;

  if (index >= op.n_leaves)
    return;

  FscV1Leaf leaf = op.leaves[index];
  int size = 1 << leaf.level, sum = 0;

  if (leaf.contrast)
#pragma unroll 4
    for (int i = threadIdx.x; i < size * size; i += LANES)
      sum += fsc_v1_operator_shrink (&op, &leaf, from, i & (size - 1), i >> leaf.level);

  int mean = fsc_v1_operator_get_domain_mean (&op, &leaf, sum_over_warp (sum));

  if (threadIdx.x == 0)
    domain_means[index] = mean;
#pragma unroll 4
  for (int i = threadIdx.x; i < size * size; i += LANES)
    {
      int u = i & (size - 1), v = i >> leaf.level;
      gsize at = (gsize)(leaf.y + v) * op.width + leaf.x + u;

      fsc_isometry_apply (leaf.isometry, size, &u, &v);
      to[at] = fsc_v1_operator_combine (
          &op, &leaf, leaf.columns ? op.base[at] : leaf.mean,
          leaf.contrast ? fsc_v1_operator_shrink (&op, &leaf, from, u, v) - mean : 0);
    }
}

__global__ void
draw_kernel (const __grid_constant__ FscV1Drawing drawing, float *values)
{
  int u = blockIdx.x * DRAW_SIDE + threadIdx.x, v = blockIdx.y * DRAW_SIDE + threadIdx.y;

  if (u < drawing.view.width && v < drawing.view.height)
    fsc_v1_drawing_put_pixel (&drawing, u, v, values);
}

gboolean
fill (FscContext *context, gint32 *canvas, gsize count, int value, GError **error)
{
  fsc_cuda_enter (context);
  fill_kernel<<<fsc_divide_up (count, FILL_THREADS), FILL_THREADS, 0, fsc_cuda_stream ()>>> (
      canvas, count, value);
  return fsc_cuda_check (cudaGetLastError (), error);
}

gboolean
iterate (FscContext *context, const FscV1Operator *op, const gint32 *from, gint32 *to,
         gint32 *domain_means, GError **error)
{
  fsc_cuda_enter (context);
  iterate_kernel<<<fsc_divide_up (op->n_leaves, LEAVES_PER_BLOCK), dim3 (LANES, LEAVES_PER_BLOCK),
                   0, fsc_cuda_stream ()>>> (*op, from, to, domain_means);
  return fsc_cuda_check (cudaGetLastError (), error);
}

gboolean
draw (FscContext *context, const FscV1Drawing *drawing, float *values, GError **error)
{
  fsc_cuda_enter (context);
  dim3 grid (fsc_divide_up (drawing->view.width, DRAW_SIDE),
             fsc_divide_up (drawing->view.height, DRAW_SIDE));

  draw_kernel<<<grid, dim3 (DRAW_SIDE, DRAW_SIDE), 0, fsc_cuda_stream ()>>> (*drawing, values);
  return fsc_cuda_finish (error);
}

gboolean
wait (FscContext *context, GError **error)
{
  fsc_cuda_enter (context);
  return fsc_cuda_finish (error);
}
}

extern "C" const FscV1OperatorOps fsc_v1_operator_ops_cuda = { fill, iterate, wait, draw };
