/* One source for a warp and for a processor. On a card the 32 lanes of a warp code one stream: each
 * holds one element of every vector, and all hold the same scalars. On a processor a loop takes the
 * lanes' place, and the compiler vectorises it. */
#pragma once

#include "codec/base/portable.h"

#define FSC_WARP_SIZE 32

#ifdef __CUDACC__

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#define FSC_WARP_INLINE static __device__ __forceinline__
#define FSC_UNROLLED _Pragma ("unroll")
#define FSC_ROWS_UNROLLED FSC_UNROLLED

/* A block is one warp. */
#define FSC_FOR_LANES(i, count) for (int i = threadIdx.x; i < (count); i += FSC_WARP_SIZE)
#define FSC_FOR_VECTOR(i) if ([[maybe_unused]] int i = threadIdx.x; true)
#define FSC_FOR_HALF_VECTOR(i)                                                                     \
  FSC_FOR_VECTOR (i)                                                                               \
    if (i < FSC_WARP_SIZE / 2)
#define FSC_VECTOR_SLOTS 1
#define FSC_AT(vector, i) ((vector)[0])
#define FSC_IS_FIRST_LANE (threadIdx.x == 0)

#define fsc_warp()                                                                                 \
  cooperative_groups::tiled_partition<FSC_WARP_SIZE> (cooperative_groups::this_thread_block ())
#define fsc_warp_sync() __syncwarp ()
#define fsc_warp_read(vector, i) fsc_warp ().shfl ((vector)[0], i)
#define fsc_warp_sum(value)                                                                        \
  cooperative_groups::reduce (fsc_warp (), value, cooperative_groups::plus<int> ())
#define fsc_warp_max(value)                                                                        \
  cooperative_groups::reduce (fsc_warp (), value, cooperative_groups::greater<int> ())

/* For terms below 2^50. The card sums 32 bits in one instruction. */
FSC_WARP_INLINE gint64
fsc_warp_sum_wide (gint64 value)
{
  return (gint64)fsc_warp_sum ((int)(value >> 25)) * (1 << 25)
         + fsc_warp_sum ((int)value & ((1 << 25) - 1));
}

/* The card divides 64 bits slowly. An estimate is within 1 of the quotient, and the remainder says
 * which way. */
FSC_WARP_INLINE int
fsc_divide_within (gint64 dividend, gint64 divisor, int limit)
{
  gint64 size = llabs (dividend);
  int quotient = fminf (__fdividef (size, divisor), limit + 1);
  gint64 remainder = size - quotient * divisor;

  quotient = min (quotient + (remainder >= divisor) - (remainder < 0), limit);
  return dividend < 0 ? -quotient : quotient;
}

#define fsc_count_bits(value) (32 - __clz (value))
#define fsc_count_bits_wide(value) (64 - __clzll (value))
#define fsc_count_bits_in_vector(value) fsc_count_bits (value)

#else

#define FSC_WARP_INLINE FSC_INLINE
#define FSC_UNROLLED _Pragma ("GCC unroll 32")

/* Before a loop that only a card unrolls, to keep an array of vectors in registers. */
#define FSC_ROWS_UNROLLED

/* Shares out the indices below `count`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define FSC_FOR_LANES(i, count) for (int i = 0; (i) < (count); (i)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A vector is a local array of FSC_VECTOR_SLOTS. Inside FSC_FOR_VECTOR, FSC_AT is its element. */
#define FSC_FOR_VECTOR(i) FSC_FOR_LANES (i, FSC_WARP_SIZE)
#define FSC_FOR_HALF_VECTOR(i) _Pragma ("GCC unroll 2") FSC_FOR_LANES (i, FSC_WARP_SIZE / 2)
#define FSC_VECTOR_SLOTS FSC_WARP_SIZE
#define FSC_AT(vector, i) ((vector)[i])

/* Whether this lane writes what all lanes have computed. */
#define FSC_IS_FIRST_LANE TRUE

/* Stands between one lane's use of memory and another's. */
#define fsc_warp_sync() ((void)0)

/* Any element of a vector, outside FSC_FOR_VECTOR. */
#define fsc_warp_read(vector, i) ((vector)[i])

/* These complete what a loop has accumulated. */
#define fsc_warp_sum(value) (value)
#define fsc_warp_sum_wide(value) (value)
#define fsc_warp_max(value) (value)

/* The quotient, cut towards zero and held within `limit`, which is at most 2^19. */
#define fsc_divide_within(dividend, divisor, limit) fsc_clamp_wide ((dividend) / (divisor), limit)

/* The length in bits of a positive number. */
#define fsc_count_bits(value) (32 - __builtin_clz (value))
#define fsc_count_bits_wide(value) (64 - __builtin_clzll (value))

/* The same below 2^24, which a float holds exactly, in a form that is vectorised. */
FSC_INLINE int
fsc_count_bits_in_vector (int value)
{
  union
  {
    float real;
    gint32 bits;
  } number = { value };

  return (number.bits >> 23) - 126;
}

#endif

FSC_INLINE gint64
fsc_clamp_wide (gint64 value, gint64 limit)
{
  return value < -limit ? -limit : value > limit ? limit : value;
}

/* `value` / 2^bits to the nearest, halves upwards. */
FSC_INLINE int
fsc_shift_rounded (int value, int bits)
{
  return (value + (1 << bits >> 1)) >> bits;
}
