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

/* Fills `scratch` with the domain, shrunk and turned; with zeros where it leaves the tile. */
FSC_ROUTINE void
fsc_within_shrink (const FscRootJob *job, const gint32 *canvas, FscMap map, int level)
{
  int size = 1 << level, width = job->batch->width, left, top;

  fsc_map_locate (map, level, job->left, job->top, &left, &top);

  gboolean inside = fsc_root_tile_holds (job, left, top, 2 * size);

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

/* One pass of a [1 2 1] filter each way.
 */
FSC_ROUTINE void
fsc_within_smooth (const FscRootJob *job, int level)
{
  FSC_WITH_LEVEL (MIN (level, FSC_MAX_MAP_LEVEL), fsc_within_smooth_sized, job);
}

/* Takes from the domain its mean, its slopes and their product, which a leaf's coefficients give
 * more cheaply. Returns the squared norm of what is left. */
FSC_STAGE gint64
fsc_within_centre_sized (const FscRootJob *job, int level)
{
  gint32 *domain = job->memory->scratch;
  int size = 1 << level, sum = 0, squares = size * (size * size - 1) / 3;
  long long across = 0, down = 0, twist = 0, energy = 0;

  FSC_EACH_PIXEL (x, y, level)
    {
      int value = domain[y * size + x], a = 2 * x + 1 - size, b = 2 * y + 1 - size;

      sum += value;
      across += (long long)value * a;
      down += (long long)value * b;
      twist += (long long)value * (long long)(a * b);
    }

  int mean = (fsc_warp_sum (sum) + size * size / 2) >> 2 * level;

  across = fsc_warp_sum (across) * 256 / ((gint64)squares * size);
  down = fsc_warp_sum (down) * 256 / ((gint64)squares * size);
  twist = fsc_warp_sum (twist) * 256 / ((gint64)squares * squares);
  FSC_EACH_PIXEL (x, y, level)
    {
      int a = 2 * x + 1 - size, b = 2 * y + 1 - size;
      int value
          = domain[y * size + x] - mean - (int)(((across + twist * b) * a + down * b + 128) >> 8);

      domain[y * size + x] = value;
      energy += (long long)value * value;
    }
  return fsc_warp_sum (energy);
}

FSC_ROUTINE gint64
fsc_within_centre (const FscRootJob *job, int level)
{
  return FSC_WITH_LEVEL (level, fsc_within_centre_sized, job);
}

/* Fills `scratch` with what a map adds at a contrast of 1, and returns its squared norm. */
FSC_ROUTINE gint64
fsc_within_fetch (const FscRootJob *job, const gint32 *canvas, FscMap map, int level)
{
  fsc_within_shrink (job, canvas, map, level);
  FSC_ROLLED
  for (int pass = 1; pass < 1 << map.blur; pass++)
    fsc_within_smooth (job, level);
  return fsc_within_centre (job, level);
}

/* The contrast at which a domain of that squared norm has the map's amplitude. */
FSC_ROUTINE gint64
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
  FscBlockMemory *memory = job->memory;

  FSC_EACH (i, 1 << 2 * level)
    memory->block[i] += (int)((contrast * memory->scratch[i] + (1 << (FSC_CONTRAST_BITS - 1)))
                              >> FSC_CONTRAST_BITS);
  fsc_warp_sync ();
}
