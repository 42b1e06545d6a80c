/* Eight 32-bit lanes, in AVX2 where the including file is built for it and in portable C otherwise.
 * A file that uses them is built both ways, names what it exports with FSC_LANES_NAME, and is
 * chosen at run time by FSC_LANES_CHOOSE. */
#pragma once

#include "codec/base/portable.h"

#include <math.h>

/* These vectors are passed to inlined functions only, so their calling convention is moot. */
#pragma GCC diagnostic ignored "-Wpsabi"

#ifdef __AVX2__
#include <immintrin.h>
#define FSC_LANES_NAME(stem) stem##_avx2
#else
#define FSC_LANES_NAME(stem) stem##_portable
#endif

/* The address of whichever of the two builds of `stem` suits this processor. */
#if defined(__x86_64__) && !defined(FSC_WITHOUT_AVX2)
#define FSC_LANES_CHOOSE(stem)                                                                     \
  (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma") ? &stem##_avx2                \
                                                                     : &stem##_portable)
#else
#define FSC_LANES_CHOOSE(stem) (&stem##_portable)
#endif

#define FSC_LANES 8

/* They may lie at any address that their elements may. */
typedef gint32 FscInts __attribute__ ((vector_size (4 * FSC_LANES), aligned (4), may_alias));
typedef float FscFloats __attribute__ ((vector_size (4 * FSC_LANES), aligned (4), may_alias));

/* Two 16-bit integers in each lane. */
typedef gint16 FscPairs __attribute__ ((vector_size (4 * FSC_LANES), aligned (4), may_alias));

/* Defines `type name parameters` as the instruction, or else as the expression for lane `i`. */
#ifdef __AVX2__
#define FSC_LANEWISE(type, name, parameters, instruction, expression)                              \
  FSC_INLINE type name parameters { return (type)(instruction); }
#else
#define FSC_LANEWISE(type, name, parameters, instruction, expression)                              \
  FSC_INLINE type name parameters                                                                  \
  {                                                                                                \
    type result;                                                                                   \
                                                                                                   \
    for (gsize i = 0; i < FSC_LANES; i++)                                                          \
      result[i] = (expression);                                                                    \
    return result;                                                                                 \
  }
#endif

/* clang-format off */

/* The sum of the products of each lane's two pairs. */
FSC_LANEWISE (FscInts, fsc_pairs_multiply, (FscPairs a, FscPairs b),
              _mm256_madd_epi16 ((__m256i)a, (__m256i)b),
              a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1])

FSC_LANEWISE (FscInts, fsc_ints_abs, (FscInts a), _mm256_abs_epi32 ((__m256i)a), ABS (a[i]))

FSC_LANEWISE (FscInts, fsc_ints_max, (FscInts a, FscInts b),
              _mm256_max_epi32 ((__m256i)a, (__m256i)b), MAX (a[i], b[i]))

/* `a` in the lanes where the comparison `mask` holds, and `b` in the others. */
FSC_LANEWISE (FscInts, fsc_ints_select, (FscInts mask, FscInts a, FscInts b),
              _mm256_blendv_ps ((__m256)b, (__m256)a, (__m256)mask), mask[i] ? a[i] : b[i])

FSC_LANEWISE (FscInts, fsc_floats_round, (FscFloats a), _mm256_cvtps_epi32 (a),
              (gint32)(a[i] + copysignf (0.5F, a[i])))

FSC_LANEWISE (FscFloats, fsc_floats_min, (FscFloats a, FscFloats b), _mm256_min_ps (a, b),
              MIN (a[i], b[i]))

FSC_LANEWISE (FscFloats, fsc_floats_max, (FscFloats a, FscFloats b), _mm256_max_ps (a, b),
              MAX (a[i], b[i]))

FSC_LANEWISE (FscFloats, fsc_floats_sqrt, (FscFloats a), _mm256_sqrt_ps (a), sqrtf (a[i]))

/* clang-format on */

/* Bit i is set where the comparison `mask` holds in lane i. */
FSC_INLINE int
fsc_ints_get_bits (FscInts mask)
{
#ifdef __AVX2__
  return _mm256_movemask_ps ((__m256)mask);
#else
  int bits = 0;

  for (int i = 0; i < FSC_LANES; i++)
    bits |= mask[i] & 1 << i;
  return bits;
#endif
}

/* The largest of the lanes, in all of them. */
FSC_INLINE FscFloats
fsc_floats_get_largest (FscFloats a)
{
#ifdef __AVX2__
  a = _mm256_max_ps (a, _mm256_permute2f128_ps (a, a, 1));
  a = _mm256_max_ps (a, _mm256_permute_ps (a, _MM_SHUFFLE (1, 0, 3, 2)));
  return _mm256_max_ps (a, _mm256_permute_ps (a, _MM_SHUFFLE (2, 3, 0, 1)));
#else
  float largest = a[0];

  for (int i = 1; i < FSC_LANES; i++)
    largest = MAX (largest, a[i]);
  return (FscFloats){ 0 } + largest;
#endif
}

/* Lanes that each hold two values, which fit 16 bits. */
FSC_INLINE FscPairs
fsc_pairs_pack (FscInts first, FscInts second)
{
  return (FscPairs)((first & 0xffff) | second * 0x10000);
}

/* Keeps `pairs` in a register: the compiler would rather load it again for each use. */
FSC_INLINE FscPairs
fsc_pairs_hold (FscPairs pairs)
{
#ifdef __AVX2__
  __asm__("" : "+x"(pairs));
#endif
  return pairs;
}

/* The same pair, as fsc_pairs_pack () lays it out, in every lane. */
FSC_INLINE FscPairs
fsc_pairs_repeat (gint32 pair)
{
  return (FscPairs)((FscInts){ 0 } + pair);
}
