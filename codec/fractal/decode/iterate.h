/* One iteration of a root's maps. With its edge prediction, its coefficients and its mean held at
 * their decoded values, a leaf is an affine function of its domains, and the decoded slice is the
 * fixed point. So it is enough to iterate the linear part on an iterate's deviation from that. */
#pragma once

#include "codec/fractal/decode/across.h"
#include "codec/fractal/decode/within.h"

FSC_STAGE void
fsc_iterate_leaf (const FscRootJob *job, gsize index, int level)
{
  const FscPlane *plane = job->plane;
  const FscLeaf *leaf = &plane->leaves[index];
  FscBlockMemory *memory = job->memory;
  int size = 1 << level, left = fsc_cell_get_x (leaf->cell), top = fsc_cell_get_y (leaf->cell);
  int contrast = fsc_motion_get_contrast (&leaf->motion), sum = 0;

  if (contrast)
    fsc_across_fetch (job, &leaf->motion, left, top, level);
  FSC_EACH_PIXEL (x, y, level)
    memory->block[y * size + x]
        = contrast ? contrast * memory->domain[(y + 1) * (size + 1) + x + 1] / 4 : 0;
  FSC_EACH (i, size * size)
    sum += memory->block[i] / 2;

  int mean = (int)((gint64)fsc_warp_sum (sum) * 2 / (1 << 2 * level));

  FSC_ROLLED
  for (int i = 0; i < fsc_leaf_count_maps (leaf, level); i++)
    {
      float own = plane->contrasts[index * FSC_MAX_MAPS + i];

      fsc_within_fetch (job, plane->source, leaf->maps[i], level);
      fsc_within_add (job, (gint64)(CLAMP (own, -128, 128) * (1 << FSC_CONTRAST_BITS)), level);
    }
  FSC_EACH_PIXEL (x, y, level)
    {
      gsize at = fsc_root_get_offset (job, left + x, top + y);
      int fixed = plane->restored[at];

      plane->canvas[at]
          = fsc_clamp (fixed + memory->block[y * size + x] - mean, plane->low, plane->high) - fixed;
    }
  fsc_warp_sync ();
}

FSC_STAGE void
fsc_iterate_root (const FscRootJob *job)
{
  const FscPlane *plane = job->plane;
  FscRoot root = plane->roots[job->index];

  if (plane->surround)
    {
      FSC_EACH_PIXEL (x, y, FSC_ROOT_LEVEL)
        if (fsc_root_holds (job, x, y))
          {
            gsize at = fsc_root_get_offset (job, x, y);

            plane->canvas[at] = plane->surround[at] - plane->restored[at];
          }
      return;
    }
  for (gsize i = root.first; i < (gsize)root.first + root.count; i++)
    FSC_LEAF_WITH_LEVEL (plane->leaves[i].level, fsc_iterate_leaf, job, i);
}
