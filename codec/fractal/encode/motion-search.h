/* What is worth trying for a block: displacements in the references, and the direction of its
 * edges. */
#pragma once

#include "codec/fractal/encode/residual.h"

/* In whole pixels. Entries 0 and 1 are for one reference; 2 is for both, mirrored in the second. */
typedef struct
{
  int x[3], y[3];
} FscDisplacements;

#define FSC_MAX_DISPLACEMENT 60

FSC_STAGE float
fsc_motion_count_vector_bits (int x, int y)
{
  return 2 + 2.5F * (fsc_log2_roughly (ABS (x) + 1) + fsc_log2_roughly (ABS (y) + 1));
}

FSC_STAGE void
fsc_motion_search_sized (const FscRootJob *job, int cell, int kind, int pitch,
                         FscDisplacements *found, int level)
{
  int size = 1 << level, width = job->batch->width, height = job->batch->height;
  int left = job->left + fsc_cell_get_x (cell), top = job->top + fsc_cell_get_y (cell);
  int rows_apart = level > 3 ? 2 : 1, choice = 12;
  gssize corner = (gssize)top * width + left;
  float best = FSC_COST_NEVER, weight = TUNE (job->tables, 11, 0.4F) * job->plane->step;

  FSC_EACH (i, 25)
    {
      int x = found->x[kind] + (i % 5 - 2) * pitch, y = found->y[kind] + (i / 5 - 2) * pitch;
      int back_x = kind == 2 ? -x : x, back_y = kind == 2 ? -y : y;

      if (MAX (ABS (x), ABS (y)) > FSC_MAX_DISPLACEMENT || left + MIN (x, back_x) < 0
          || top + MIN (y, back_y) < 0 || left + MAX (x, back_x) + size > width
          || top + MAX (y, back_y) + size > height)
        continue;

      const gint32 *source = job->plane->source + corner;
      const gint32 *first = job->plane->references[kind == 1] + corner + (gssize)y * width + x;
      const gint32 *second
          = job->plane->references[kind != 0] + corner + (gssize)back_y * width + back_x;
      guint32 sum = 0;

      for (gsize v = 0; v < (gsize)size * width; v += (gsize)rows_apart * width)
        FSC_ROLLED
      for (int u = 0; u < size; u++)
        sum += abs (2 * source[v + u] - first[v + u] - second[v + u]);

      float cost = 0.5F * rows_apart * sum + weight * fsc_motion_count_vector_bits (2 * x, 2 * y);

      if (cost < best)
        {
          best = cost;
          choice = i;
        }
    }
  fsc_warp_keep_least (&best, &choice);
  found->x[kind] += (choice % 5 - 2) * pitch;
  found->y[kind] += (choice / 5 - 2) * pitch;
}

/* Moves entry `kind` to the best of 5x5 displacements around it, `pitch` apart, by the sum of
 * absolute differences. */
FSC_ROUTINE void
fsc_motion_search (const FscRootJob *job, int cell, int kind, int pitch, FscDisplacements *found,
                   int level)
{
  FSC_WITH_LEVEL (level, fsc_motion_search_sized, job, cell, kind, pitch, found);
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

  return (int)(angle * (FSC_EDGE_DIRECTIONS / 2 / (float)G_PI) + 40.5F) % FSC_EDGE_DIRECTIONS;
}

/* The edge direction along which a block of the source changes least, by its structure tensor. */
FSC_ROUTINE int
fsc_direction_find (const FscRootJob *job, int cell, int level)
{
  return FSC_WITH_LEVEL (level, fsc_direction_find_sized, job, cell);
}
