/* How sharp and how noisy an image is around a pixel: the strengths of differences of rising order.
 * The back ends share it. */
#pragma once

#include "codec/zoom/doubling-buffers.h"

#include <math.h>
#include <string.h>

FSC_INLINE float
fsc_second_difference (float before, float at, float after)
{
  return (before - at) + (after - at);
}

FSC_INLINE float
fsc_get_second_difference (const float *at, ptrdiff_t step)
{
  return fsc_second_difference (at[-step], *at, at[step]);
}

/* The second difference along `across` of that along `down`. */
FSC_INLINE float
fsc_get_fourth_difference (const float *at, ptrdiff_t across, ptrdiff_t down)
{
  return fsc_second_difference (fsc_get_second_difference (at - across, down),
                                fsc_get_second_difference (at, down),
                                fsc_get_second_difference (at + across, down));
}

FSC_INLINE float
fsc_get_sixth_difference (const float *at, ptrdiff_t along, ptrdiff_t other)
{
  return fsc_second_difference (fsc_get_fourth_difference (at - along, along, other),
                                fsc_get_fourth_difference (at, along, other),
                                fsc_get_fourth_difference (at + along, along, other));
}

/* Square roots are summed, so that a few edges do not hide the noise. */
FSC_INLINE FscBands
fsc_bands_measure (const float *at)
{
  const ptrdiff_t down = FSC_WINDOW_SIDE;
  FscBands bands = { {
      fabsf (at[1] - at[-1]) + fabsf (at[down] - at[-down]),
      fsc_get_second_difference (at, 1),
      fsc_get_second_difference (at, down),
      fsc_get_fourth_difference (at, 1, 1),
      fsc_get_fourth_difference (at, down, down),
      fsc_get_fourth_difference (at, 1, down),
      fsc_get_sixth_difference (at, 1, 1),
      fsc_get_sixth_difference (at, down, down),
  } };

  for (int i = 0; i < FSC_BANDS; i++)
    bands.strengths[i] = sqrtf (fabsf (bands.strengths[i]));
  return bands;
}

/* The mean along one axis of the square in which bands are pooled. */
FSC_INLINE FscBands
fsc_bands_pool (const FscBands *middle, ptrdiff_t step)
{
  FscBands sum = { { 0 } };

  for (int k = -FSC_POOL_RADIUS; k <= FSC_POOL_RADIUS; k++)
    for (int i = 0; i < FSC_BANDS; i++)
      sum.strengths[i] += middle[k * step].strengths[i];
  for (int i = 0; i < FSC_BANDS; i++)
    sum.strengths[i] = fsc_times (sum.strengths[i], 1.0F / (2 * FSC_POOL_RADIUS + 1));
  return sum;
}

/* Within 0.09 of log2f (), and unlike it the same on every back end. */
FSC_INLINE float
fsc_rough_log2 (float value)
{
  int bits;

  memcpy (&bits, &value, sizeof bits);
  return fsc_times ((float)(bits - (127 << 23)), 1.0F / (1 << 23));
}
