/* Two linear filters over the errors nearby, both adapted by normalised least mean squares. One
 * corrects the prediction, with a longer reach and memory than the least-squares fit has. The other
 * estimates the spread, the mean size of the error. Weights have 24 fractional bits. */
#pragma once

#include "codec/bounded/least-squares.h"

#define FSC_TAP_VECTORS (FSC_TAPS / FSC_WARP_SIZE)
#define FSC_MAX_SPREAD (1 << 20)

typedef struct
{
  gint32 correction_weights[FSC_TAP_VECTORS][FSC_VECTOR_SLOTS];
  gint32 spread_weights[FSC_TAP_VECTORS][FSC_VECTOR_SLOTS];
  gint32 offsets[FSC_TAP_VECTORS][FSC_VECTOR_SLOTS];

  /* Of the sample in hand. */
  gint32 inputs[FSC_TAP_VECTORS][FSC_VECTOR_SLOTS]; /* in 64ths of the scale */
  int spread, scale;
  int inverse_scale; /* 2^26 / scale */
} FscErrorFilter;

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define FSC_FOR_TAPS(v, j)                                                                         \
  FSC_UNROLLED                                                                                     \
  for (int v = 0; (v) < FSC_TAP_VECTORS; (v)++)                                                    \
    FSC_FOR_VECTOR (j)
/* NOLINTEND(bugprone-macro-parentheses) */

FSC_WARP_INLINE int
fsc_error_filter_scale (const FscErrorFilter *filter, int value, int limit)
{
  return fsc_shift_rounded (
      fsc_clamp (value, -limit * filter->scale, limit * filter->scale) * filter->inverse_scale, 20);
}

/* Sets the spread and returns the correction. The last two inputs are the activity and a constant.
 */
FSC_WARP_INLINE int
fsc_error_filter_predict (FscErrorFilter *filter, const gint32 *here, int activity, int tolerance)
{
  gint32 sizes[FSC_TAP_VECTORS][FSC_VECTOR_SLOTS];
  gint64 spread = 0;
  int correction = 0;

  FSC_UNROLLED
  for (int v = 0; v < FSC_TAP_VECTORS; v++)
    fsc_vector_gather (filter->inputs[v], here, filter->offsets[v]);
  FSC_FOR_TAPS (v, j)
    {
      int tap = v * FSC_WARP_SIZE + j;
      int input = FSC_AT (filter->inputs[v], j) + (tap == FSC_TAPS - 2 ? activity : 0)
                  + (tap == FSC_TAPS - 1 ? 16 : 0);

      FSC_AT (filter->inputs[v], j) = input;
      FSC_AT (sizes[v], j) = ABS (input);
    }
  FSC_UNROLLED
  for (int v = 0; v < FSC_TAP_VECTORS; v++)
    spread += fsc_vector_multiply_wide (filter->spread_weights[v], sizes[v]);
  spread = fsc_warp_sum_wide (spread) >> 24;
  filter->spread = MIN (spread, FSC_MAX_SPREAD);
  filter->scale = filter->spread + 8 * tolerance + 12;
  filter->inverse_scale = (1 << 26) / filter->scale;
  FSC_FOR_TAPS (v, j)
    {
      int input = fsc_error_filter_scale (filter, FSC_AT (filter->inputs[v], j), 4);

      FSC_AT (filter->inputs[v], j) = input;
      correction += (FSC_AT (filter->correction_weights[v], j) >> 10) * input;
    }
  return ((gint64)fsc_warp_sum (correction) * filter->scale + (1 << 19)) >> 20;
}

FSC_WARP_INLINE void
fsc_error_filter_learn (FscErrorFilter *filter, int error)
{
  int miss = fsc_error_filter_scale (filter, error, 2);
  int surprise = fsc_error_filter_scale (filter, ABS (error) - filter->spread, 3);

  FSC_FOR_TAPS (v, j)
    {
      int input = FSC_AT (filter->inputs[v], j);
      gint32 *correction = &FSC_AT (filter->correction_weights[v], j);
      gint32 *spread = &FSC_AT (filter->spread_weights[v], j);

      *correction = fsc_clamp (*correction + miss * input, -(1 << 24), 1 << 24);
      *spread = fsc_clamp (*spread + surprise * ABS (input), 0, 1 << 24);
    }
}
