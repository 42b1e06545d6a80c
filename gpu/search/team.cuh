/* A team is LANES neighbouring lanes of a warp that share one block of pixels. */
#pragma once

#include "codec/search/fold.h"
#include "gpu/runtime/mma.cuh"

template <int LANES> struct FscTeam
{
  static __device__ int lane () { return threadIdx.x % LANES; }

  static __device__ unsigned mask ()
  {
    return FSC_WHOLE_WARP >> (FSC_WARP - LANES) << (threadIdx.x % FSC_WARP - lane ());
  }

  /* Every lane gets the result. */
  template <typename T, typename Combine> static __device__ T reduce (T value, Combine combine)
  {
    for (int distance = LANES / 2; distance > 0; distance /= 2)
      value = combine (value, __shfl_xor_sync (mask (), value, distance));
    return value;
  }

  template <typename T> static __device__ T sum (T value)
  {
    return reduce (value, [] (T a, T b) { return a + b; });
  }

  /* As fsc_range_measure (). */
  template <int SIZE> static __device__ FscMoments measure_range (const gint32 *range, int stride)
  {
    int total = 0;
    long long squares = 0;

    for (int i = lane (); i < SIZE * SIZE; i += LANES)
      {
        int value = range[i / SIZE * stride + i % SIZE] - range[0];

        total += value;
        squares += (long long)value * value;
      }
    return fsc_moments_make (range[0], sum (total), (double)sum (squares), SIZE * SIZE);
  }

  /* The energy of a shrunk domain, and the mean of its even parts. */
  static __device__ float measure_domain (const FscLattice &lattice, const float *domain, int size,
                                          float &even_mean)
  {
    int half = size / 2;
    float total = 0, squares = 0;

#pragma unroll 4
    for (int quad = lane (); quad < half * half; quad += LANES)
      {
        float parts[FSC_PARTS];

        fsc_domain_fold (&lattice, domain, size, quad % half, quad / half, parts);
        total += parts[FSC_EVEN];
        for (float part : parts)
          squares += part * part;
      }
    total = sum (total);
    even_mean = total / (half * half);
    return (sum (squares) - total * even_mean) / FSC_PARTS;
  }
};
