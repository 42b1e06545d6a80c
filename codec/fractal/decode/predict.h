/* A leaf's prediction: its domain across slices, plus what that misses along the leaf's edges,
 * carried into the leaf. Without such a map the edges themselves are carried in. */
#pragma once

#include "codec/fractal/decode/across.h"

FSC_STAGE void
fsc_predict_gather_edge_sized (const FscRootJob *job, int cell, int contrast, int level)
{
  FscBlockMemory *memory = job->memory;
  int size = 1 << level, x = fsc_cell_get_x (cell), y = fsc_cell_get_y (cell);
  gboolean more_above
      = y == 0 || (x + size < FSC_ROOT_SIZE && fsc_cell_at (x + size, y - 1) < cell);
  gboolean more_left = y + size < FSC_ROOT_SIZE && (x == 0 || fsc_cell_at (x - 1, y + size) < cell);
  int above = MIN (size << (more_above && !contrast), job->tile.right - job->left - x);
  int left = MIN (size << (more_left && !contrast), job->tile.bottom - job->top - y);
  int first = job->left + x > job->tile.left ? -left : 1;
  int last = job->top + y > job->tile.top ? above : -1;
  const gint32 *row, *column;
  int stride = job->deciding ? job->batch->width : x ? FSC_ROOT_SIZE : 1;

  if (job->deciding)
    {
      column = job->plane->surround + fsc_root_get_offset (job, x, y) - 1;
      row = column - stride;
    }
  else
    {
      const gint32 *beside = job->decoded->pixels + (gssize)y * FSC_ROOT_SIZE + x - 1;

      column = x ? beside : job->decoded->left + y;
      row = y ? beside - FSC_ROOT_SIZE : job->decoded->above + x;
    }
  FSC_EACH (i, 4 * size + 3)
    {
      int k = fsc_clamp (i - 2 * size - 1, first, last), edge, domain;

      if (first > last)
        edge = domain = job->plane->low;
      else
        {
          edge = k > 0 || (k == 0 && y == 0) ? row[k] : column[(gssize)(-k - 1) * stride];
          domain = !contrast ? 0 : memory->domain[k > 0 ? k : -k * (size + 1)];
        }
      memory->line[FSC_EDGE_CORNER - 2 * size - 1 + i] = edge - (contrast * domain >> 2);
    }
  fsc_warp_sync ();
  FSC_EACH (i, 4 * size + 1)
    {
      const gint32 *at = memory->line + (FSC_EDGE_CORNER - 2 * size + i);

      memory->smooth_line[at - memory->line] = (at[-1] + 2 * at[0] + at[1] + 2) >> 2;
    }
  fsc_warp_sync ();
}

/* Fills `line`. Where the edge is not decoded yet, its nearest decoded pixel stands for it. */
FSC_ROUTINE void
fsc_predict_gather_edge (const FscRootJob *job, int cell, int contrast, int level)
{
  FSC_WITH_LEVEL (level, fsc_predict_gather_edge_sized, job, cell, contrast);
}

/* In 64ths: how much a pixel at a distance from an edge leans towards that edge. */
FSC_STAGE int
fsc_predict_get_leaning (int distance, int level)
{
  return 32 >> MIN (2 * distance >> (level - 1) / 2, 6);
}

FSC_STAGE void
fsc_predict_smooth (gint32 *block, const gint32 *line, gboolean flat, int level)
{
  int size = 1 << level, right = line[size + 1], bottom = line[-size - 1], sum = 0;

  if (flat)
    {
      FSC_EACH (i, size)
        sum += line[i + 1] + line[-i - 1];
      sum = fsc_warp_sum (sum);
    }
  FSC_EACH_PIXEL (x, y, level)
    {
      int above = line[x + 1], left = line[-y - 1];
      int planar
          = (size - 1 - x) * left + (x + 1) * right + (size - 1 - y) * above + (y + 1) * bottom;
      int value = ((flat ? sum : planar) + size) >> (level + 1);

      block[y * size + x] = value
                            + ((fsc_predict_get_leaning (x, level) * (left - value)
                                + fsc_predict_get_leaning (y, level) * (above - value) + 32)
                               >> 6);
    }
}

/* Carries the row above down a direction; `way` -1 takes the column for the row, and so gives the
 * block transposed. `turn` is from -8 to 8. */
FSC_STAGE void
fsc_predict_angular (const FscRootJob *job, gint32 *block, const gint32 *line, int way, int turn,
                     int level)
{
  int size = 1 << level, steepness = job->tables->slopes[ABS (turn)];
  int slope = turn < 0 ? -steepness : steepness, inverse = 8192 / MAX (steepness, 1);
  gint32 *row = job->memory->scratch + FSC_LARGEST_AREA + FSC_LARGEST_LEAF;

  /* Left of the corner the row goes on with the column, projected along the direction. */
  FSC_EACH (i, 3 * size + 2)
    {
      int k = i - size;

      row[k] = line[(gssize)way
                    * (k >= 0 ? MIN (k, 2 * size) : -MIN ((128 - k * inverse) >> 8, size))];
    }
  fsc_warp_sync ();
  FSC_EACH_PIXEL (x, y, level)
    {
      int shift = (y + 1) * slope, fraction = shift & 31;
      const gint32 *from = row + 1 + (shift >> 5);
      int value = ((32 - fraction) * from[x] + fraction * from[x + 1] + 16) >> 5;
      int side = turn == 0 ? line[(gssize)way * (-y - 1)] - line[0] : 0;

      block[y * size + x] = value + ((fsc_predict_get_leaning (x, level) * side + 32) >> 6);
    }
  if (turn <= 0)
    return;

  /* The direction meets the column too, which the nearest pixels lean towards. */
  fsc_warp_sync ();
  FSC_EACH (i, 3 * size)
    {
      int x = i >> level, y = i & (size - 1), far = y + 1 + ((128 + (x + 1) * inverse) >> 8);
      gint32 *pixel = block + (gssize)y * size + x;

      if (far <= 2 * size)
        *pixel += ((32 >> 2 * x) * (line[(gssize)way * -far] - *pixel) + 32) >> 6;
    }
}

FSC_STAGE void
fsc_predict_block_sized (const FscRootJob *job, const FscLeaf *leaf, int level)
{
  FscBlockMemory *memory = job->memory;
  int size = 1 << level, contrast = fsc_motion_get_contrast (&leaf->motion);
  int direction = leaf->edge - FSC_EDGE_ANGULAR, low = job->plane->low, high = job->plane->high;
  gboolean sideways = direction >= FSC_EDGE_DIRECTIONS / 2;
  int turn = sideways ? 24 - direction : direction - 8;
  gboolean smooth = direction < 0 ? level > 2 : level > 3 && turn != 0;
  const gint32 *line = (smooth ? memory->smooth_line : memory->line) + FSC_EDGE_CORNER;
  gint32 *block = memory->block;

  if (!fsc_leaf_uses_edges (leaf))
    FSC_EACH (i, size * size)
      block[i] = 0;
  else if (direction < 0)
    fsc_predict_smooth (block, line, leaf->edge == FSC_EDGE_FLAT, level);
  else
    fsc_predict_angular (job, sideways ? memory->scratch : block, line, sideways ? -1 : 1, turn,
                         level);
  fsc_warp_sync ();
  if (sideways)
    FSC_EACH_PIXEL (x, y, level)
      block[y * size + x] = memory->scratch[x * size + y];
  if (contrast)
    FSC_EACH_PIXEL (x, y, level)
      block[y * size + x] += contrast * memory->domain[(y + 1) * (size + 1) + x + 1] >> 2;
  FSC_EACH (i, size * size)
    block[i] = fsc_clamp (block[i], low, high);
  fsc_warp_sync ();
}

/* Fills `block`, once the leaf's domain is fetched and its edge gathered. */
FSC_ROUTINE void
fsc_predict_block (const FscRootJob *job, const FscLeaf *leaf, int level)
{
  FSC_WITH_LEVEL (level, fsc_predict_block_sized, job, leaf);
}

FSC_ROUTINE void
fsc_predict_leaf (const FscRootJob *job, const FscLeaf *leaf, int level)
{
  if (leaf->motion.references)
    fsc_across_fetch (job, &leaf->motion, fsc_cell_get_x (leaf->cell), fsc_cell_get_y (leaf->cell),
                      level);
  if (fsc_leaf_uses_edges (leaf))
    fsc_predict_gather_edge (job, leaf->cell, fsc_motion_get_contrast (&leaf->motion), level);
  fsc_predict_block (job, leaf, level);
}
