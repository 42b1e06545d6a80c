/* The code of one root, in closed loop: each chosen leaf is predicted from the pixels that a
 * decoder will have, its maps are fitted to them or searched anew, and what is left is quantised.
 */
#pragma once

#include "codec/fractal/encode/decide.h"
#include "codec/fractal/encode/trellis.h"

FSC_STAGE void
fsc_quantise_leaf (const FscRootJob *job, FscLeaf *leaf, int *prepared, int level)
{
  const FscPlane *plane = job->plane;
  gboolean search
      = job->batch->effort == FSC_EFFORT_EXHAUSTIVE
        || (job->batch->effort == FSC_EFFORT_NORMAL && !fsc_plane_get_references (plane));
  int most = job->batch->detail || !search ? leaf->n_maps : fsc_decide_count_most_maps (job, level);
  float bits;

  leaf->n_maps = 0;
  if (most > 0)
    {
      fsc_predict_leaf (job, leaf, level);
      fsc_decide_maps (job, plane->canvas, most, search, prepared, leaf, &bits, level);
    }
  fsc_decide_repeat_leaf (job, plane->canvas, leaf, level);
  fsc_residual_load (job, leaf->cell, level);
  fsc_residual_transform (job, leaf->transform, level);
  leaf->n_indices = fsc_trellis_quantise (job, leaf->transform, level);
  if (leaf->n_indices && !job->batch->rehearsal)
    {
      leaf->first_index = fsc_warp_reserve (&job->batch->totals->indices, leaf->n_indices);
      FSC_EACH (i, leaf->n_indices)
        plane->indices[leaf->first_index + i] = fsc_root_get_memory (job)->scratch[i];
    }
  fsc_transform_finish_leaf (job, leaf, fsc_root_get_memory (job)->scratch, level);
  fsc_reconstruct_note_level (job, leaf);
}

FSC_STAGE void
fsc_quantise_root (const FscRootJob *job)
{
  const FscPlane *plane = job->plane;
  const FscLeaf *choices = plane->choices + (gsize)job->index * FSC_ROOT_CELLS;
  int count = 0, prepared = 0;

  FSC_EACH (cell, FSC_ROOT_CELLS)
    count += fsc_root_holds (job, fsc_cell_get_x (cell), fsc_cell_get_y (cell))
             && choices[cell].cell == cell;
  count = job->batch->rehearsal ? 0 : fsc_warp_sum (count);

  FscRoot root = { fsc_warp_reserve (&job->batch->totals->leaves, count), 0 };

  fsc_root_load_border (job, plane->canvas);
  for (int cell = 0; cell < FSC_ROOT_CELLS; cell++)
    if (fsc_root_holds (job, fsc_cell_get_x (cell), fsc_cell_get_y (cell)))
      {
        FscLeaf leaf = choices[cell];

        fsc_quantise_leaf (job, &leaf, &prepared, leaf.level);
        if ((int)root.count++ < count)
          FSC_ONCE plane->leaves[root.first + root.count - 1] = leaf;
        cell += fsc_count_cells (leaf.level) - 1;
      }
  FSC_ONCE plane->roots[job->index] = root;
  fsc_root_store (job, plane->canvas);
}
