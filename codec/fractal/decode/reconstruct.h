/* One root from its code. It needs the roots to its left and above it, up to one to its right. */
#pragma once

#include "codec/fractal/decode/predict.h"
#include "codec/fractal/decode/transform.h"
#include "codec/fractal/stages/prefetch.h"

FSC_STAGE void
fsc_reconstruct_note_level (const FscRootJob *job, const FscLeaf *leaf)
{
  FSC_EACH_ROLLED (i, fsc_count_cells (leaf->level))
    job->plane->cell_levels[(gsize)job->index * FSC_ROOT_CELLS + leaf->cell + i] = leaf->level;
}

FSC_STAGE void
fsc_reconstruct_leaf (const FscRootJob *job, gsize index, int level)
{
  const FscPlane *plane = job->plane;
  FscLeaf leaf = plane->leaves[index];

  fsc_predict_leaf (job, &leaf, level);
  FSC_ROLLED
  for (int i = 0; i < fsc_leaf_count_maps (&leaf, level); i++)
    {
      FscMap map = fsc_leaf_get_map (&leaf, i);
      gint64 energy = fsc_within_fetch (job, plane->canvas, map, level);
      gint64 contrast = fsc_within_get_contrast (map, energy, plane->step);

      fsc_within_add (job, contrast, level);
      if (plane->contrasts)
        FSC_ONCE plane->contrasts[index * FSC_MAX_MAPS + i]
            = energy ? (float)contrast / (1 << FSC_CONTRAST_BITS) : 0;
    }
  fsc_reconstruct_note_level (job, &leaf);
  fsc_transform_finish_leaf (job, &leaf, plane->indices + leaf.first_index, level);
}

FSC_STAGE void
fsc_reconstruct_root (const FscRootJob *job)
{
  FscRoot root = job->plane->roots[job->index];

  fsc_root_prefetch (root, job->plane->leaves, job->plane->indices);
  fsc_root_load_border (job, job->plane->canvas);
  for (gsize i = root.first; i < (gsize)root.first + root.count; i++)
    FSC_LEAF_WITH_LEVEL (job->plane->leaves[i].level, fsc_reconstruct_leaf, job, i);
  fsc_root_store (job, job->plane->canvas);
}
