/* The maps within a slice that a leaf takes, and what the leaf costs with them. */
#pragma once

#include "codec/fractal/encode/map-search.h"

/* Beside coefficients, the best of so many domains seems to save some twenty bits that it does not,
 * and is charged for them. */
FSC_STAGE float
fsc_map_count_least_bits (const FscRootJob *job)
{
  return FSC_DOMAIN_BITS + (job->batch->detail ? 30 : 5.5F);
}

FSC_STAGE float
fsc_map_count_bits (const FscRootJob *job, FscMap map)
{
  return fsc_map_count_least_bits (job) + 2 * fsc_log2_roughly (ABS (map.gain));
}

/* The amplitude that the residual has along the domain in `scratch`. */
FSC_STAGE float
fsc_map_measure (const FscRootJob *job, gint64 energy, int level)
{
  float dot = 0;

  FSC_EACH (i, 1 << 2 * level)
    dot += job->memory->spectrum[i] * job->memory->scratch[i];
  return fsc_warp_sum (dot) / MAX (sqrtf ((float)energy), 1);
}

/* The boxes say nothing of a domain's finer detail, which smoothing takes out if it does harm. */
FSC_STAGE int
fsc_map_choose_blur (const FscRootJob *job, const gint32 *canvas, FscMap map, int level)
{
  float best = 0;

  fsc_within_shrink (job, canvas, map, level);
  FSC_ROLLED
  for (int blur = 0, passes = 1; blur < FSC_MAP_BLURS; blur++)
    {
      FSC_ROLLED
      for (; passes < 1 << blur; passes++)
        fsc_within_smooth (job, level);

      float along = fabsf (fsc_map_measure (job, fsc_within_centre (job, level), level));

      if (along <= best)
        return MAX (blur - 1, 0);
      best = along;
    }
  return FSC_MAP_BLURS - 1;
}

/* Gives a map the gain that suits the residual in `spectrum`. If it then takes more from that than
 * it costs, adds it to `block`. */
FSC_ROUTINE gboolean
fsc_map_add (const FscRootJob *job, const gint32 *canvas, FscMap *map, int level)
{
  gint64 energy = fsc_within_fetch (job, canvas, *map, level);
  float along = fsc_map_measure (job, energy, level);
  float most
      = MIN (FSC_MAX_CONTRAST * sqrtf ((float)energy) / job->plane->step - 0.5F, FSC_MAX_GAIN);
  int gain = (int)MIN (MAX (fabsf (along) - 0.05F, 1), most);

  map->gain = along < 0 ? -gain : gain;
  if (gain < 1
      || (gain + 0.5F) * (2 * fabsf (along) - gain - 0.5F)
             < fsc_batch_get_lambda (job->batch) * fsc_map_count_bits (job, *map))
    return FALSE;
  fsc_within_add (job, fsc_within_get_contrast (*map, energy, job->plane->step), level);
  return TRUE;
}

FSC_STAGE int
fsc_leaf_count_most_maps (const FscRootJob *job)
{
  if (!job->plane->maps || job->batch->detail)
    return job->plane->maps != 0;
  return job->batch->effort != FSC_EFFORT_FAST   ? FSC_MAX_MAPS
         : fsc_plane_get_references (job->plane) ? 1
                                                 : 3;
}

/* What the residual of a leaf costs, with its maps. */
typedef struct
{
  float cost, bits;
  int added; /* how many maps `block` holds, which may be more than the leaf keeps */
} FscResidualCost;

/* Fractal's last resort is a cell's single pixels. `energy` is that of `spectrum`. */
FSC_STAGE FscResidualCost
fsc_leaf_try_pixels (const FscRootJob *job, float energy, int *count, int level)
{
  FscResidualCost plain = { FSC_COST_NEVER, 0, 0 };

  if (!job->batch->detail && level == FSC_CELL_LEVEL)
    {
      plain.cost = energy + fsc_batch_get_lambda (job->batch);
      plain.cost += fsc_residual_quantise (job, FSC_TRANSFORM_IDENTITY, count, &plain.bits, level);
    }
  return plain;
}

/* Adds to `block`, which holds the leaf's prediction, up to `most` maps from `canvas`, as long as
 * each lowers the cost with the coefficients after it. Without `search` it takes the leaf's own
 * domains. The full warp calls this: a subwarp that is not `going` only helps with the search. */
FSC_ROUTINE FscResidualCost
fsc_leaf_add_maps (const FscRootJob *job, const gint32 *canvas, int most, gboolean search,
                   gboolean going, FscLeaf *leaf, int level)
{
  float lambda = fsc_batch_get_lambda (job->batch), map_bits = 0;
  int plain_count = 0;
  FscResidualCost best = { FSC_COST_NEVER, 0, 0 }, plain = best;

  FSC_ROLLED
  for (int maps = 0; maps <= FSC_MAX_MAPS; maps++)
    {
      if (going)
        {
          float energy = fsc_residual_load (job, leaf->cell, level), bits;
          int count;

          if (maps == 0)
            plain = fsc_leaf_try_pixels (job, energy, &plain_count, level);
          fsc_residual_transform (job, leaf->transform, level);

          /* Rounding in the difference of two large sums must not pass for a gain. */
          float cost = energy * 1.000002F + lambda * map_bits
                       + fsc_residual_quantise (job, leaf->transform, &count, &bits, level);

          going = cost < best.cost;
          if (going)
            {
              best.cost = cost;
              best.bits = bits + map_bits;
              leaf->n_maps = maps;
              leaf->n_indices = count;
            }
          going &= maps < most && level <= FSC_MAX_MAP_LEVEL
                   && !(job->batch->detail && bits < 2 * fsc_map_count_least_bits (job));
        }
      if (going)
        {
          fsc_residual_fill (job, leaf->cell, level);
          going
              = !search
                || fsc_map_search_set_range (job, level) >= lambda * fsc_map_count_least_bits (job);
        }

      guint asking = fsc_full_warp_ballot (going);
      FscMap map = fsc_leaf_get_map (leaf, maps);

      if (level > FSC_MAX_MAP_LEVEL || !asking)
        break;
      if (search)
        {
          int domain = fsc_map_search_find (job, canvas, asking, level);

          going &= domain >= 0;
          map.domain = domain;
          map.blur = going ? fsc_map_choose_blur (job, canvas, map, level) : 0;
        }
      going = going && fsc_map_add (job, canvas, &map, level);
      if (going)
        {
          fsc_leaf_set_map (leaf, best.added++, map);
          map_bits += fsc_map_count_bits (job, map);
        }
    }
  if (plain_count == 0 || best.cost <= plain.cost)
    return best;
  leaf->transform = FSC_TRANSFORM_IDENTITY;
  leaf->n_maps = 0;
  leaf->n_indices = plain_count;
  plain.added = best.added;
  return plain;
}
