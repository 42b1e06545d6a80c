/* Every stage is written once, for a warp: 32 threads on a card, and one thread on the host, where
 * the compiler makes vectors of the loops. Outside those loops all threads of a warp compute the
 * same values. What one thread writes, the others may read after fsc_warp_sync ().
 *
 * A kernel for small blocks sets FSC_WARP_SIZE lower. A full warp then holds several subwarps, each
 * of which is a warp to the stages, and one instruction serves several blocks. */
#pragma once

#include "codec/base/portable.h"

#include <math.h>
#include <stdlib.h>

#ifdef __CUDACC__

#ifndef FSC_WARP_SIZE
#define FSC_WARP_SIZE 32
#endif
#define FSC_FULL_WARP_SIZE 32

/* All is inlined, so that a block's size is a constant and its state stays in registers. */
#define FSC_STAGE static __device__ __forceinline__
#define FSC_ROUTINE FSC_STAGE

#define FSC_WARP_LOOP(i, count)                                                                    \
  for (int i##_first = 0; i##_first < (count); i##_first += FSC_WARP_SIZE)                         \
    if (int i = i##_first + fsc_warp_rank (); i >= (count))                                        \
      ;                                                                                            \
    else
#define FSC_EACH(i, count) _Pragma ("unroll 4") FSC_WARP_LOOP (i, count)
#define FSC_EACH_PIXEL(x, y, level)                                                                \
  FSC_EACH (pixel, 1 << 2 * (level))                                                               \
    if (int x = fsc_warp_rank () & ((1 << (level)) - 1),                                           \
        y = (pixel_first >> (level)) + (fsc_warp_rank () >> (level));                              \
        true)

/* For a long body, or a count that is no constant. */
#define FSC_EACH_ROLLED(i, count)                                                                  \
  FSC_ROLLED                                                                                       \
  FSC_WARP_LOOP (i, count)

#define fsc_full_warp_rank() ((int)(threadIdx.x % FSC_FULL_WARP_SIZE))
#define fsc_warp_rank() ((int)(threadIdx.x % FSC_WARP_SIZE))
#define fsc_warp_mask() (~0U >> (32 - FSC_WARP_SIZE) << (fsc_full_warp_rank () & -FSC_WARP_SIZE))
#define fsc_warp_sync() __syncwarp (fsc_warp_mask ())
#define fsc_warp_read(value, rank) __shfl_sync (fsc_warp_mask (), value, rank, FSC_WARP_SIZE)
#define fsc_full_warp_sync() __syncwarp ()
#define fsc_full_warp_ballot(holds) __ballot_sync (~0U, holds)

#include "codec/fractal/stages/warp-sums.cuh"

/* For a pixel that another warp of the same launch may have written. */
#define fsc_load_fresh(pointer) __ldcg (pointer)
#define fsc_load_either(fixed, pointer) ((fixed) ? __ldg (pointer) : __ldcg (pointer))
#define fsc_atomic_add(pointer, value) atomicAdd (pointer, value)
#define fsc_atomic_add_64(pointer, value)                                                          \
  atomicAdd ((unsigned long long *)(pointer), (unsigned long long)(value))
#define fsc_float_to_bits(value) __float_as_int (value)
#define fsc_float_from_bits(bits) __int_as_float (bits)
#define fsc_find_lowest_bit(value) (__ffs (value) - 1)
#define fsc_divide_roughly(dividend, divisor) __fdividef (dividend, divisor)

#else

#define FSC_WARP_SIZE 1
#define FSC_FULL_WARP_SIZE 1
#define FSC_STAGE FSC_INLINE

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define FSC_EACH(i, count) for (int i = 0; i < (count); i++)
#define FSC_EACH_PIXEL(x, y, level)                                                                \
  for (int y = 0; y < 1 << (level); y++)                                                           \
    FSC_INDEPENDENT                                                                                \
  FSC_ROLLED                                                                                       \
  for (int x = 0; x < 1 << (level); x++)
// NOLINTEND(bugprone-macro-parentheses)
#define FSC_EACH_ROLLED FSC_EACH

/* What is too large to repeat wherever it is called. */
#define FSC_ROUTINE static __attribute__ ((noinline, unused))

#define fsc_warp_rank() 0
#define fsc_warp_sync() ((void)0)
#define fsc_warp_sum(value) (value)
#define fsc_warp_min(value) (value)
#define fsc_warp_prefix_sum(value) (value)
#define fsc_warp_read(value, rank) (value)
#define fsc_full_warp_rank() 0
#define fsc_full_warp_sync() ((void)0)
#define fsc_full_warp_ballot(holds) ((holds) ? 1U : 0U)
#define fsc_full_warp_max(value) (value)

#define fsc_load_fresh(pointer) (*(pointer))
#define fsc_load_either(fixed, pointer) (*(pointer))
#define fsc_atomic_add(pointer, value) __atomic_fetch_add (pointer, value, __ATOMIC_RELAXED)
#define fsc_atomic_add_64 fsc_atomic_add
#define fsc_find_lowest_bit(value) __builtin_ctz (value)
#define fsc_divide_roughly(dividend, divisor) ((dividend) / (divisor))

typedef union
{
  float value;
  int bits;
} FscFloatBits;

#define fsc_float_to_bits(number) ((FscFloatBits){ .value = (number) }.bits)
#define fsc_float_from_bits(pattern) ((FscFloatBits){ .bits = (pattern) }.value)

#endif

#define FSC_SUBWARPS (FSC_FULL_WARP_SIZE / FSC_WARP_SIZE)
#define fsc_subwarp_index() (fsc_full_warp_rank () / FSC_WARP_SIZE)

/* A copy of a function for each size of block, whose loops have known lengths. A card makes its
 * copies of whole leaves, and AVX2 of the routines within them. */
#define FSC_COPY_BY_LEVEL(level, function, ...)                                                    \
  ((level) == 2   ? function (__VA_ARGS__, 2)                                                      \
   : (level) == 3 ? function (__VA_ARGS__, 3)                                                      \
   : (level) == 4 ? function (__VA_ARGS__, 4)                                                      \
                  : function (__VA_ARGS__, 5))
#define FSC_PASS_LEVEL(level, function, ...) function (__VA_ARGS__, level)

#ifdef __CUDACC__
#define FSC_LEAF_WITH_LEVEL FSC_COPY_BY_LEVEL
#else
#define FSC_LEAF_WITH_LEVEL FSC_PASS_LEVEL
#endif

#if defined(__AVX2__) && !defined(__CUDACC__) && !defined(__SANITIZE_ADDRESS__)
#define FSC_WITH_LEVEL FSC_COPY_BY_LEVEL
#else
#define FSC_WITH_LEVEL FSC_PASS_LEVEL
#endif

/* Before a statement that one thread is to run. */
#define FSC_ONCE if (fsc_warp_rank () == 0)

/* Of whole, aligned words. */
FSC_STAGE void
fsc_warp_clear (gpointer memory, int size)
{
#ifdef __CUDACC__
  FSC_EACH_ROLLED (i, size / 4)
    ((guint32 *)memory)[i] = 0;
  fsc_warp_sync ();
#else
  memset (memory, 0, size);
#endif
}

/* Takes `count` elements from an array that many warps fill, and returns the first. All threads
 * add: after an atomic operation in a branch, the compiler takes them to have parted. */
FSC_STAGE guint32
fsc_warp_reserve (guint32 *used, guint32 count)
{
  return fsc_warp_read (fsc_atomic_add (used, fsc_warp_rank () == 0 ? count : 0), 0);
}

/* Makes `cost` the least of any thread's, and `choice` the lowest that has it. */
FSC_STAGE void
fsc_warp_keep_least (float *cost, int *choice)
{
  float own = *cost;

  *cost = fsc_warp_min (own);

  int candidate = own == *cost ? *choice : G_MAXINT;

  *choice = fsc_warp_min (candidate);
}
