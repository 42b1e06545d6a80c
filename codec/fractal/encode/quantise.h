/* The code of one root, in closed loop: each chosen leaf is predicted from the pixels that a
 * decoder will have, its maps are fitted to them or searched anew, and what is left is quantised.
 */
#pragma once

#include "codec/fractal/encode/decide.h"
#include "codec/fractal/encode/trellis.h"

/* A leaf or a map takes the entropy coder as long as this many indices. */
#define FSC_INDICES_A_LEAF 8

/* What a warp holds while it quantises one root. */
typedef struct
{
  FscEncoderMemory encoder;
  FscRootPixels decoded;
  FscLeaf cells[FSC_ROOT_CELLS];
} FscQuantiserMemory;

/* Whether maps are searched anew among the decoded pixels. That gains most in a slice without
 * references, but in a group all the others wait for that one. */
FSC_INLINE gboolean
fsc_quantise_searches (const FscBatch *batch, const FscPlane *plane)
{
  if (batch->effort == FSC_EFFORT_FAST)
    return plane->maps && batch->lone;
  return plane->maps
         && (batch->effort == FSC_EFFORT_EXHAUSTIVE || !fsc_plane_get_references (plane));
}

/* Whether the decision holds for a leaf that is to have no maps. In Fractal it does for a cell that
 * copies its domain across slices, and all but does for one that needed single pixels even beside
 * the source's edges. A quarter of a leaf that was split here has not been decided. */
FSC_STAGE gboolean
fsc_quantise_is_settled (const FscRootJob *job, const FscLeaf *leaf, int level)
{
  return job->batch->detail
         || (level == FSC_CELL_LEVEL
             && (leaf->transform == FSC_TRANSFORM_IDENTITY
                 || (leaf->transform == FSC_TRANSFORM_SLOPES && !fsc_leaf_uses_edges (leaf))));
}

/* Settles the maps of a leaf whose prediction is in `block`, and returns how many that then holds.
 * In Fractal no coefficients can make up for a domain or an edge that has come out worse than the
 * decision expected: -1 says that smaller leaves would then do better. */
FSC_STAGE int
fsc_quantise_maps (const FscRootJob *job, FscLeaf *leaf, int level)
{
  gboolean detail = job->batch->detail, search = fsc_quantise_searches (job->batch, job->plane);
  int most = detail || !search ? leaf->n_maps : fsc_leaf_count_most_maps (job);
  float split_cost = FSC_COST_NEVER;

  if (most == 0 && fsc_quantise_is_settled (job, leaf, level))
    return 0;
  leaf->transform = detail ? leaf->transform : FSC_TRANSFORM_SLOPES;
  if (!detail && level > FSC_CELL_LEVEL)
    split_cost = fsc_residual_try (job, leaf->cell, FSC_TRANSFORM_IDENTITY, level)
                 + 6 * fsc_batch_get_lambda (job->batch) * fsc_count_cells (level);

  FscResidualCost residual
      = fsc_leaf_add_maps (job, job->plane->canvas, most, search, TRUE, leaf, level);

  return residual.cost <= split_cost ? residual.added : -1;
}

/* Fills `block` with a leaf's prediction and the maps that it keeps. Where it has tried one too
 * many, the second round starts again. */
FSC_STAGE gboolean
fsc_quantise_predict (const FscRootJob *job, FscLeaf *leaf, int level)
{
  FSC_ROLLED
  for (int round = 0; round < 2; round++)
    {
      fsc_predict_leaf (job, leaf, level);
      if (round > 0)
        break;

      int added = fsc_quantise_maps (job, leaf, level);

      if (added < 0 || added == leaf->n_maps)
        return added >= 0;
    }
  FSC_ROLLED
  for (int i = 0; i < fsc_leaf_count_maps (leaf, level); i++)
    {
      FscMap map = fsc_leaf_get_map (leaf, i);
      gint64 energy = fsc_within_fetch (job, job->plane->canvas, map, level);

      fsc_within_add (job, fsc_within_get_contrast (map, energy, job->plane->step), level);
    }
  return TRUE;
}

/* Single pixels cannot take out the offset that an edge has brought in, and would hand it on to the
 * next leaves. FALSE says that smaller leaves should deal with it. */
FSC_STAGE gboolean
fsc_quantise_pixels (const FscRootJob *job, FscLeaf *leaf, int level)
{
  const float *residual = job->memory->spectrum;
  float dropped = 0;

  fsc_residual_fill (job, leaf->cell, level);
  FSC_EACH (i, 1 << 2 * level)
    dropped += fabsf (residual[i]) < FSC_LEAST_KEPT ? residual[i] : 0;
  dropped = fsc_warp_sum (dropped) / (1 << level);
  fsc_warp_sync ();

  float cost = fsc_residual_try (job, leaf->cell, FSC_TRANSFORM_DCT, level);

  leaf->transform = fsc_decide_transform (job, leaf->cell, &cost, level);
  return leaf->transform != FSC_TRANSFORM_IDENTITY || level == FSC_CELL_LEVEL
         || dropped * dropped < 20 * fsc_batch_get_lambda (job->batch);
}

/* Fills `block` and `spectrum`. FALSE says that the leaf should be split. */
FSC_STAGE gboolean
fsc_quantise_prepare (const FscRootJob *job, FscLeaf *leaf, int level)
{
  if (!fsc_quantise_predict (job, leaf, level))
    return FALSE;
  if (job->batch->detail && leaf->transform == FSC_TRANSFORM_IDENTITY
      && !fsc_quantise_pixels (job, leaf, level))
    return FALSE;
  fsc_residual_fill (job, leaf->cell, level);
  fsc_residual_transform (job, leaf->transform, level);
  return TRUE;
}

/* Leaves of all sizes share one copy of the trellis, which is long. */
FSC_STAGE gboolean
fsc_quantise_leaf (const FscRootJob *job, FscLeaf *leaf)
{
  const FscPlane *plane = job->plane;
  int level = leaf->level;

  if (!FSC_LEAF_WITH_LEVEL (level, fsc_quantise_prepare, job, leaf))
    return FALSE;
  leaf->n_indices = fsc_trellis_quantise (job, leaf->transform, level);
  leaf->transform = leaf->n_indices ? leaf->transform : FSC_TRANSFORM_DCT;
  if (leaf->n_indices && !job->batch->rehearsal)
    {
      leaf->first_index = fsc_warp_reserve (&job->batch->totals->indices, leaf->n_indices);
      FSC_EACH_ROLLED (i, leaf->n_indices)
        plane->indices[leaf->first_index + i] = job->memory->scratch[i];
    }
  fsc_reconstruct_note_level (job, leaf);
  FSC_LEAF_WITH_LEVEL (level, fsc_transform_finish_leaf, job, leaf, job->memory->scratch);
  return TRUE;
}

FSC_STAGE void
fsc_quantise_root (const FscRootJob *job, FscLeaf *cells)
{
  const FscPlane *plane = job->plane;
  FscRoot root = { 0, 0 };
  guint32 work = 0;

  if (fsc_quantise_searches (job->batch, plane))
    FSC_ONCE job->search->level = 0;
  FSC_EACH (cell, FSC_ROOT_CELLS)
    cells[cell] = plane->choices[(gsize)job->index * FSC_ROOT_CELLS + cell];
  fsc_root_load_border (job, plane->canvas);
  fsc_residual_load_source (job);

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
      if (fsc_quantise_leaf (job, &leaf))
        {
          FSC_ONCE cells[root.count] = leaf;
          root.count++;
          work += leaf.n_indices + FSC_INDICES_A_LEAF * (1 + leaf.n_maps);
          cell += fsc_count_cells (leaf.level);
        }
      else
        FSC_EACH_ROLLED (i, fsc_count_cells (leaf.level))
          {
            cells[cell + i].level--;
            cells[cell + i].n_maps = 0;
            cells[cell + i].transform = job->batch->detail ? leaf.transform : FSC_TRANSFORM_DCT;
          }
      fsc_warp_sync ();
    }
  fsc_root_store (job, plane->canvas);
  if (job->batch->rehearsal)
    return;
  root.first = fsc_warp_reserve (&job->batch->totals->leaves, root.count);
  FSC_EACH_ROLLED (i, (int)root.count)
    plane->leaves[root.first + i] = cells[i];
  FSC_ONCE plane->roots[job->index] = root;
  FSC_ONCE plane->work[job->index] = work;
}
