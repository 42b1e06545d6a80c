/* The search for maps within a slice. Every domain and range is compared as 4x4 box means, so that
 * a leaf of any size costs the same; only the winner is fitted pixel by pixel. */
#pragma once

#include "codec/fractal/encode/residual.h"

/* A flatter domain is mostly rounding. */
#define FSC_MAX_CONTRAST 64.0F

/* Fills the boxes of one level from a canvas. A large box is sampled. */
FSC_STAGE void
fsc_map_search_prepare (const FscRootJob *job, const gint32 *canvas, int level)
{
  int pitch = 1 << (level - 1), samples = MIN (pitch, 4), gap = pitch / samples;
  int width = job->batch->width;
  float scale = 1.0F / job->plane->step / (samples * samples);

  FSC_ROLLED
  for (int patch = 0; patch < 2; patch++)
    {
      float *boxes = fsc_encoder_get_memory (job)->boxes[level - FSC_CELL_LEVEL][patch];
      int left, top;

      fsc_patch_locate (patch, level, job->left, job->top, &left, &top);
      FSC_EACH (i, FSC_PATCH_BOXES * FSC_PATCH_BOXES)
        {
          int x = left + i % FSC_PATCH_BOXES * pitch, y = top + i / FSC_PATCH_BOXES * pitch,
              sum = 0;

          if (fsc_root_tile_holds (job, x, y, pitch))
            {
              FSC_ROLLED
              for (int v = 0; v < samples; v++)
                for (int u = 0; u < samples; u++)
                  sum += fsc_load_fresh (canvas + (gsize)(y + v * gap + (u & (gap - 1))) * width
                                         + (x + u * gap + (v & (gap - 1))));
            }
          boxes[i] = sum * scale;
        }
    }
  fsc_warp_sync ();
}

/* The orthonormal mean, slopes and their product of 4x4 boxes, at box `i`. */
FSC_STAGE float
fsc_map_search_get_basis (int term, int i)
{
  const float unit = 0.2236068F; /* 1 / sqrt (20) */

  return (term & 1 ? (2 * (i % 4) - 3) * unit : 0.5F)
         * (term & 2 ? (2 * (i >> 2) - 3) * unit : 0.5F);
}

/* Fills `turned` with the residual's box means less those four terms, as each isometry's domain
 * meets them. Returns their energy, as it counts in the leaf. */
FSC_STAGE float
fsc_map_search_turn_range (const FscRootJob *job, int level)
{
  FscEncoderMemory *memory = fsc_encoder_get_memory (job);
  int pitch = 1 << (level - 2);
  float *means = memory->root.float_scratch, terms[4] = { 0 }, energy = 0;

  FSC_EACH (i, 16)
    {
      const float *box
          = memory->root.spectrum + ((gssize)(i / 4 * pitch) << level) + (gssize)(i % 4) * pitch;
      float sum = 0;

      FSC_ROLLED

      for (int v = 0; v < pitch; v++)
        for (int u = 0; u < pitch; u++)
          sum += box[(v << level) + u];
      means[i] = sum / (pitch * pitch);
    }
  fsc_warp_sync ();
  FSC_UNROLL
  for (int i = 0; i < 64; i++)
    terms[i % 4] += fsc_map_search_get_basis (i % 4, i / 4) * means[i / 4];
  FSC_EACH (i, 16)
    {
      float deviation = means[i];

      FSC_UNROLL
      for (int term = 0; term < 4; term++)
        deviation -= terms[term] * fsc_map_search_get_basis (term, i);
      energy += deviation * deviation;
      for (int isometry = 0; isometry < FSC_ISOMETRIES; isometry++)
        {
          int u = i % 4, v = i / 4;

          fsc_isometry_apply (isometry, 4, &u, &v);
          memory->turned[4 * v + u][isometry] = deviation;
        }
    }
  fsc_warp_sync ();
  return fsc_warp_sum (energy) * pitch * pitch;
}

/* The domain that matches `turned` best, or -1. */
FSC_ROUTINE int
fsc_map_search_find (const FscRootJob *job, int level)
{
  const FscEncoderMemory *memory = fsc_encoder_get_memory (job);
  const int mask = (1 << FSC_DOMAIN_BITS) - 1;
  const FscRootJob own = *job;
  int best = 0;
  float limit = FSC_MAX_CONTRAST;

  FSC_ROLLED
  for (int patch = 0; patch < 2; patch++)
    {
      const float *boxes = memory->boxes[level - FSC_CELL_LEVEL][patch];
      int left, top;

      fsc_patch_locate (patch, level, job->left, job->top, &left, &top);
      FSC_EACH_PIXEL (column, row, 4)
        {
          const float *domain = boxes + (gssize)row * FSC_PATCH_BOXES + column;
          int x = left + (column << (level - 1)), y = top + (row << (level - 1)), strongest = 0;
          float dots[FSC_ISOMETRIES] = { 0 }, terms[4] = { 0 }, energy = 1e-4F;

          FSC_UNROLL
          for (int i = 1; i < 16; i++)
            {
              float value = domain[i / 4 * FSC_PATCH_BOXES + i % 4] - domain[0];

              FSC_UNROLL
              for (int term = 0; term < 4; term++)
                terms[term] += value * fsc_map_search_get_basis (term, i);
              energy += value * value;
              FSC_UNROLL
              for (int isometry = 0; isometry < FSC_ISOMETRIES; isometry++)
                dots[isometry] += value * memory->turned[i][isometry];
            }

          /* Positive floats order as their bits do, whose lowest can name the winner. */
          FSC_UNROLL
          for (int isometry = 0; isometry < FSC_ISOMETRIES; isometry++)
            strongest
                = MAX (strongest, (fsc_float_to_bits (fabsf (dots[isometry])) & ~7) | isometry);

          /* The excess keeps rounding from making a flat domain look good. */
          energy = energy * 1.00001F - terms[0] * terms[0] - terms[1] * terms[1]
                   - terms[2] * terms[2] - terms[3] * terms[3];

          float dot = fsc_float_from_bits (strongest), contrast = MIN (dot / energy, limit);
          int place = (patch * FSC_PATCH_PLACES + row) * FSC_PATCH_PLACES + column;
          int key = (fsc_float_to_bits (contrast * (2 * dot - contrast * energy)) & ~mask)
                    | place * FSC_ISOMETRIES | (strongest & 7);

          best = MAX (best, key & -fsc_root_tile_holds (&own, x, y, 2 << level));
        }
    }
  best = -best;
  best = -fsc_warp_min (best);
  return best ? best & mask : -1;
}

/* Beside coefficients, the best of so many domains seems to save some twenty bits that it does not,
 * and is charged for them. */
FSC_STAGE float
fsc_map_count_least_bits (const FscRootJob *job)
{
  return FSC_DOMAIN_BITS + (job->batch->detail ? 30 : 6.5F);
}

FSC_STAGE float
fsc_map_count_bits (const FscRootJob *job, FscMap map)
{
  return fsc_map_count_least_bits (job) + 2 * fsc_log2_roughly (ABS (map.gain));
}

/* Looks for a map, or without `search` for a blur and a gain, that takes more from the residual in
 * `spectrum` than it costs. If there is one, adds it to `block`. `prepared` has a bit for each
 * level whose boxes are filled. */
FSC_ROUTINE gboolean
fsc_map_search_add (const FscRootJob *job, const gint32 *canvas, gboolean search, int *prepared,
                    FscMap *map, int level)
{
  float lambda = fsc_batch_get_lambda (job->batch), along = 0, norm = 0;

  if (search)
    {
      if (fsc_map_search_turn_range (job, level) < lambda * fsc_map_count_least_bits (job))
        return FALSE;
      if (!(*prepared >> level & 1))
        fsc_map_search_prepare (job, canvas, level);
      *prepared |= 1 << level;

      int domain = fsc_map_search_find (job, level);

      if (domain < 0)
        return FALSE;
      map->domain = domain;
    }
  map->blur = 0;
  fsc_within_shrink (job, canvas, *map, level);

  /* The boxes say nothing of a domain's finer detail, which smoothing takes out if it does harm. */
  FSC_ROLLED
  for (int blur = 0, passes = 1; blur < FSC_MAP_BLURS; blur++)
    {
      float dot = 0;

      for (; passes < 1 << blur; passes++)
        fsc_within_smooth (job, level);

      float own_norm = sqrtf ((float)fsc_within_centre (job, level));

      FSC_EACH (i, 1 << 2 * level)
        dot += fsc_root_get_memory (job)->spectrum[i] * fsc_root_get_memory (job)->scratch[i];
      dot = fsc_warp_sum (dot) / MAX (own_norm, 1);
      if (fabsf (dot) <= fabsf (along))
        break;
      along = dot;
      norm = own_norm;
      map->blur = blur;
    }

  float most = MIN (FSC_MAX_CONTRAST * norm / job->plane->step - 0.5F, FSC_MAX_GAIN);
  int gain = (int)MIN (MAX (fabsf (along) - 0.05F, 1), most);

  map->gain = along < 0 ? -gain : gain;
  if (gain < 1
      || (gain + 0.5F) * (2 * fabsf (along) - gain - 0.5F)
             < lambda * fsc_map_count_bits (job, *map))
    return FALSE;
  fsc_within_add (
      job,
      fsc_within_get_contrast (*map, fsc_within_fetch (job, canvas, *map, level), job->plane->step),
      level);
  return TRUE;
}
