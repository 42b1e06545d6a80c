/* The partition of one root, and the prediction of each leaf, by rate and distortion. The
 * references are decoded ones, and so are the edges inside the root. Around the root the source
 * stands for what will be decoded, so that all roots can be decided at once. */
#pragma once

#include "codec/fractal/encode/map-search.h"
#include "codec/fractal/encode/trials.h"

/* A block as one leaf, and what its quarters inherit. */
typedef struct
{
  FscLeaf leaf;
  float cost, bits, unevenness;
  FscPrediction across;
  FscDisplacements displacements;
  float quarters_cost, quarters_bits;
} FscChoice;

/* Fast Detail goes by the quick cost alone, and takes every edge from the source. */
FSC_STAGE gboolean
fsc_decide_is_open (const FscRootJob *job)
{
  return job->batch->detail && job->batch->effort == FSC_EFFORT_FAST && !job->batch->estimates;
}

FSC_STAGE FscPrediction
fsc_decide_get_neighbour (const FscRootJob *job, int x, int y, const FscPrediction *outside)
{
  if (x < 0 || y < 0)
    return *outside;

  const FscLeaf *leaf = &fsc_encoder_get_memory (job)->cells[fsc_cell_at (x, y)];
  FscPrediction found = { leaf->motion, leaf->edge, 0 };

  return found;
}

/* Chooses the prediction with the least quick cost. Returns its bits. */
FSC_STAGE float
fsc_decide_prediction (const FscRootJob *job, FscChoice *choice, int level)
{
  FscLeaf *leaf = &choice->leaf;
  FscPrediction none = { { 0 }, FSC_EDGE_PLANAR, FSC_COST_NEVER }, usual = none;
  int x = fsc_cell_get_x (leaf->cell), y = fsc_cell_get_y (leaf->cell);
  int selected = fsc_trials_select (job, level), gathered = -1;
  FscMotion fetched = none.motion;
  FscTrials trials;

  trials.parent = choice->across;
  trials.left = fsc_decide_get_neighbour (job, x - 1, y, &usual);
  trials.above = fsc_decide_get_neighbour (job, x, y - 1, &usual);
  trials.across = trials.directed = trials.best = none;
  trials.varied = none.motion;
  trials.displacements = choice->displacements;
  trials.direction = -1;

  FSC_ROLLED
  for (; selected; selected &= selected - 1)
    {
      int trial = fsc_find_lowest_bit (selected);
      FscPrediction proposed;

      /* Nothing but the cheapest of each kind can beat a block that is all but free. */
      if (trials.best.cost < 10 * fsc_batch_get_lambda (job->batch) && trial != FSC_TRIAL_PLANAR)
        continue;
      if (trial == FSC_TRIAL_SEARCHED)
        fsc_motion_search (job, leaf->cell, 0, &trials.displacements.x[0],
                           &trials.displacements.y[0], level);
      if (trial == FSC_TRIAL_SEARCHED + 1)
        fsc_motion_search (job, leaf->cell, 1, &trials.displacements.x[1],
                           &trials.displacements.y[1], level);
      if (trial == FSC_TRIAL_DIRECTION)
        trials.direction = fsc_direction_find (job, leaf->cell, level);
      if (!fsc_trials_propose (job, &trials, trial, &proposed))
        continue;

      int contrast = fsc_motion_get_contrast (&proposed.motion);

      leaf->motion = proposed.motion;
      leaf->edge = proposed.edge;
      fetched.blend = leaf->motion.blend;
      if (contrast && !fsc_motion_equal (&fetched, &leaf->motion))
        {
          fsc_across_fetch (job, &leaf->motion, x, y, level);
          fetched = leaf->motion;
          gathered = -1;
        }
      if (fsc_leaf_uses_edges (leaf) && gathered != contrast)
        {
          fsc_predict_gather_edge (job, leaf->cell, contrast, level);
          gathered = contrast;
        }
      fsc_predict_block (job, leaf, level);
      fsc_residual_load (job, leaf->cell, level);
      fsc_residual_transform (job, FSC_TRANSFORM_DCT, level);
      proposed.cost
          = fsc_residual_guess_cost (job, level)
            + fsc_batch_get_lambda (job->batch) * fsc_trials_count_bits (job, &trials, &proposed);
      if (contrast && proposed.cost < trials.across.cost)
        trials.across = proposed;
      if (!contrast && proposed.edge >= FSC_EDGE_ANGULAR && proposed.cost < trials.directed.cost)
        trials.directed = proposed;
      if (proposed.cost < trials.best.cost)
        trials.best = proposed;
    }
  leaf->motion = trials.best.motion;
  leaf->edge = trials.best.edge;
  choice->across = trials.across;
  choice->displacements = trials.displacements;
  choice->cost = trials.best.cost;
  return fsc_trials_count_bits (job, &trials, &trials.best);
}

/* A bit for each transform that is worth trying. */
FSC_STAGE int
fsc_decide_select_transforms (const FscRootJob *job, int level)
{
  if (!job->batch->detail)
    return 1 << FSC_TRANSFORM_SLOPES;
  if (job->batch->estimates)
    return 1 << FSC_TRANSFORM_DCT;
  if (job->batch->effort == FSC_EFFORT_FAST && level > 3)
    return 1 << FSC_TRANSFORM_DCT | 1 << FSC_TRANSFORM_DST;
  return 1 << FSC_TRANSFORM_DCT | 1 << FSC_TRANSFORM_DST | 1 << FSC_TRANSFORM_IDENTITY;
}

/* Chooses the transform of the residual that `block` leaves. `cost` is the quick cost under the
 * DCT, and becomes that under the choice. */
FSC_STAGE int
fsc_decide_transform (const FscRootJob *job, int cell, float *cost, int level)
{
  int selected = fsc_decide_select_transforms (job, level), best = fsc_find_lowest_bit (selected);

  FSC_ROLLED
  for (selected &= selected - 1; selected; selected &= selected - 1)
    {
      int transform = fsc_find_lowest_bit (selected);

      fsc_residual_load (job, cell, level);
      if (transform != FSC_TRANSFORM_IDENTITY)
        fsc_residual_transform (job, transform, level);

      float own = fsc_residual_guess_cost (job, level)
                  + fsc_batch_get_lambda (job->batch) * (transform == FSC_TRANSFORM_DST ? 1 : 4);

      if (own < *cost)
        {
          *cost = own;
          best = transform;
        }
    }
  return best;
}

/* Adds to `block`, which holds the leaf's prediction, up to `most` maps from `canvas`, as long as
 * each lowers the cost with the coefficients after it. Without `search` it takes the leaf's own
 * domains. Returns that cost, and gives its bits. */
FSC_ROUTINE float
fsc_decide_maps (const FscRootJob *job, const gint32 *canvas, int most, gboolean search,
                 int *prepared, FscLeaf *leaf, float *bits, int level)
{
  float lambda = fsc_batch_get_lambda (job->batch), best = FSC_COST_NEVER, map_bits = 0,
        own_bits = 0;
  int count = 0;

  FSC_ROLLED
  for (int maps = 0; maps <= most; maps++)
    {
      float energy = fsc_residual_load (job, leaf->cell, level);

      fsc_residual_transform (job, leaf->transform, level);

      float saving = fsc_residual_quantise (job, leaf->transform, &count, &own_bits, level);
      /* Rounding in the difference of two large sums must not pass for a gain. */
      float cost = energy * 1.000002F + saving + lambda * map_bits;

      if (cost < best)
        {
          best = cost;
          *bits = own_bits + map_bits;
          leaf->n_maps = maps;
          leaf->n_indices = count;
        }
      if (maps == most || maps > leaf->n_maps || level > FSC_MAX_MAP_LEVEL
          || (job->batch->detail && own_bits < 2 * fsc_map_count_least_bits (job)))
        return best;
      fsc_residual_load (job, leaf->cell, level);
      if (!fsc_map_search_add (job, canvas, search, prepared, &leaf->maps[maps], level))
        return best;
      map_bits += fsc_map_count_bits (job, leaf->maps[maps]);
    }
  return best;
}

FSC_STAGE int
fsc_decide_count_most_maps (const FscRootJob *job)
{
  return !job->plane->maps ? 0 : job->batch->detail ? 1 : FSC_MAX_MAPS;
}

/* Whether `block` misses so much that in Fractal its quarters will win, whatever maps it finds. */
FSC_STAGE gboolean
fsc_decide_is_beyond_maps (const FscRootJob *job, int cell, int level)
{
  return !job->batch->detail && level > FSC_CELL_LEVEL
         && fsc_residual_load (job, cell, level) > 150;
}

/* As fsc_decide_maps (), where Fractal's last resort is a cell's single pixels. */
FSC_STAGE float
fsc_decide_residual (const FscRootJob *job, const gint32 *canvas, int most, gboolean search,
                     int *prepared, FscLeaf *leaf, float *bits, int level)
{
  float plain_cost = FSC_COST_NEVER, plain_bits = 0;
  int plain_count = 0;

  if (!job->batch->detail && level == FSC_CELL_LEVEL)
    {
      plain_cost = fsc_residual_load (job, leaf->cell, level) + fsc_batch_get_lambda (job->batch);
      plain_cost
          += fsc_residual_quantise (job, FSC_TRANSFORM_IDENTITY, &plain_count, &plain_bits, level);
    }

  float cost = fsc_decide_maps (job, canvas, most, search, prepared, leaf, bits, level);

  if (plain_count == 0 || cost <= plain_cost)
    return cost;
  leaf->transform = FSC_TRANSFORM_IDENTITY;
  leaf->n_maps = 0;
  leaf->n_indices = plain_count;
  *bits = plain_bits;
  return plain_cost;
}

FSC_STAGE void
fsc_decide_leaf (const FscRootJob *job, FscChoice *choice, int *prepared, int level)
{
  FscLeaf *leaf = &choice->leaf;
  float lambda = fsc_batch_get_lambda (job->batch),
        side_bits = fsc_decide_prediction (job, choice, level);
  float quick = choice->cost - lambda * side_bits;

  fsc_predict_leaf (job, leaf, level);
  choice->unevenness
      = level > FSC_CELL_LEVEL ? fsc_residual_measure_unevenness (job, leaf->cell, level) : 0;
  leaf->transform = fsc_decide_transform (job, leaf->cell, &quick, level);
  if (fsc_decide_is_open (job))
    {
      choice->cost = quick + lambda * (side_bits + 5);
      choice->bits = quick / lambda / 2;
      return;
    }
  side_bits += 2.3F;
  choice->cost = fsc_decide_residual (job, job->plane->source,
                                      fsc_decide_is_beyond_maps (job, leaf->cell, level)
                                          ? 0
                                          : fsc_decide_count_most_maps (job),
                                      TRUE, prepared, leaf, &choice->bits, level)
                 + fsc_batch_get_lambda (job->batch) * side_bits;
  choice->bits += side_bits;
}

/* Fills `block` with a leaf's prediction and its maps. */
FSC_ROUTINE void
fsc_decide_repeat_leaf (const FscRootJob *job, const gint32 *canvas, const FscLeaf *leaf, int level)
{
  fsc_predict_leaf (job, leaf, level);
  FSC_ROLLED
  for (int i = 0; i < leaf->n_maps; i++)
    fsc_within_add (job,
                    fsc_within_get_contrast (leaf->maps[i],
                                             fsc_within_fetch (job, canvas, leaf->maps[i], level),
                                             job->plane->step),
                    level);
}

/* Makes the pixels of a leaf that has won, for the blocks after it. */
FSC_STAGE void
fsc_decide_keep_leaf (const FscRootJob *job, FscLeaf *leaf, int level)
{
  if (!fsc_decide_is_open (job) && leaf->cell + fsc_count_cells (level) < FSC_ROOT_CELLS)
    {
      int count = 0;
      float bits;

      fsc_decide_repeat_leaf (job, job->plane->source, leaf, level);
      if (leaf->n_indices)
        {
          fsc_residual_load (job, leaf->cell, level);
          fsc_residual_transform (job, leaf->transform, level);
          fsc_residual_quantise (job, leaf->transform, &count, &bits, level);
        }
      leaf->n_indices = count;
      fsc_transform_finish_leaf (job, leaf, fsc_root_get_memory (job)->scratch, level);
    }
  FSC_EACH (i, fsc_count_cells (level))
    fsc_encoder_get_memory (job)->cells[leaf->cell + i] = *leaf;
  fsc_warp_sync ();
}

/* Whether four leaves could be cheaper than one. Coefficients suit a residual that is even, so
 * Detail looks no further there, unless a slice has only its edges to be predicted from. */
FSC_STAGE gboolean
fsc_decide_may_split (const FscRootJob *job, const FscChoice *choice, int level)
{
  gboolean smallest = level == FSC_CELL_LEVEL + 1;

  if (level == FSC_CELL_LEVEL
      || choice->cost <= (job->batch->detail ? 30 : 45) * fsc_batch_get_lambda (job->batch))
    return FALSE;
  if (!job->batch->detail)
    return TRUE;
  if (job->batch->effort == FSC_EFFORT_FAST)
    return choice->unevenness > 10 * level && (!smallest || choice->bits >= 60);
  return !smallest
         || (choice->bits >= 24
             && (choice->unevenness > 6 || job->batch->effort == FSC_EFFORT_EXHAUSTIVE
                 || !fsc_plane_get_references (job->plane)));
}

/* Decides a block as one leaf. `choice` comes as its parent's. */
FSC_STAGE void
fsc_decide_block (const FscRootJob *job, FscChoice *choice, int *prepared, int cell, int level)
{
  FscLeaf leaf = { { 0 } };
  int x = fsc_cell_get_x (cell), y = fsc_cell_get_y (cell), last = (1 << level) - 1;

  leaf.cell = cell;
  leaf.level = level;
  choice->leaf = leaf;
  choice->cost = fsc_root_holds (job, x, y) ? FSC_COST_NEVER : 0;
  choice->bits = choice->quarters_cost = choice->quarters_bits = 0;
  if (fsc_root_holds (job, x + last, y + last))
    fsc_decide_leaf (job, choice, prepared, level);
}

/* The root as one leaf. */
FSC_STAGE FscChoice
fsc_decide_whole (const FscRootJob *job)
{
  FscChoice choice = { { { 0 } } };
  int prepared = 0;

  choice.across.motion.references = fsc_plane_get_references (job->plane);
  fsc_root_load_border (job, job->plane->surround);
  fsc_decide_block (job, &choice, &prepared, 0, FSC_ROOT_LEVEL);
  return choice;
}

/* Walks the tree below the root depth first. `path` holds the block that is open at each level. */
FSC_STAGE void
fsc_decide_partition (const FscRootJob *job, const FscChoice *root)
{
  FscChoice path[FSC_LEAF_LEVELS + 1];
  int level = FSC_ROOT_LEVEL, cell = 0, prepared = 0;

  path[FSC_LEAF_LEVELS] = path[FSC_LEAF_LEVELS - 1] = *root;
  fsc_root_load_border (job, job->plane->surround);
  if (fsc_decide_is_open (job))
    fsc_root_load (job, job->plane->source);
  while (level <= FSC_ROOT_LEVEL)
    {
      FscChoice *choice = &path[level - FSC_CELL_LEVEL];
      gboolean present = fsc_root_holds (job, fsc_cell_get_x (cell), fsc_cell_get_y (cell));

      if (level < FSC_ROOT_LEVEL)
        {
          *choice = choice[1];
          fsc_decide_block (job, choice, &prepared, cell, level);
        }
      if (present && (choice->cost == FSC_COST_NEVER || fsc_decide_may_split (job, choice, level)))
        {
          level--;
          continue;
        }

      /* Closes this block, and each above it that is complete or has lost to its own leaf. */
      for (gboolean whole = TRUE;; level++, choice++)
        {
          if (whole && present)
            fsc_decide_keep_leaf (job, &choice->leaf, level);
          choice[1].quarters_cost += whole ? choice->cost : choice->quarters_cost;
          choice[1].quarters_bits += whole ? choice->bits : choice->quarters_bits;
          cell = choice->leaf.cell + fsc_count_cells (level);
          whole = choice[1].quarters_cost >= choice[1].cost;
          present = TRUE;
          if (level == FSC_ROOT_LEVEL || (!whole && cell % fsc_count_cells (level + 1) != 0))
            break;
        }
      level += level == FSC_ROOT_LEVEL;
    }

  const FscChoice *all = &path[FSC_LEAF_LEVELS];

  if (job->plane->choices)
    FSC_EACH (i, FSC_ROOT_CELLS)
      job->plane->choices[(gsize)job->index * FSC_ROOT_CELLS + i]
          = fsc_encoder_get_memory (job)->cells[i];
  FSC_ONCE
  {
    float error = all->quarters_cost - fsc_batch_get_lambda (job->batch) * all->quarters_bits;

    fsc_atomic_add_64 (&job->batch->totals->bits, (gint64)all->quarters_bits);
    fsc_atomic_add_64 (&job->batch->totals->error, (gint64)(256 * MAX (error, 0)));
  }
}
