/* How a view is drawn: which part of which level is decoded, and how that is resampled. Positions
 * and weights are integers, so that every decoder draws the same values. */
#pragma once

#include "codec/stack/layout.h"

G_BEGIN_DECLS

#define FSC_STACK_PHASE_BITS 7     /* a position counts 128ths of a decoded pixel */
#define FSC_STACK_FRACTION_BITS 15 /* and has this many bits more while it is stepped */

/* Picture pixel u lies at origin + u * stride. Each is a whole part, then a fraction. */
typedef struct
{
  int origin[2], stride[2];
} FscStackAxis;

typedef struct
{
  int level;
  FscRect area;   /* of that level */
  gboolean exact; /* the area is the picture, pixel for pixel */
  int width, height;
  FscStackAxis across, down;
  int taps;    /* along each axis of a picture pixel: 1, 2 or 4 */
  int spacing; /* half the distance between them */
} FscStackSampling;

/* Refuses a view that is empty, or too far from the frame or too small to have positions. */
gboolean fsc_stack_sampling_init (FscStackSampling *sampling, const FscStackLayout *layout,
                                  const FscView *view, GError **error);

/* Where tap `tap` of picture pixel `u` lies in an area of `extent` pixels. */
FSC_INLINE int
fsc_stack_locate_tap (const FscStackSampling *sampling, const FscStackAxis *axis, int extent, int u,
                      int tap)
{
  int carry = (axis->origin[1] + u * axis->stride[1]) >> FSC_STACK_FRACTION_BITS;
  int centre = axis->origin[0] + u * axis->stride[0] + carry;

  return fsc_clamp (centre + (2 * tap + 1 - sampling->taps) * sampling->spacing, 0,
                    (extent - 1) << FSC_STACK_PHASE_BITS);
}

/* A bilinear sample, in 16ths. Samples have 17 bits with their sign, so the sum has 31. */
FSC_INLINE int
fsc_stack_sample_area (const float *plane, int width, int x, int y)
{
  const int one = 1 << FSC_STACK_PHASE_BITS;
  const float *top
      = plane + (gsize)(y >> FSC_STACK_PHASE_BITS) * width + (x >> FSC_STACK_PHASE_BITS);
  int s = x % one, t = y % one;
  const float *bottom = t > 0 ? top + width : top;
  int upper = (int)top[0] * (one - s) + (int)top[s > 0] * s;
  int lower = (int)bottom[0] * (one - s) + (int)bottom[s > 0] * s;

  return (upper * (one - t) + lower * t + one * one / 32) >> (2 * FSC_STACK_PHASE_BITS - 4);
}

/* Picture pixel (u, v) from one plane of the decoded area. The sum has 24 bits and a sign, and the
 * divisor is a power of two, so the float is exact. */
FSC_INLINE float
fsc_stack_resample_pixel (const FscStackSampling *sampling, const float *plane, int u, int v)
{
  FscRect area = sampling->area;
  int sum = 0;

  for (int j = 0; j < sampling->taps; j++)
    for (int i = 0; i < sampling->taps; i++)
      sum += fsc_stack_sample_area (
          plane, area.width, fsc_stack_locate_tap (sampling, &sampling->across, area.width, u, i),
          fsc_stack_locate_tap (sampling, &sampling->down, area.height, v, j));
  return (float)sum / (float)(16 * sampling->taps * sampling->taps);
}

G_END_DECLS
