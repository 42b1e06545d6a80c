/* The statistics of one block of pixels, which the threads of a cooperative group share out. Each
 * of them gets the result. */
#pragma once

#include "codec/search/fold.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

/* This thread's group of THREADS neighbours in its warp. */
template <int THREADS>
__device__ cg::thread_block_tile<THREADS>
fsc_get_threads ()
{
  return cg::tiled_partition<THREADS> (cg::this_thread_block ());
}

template <int THREADS, typename T>
__device__ T
fsc_sum_across (T value)
{
  return cg::reduce (fsc_get_threads<THREADS> (), value, cg::plus<T> ());
}

/* As fsc_range_measure (). */
template <int THREADS, int SIZE>
__device__ FscMoments
fsc_measure_range (const gint32 *range, int stride)
{
  int total = 0;
  long long squares = 0;

  for (int i = threadIdx.x % THREADS; i < SIZE * SIZE; i += THREADS)
    {
      int value = range[i / SIZE * stride + i % SIZE] - range[0];

      total += value;
      squares += (long long)value * value;
    }
  return fsc_moments_make (range[0], fsc_sum_across<THREADS> (total),
                           (double)fsc_sum_across<THREADS> (squares), SIZE * SIZE);
}

/* The energy of a shrunk domain, and the mean of its even parts. */
template <int THREADS>
__device__ float
fsc_measure_domain (const FscLattice &lattice, const float *domain, int size, float &even_mean)
{
  int half = size / 2;
  float total = 0, squares = 0;

#pragma unroll 4
  for (int quad = threadIdx.x % THREADS; quad < half * half; quad += THREADS)
    {
      float parts[FSC_PARTS];

      fsc_domain_fold (&lattice, domain, size, quad % half, quad / half, parts);
      total += parts[FSC_EVEN];
      for (float part : parts)
        squares += part * part;
    }
  total = fsc_sum_across<THREADS> (total);
  even_mean = total / (half * half);
  return (fsc_sum_across<THREADS> (squares) - total * even_mean) / FSC_PARTS;
}
