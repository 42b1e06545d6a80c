/* Maps within a slice. A map gives its domain a norm, not a contrast, so that no damaged file can
 * make it overflow; and its domain lies in earlier roots, so that the maps can form no cycle. */
#pragma once

#include "codec/fractal/decode/root.h"

#define FSC_CONTRAST_BITS 16
#define FSC_MAX_COEFFICIENT (1 << 26)

/* What a number of half steps is worth. */
FSC_STAGE int
fsc_dequantise (int half_steps, int step)
{
  gint64 value = (gint64)half_steps * step / 2;

  return (int)CLAMP (value, -FSC_MAX_COEFFICIENT, FSC_MAX_COEFFICIENT);
}

/* Fills `scratch` with the domain, shrunk and turned; with zeros where it leaves the canvas. */
FSC_STAGE void
fsc_within_shrink (const FscRootJob *job, const gint32 *canvas, FscMap map, int level)
{
  int size = 1 << level, width = job->batch->width, left, top;

  fsc_map_locate (map, level, job->left, job->top, &left, &top);

  gboolean inside
      = left >= 0 && top >= 0 && left + 2 * size <= width && top + 2 * size <= job->batch->height;

  fsc_warp_sync ();
  FSC_EACH_PIXEL (x, y, level)
    {
      int u = x, v = y, value = 0;

      fsc_isometry_apply (map.domain % FSC_ISOMETRIES, size, &u, &v);
      if (inside)
        {
          const gint32 *box = canvas + (gsize)(top + 2 * v) * width + (left + 2 * u);

          value = (fsc_load_fresh (box) + fsc_load_fresh (box + 1) + fsc_load_fresh (box + width)
                   + fsc_load_fresh (box + width + 1) + 2)
                  >> 2;
        }
      job->memory->scratch[y * size + x] = value;
    }
}

FSC_STAGE void
fsc_within_smooth_sized (const FscRootJob *job, int level)
{
  int size = 1 << level;
  gint32 *domain = job->memory->scratch, *padded = job->memory->domain;

  /* Down the columns into rows that repeat their ends, and then along those. */
  fsc_warp_sync ();
  FSC_EACH_PIXEL (x, y, MIN (level, FSC_MAX_MAP_LEVEL))
    padded[y * (size + 2) + x + 1] = domain[MAX (y - 1, 0) * size + x] + 2 * domain[y * size + x]
                                     + domain[MIN (y + 1, size - 1) * size + x];
  fsc_warp_sync ();
  FSC_EACH (y, size)
    {
      padded[(gssize)y * (size + 2)] = padded[y * (size + 2) + 1];
      padded[y * (size + 2) + size + 1] = padded[y * (size + 2) + size];
    }
  fsc_warp_sync ();
  FSC_EACH_PIXEL (x, y, MIN (level, FSC_MAX_MAP_LEVEL))
    domain[y * size + x] = (padded[y * (size + 2) + x] + 2 * padded[y * (size + 2) + x + 1]
                            + padded[y * (size + 2) + x + 2] + 8)
                           >> 4;
}

/* One pass of a [1 2 1] filter each way. A constant that is added to the domain passes unchanged.
 */
FSC_ROUTINE void
fsc_within_smooth (const FscRootJob *job, int level)
{
  FSC_WITH_LEVEL (MIN (level, FSC_MAX_MAP_LEVEL), fsc_within_smooth_sized, job);
}

/* Takes its mean from the domain, and returns its squared norm. */
FSC_STAGE gint64
fsc_within_centre (const FscRootJob *job, int level)
{
  gint32 *domain = job->memory->scratch;
  int area = 1 << 2 * level, sum = 0;
  long long energy = 0;

  FSC_EACH (i, area)
    sum += domain[i];

  int mean = (fsc_warp_sum (sum) + area / 2) >> 2 * level;

  FSC_EACH (i, area)
    {
      domain[i] -= mean;
      energy += (long long)domain[i] * domain[i];
    }
  return fsc_warp_sum (energy);
}

/* Fills `scratch` with what a map adds at a contrast of 1, and returns its squared norm. */
FSC_ROUTINE gint64
fsc_within_fetch (const FscRootJob *job, const gint32 *canvas, FscMap map, int level)
{
  fsc_within_shrink (job, canvas, map, level);
  for (int pass = 1; pass < 1 << map.blur; pass++)
    fsc_within_smooth (job, level);
  return fsc_within_centre (job, level);
}

/* The contrast at which a domain of that squared norm has the map's amplitude. */
FSC_STAGE gint64
fsc_within_get_contrast (FscMap map, gint64 energy, int step)
{
  gint64 norm = (gint64)sqrtf ((float)energy);

  while (norm * norm > energy)
    norm--;
  while ((norm + 1) * (norm + 1) <= energy)
    norm++;
  return (gint64)fsc_dequantise (fsc_map_get_amplitude (map), step) * (1 << FSC_CONTRAST_BITS)
         / MAX (norm, 1);
}

/* Adds the fetched domain to `block`. */
FSC_ROUTINE void
fsc_within_add (const FscRootJob *job, gint64 contrast, int level)
{
  FscRootMemory *memory = job->memory;

  FSC_EACH (i, 1 << 2 * level)
    memory->block[i] += (int)((contrast * memory->scratch[i] + (1 << (FSC_CONTRAST_BITS - 1)))
                              >> FSC_CONTRAST_BITS);
  fsc_warp_sync ();
}
