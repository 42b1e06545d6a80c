/* The code of one root, in closed loop: each chosen leaf is predicted from the pixels that a
 * decoder will have, its maps are fitted to them or searched anew, and what is left is quantised.
 */
#pragma once

#include "codec/fractal/encode/decide.h"
#include "codec/fractal/encode/trellis.h"

/* Settles a leaf's maps. In Fractal no coefficients can make up for a domain or an edge that has
 * come out worse than the decision expected: FALSE says that smaller leaves would then do better.
 */
FSC_STAGE gboolean
fsc_quantise_maps (const FscRootJob *job, FscLeaf *leaf, int *prepared, int level)
{
  FscEffort effort = job->batch->effort;
  gboolean detail = job->batch->detail;
  gboolean search = effort == FSC_EFFORT_EXHAUSTIVE
                    || (effort == FSC_EFFORT_NORMAL && !fsc_plane_get_references (job->plane));
  int most = detail || !search ? leaf->n_maps : fsc_decide_count_most_maps (job);
  float split_cost = FSC_COST_NEVER, bits;

  if (detail && most == 0)
    return TRUE;
  fsc_predict_leaf (job, leaf, level);
  leaf->transform = detail ? leaf->transform : FSC_TRANSFORM_SLOPES;
  if (!detail && level > FSC_CELL_LEVEL)
    {
      fsc_residual_load (job, leaf->cell, level);
      split_cost = fsc_residual_guess_cost (job, level)
                   + 8 * fsc_batch_get_lambda (job->batch) * fsc_count_cells (level);
    }
  return fsc_decide_residual (job, job->plane->canvas, most, search, prepared, leaf, &bits, level)
         <= split_cost;
}

/* Single pixels cannot take out the offset that an edge has brought in, and would hand it on to the
 * next leaves. FALSE says that smaller leaves should deal with it. */
FSC_STAGE gboolean
fsc_quantise_pixels (const FscRootJob *job, FscLeaf *leaf, int level)
{
  const float *residual = fsc_root_get_memory (job)->spectrum;
  float dropped = 0;

  fsc_residual_load (job, leaf->cell, level);
  FSC_EACH (i, 1 << 2 * level)
    dropped += fabsf (residual[i]) < FSC_LEAST_KEPT ? residual[i] : 0;
  dropped = fsc_warp_sum (dropped) / (1 << level);
  fsc_residual_transform (job, FSC_TRANSFORM_DCT, level);

  float cost = fsc_residual_guess_cost (job, level);

  leaf->transform = fsc_decide_transform (job, leaf->cell, &cost, level);
  return leaf->transform != FSC_TRANSFORM_IDENTITY || level == FSC_CELL_LEVEL
         || dropped * dropped < 20 * fsc_batch_get_lambda (job->batch);
}

FSC_STAGE gboolean
fsc_quantise_leaf (const FscRootJob *job, FscLeaf *leaf, int level)
{
  const FscPlane *plane = job->plane;

  fsc_decide_repeat_leaf (job, plane->canvas, leaf, level);
  if (job->batch->detail && leaf->transform == FSC_TRANSFORM_IDENTITY
      && !fsc_quantise_pixels (job, leaf, level))
    return FALSE;
  fsc_residual_load (job, leaf->cell, level);
  fsc_residual_transform (job, leaf->transform, level);
  leaf->n_indices = fsc_trellis_quantise (job, leaf->transform, level);
  leaf->transform = leaf->n_indices ? leaf->transform : FSC_TRANSFORM_DCT;
  if (leaf->n_indices && !job->batch->rehearsal)
    {
      leaf->first_index = fsc_warp_reserve (&job->batch->totals->indices, leaf->n_indices);
      FSC_EACH (i, leaf->n_indices)
        plane->indices[leaf->first_index + i] = fsc_root_get_memory (job)->scratch[i];
    }
  fsc_transform_finish_leaf (job, leaf, fsc_root_get_memory (job)->scratch, level);
  fsc_reconstruct_note_level (job, leaf);
  return TRUE;
}

FSC_STAGE void
fsc_quantise_root (const FscRootJob *job)
{
  const FscPlane *plane = job->plane;
  FscLeaf *cells = fsc_encoder_get_memory (job)->cells;
  FscRoot root = { 0, 0 };
  int prepared = 0;

  FSC_EACH (cell, FSC_ROOT_CELLS)
    cells[cell] = plane->choices[(gsize)job->index * FSC_ROOT_CELLS + cell];
  fsc_root_load_border (job, plane->canvas);

  /* The finished leaves gather at the start of `cells`. */
  for (int cell = 0; cell < FSC_ROOT_CELLS;)
    {
      if (!fsc_root_holds (job, fsc_cell_get_x (cell), fsc_cell_get_y (cell)))
        {
          cell++;
          continue;
        }

      FscLeaf leaf = cells[cell];

      leaf.cell = cell;
      if (fsc_quantise_maps (job, &leaf, &prepared, leaf.level)
          && fsc_quantise_leaf (job, &leaf, leaf.level))
        {
          FSC_ONCE cells[root.count] = leaf;
          root.count++;
          cell += fsc_count_cells (leaf.level);
        }
      else
        FSC_EACH (i, fsc_count_cells (leaf.level))
          {
            cells[cell + i].level--;
            cells[cell + i].n_maps = 0;
          }
      fsc_warp_sync ();
    }
  fsc_root_store (job, plane->canvas);
  if (job->batch->rehearsal)
    return;
  root.first = fsc_warp_reserve (&job->batch->totals->leaves, root.count);
  FSC_EACH (i, (int)root.count)
    plane->leaves[root.first + i] = cells[i];
  FSC_ONCE plane->roots[job->index] = root;
}
