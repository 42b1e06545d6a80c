/* matrix.h in AVX2, which multiplies two pairs of 16 bits in a lane. */
#pragma once

#include "codec/bounded/stream.h"
#include "codec/bounded/warp.h"
#include "codec/search/lanes.h"

#define FSC_ROW_VECTORS (FSC_TERMS / FSC_LANES)
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define FSC_FOR_ROW_VECTORS(v)                                                                     \
  FSC_UNROLLED                                                                                     \
  for (int v = 0; (v) < FSC_ROW_VECTORS; (v)++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct
{
  FscInts rows[FSC_TERMS][FSC_ROW_VECTORS];
  FscPairs scaled[FSC_TERMS / 2][FSC_ROW_VECTORS]; /* two rows in each */
} FscMomentMatrix;

/* The 64-bit products of the even lanes, and of the odd ones. */
#define fsc_multiply_even(a, b) _mm256_mul_epi32 ((__m256i)(a), (__m256i)(b))
#define fsc_get_odd(a) _mm256_srli_epi64 ((__m256i)(a), 32)

/* Fills every run of four lanes with the same four values. */
FSC_INLINE __m256i
fsc_lanes_gather_four (const gint32 *values, const gint32 *offsets)
{
  __m256i first = _mm256_blend_epi32 (_mm256_set1_epi32 (values[offsets[0]]),
                                      _mm256_set1_epi32 (values[offsets[1]]), 0xaa);
  __m256i second = _mm256_blend_epi32 (_mm256_set1_epi32 (values[offsets[2]]),
                                       _mm256_set1_epi32 (values[offsets[3]]), 0xaa);

  return _mm256_blend_epi32 (first, second, 0xcc);
}

/* A load and a blend for each lane: many processors take longer over the gather instruction. */
FSC_INLINE FscInts
fsc_lanes_gather (const gint32 *values, const gint32 *offsets)
{
  return (FscInts)_mm256_blend_epi32 (fsc_lanes_gather_four (values, offsets),
                                      fsc_lanes_gather_four (values, offsets + 4), 0xf0);
}

FSC_INLINE void
fsc_vector_gather (gint32 *vector, const gint32 *values, const gint32 *offsets)
{
  FSC_FOR_ROW_VECTORS (v)
    ((FscInts *)vector)[v] = fsc_lanes_gather (values, offsets + (gsize)v * FSC_LANES);
}

FSC_INLINE gint64
fsc_vector_multiply_wide (const gint32 *a, const gint32 *b)
{
  __m256i sum = { 0 };

  FSC_FOR_ROW_VECTORS (v)
    {
      FscInts x = ((const FscInts *)a)[v], y = ((const FscInts *)b)[v];

      sum += fsc_multiply_even (x, y) + fsc_multiply_even (fsc_get_odd (x), fsc_get_odd (y));
    }

  __m128i half = _mm256_castsi256_si128 (sum) + _mm256_extracti128_si256 (sum, 1);

  return half[0] + half[1];
}

FSC_INLINE int
fsc_predictor_add_moments (FscMomentMatrix *matrix, gint64 *product,
                           const gint32 (*moments)[FSC_TERMS][FSC_TERMS], const gint32 *vector,
                           gint32 *shared)
{
  __m256i even[FSC_ROW_VECTORS] = { { 0 } }, odd[FSC_ROW_VECTORS] = { { 0 } };
  FscInts largest = { 0 };
  int result = 0;

  for (int i = 0; i < FSC_TERMS; i++)
    FSC_FOR_ROW_VECTORS (v)
      {
        FscInts sum = ((const FscInts *)moments[0][i])[v] + ((const FscInts *)moments[1][i])[v]
                      + ((const FscInts *)moments[2][i])[v];

        matrix->rows[i][v] = sum;
        largest = fsc_ints_max (largest, sum);
        even[v] += fsc_multiply_even (sum, _mm256_set1_epi32 (vector[i]));
        odd[v] += fsc_multiply_even (fsc_get_odd (sum), _mm256_set1_epi32 (vector[i]));
      }
  FSC_FOR_ROW_VECTORS (v)
    for (int j = 0; j < FSC_LANES / 2; j++)
      {
        product[v * FSC_LANES + 2 * j] += even[v][j];
        product[v * FSC_LANES + 2 * j + 1] += odd[v][j];
      }
  for (int j = 0; j < FSC_LANES; j++)
    result = MAX (result, largest[j]);
  return result;
}

FSC_INLINE FscPairs
fsc_predictor_pack (FscInts first, FscInts second)
{
  return (FscPairs)_mm256_blend_epi16 ((__m256i)first, _mm256_slli_epi32 ((__m256i)second, 16),
                                       0xaa);
}

FSC_INLINE void
fsc_predictor_scale_matrix (FscMomentMatrix *matrix, int shift)
{
  int half = 1 << shift >> 1;

  for (int i = 0; i < FSC_TERMS; i += 2)
    FSC_FOR_ROW_VECTORS (v)
      matrix->scaled[i / 2][v] = fsc_predictor_pack ((matrix->rows[i][v] + half) >> shift,
                                                     (matrix->rows[i + 1][v] + half) >> shift);
}

FSC_INLINE void
fsc_predictor_multiply (gint32 *product, const FscMomentMatrix *matrix, const gint32 *vector,
                        gint32 *shared)
{
  const FscInts *from = (const FscInts *)vector;
  FscInts sums[FSC_ROW_VECTORS] = { { 0 } };

  for (int v = 0; v < FSC_ROW_VECTORS; v += 2)
    ((FscInts *)shared)[v / 2] = (FscInts)_mm256_permute4x64_epi64 (
        _mm256_packs_epi32 ((__m256i)from[v], (__m256i)from[v + 1]), 0xd8);
  for (int i = 0; i < FSC_TERMS / 2; i++)
    FSC_FOR_ROW_VECTORS (v)
      sums[v] += fsc_pairs_multiply (matrix->scaled[i][v], fsc_pairs_repeat (shared[i]));
  memcpy (product, sums, sizeof sums);
}

/* Doubles hold these products exactly. */
FSC_INLINE void
fsc_predictor_subtract (gint32 *residual, const gint32 *product, int length)
{
  __m256d factor = _mm256_set1_pd (length / 65536.0), limit = _mm256_set1_pd (1 << 29);

  FSC_UNROLLED
  for (int j = 0; j < FSC_TERMS; j += 4)
    {
      __m256d taken = _mm256_floor_pd (
          factor * _mm256_cvtepi32_pd (_mm_loadu_si128 ((const __m128i *)&product[j])));
      __m256d left = _mm256_cvtepi32_pd (_mm_loadu_si128 ((const __m128i *)&residual[j])) - taken;

      _mm_storeu_si128 ((__m128i *)&residual[j],
                        _mm256_cvtpd_epi32 (_mm256_max_pd (_mm256_min_pd (left, limit), -limit)));
    }
}

FSC_INLINE void
fsc_predictor_learn (gint32 (*moments)[FSC_TERMS], const gint32 (*kept)[FSC_TERMS], int count,
                     int ageing)
{
  gint32 pairs[FSC_CELL_WIDTH / 2][FSC_TERMS];
  FscInts none = { 0 };

  for (int k = 0; k < FSC_CELL_WIDTH; k += 2)
    FSC_FOR_ROW_VECTORS (v)
      ((FscPairs *)pairs[k / 2])[v]
          = fsc_predictor_pack (k < count ? ((const FscInts *)kept[k])[v] : none,
                                k + 1 < count ? ((const FscInts *)kept[k + 1])[v] : none);
  for (int i = 0; i < FSC_TERMS; i++)
    FSC_FOR_ROW_VECTORS (v)
      {
        FscInts *row = (FscInts *)moments[i], sum = row[v] - (row[v] >> 4) * ageing;

        FSC_UNROLLED
        for (int k = 0; k < FSC_CELL_WIDTH / 2; k++)
          sum += fsc_pairs_multiply (((FscPairs *)pairs[k])[v], fsc_pairs_repeat (pairs[k][i]));
        row[v] = sum;
      }
}
