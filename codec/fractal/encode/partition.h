/* The partition of one root. Its blocks are decided a level at a time, from the root down, and then
 * each is set against its quarters, from the cells up. */
#pragma once

#include "codec/fractal/encode/decide.h"

/* The blocks of all levels: the root, and then the four quarters of each block in turn. */
#define FSC_ROOT_BLOCKS ((4 * FSC_ROOT_CELLS - 1) / 3)

FSC_INLINE int
fsc_partition_count_blocks (int level)
{
  return 1 << 2 * (FSC_ROOT_LEVEL - level);
}

/* The block of `level` that holds a cell. */
FSC_STAGE int
fsc_partition_get_block (int cell, int level)
{
  return (fsc_partition_count_blocks (level) - 1) / 3 + (cell >> 2 * (level - FSC_CELL_LEVEL));
}

/* Fills in the choice for one block of a level, once its parent's is made. */
FSC_STAGE void
fsc_partition_try_block (const FscRootJob *job, FscChoice *blocks, int index, int level)
{
  int cell = index * fsc_count_cells (level), last = (1 << level) - 1;
  int x = fsc_cell_get_x (cell), y = fsc_cell_get_y (cell);
  FscChoice choice = { { { 0 } } };
  gboolean tried = fsc_root_holds (job, x, y);

  choice.across.references = fsc_plane_get_references (job->plane);
  if (level < FSC_ROOT_LEVEL)
    {
      const FscChoice *parent = &blocks[fsc_partition_get_block (cell, level + 1)];

      tried &= parent->split;
      choice.across = parent->across;
      choice.displacements = parent->displacements;
    }
  choice.leaf.cell = cell;
  choice.leaf.level = level;

  /* A block that the canvas ends in can only be split. */
  gboolean whole = tried && fsc_root_holds (job, x + last, y + last);

  choice.split = tried && !whole;
  choice.cost = choice.split ? FSC_COST_NEVER : 0;
  if (fsc_full_warp_ballot (whole))
    fsc_decide_leaf (job, &choice, whole, level);
  FSC_ONCE blocks[fsc_partition_get_block (cell, level)] = choice;
}

/* The largest block that holds a cell and is not split, or else that of `level`. */
FSC_STAGE const FscChoice *
fsc_partition_find (const FscChoice *blocks, int cell, int level)
{
  int own = FSC_ROOT_LEVEL;

  while (own > level && blocks[fsc_partition_get_block (cell, own)].split)
    own--;
  return &blocks[fsc_partition_get_block (cell, own)];
}

/* Of naming a block's map across slices, which is cheap where a neighbour of its size has it. */
FSC_STAGE float
fsc_partition_count_motion_bits (const FscChoice *blocks, const FscLeaf *leaf)
{
  int x = fsc_cell_get_x (leaf->cell), y = fsc_cell_get_y (leaf->cell);

  for (int above = 0; leaf->motion.references && above < 2; above++)
    if ((above ? y : x) > 0
        && fsc_motion_equal (
            &leaf->motion,
            &fsc_partition_find (blocks, fsc_cell_at (x - !above, y - above), leaf->level)
                 ->leaf.motion))
      return 1;
  return fsc_motion_count_bits (&leaf->motion);
}

/* Fills in the plane's `choices`, and adds to the totals. */
FSC_STAGE void
fsc_partition_settle (const FscRootJob *job, FscChoice *blocks)
{
  float lambda = fsc_batch_get_lambda (job->batch);

  FSC_ROLLED
  for (int level = FSC_CELL_LEVEL; level <= FSC_ROOT_LEVEL; level++)
    {
      int first = fsc_partition_get_block (0, level);

      FSC_EACH_ROLLED (i, fsc_partition_count_blocks (level))
        {
          FscChoice *choice = &blocks[first + i];
          float bits = fsc_partition_count_motion_bits (blocks, &choice->leaf);
          float quarters_cost = 0, quarters_bits = 0;

          for (int k = 1; choice->split && k <= 4; k++)
            {
              quarters_cost += blocks[4 * (first + i) + k].cost;
              quarters_bits += blocks[4 * (first + i) + k].bits;
            }
          choice->split &= quarters_cost < choice->cost + lambda * bits;
          choice->cost = choice->split ? quarters_cost : choice->cost + lambda * bits;
          choice->bits = choice->split ? quarters_bits : choice->bits + bits;
        }
      fsc_warp_sync ();
    }
  if (job->plane->choices)
    FSC_EACH_ROLLED (cell, FSC_ROOT_CELLS)
      job->plane->choices[(gsize)job->index * FSC_ROOT_CELLS + cell]
          = fsc_partition_find (blocks, cell, FSC_CELL_LEVEL)->leaf;
  FSC_ONCE
  {
    float error = blocks->cost - lambda * blocks->bits;

    fsc_atomic_add_64 (&job->batch->totals->bits, (gint64)blocks->bits);
    fsc_atomic_add_64 (&job->batch->totals->error, (gint64)(256 * MAX (error, 0)));
  }
}
