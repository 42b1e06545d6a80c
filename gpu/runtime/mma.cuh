/* The matrix units, through mma.sync: a warp adds A (16 rows) times B (8 columns) to a tile of
 * sums.
 *
 * With g = lane / 4 and t = lane % 4, a lane holds, two halves to a word:
 *   of A     rows g (x) and g + 8 (y), at depths 2t and 2t + 1; z and w are the same 8 deeper
 *   of B     column g, at depths 2t and 2t + 1; y is the same 8 deeper
 *   of sums  columns 2t and 2t + 1 of row g, then of row g + 8: two words of halves, or four floats
 * The order of the depths is free where A and B agree, so a lane may simply load the t-th quarter
 * of its vector. Float sums of small integers are exact. */
#pragma once

#include <cuda_fp16.h>

constexpr int FSC_WARP = 32;
constexpr unsigned FSC_WHOLE_WARP = 0xffffffff;

static __device__ __forceinline__ unsigned
fsc_halves_to_word (__half2 halves)
{
  return *reinterpret_cast<unsigned *> (&halves);
}

static __device__ __forceinline__ __half2
fsc_word_to_halves (unsigned word)
{
  return *reinterpret_cast<__half2 *> (&word);
}

static __device__ __forceinline__ void
fsc_mma_k8 (uint2 &sums, uint2 a, unsigned b)
{
  asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3}, {%4}, {%0,%1};"
      : "+r"(sums.x), "+r"(sums.y)
      : "r"(a.x), "r"(a.y), "r"(b));
}

static __device__ __forceinline__ void
fsc_mma_k8 (float4 &sums, uint2 a, unsigned b)
{
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
      : "r"(a.x), "r"(a.y), "r"(b));
}

#if __CUDA_ARCH__ >= 800
static __device__ __forceinline__ void
fsc_mma_k16 (uint2 &sums, uint4 a, uint2 b)
{
  asm("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%0,%1};"
      : "+r"(sums.x), "+r"(sums.y)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}

static __device__ __forceinline__ void
fsc_mma_k16 (float4 &sums, uint4 a, uint2 b)
{
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}
#else
/* Turing has only the shallower product. */
template <typename Sums>
static __device__ __forceinline__ void
fsc_mma_k16 (Sums &sums, uint4 a, uint2 b)
{
  fsc_mma_k8 (sums, make_uint2 (a.x, a.y), b.x);
  fsc_mma_k8 (sums, make_uint2 (a.z, a.w), b.y);
}
#endif
