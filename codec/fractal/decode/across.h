/* Maps across slices. */
#pragma once

#include "codec/fractal/decode/root.h"

/* Filters along x the rows of `reference` that a block at (left, top) needs, with its edges. */
FSC_STAGE void
fsc_across_filter_rows (const FscRootJob *job, const gint32 *reference, int left, int top,
                        const gint32 *taps, int level)
{
  int size = 1 << level, width = job->batch->width, height = job->batch->height;
  int a = taps[0], b = taps[1], c = taps[2], d = taps[3];
  gint32 *rows = job->memory->scratch;
  gboolean inside = left >= 2 && left + size + 2 <= width && top >= 2 && top + size + 2 <= height;

  if (!inside)
    {
      FSC_EACH_ROLLED (i, (size + 4) * (size + 1))
        {
          int y = (int)((guint)i / (size + 1)), x = left + i - y * (size + 1) - 1;
          const gint32 *row = reference + (gsize)fsc_clamp (top + y - 2, 0, height - 1) * width;

          rows[i] = a * row[fsc_clamp (x - 1, 0, width - 1)] + b * row[fsc_clamp (x, 0, width - 1)]
                    + c * row[fsc_clamp (x + 1, 0, width - 1)]
                    + d * row[fsc_clamp (x + 2, 0, width - 1)];
        }
      return;
    }
  reference += (gsize)(top - 2) * width + left - 2;
#ifdef __CUDACC__
  FSC_EACH (i, (size + 4) * (size + 1))
    {
      const gint32 *at = reference + (i + (int)((guint)i / (size + 1)) * (width - size - 1));

      rows[i] = a * __ldg (at) + b * __ldg (at + 1) + c * __ldg (at + 2) + d * __ldg (at + 3);
    }
#else
  for (int y = 0; y < size + 4; y++, reference += width, rows += size + 1)
    {
      FSC_INDEPENDENT
      FSC_ROLLED
      for (int x = 0; x < size; x++)
        rows[x]
            = a * reference[x] + b * reference[x + 1] + c * reference[x + 2] + d * reference[x + 3];
      rows[size] = a * reference[size] + b * reference[size + 1] + c * reference[size + 2]
                   + d * reference[size + 3];
    }
#endif
}

FSC_STAGE void
fsc_across_fetch_sized (const FscRootJob *job, const FscMotion *motion, int x, int y, int level)
{
  int stride = (1 << level) + 1;
  const gint32 *rows = job->memory->scratch;
  gint32 *domain = job->memory->domain;

  FSC_ROLLED
  for (int side = 0; side < 2; side++)
    {
      if (!(motion->references >> side & 1))
        continue;

      int across = side ? motion->vectors[1][0] : motion->vectors[0][0];
      int down = side ? motion->vectors[1][1] : motion->vectors[0][1];
      const gint32 *taps = job->tables->interpolation[motion->blur][down & 1];
      int a = taps[0], b = taps[1], c = taps[2], d = taps[3];
      int halve = side && motion->references == 3;

      fsc_across_filter_rows (job, job->plane->references[side], job->left + x + (across >> 1),
                              job->top + y + (down >> 1),
                              job->tables->interpolation[motion->blur][across & 1], level);
      fsc_warp_sync ();
      FSC_EACH (i, stride * stride)
        {
          int value = (a * rows[i] + b * rows[i + stride] + c * rows[i + 2 * stride]
                       + d * rows[i + 3 * stride] + 128)
                      >> 8;

          domain[i] = halve ? (domain[i] + value + 1) >> 1 : value;
        }
      fsc_warp_sync ();
    }
}

/* Fills `domain`, in rows of size + 1, for the block at (x, y) of the root. */
FSC_ROUTINE void
fsc_across_fetch (const FscRootJob *job, const FscMotion *motion, int x, int y, int level)
{
  FSC_WITH_LEVEL (level, fsc_across_fetch_sized, job, motion, x, y);
}
