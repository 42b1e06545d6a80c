#include "codec/zoom/taps.h"

#include <math.h>

#define LOBES 3

/* Positions are rounded to this fraction of a pixel, so that two views which reach the same place
 * by different arithmetic get the same weights. */
#define SUBPIXELS 65536.0

static double
snap (double position)
{
  return round (position * SUBPIXELS) / SUBPIXELS;
}

static double
lanczos (double distance)
{
  double angle = G_PI * distance;

  if (distance == round (distance) || fabs (distance) > LOBES)
    return distance == 0;
  return LOBES * sin (angle) * sin (angle / LOBES) / (angle * angle);
}

static double
get_radius (FscFilter filter, double pitch)
{
  return filter == FSC_FILTER_AREA ? snap (pitch / 2) : filter == FSC_FILTER_LANCZOS ? LOBES : 0;
}

static double
weigh (FscFilter filter, int pixel, double centre, double radius)
{
  switch (filter)
    {
    case FSC_FILTER_AREA:
      return fmax (fmin (pixel + 1, centre + radius) - fmax (pixel, centre - radius), 0);
    case FSC_FILTER_LANCZOS:
      return lanczos (pixel + 0.5 - centre);
    default:
      return pixel == floor (centre);
    }
}

void
fsc_taps_init (FscTaps *taps, FscFilter filter, double origin, double pitch, int start, int count,
               int size)
{
  double radius = get_radius (filter, pitch);
  double inset = fmin (pitch, 1) / 2;
  int span = fmin (ceil (2 * radius) + 1, size);

  *taps = (FscTaps){ count, span, g_new (int, count), g_new (float, (gsize)count *span) };
  for (int i = 0; i < count; i++)
    {
      double centre = snap (fmin (fmax (origin + (start + i + 0.5) * pitch, inset), size - inset));
      float *weights = taps->weights + (gsize)i * span;
      double total = 0;

      taps->first[i] = fmin (fmax (floor (centre - radius), 0), size - span);
      for (int k = 0; k < span; k++)
        total += weights[k] = weigh (filter, taps->first[i] + k, centre, radius);
      for (int k = 0; k < span; k++)
        weights[k] /= total;
    }
}

void
fsc_taps_clear (FscTaps *taps)
{
  g_clear_pointer (&taps->first, g_free);
  g_clear_pointer (&taps->weights, g_free);
}
