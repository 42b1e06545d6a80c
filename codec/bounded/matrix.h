/* The predictor's work on whole matrices, for a warp or any processor. A lane holds one column. */
#pragma once

#include "codec/bounded/stream.h"
#include "codec/bounded/warp.h"

typedef struct
{
  gint32 rows[FSC_TERMS][FSC_VECTOR_SLOTS];
} FscMomentMatrix;

FSC_WARP_INLINE void
fsc_vector_gather (gint32 *vector, const gint32 *values, const gint32 *offsets)
{
  FSC_FOR_VECTOR (j)
    FSC_AT (vector, j) = values[FSC_AT (offsets, j)];
}

/* The dot product, which fsc_warp_sum_wide () completes. */
FSC_WARP_INLINE gint64
fsc_vector_multiply_wide (const gint32 *a, const gint32 *b)
{
  gint64 sum = 0;

  FSC_FOR_VECTOR (j)
    sum += (gint64)FSC_AT (a, j) * FSC_AT (b, j);
  return sum;
}

/* Lets every lane read all of a vector. */
FSC_WARP_INLINE void
fsc_predictor_publish (gint32 *shared, const gint32 *vector)
{
  fsc_warp_sync ();
  FSC_FOR_VECTOR (j)
    shared[j] = FSC_AT (vector, j);
  fsc_warp_sync ();
}

/* Sums the moments of three cells, adds the sum times `vector` to `product`, and returns its
 * largest element. */
FSC_WARP_INLINE int
fsc_predictor_add_moments (FscMomentMatrix *matrix, gint64 *product,
                           const gint32 (*moments)[FSC_TERMS][FSC_TERMS], const gint32 *vector,
                           gint32 *shared)
{
  int largest = 0;

  FSC_ROWS_UNROLLED
  for (int i = 0; i < FSC_TERMS; i++)
    FSC_FOR_VECTOR (j)
      FSC_AT (matrix->rows[i], j) = moments[0][i][j] + moments[1][i][j] + moments[2][i][j];
  fsc_predictor_publish (shared, vector);
  FSC_ROWS_UNROLLED
  for (int i = 0; i < FSC_TERMS; i++)
    FSC_FOR_VECTOR (j)
      {
        FSC_AT (product, j) += (gint64)FSC_AT (matrix->rows[i], j) * shared[i];
        largest = MAX (largest, FSC_AT (matrix->rows[i], j));
      }
  return fsc_warp_max (largest);
}

/* Leaves every element within 16 bits. */
FSC_WARP_INLINE void
fsc_predictor_scale_matrix (FscMomentMatrix *matrix, int shift)
{
  FSC_ROWS_UNROLLED
  for (int i = 0; i < FSC_TERMS; i++)
    FSC_FOR_VECTOR (j)
      FSC_AT (matrix->rows[i], j) = fsc_shift_rounded (FSC_AT (matrix->rows[i], j), shift);
}

/* Of the scaled matrix and a vector of 12 bits. Two sums halve the chain of dependent steps. */
FSC_WARP_INLINE void
fsc_predictor_multiply (gint32 *product, const FscMomentMatrix *matrix, const gint32 *vector,
                        gint32 *shared)
{
  gint32 odd[FSC_VECTOR_SLOTS];

  fsc_predictor_publish (shared, vector);
  FSC_FOR_VECTOR (j)
    FSC_AT (product, j) = FSC_AT (odd, j) = 0;
  FSC_ROWS_UNROLLED
  for (int i = 0; i < FSC_TERMS; i += 2)
    FSC_FOR_VECTOR (j)
      {
        FSC_AT (product, j) += FSC_AT (matrix->rows[i], j) * shared[i];
        FSC_AT (odd, j) += FSC_AT (matrix->rows[i + 1], j) * shared[i + 1];
      }
  FSC_FOR_VECTOR (j)
    FSC_AT (product, j) += FSC_AT (odd, j);
}

/* Takes `length` / 2^16 times `product` from `residual`, and holds it within 2^29. */
FSC_WARP_INLINE void
fsc_predictor_subtract (gint32 *residual, const gint32 *product, int length)
{
  FSC_FOR_VECTOR (j)
    FSC_AT (residual, j) = fsc_clamp_wide (
        FSC_AT (residual, j) - ((gint64)length * FSC_AT (product, j) >> 16), 1 << 29);
}

/* Takes `ageing` sixteenths from a cell's moments, and adds those of the samples kept. */
FSC_WARP_INLINE void
fsc_predictor_learn (gint32 (*moments)[FSC_TERMS], const gint32 (*kept)[FSC_TERMS], int count,
                     int ageing)
{
  FscMomentMatrix sum;

  FSC_ROWS_UNROLLED
  for (int i = 0; i < FSC_TERMS; i++)
    FSC_FOR_VECTOR (j)
      FSC_AT (sum.rows[i], j) = moments[i][j] - (moments[i][j] >> 4) * ageing;
  for (int k = 0; k < count; k++)
    {
      FSC_ROWS_UNROLLED
      for (int i = 0; i < FSC_TERMS; i++)
        FSC_FOR_VECTOR (j)
          FSC_AT (sum.rows[i], j) += kept[k][i] * kept[k][j];
    }
  FSC_ROWS_UNROLLED
  for (int i = 0; i < FSC_TERMS; i++)
    FSC_FOR_VECTOR (j)
      moments[i][j] = FSC_AT (sum.rows[i], j);
}
