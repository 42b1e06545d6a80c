/* Haque's Algorithm 3, step for step. A thread stands for a range, and a block for a square of
 * them. For every domain and isometry the thread makes the codebook element afresh, fits it and
 * sums the residuals. Shared memory, where it is used, holds the pixels of a batch of domains. */
#include "gpu/search/baselines/published.cuh"

namespace published
{
namespace
{
constexpr int SIDE = 2 * SIZE;
constexpr int BATCH = 16;
constexpr int MOST_THREADS = 1024;
constexpr int LAUNCH_DOMAINS = 1024;

template <FscKernel KERNEL>
__global__ void
__launch_bounds__ (MOST_THREADS)
    search (Problem problem, cudaTextureObject_t texture, int first, int end)
{
  __shared__ gint32 batch[KERNEL == FSC_KERNEL_SHARED ? BATCH : 1][SIDE][SIDE];
  const FscPlan &plan = problem.plan;
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  /* Threads beyond the edge stay, to help with the batches. */
  bool inside = column < plan.x.ranges && row < plan.y.ranges;
  int index = inside ? row * plan.x.ranges + column : 0;
  Best best = inside ? problem.best[index] : Best{};
  float range[AREA], element[AREA], limit = fsc_pool_get_limit (&plan.pool);

  problem.read_range (index, range);
  for (int domain = first; domain < end; domain++)
    {
      int2 corner = problem.get_corner (domain);
      auto read = [&] (int x, int y) {
        if constexpr (KERNEL == FSC_KERNEL_SHARED)
          return batch[domain % BATCH][y][x];
        else if constexpr (KERNEL == FSC_KERNEL_TEXTURE)
          return tex1Dfetch<gint32> (texture, (corner.y + y) * plan.x.extent + corner.x + x);
        else
          return problem.get_pixel (corner.x + x, corner.y + y);
      };

      if (KERNEL == FSC_KERNEL_SHARED && domain % BATCH == 0)
        {
          __syncthreads ();
          for (int i = threadIdx.y * blockDim.x + threadIdx.x; i < BATCH * SIDE * SIDE;
               i += blockDim.x * blockDim.y)
            {
              int member = i / (SIDE * SIDE), x = i % SIDE, y = i / SIDE % SIDE;
              int2 from = problem.get_corner (min (domain + member, end - 1));

              batch[member][y][x] = problem.get_pixel (from.x + x, from.y + y);
            }
          __syncthreads ();
        }
#pragma unroll 1
      for (int isometry = 0; isometry < FSC_ISOMETRIES; isometry++)
        {
          make_element (read, isometry, element);
          if (float residual = get_residual (element, range, limit); residual < best.residual)
            best = { residual, domain * FSC_ISOMETRIES + isometry };
        }
    }
  if (inside)
    problem.best[index] = best;
}
}

bool
search_by_thread (const Problem &problem, FscKernel kernel, int block_side, FscStopwatch &watch,
                  GError **error)
{
  const FscPlan &plan = problem.plan;
  auto function = kernel == FSC_KERNEL_SHARED    ? search<FSC_KERNEL_SHARED>
                  : kernel == FSC_KERNEL_TEXTURE ? search<FSC_KERNEL_TEXTURE>
                                                 : search<FSC_KERNEL_GLOBAL>;
  dim3 grid (fsc_divide_up (plan.x.ranges, block_side), fsc_divide_up (plan.y.ranges, block_side));
  cudaResourceDesc resource = { cudaResourceTypeLinear };
  cudaTextureDesc reading = {};
  cudaTextureObject_t texture;

  resource.res.linear.devPtr = const_cast<gint32 *> (problem.canvas);
  resource.res.linear.desc = cudaCreateChannelDesc<gint32> ();
  resource.res.linear.sizeInBytes = sizeof (gint32) * plan.x.extent * plan.y.extent;
  if (!fsc_cuda_check (cudaCreateTextureObject (&texture, &resource, &reading, nullptr), error))
    return false;
  watch.start ();
  for (int first = 0; first < plan.domains; first += LAUNCH_DOMAINS)
    function<<<grid, dim3 (block_side, block_side), 0, fsc_cuda_stream ()>>> (
        problem, texture, first, MIN (first + LAUNCH_DOMAINS, plan.domains));

  bool finished = fsc_cuda_finish (error);

  cudaDestroyTextureObject (texture);
  return finished;
}
}
