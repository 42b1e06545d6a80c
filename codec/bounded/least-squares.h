/* The predictor: weighted least squares over the samples decoded nearby, solved for each cell by a
 * few steps of conjugate gradients. Weights have 12 fractional bits. A lane holds one term. */
#pragma once

#if defined(__AVX2__) && !defined(__CUDACC__)
#include "codec/bounded/matrix-avx2.h"
#else
#include "codec/bounded/matrix.h"
#endif

#define FSC_PREDICTOR_STEPS 5
#define FSC_PREDICTOR_RIDGE 8192
#define FSC_PREDICTOR_DAMPING 16384

FSC_WARP_INLINE gint64
fsc_predictor_dot (const gint32 *a, const gint32 *b)
{
  return fsc_warp_sum_wide (fsc_vector_multiply_wide (a, b));
}

/* All ones for a feature, and 0 for the target. A condition would keep a loop from being
 * vectorised. */
FSC_WARP_INLINE int
fsc_predictor_mask_features (int term)
{
  return (term - (FSC_TERMS - 1)) >> 31;
}

/* Scales a vector, which is below 2^31, so that its largest element has 11 bits. */
FSC_WARP_INLINE void
fsc_predictor_normalise (gint32 *scaled, const gint32 *vector)
{
  int largest = 1;

  FSC_FOR_VECTOR (j)
    largest = MAX (largest, ABS (FSC_AT (vector, j)));

  int shift = fsc_count_bits (fsc_warp_max (largest)) - 11;
  int down = MAX (shift, 0), up = MAX (-shift, 0);

  FSC_FOR_VECTOR (j)
    FSC_AT (scaled, j) = (FSC_AT (vector, j) >> down) * (1 << up);
}

/* Moves `weights` towards the solution for the moments of three cells, from `moments` on. The
 * residual comes from the exact moments; the steps use them cut to 14 bits, so that a product with
 * a direction fits in 32. */
FSC_WARP_INLINE void
fsc_predictor_solve (gint32 *weights, const gint32 (*moments)[FSC_TERMS][FSC_TERMS], gint32 *shared)
{
  FscMomentMatrix matrix;
  gint32 residual[FSC_VECTOR_SLOTS];
  gint32 direction[FSC_VECTOR_SLOTS], product[FSC_VECTOR_SLOTS], start[FSC_VECTOR_SLOTS];
  gint32 change[FSC_VECTOR_SLOTS];
  gint64 exact[FSC_VECTOR_SLOTS];

  FSC_FOR_VECTOR (j)
    {
      FSC_AT (start, j) = FSC_AT (weights, j) - (4096 & ~fsc_predictor_mask_features (j));
      FSC_AT (exact, j) = (gint64)FSC_PREDICTOR_RIDGE * FSC_AT (start, j);
      FSC_AT (change, j) = 0;
    }

  int largest = fsc_predictor_add_moments (&matrix, exact, moments, start, shared);
  int shift = fsc_count_bits (largest + FSC_PREDICTOR_RIDGE + FSC_PREDICTOR_DAMPING) - 14;
  int diagonal = ((FSC_PREDICTOR_RIDGE + FSC_PREDICTOR_DAMPING) >> shift) + 2;

  fsc_predictor_scale_matrix (&matrix, shift);
  FSC_FOR_VECTOR (j)
    FSC_AT (residual, j) = (int)fsc_clamp_wide (-FSC_AT (exact, j) >> shift, 1 << 29)
                           & fsc_predictor_mask_features (j);
  fsc_predictor_normalise (direction, residual);

  for (int step = 1;; step++)
    {
      fsc_predictor_multiply (product, &matrix, direction, shared);
      FSC_FOR_VECTOR (j)
        FSC_AT (product, j) = (FSC_AT (product, j) + diagonal * FSC_AT (direction, j))
                              & fsc_predictor_mask_features (j);

      gint64 curvature = fsc_predictor_dot (direction, product),
             slope = fsc_predictor_dot (direction, residual);

      if (curvature <= 0)
        break;

      int length = fsc_divide_within (slope * 65536, curvature, 1 << 19);

      FSC_FOR_VECTOR (j)
        FSC_AT (change, j) += length * FSC_AT (direction, j) >> 8;
      if (step == FSC_PREDICTOR_STEPS)
        break;
      fsc_predictor_subtract (residual, product, length);
      fsc_predictor_normalise (start, residual);

      int overlap
          = fsc_divide_within (fsc_predictor_dot (start, product) * 4096, curvature, 1 << 18);

      FSC_FOR_VECTOR (j)
        FSC_AT (start, j) = FSC_AT (start, j) * 4096 - overlap * FSC_AT (direction, j);
      fsc_predictor_normalise (direction, start);
    }
  FSC_FOR_VECTOR (j)
    FSC_AT (weights, j) = fsc_clamp (
        FSC_AT (weights, j) + fsc_shift_rounded (FSC_AT (change, j), 8), -32767, 32767);
}

/* Gives the weights to predict with in `cell`. A fit to a few hundred samples is noisy, so it is
 * averaged with those of the frame before, or else with its neighbours. */
FSC_WARP_INLINE void
fsc_predictor_fit_cell (gint32 *weights, FscStreamState *state, FscStreamScratch *scratch, int cell,
                        const gint16 *guide_row)
{
  gint32 other[FSC_VECTOR_SLOTS];

  FSC_FOR_VECTOR (j)
    {
      FSC_AT (weights, j) = (state->fitted[cell][j] + state->fitted[cell + 1][j]) >> 1;
      FSC_AT (other, j) = (state->fitted[cell][j] + state->fitted[cell + 2][j]) >> 1;
    }
  if (guide_row)
    FSC_FOR_VECTOR (j)
      {
        FSC_AT (other, j) = guide_row[cell * FSC_TERMS + j];
        FSC_AT (weights, j) = (FSC_AT (weights, j) + FSC_AT (other, j)) >> 1;
      }
  fsc_predictor_solve (weights, &state->moments[cell], scratch->direction);
  FSC_FOR_VECTOR (j)
    {
      fsc_prefetch (state->moments[MIN (cell + 3, FSC_CELLS + 1)][j]);
      state->fitted[cell + 1][j] = FSC_AT (weights, j);
      FSC_AT (weights, j) = (FSC_AT (weights, j) + FSC_AT (other, j)) >> 1;
      state->applied[cell * FSC_TERMS + j] = FSC_AT (weights, j);
    }
}

/* Keeps a sample's terms, times `inverse_scale` / 2^22 or as much less as fits them in 11 bits.
 * The moments of a cell then stay near 2^28 at most. */
FSC_WARP_INLINE void
fsc_predictor_keep (gint32 *kept, gint32 *terms, int target, int inverse_scale)
{
  int largest = 1;

  FSC_FOR_VECTOR (j)
    {
      FSC_AT (terms, j) += target & ~fsc_predictor_mask_features (j);
      largest = MAX (largest, ABS (FSC_AT (terms, j)));
    }

  int excess = fsc_count_bits_wide ((gint64)fsc_warp_max (largest) * inverse_scale) - 33;
  int factor = inverse_scale >> (3 + MAX (excess, 0));

  FSC_FOR_VECTOR (j)
    kept[j] = fsc_shift_rounded (FSC_AT (terms, j) * factor, 19);
}
