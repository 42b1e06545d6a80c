/* Finding the domains that a range resembles, for host code and kernels alike. A domain may be
 * turned half a circle; the other isometries add nothing to a search as local as this. */
#pragma once

#include "codec/zoom/doubling-buffers.h"

#include <math.h>
#include <string.h>

#define FSC_CONTRAST_LIMIT 1.5F

/* Added to energies, in squared grey levels, so that a flat patch divides safely. */
#define FSC_ENERGY_FLOOR 0.01F

#define FSC_PLACE_BITS 4 /* of a column or a row of the search */
#define FSC_HEATS_SIDE (FSC_SEARCH_SIDE / 2)
#define FSC_RANGE_PAIRS (FSC_RANGE_PIXELS / 2)

/* A range less its mean, as half the sums and half the differences of opposite pixels. */
typedef struct
{
  float sums[FSC_RANGE_PAIRS], differences[FSC_RANGE_PAIRS];
} FscRange;

/* Its product with a domain is even + odd, and with the domain turned, even - odd. */
typedef struct
{
  float even, odd;
} FscProduct;

/* Of the 3x3 values around `middle`, `step` apart. */
FSC_INLINE float
fsc_patch_get_mean (const float *middle, int step)
{
  float sum = 0;

  for (int i = 0; i < FSC_RANGE_PIXELS; i++)
    sum += middle[(gssize)step * fsc_range_offset (i)];
  return sum / FSC_RANGE_PIXELS;
}

FSC_INLINE float
fsc_patch_get_energy (const float *middle, int step)
{
  float mean = fsc_patch_get_mean (middle, step), energy = FSC_ENERGY_FLOOR;

  for (int i = 0; i < FSC_RANGE_PIXELS; i++)
    {
      float deviation = middle[(gssize)step * fsc_range_offset (i)] - mean;

      energy += fsc_times (deviation, deviation);
    }
  return energy;
}

FSC_INLINE FscRange
fsc_range_load (const float *middle)
{
  float mean = fsc_patch_get_mean (middle, 1);
  FscRange range;

  for (int i = 0; i < FSC_RANGE_PAIRS; i++)
    {
      float first = middle[fsc_range_offset (i)], opposite = middle[-fsc_range_offset (i)];

      range.sums[i] = fsc_times ((first - mean) + (opposite - mean), 0.5F);
      range.differences[i] = fsc_times (first - opposite, 0.5F);
    }
  return range;
}

/* Cells are measured from the middle one, which keeps the precision of a faint, bright patch. */
FSC_INLINE FscProduct
fsc_range_multiply (const FscRange *range, const float *middle_cell)
{
  float twice_middle = *middle_cell + *middle_cell;
  float even[FSC_RANGE_PAIRS], odd[FSC_RANGE_PAIRS];

  FSC_UNROLL_ON_HOST
  for (int i = 0; i < FSC_RANGE_PAIRS; i++)
    {
      int offset = 2 * fsc_range_offset (i);
      float first = middle_cell[offset], opposite = middle_cell[-offset];

      even[i] = fsc_times (range->sums[i], first + opposite - twice_middle);
      odd[i] = fsc_times (range->differences[i], first - opposite);
    }

  FscProduct product
      = { (even[0] + even[1]) + (even[2] + even[3]), (odd[0] + odd[1]) + (odd[2] + odd[3]) };

  return product;
}

/* From a range to the middle cell of a candidate, in a window. */
FSC_INLINE int
fsc_candidate_offset (int column, int row)
{
  return (row - FSC_SEARCH_SIDE / 2) * FSC_WINDOW_SIDE + column - FSC_SEARCH_SIDE / 2;
}

/* A key that grows with the share of the range's energy that a candidate explains, and has the
 * candidate's place in its low bits; so no two keys of a range are equal. */
FSC_INLINE int
fsc_candidate_score (const FscDoublingBuffers *work, const FscRange *range, int index, int column,
                     int row)
{
  int cell = index + fsc_candidate_offset (column, row);
  FscProduct product = fsc_range_multiply (range, work->cells + cell);
  float size = fabsf (product.even) + fabsf (product.odd);
  float contrast = fsc_min (fsc_times (size, work->inverse_energies[cell]), FSC_CONTRAST_LIMIT);
  float explained = fsc_times (contrast, size + size - fsc_times (contrast, work->energies[cell]));
  int bits;

  /* Floats that are not negative have the order of their bits. */
  memcpy (&bits, &explained, sizeof bits);
  return (bits & -(1 << 2 * FSC_PLACE_BITS)) | row << FSC_PLACE_BITS | column;
}

/* Ranking costs as much as scoring, so only the best of a heat is ranked: four candidates half the
 * search apart, which are seldom good together. */
FSC_INLINE int
fsc_heat_score (const FscDoublingBuffers *work, const FscRange *range, int index, int column,
                int row)
{
  int best = 0;

  FSC_UNROLL_ON_HOST
  for (int i = 0; i < 4; i++)
    {
      int key = fsc_candidate_score (work, range, index, column + i % 2 * FSC_HEATS_SIDE,
                                     row + i / 2 * FSC_HEATS_SIDE);

      best = MAX (best, key);
    }
  return best;
}

/* Puts `key` in its place among the best, which lie `stride` apart, the highest first. */
FSC_INLINE void
fsc_ranking_insert (int *best, gsize stride, int key)
{
  for (gsize i = 0; i < FSC_MATCHES; i++)
    {
      int held = best[i * stride];

      best[i * stride] = MAX (held, key);
      key = MIN (held, key);
    }
}

/* Notes the domains that the keys name, each the better way round. */
FSC_INLINE void
fsc_ranking_store (FscDoublingBuffers *work, const FscRange *range, const int *best, gsize stride,
                   int x, int y)
{
  for (gsize i = 0; i < FSC_MATCHES; i++)
    {
      int key = best[i * stride], mask = (1 << FSC_PLACE_BITS) - 1;
      int cell = fsc_window_index (x, y)
                 + fsc_candidate_offset (key & mask, key >> FSC_PLACE_BITS & mask);
      FscProduct product = fsc_range_multiply (range, work->cells + cell);
      int turned = (product.even < 0) != (product.odd < 0);

      work->domains[i][fsc_range_index (x, y)] = turned ? fsc_turned_index (cell) : cell;
    }
}

FSC_INLINE void
fsc_match_range (FscDoublingBuffers *work, int x, int y)
{
  int index = fsc_window_index (x, y);
  FscRange range = fsc_range_load (work->pixels + index);
  int best[FSC_MATCHES] = { 0 };

  for (int row = 0; row < FSC_HEATS_SIDE; row++)
    for (int column = 0; column < FSC_HEATS_SIDE; column++)
      fsc_ranking_insert (best, 1, fsc_heat_score (work, &range, index, column, row));
  fsc_ranking_store (work, &range, best, 1, x, y);
}
