/* From sums to a match: the one copy of the rounding that all back ends share. */
#pragma once

#include "codec/search/plan.h"

#include <math.h>

#define FSC_MAX_OFFSET ((1 << 19) - 1)

/* A block's mean, and the sum of its squared differences from that. */
typedef struct
{
  double mean, energy;
} FscMoments;

/* From the sum and the squares of `count` values less `origin`. */
FSC_INLINE FscMoments
fsc_moments_make (double origin, double sum, double squares, int count)
{
  double mean = sum * (1.0 / count);
  FscMoments moments = { origin + mean, squares - sum * mean };

  return moments;
}

/* Exact, because the sums stay below 2^53. */
FSC_INLINE FscMoments
fsc_range_measure (const gint32 *range, int stride, int size)
{
  gint32 sum = 0;
  gint64 squares = 0;

  for (int y = 0; y < size; y++)
    for (int x = 0; x < size; x++)
      {
        gint32 value = range[y * stride + x] - range[0];

        sum += value;
        squares += (gint64)value * value;
      }
  return fsc_moments_make (range[0], sum, (double)squares, size * size);
}

/* The squared error that `contrast` saves, where r . d is `product` and d . d is `energy`. */
FSC_INLINE double
fsc_fit_get_gain (double contrast, double product, double energy)
{
  return contrast * (2 * product - contrast * energy);
}

/* The match of a range that has no map. */
FSC_INLINE FscMatch
fsc_match_make_flat (double range_mean)
{
  FscMatch match = { 0, 0, (gint32)rint (range_mean), 0, 0 };

  return match;
}

FSC_INLINE FscMatch
fsc_match_make (const FscPool *pool, double range_mean, FscMoments domain, double product,
                int index, int isometry)
{
  double levels = 1 << pool->contrast_bits, limit = pool->contrast_limit;
  double level = domain.energy > 0 ? rint (product * levels / domain.energy) : 0;
  FscMatch match = fsc_match_make_flat (range_mean);

  level = CLAMP (level, -limit, limit);
  if (level == 0)
    return match;

  double contrast = level / levels;
  double offset = rint (range_mean - contrast * domain.mean);

  match.domain = index;
  match.gain = (float)fsc_fit_get_gain (contrast, product, domain.energy);
  match.offset = (gint32)CLAMP (offset, -FSC_MAX_OFFSET, FSC_MAX_OFFSET);
  match.contrast = (gint32)level;
  match.isometry = isometry;
  return match;
}
