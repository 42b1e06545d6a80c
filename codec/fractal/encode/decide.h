/* The best that a block can do as one leaf, by rate and distortion. The references are decoded
 * ones. Its edges and its domains within the slice come from pixels that stand for the decoded
 * ones, so that a block needs only its parent, and all blocks of a size can be decided at once. */
#pragma once

#include "codec/fractal/encode/leaf-maps.h"
#include "codec/fractal/encode/quick-cost.h"
#include "codec/fractal/encode/trials.h"

/* A block as one leaf, and what its quarters inherit. */
typedef struct FscChoice
{
  FscLeaf leaf;
  float cost, bits; /* less those of naming its map across slices, until the partition adds them */
  gboolean split;   /* whether its quarters are tried, and at last whether they have won */
  FscMotion across;
  FscDisplacements displacements;
} FscChoice;

/* Fast Detail goes by the quick cost alone. */
FSC_STAGE gboolean
fsc_decide_is_quick (const FscRootJob *job)
{
  return job->batch->detail && job->batch->effort == FSC_EFFORT_FAST && !job->batch->estimates;
}

/* Chooses the prediction with the least quick cost, and returns that of its residual. */
FSC_STAGE float
fsc_decide_prediction (const FscRootJob *job, FscChoice *choice, int level)
{
  FscLeaf *leaf = &choice->leaf;
  FscPrediction none = { { 0 }, FSC_EDGE_PLANAR, FSC_COST_NEVER };
  int x = fsc_cell_get_x (leaf->cell), y = fsc_cell_get_y (leaf->cell);
  int selected = fsc_trials_select (job, level), gathered = -1;
  FscMotion fetched = none.motion;
  FscTrials trials;
  float least = 0;

  trials.parent = choice->across;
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
      if (trial == FSC_TRIAL_SEARCHED || trial == FSC_TRIAL_SEARCHED + 1)
        fsc_motion_search (job, leaf->cell, trial - FSC_TRIAL_SEARCHED, &trials.displacements,
                           level);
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

      float quick = fsc_residual_try (job, leaf->cell, FSC_TRANSFORM_DCT, level);

      proposed.cost = quick
                      + fsc_batch_get_lambda (job->batch)
                            * (fsc_edge_count_bits (job, &proposed.motion, proposed.edge)
                               + fsc_motion_count_bits (&proposed.motion));
      if (contrast && proposed.cost < trials.across.cost)
        trials.across = proposed;
      if (!contrast && proposed.edge >= FSC_EDGE_ANGULAR && proposed.cost < trials.directed.cost)
        trials.directed = proposed;
      if (proposed.cost < trials.best.cost)
        {
          trials.best = proposed;
          least = quick;
        }
    }
  leaf->motion = trials.best.motion;
  leaf->edge = trials.best.edge;
  choice->across = trials.across.motion;
  choice->displacements = trials.displacements;
  return least;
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
      float own = fsc_residual_try (job, cell, transform, level)
                  + fsc_batch_get_lambda (job->batch) * (transform == FSC_TRANSFORM_DST ? 1 : 4);

      if (own < *cost)
        {
          *cost = own;
          best = transform;
        }
    }
  return best;
}

/* Whether `block` misses so much that in Fractal its quarters will win, whatever maps it finds. */
FSC_STAGE gboolean
fsc_decide_is_beyond_maps (const FscRootJob *job, int cell, int level)
{
  return !job->batch->detail && level > FSC_CELL_LEVEL
         && fsc_residual_load (job, cell, level)
                > (job->batch->effort == FSC_EFFORT_FAST ? 60 : 150);
}

/* Whether four leaves could be cheaper than one. Coefficients suit a residual that is even, so
 * Detail looks no further there, unless a slice has only its edges to be predicted from. */
FSC_STAGE gboolean
fsc_decide_may_split (const FscRootJob *job, const FscChoice *choice, float unevenness, int level)
{
  gboolean smallest = level == FSC_CELL_LEVEL + 1;

  if (level == FSC_CELL_LEVEL
      || choice->cost <= (job->batch->detail ? 30 : 45) * fsc_batch_get_lambda (job->batch))
    return FALSE;
  if (!job->batch->detail)
    return TRUE;
  if (job->batch->effort == FSC_EFFORT_FAST && fsc_plane_get_references (job->plane))
    return unevenness > 10 * level && (!smallest || choice->bits >= 60);
  return !smallest
         || (choice->bits >= 24
             && (unevenness > 6 || job->batch->effort == FSC_EFFORT_EXHAUSTIVE
                 || !fsc_plane_get_references (job->plane)));
}

/* `choice` comes with its place, and with what it inherits. The full warp calls this, and only a
 * subwarp for which it is `wanted` decides. */
FSC_STAGE void
fsc_decide_leaf (const FscRootJob *job, FscChoice *choice, gboolean wanted, int level)
{
  FscLeaf *leaf = &choice->leaf;
  float lambda = fsc_batch_get_lambda (job->batch), quick = 0, unevenness = 0;
  int most = fsc_leaf_count_most_maps (job);

  if (wanted)
    {
      quick = fsc_decide_prediction (job, choice, level);
      fsc_predict_leaf (job, leaf, level);
      if (job->batch->detail && level > FSC_CELL_LEVEL)
        unevenness = fsc_residual_measure_unevenness (job, leaf->cell, level);
      leaf->transform = fsc_decide_transform (job, leaf->cell, &quick, level);
      most = fsc_decide_is_beyond_maps (job, leaf->cell, level) ? 0 : most;
    }

  gboolean is_quick = fsc_decide_is_quick (job);
  float side_bits = fsc_edge_count_bits (job, &leaf->motion, leaf->edge) + (is_quick ? 3 : 2.3F);
  FscResidualCost residual = { quick, quick / lambda / 2 - side_bits, 0 };

  if (!is_quick)
    residual = fsc_leaf_add_maps (job, job->plane->source, most, TRUE, wanted, leaf, level);
  if (wanted)
    {
      choice->cost = residual.cost + lambda * side_bits;
      choice->bits = residual.bits + side_bits;
      choice->split = fsc_decide_may_split (job, choice, unevenness, level);
    }
}
