/* What is worth trying for a block: displacements in the references, and the direction of its
 * edges. */
#pragma once

#include "codec/fractal/encode/residual.h"

/* In whole pixels, for each reference. */
typedef struct
{
  int x[2], y[2];
} FscDisplacements;

#define FSC_MAX_DISPLACEMENT 60

FSC_STAGE float
fsc_motion_count_vector_bits (int x, int y)
{
  return 2 + 3 * (fsc_log2_roughly (ABS (x) + 1) + fsc_log2_roughly (ABS (y) + 1));
}

FSC_STAGE int
fsc_motion_search_sized (const FscRootJob *job, int cell, int side, int centre_x, int centre_y,
                         int pitch, int level)
{
  int size = 1 << level, width = job->batch->width, height = job->batch->height;
  int left = job->left + fsc_cell_get_x (cell), top = job->top + fsc_cell_get_y (cell);
  int rows_apart = level > 3 ? size / 8 : 1, choice = 12;
  float best = FSC_COST_NEVER, weight = 0.4F * job->plane->step;

  FSC_EACH_ROLLED (i, 25)
    {
      int x = centre_x + (i % 5 - 2) * pitch, y = centre_y + (i / 5 - 2) * pitch;

      if (MAX (ABS (x), ABS (y)) > FSC_MAX_DISPLACEMENT || left + x < 0 || top + y < 0
          || left + x + size > width || top + y + size > height)
        continue;

      const gint32 *source = job->plane->source + (gsize)top * width + left;
      const gint32 *domain = job->plane->references[side] + (gsize)(top + y) * width + left + x;
      int sum = 0;

      FSC_ROLLED
      for (gsize v = 0; v < (gsize)size * width; v += (gsize)rows_apart * width)
        {
#ifdef __CUDACC__
#pragma unroll 2
          for (int u = 0; u < size; u += 4)
            {
              int4 four = __ldg ((const int4 *)(source + v + u));
              const gint32 *at = domain + v + u;

              sum = __sad (four.x, __ldg (at), __sad (four.y, __ldg (at + 1), sum));
              sum = __sad (four.z, __ldg (at + 2), __sad (four.w, __ldg (at + 3), sum));
            }
#else
          FSC_ROLLED
          for (int u = 0; u < size; u++)
            sum += abs (source[v + u] - domain[v + u]);
#endif
        }

      float cost = (float)rows_apart * sum + weight * fsc_motion_count_vector_bits (2 * x, 2 * y);

      if (cost < best)
        {
          best = cost;
          choice = i;
        }
    }
  fsc_warp_keep_least (&best, &choice);
  return choice;
}

/* Which of 5x5 displacements around (x, y) in one reference, `pitch` apart, is best by the sum
 * of absolute differences. */
FSC_ROUTINE int
fsc_motion_search_around (const FscRootJob *job, int cell, int side, int x, int y, int pitch,
                          int level)
{
  return FSC_WITH_LEVEL (level, fsc_motion_search_sized, job, cell, side, x, y, pitch);
}

/* Moves a displacement to a better one nearby; a root looks further. */
FSC_STAGE void
fsc_motion_search (const FscRootJob *job, int cell, int side, FscDisplacements *found, int level)
{
  int x = side ? found->x[1] : found->x[0], y = side ? found->y[1] : found->y[0];

  FSC_ROLLED
  for (int pitch = level == FSC_ROOT_LEVEL ? 4 : 1; pitch > 0; pitch /= 4)
    {
      int choice = fsc_motion_search_around (job, cell, side, x, y, pitch, level);

      x += (choice % 5 - 2) * pitch;
      y += (choice / 5 - 2) * pitch;
    }
  FSC_UNROLL
  for (int i = 0; i < 2; i++)
    {
      found->x[i] = i == side ? x : found->x[i];
      found->y[i] = i == side ? y : found->y[i];
    }
}

FSC_STAGE int
fsc_direction_find_sized (const FscRootJob *job, int cell, int level)
{
  const gint32 *source = job->plane->source
                         + fsc_root_get_offset (job, fsc_cell_get_x (cell), fsc_cell_get_y (cell));
  gssize width = job->batch->width;
  int last = (1 << level) - 1;
  float unequal = 0, mixed = 0;

  FSC_EACH_PIXEL (x, y, level)
    {
      const gint32 *row = source + MIN (y, last - 1) * width;
      int u = MIN (x, last - 1);
      float across = row[u + 1] + row[width + u + 1] - row[u] - row[width + u];
      float down = row[width + u] + row[width + u + 1] - row[u] - row[u + 1];

      unequal += across * across - down * down;
      mixed += 2 * across * down;
    }

  float angle = atan2f (fsc_warp_sum (mixed), fsc_warp_sum (unequal));

  return (int)(angle * (float)(FSC_EDGE_DIRECTIONS / (2 * G_PI)) + 40.5F) % FSC_EDGE_DIRECTIONS;
}

/* The edge direction along which a block of the source changes least, by its structure tensor. */
FSC_ROUTINE int
fsc_direction_find (const FscRootJob *job, int cell, int level)
{
  return FSC_WITH_LEVEL (level, fsc_direction_find_sized, job, cell);
}
