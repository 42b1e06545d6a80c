/* What the card can do at best, measured. */
#include "gpu/runtime/mma.cuh"
#include "gpu/runtime/runtime.cuh"

namespace
{
constexpr gsize COPY_BYTES = 256 << 20;
constexpr int ROUNDS = 5;

constexpr int THREADS = 256;
constexpr int BLOCKS_PER_MULTIPROCESSOR = 8;
constexpr int CHAINS = 8;
constexpr int STEPS = 1024;
constexpr double OPERATIONS_PER_PRODUCT = 2 * 16 * 8 * 16;

/* Each warp keeps CHAINS independent products going in its registers, and touches no memory. */
__global__ void
multiply_in_registers (guint32 *out)
{
  guint32 seed = 0x2c00ac00 ^ (threadIdx.x * 0x9e3779b1 & 0x83ff83ff), total = 0;
  uint2 sums[CHAINS] = {};

  for (int step = 0; step < STEPS; step++)
#pragma unroll
    for (int i = 0; i < CHAINS; i++)
      fsc_mma_k16 (sums[i], make_uint4 (seed, seed + 1, seed + 2, seed + 3),
                   make_uint2 (seed + i, seed - i));
  for (uint2 sum : sums)
    total ^= sum.x ^ sum.y;
  if (total == seed)
    *out = total;
}

/* `amount` a second, in the fastest of a few rounds of `work`. */
template <typename Work>
gboolean
measure_rate (double amount, double *rate, GError **error, Work work)
{
  FscStopwatch watch;

  *rate = 0;
  for (int round = 0; round < ROUNDS; round++)
    {
      double milliseconds;

      watch.start ();
      work ();
      if (!watch.stop (&milliseconds, error))
        return FALSE;
      *rate = MAX (*rate, amount / milliseconds * 1000);
    }
  return TRUE;
}
}

gboolean
fsc_cuda_measure_ceilings (FscContext *context, FscCeilings *ceilings, GError **error)
{
  fsc_cuda_enter (context);
  int blocks = fsc_cuda_count_multiprocessors () * BLOCKS_PER_MULTIPROCESSOR;
  double products = (double)blocks * THREADS / FSC_WARP * CHAINS * STEPS;
  cudaStream_t stream = fsc_cuda_stream ();
  FscDeviceArray<guint32> from, to;

  return from.allocate (COPY_BYTES / sizeof (guint32), error)
         && to.allocate (COPY_BYTES / sizeof (guint32), error)
         && fsc_cuda_check (cudaMemsetAsync (from.data, 1, COPY_BYTES, stream), error)
         && measure_rate (
             2.0 * COPY_BYTES, &ceilings->copy_bytes_per_second, error,
             [&] { cudaMemcpyAsync (to.data, from.data, COPY_BYTES, cudaMemcpyDefault, stream); })
         && measure_rate (products * OPERATIONS_PER_PRODUCT, &ceilings->matrix_flops, error,
                          [&] { multiply_in_registers<<<blocks, THREADS, 0, stream>>> (to.data); });
}
