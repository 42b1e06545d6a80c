/* The restoration filter, on one root. It reads the canvas around the root too. */
#pragma once

#include "codec/fractal/decode/root.h"

#define FSC_TILE_MARGIN 3
#define FSC_TILE_SIDE (FSC_ROOT_SIZE + 2 * FSC_TILE_MARGIN)
#define FSC_TILE_STRIDE (FSC_TILE_SIDE + 3)
#define FSC_SEAM_TAPS 2
#define FSC_WIDE_TAPS 10

typedef struct
{
  gint32 tile[FSC_TILE_SIDE * FSC_TILE_STRIDE];
  gint32 seams[FSC_SEAM_TAPS][FSC_ROOT_AREA];
} FscTileMemory;

/* A cell's class, and the steps in the tile that stand for x and y in that class's direction. */
typedef struct
{
  int kind, along_x, along_y;
} FscCellClass;

FSC_STAGE const gint32 *
fsc_tile_locate (const FscTileMemory *memory, int x, int y)
{
  return memory->tile + (gssize)(y + FSC_TILE_MARGIN) * FSC_TILE_STRIDE + x + FSC_TILE_MARGIN;
}

/* A tap adds differences that are clipped to this many fourths of a step. */
FSC_STAGE int
fsc_restore_get_clip (int step, int fourths)
{
  return (int)MIN ((gint64)step * fourths / 4, 1 << 18);
}

/* Adds to the taps of one row or column of a cell the jump at the nearer side of its leaf: to the
 * first tap at that side's pixel alone, and to the second as a ramp. `position` is the cell's along
 * that axis, `first` and `end` bound the canvas there, and `at` is the line's first pixel. */
FSC_STAGE void
fsc_restore_add_seams (FscTileMemory *memory, const gint32 *at, int way, int seam, int seam_way,
                       int position, int first, int end, int level, int clip)
{
  int size = 1 << level, start = position & -size, ramp_bits = MIN (level - 1, 3);

  FSC_UNROLL
  for (int far = 0; far < 2; far++)
    {
      int side = far ? start + size - 1 : start, out = far ? way : -way;
      int nearest = far ? side - position - 3 : position - side;

      if (nearest >= 1 << ramp_bits || side == (far ? end - 1 : first))
        continue;

      const gint32 *in = at + (gssize)(side - position) * way;
      int jump = fsc_clamp ((3 * (in[out] - in[0]) - (in[out + out] - in[-out])) >> 1, -clip, clip);

      FSC_UNROLL
      for (int i = 0; i < FSC_CELL_SIZE; i++)
        {
          int distance = nearest + (far ? 3 - i : i);

          memory->seams[0][seam + i * seam_way] += distance == 0 ? jump : 0;
          memory->seams[1][seam + i * seam_way]
              += jump * MAX ((1 << ramp_bits) - distance, 0) >> ramp_bits;
        }
    }
}

FSC_ROUTINE void
fsc_restore_load (const FscRootJob *job, FscTileMemory *memory)
{
  int width = job->batch->width, height = job->batch->height;
  int clip = fsc_restore_get_clip (job->plane->step, 2);

  for (int y = 0; y < FSC_TILE_SIDE; y++)
    {
      const gint32 *row
          = job->plane->canvas
            + (gsize)fsc_clamp (job->top + y - FSC_TILE_MARGIN, 0, height - 1) * width;

      FSC_EACH (x, FSC_TILE_SIDE)
        memory->tile[y * FSC_TILE_STRIDE + x]
            = row[fsc_clamp (job->left + x - FSC_TILE_MARGIN, 0, width - 1)];
    }
  FSC_EACH (i, FSC_ROOT_AREA)
    memory->seams[0][i] = memory->seams[1][i] = 0;
  fsc_warp_sync ();
  FSC_EACH_ROLLED (cell, FSC_ROOT_CELLS)
    {
      int x = fsc_cell_get_x (cell), y = fsc_cell_get_y (cell);

      if (!fsc_root_holds (job, x, y))
        continue;

      int level = job->plane->cell_levels[(gsize)job->index * FSC_ROOT_CELLS + cell];

      for (int i = 0; i < FSC_CELL_SIZE; i++)
        {
          fsc_restore_add_seams (memory, fsc_tile_locate (memory, x, y + i), 1,
                                 (y + i) * FSC_ROOT_SIZE + x, 1, x, -job->left, width - job->left,
                                 level, clip);
          fsc_restore_add_seams (memory, fsc_tile_locate (memory, x + i, y), FSC_TILE_STRIDE,
                                 y * FSC_ROOT_SIZE + x + i, FSC_ROOT_SIZE, y, -job->top,
                                 height - job->top, level, clip);
        }
    }
  fsc_warp_sync ();
}

/* Over the cell, a row above and below it, and two columns on each side. */
FSC_STAGE gint64
fsc_restore_sum_curvature (const gint32 *cell, int way)
{
  int sum = 0;

  for (int y = -1; y <= FSC_CELL_SIZE; y++)
    {
      const gint32 *row = cell + (gssize)y * FSC_TILE_STRIDE - 2;

      FSC_ROLLED
      for (int i = 0; i < 2 * FSC_CELL_SIZE; i++)
        sum += abs (2 * row[i] - row[i - way] - row[i + way]);
    }
  return sum;
}

FSC_ROUTINE FscCellClass
fsc_restore_classify (const gint32 *cell, gint64 step)
{
  gint64 across = fsc_restore_sum_curvature (cell, 1);
  gint64 down = fsc_restore_sum_curvature (cell, FSC_TILE_STRIDE);
  gint64 falling = fsc_restore_sum_curvature (cell, FSC_TILE_STRIDE + 1);
  gint64 rising = fsc_restore_sum_curvature (cell, FSC_TILE_STRIDE - 1);
  gboolean diagonal
      = MAX (falling, rising) * MIN (across, down) > MAX (across, down) * MIN (falling, rising);
  gint64 most = diagonal ? MAX (falling, rising) : MAX (across, down);
  gint64 least = diagonal ? MIN (falling, rising) : MIN (across, down);
  int strength = (2 * most > 3 * least) + (most > 3 * least);
  int activity = (across + down > 6 * step) + (across + down > 18 * step)
                 + (across + down > 50 * step) + (across + down > 140 * step);
  FscCellClass found = {
    activity * FSC_FILTER_DIRECTIONS + (strength ? strength + 2 * diagonal : 0),
    across > down ? FSC_TILE_STRIDE : 1,
    (across > down ? 1 : FSC_TILE_STRIDE) * (falling > rising ? -1 : 1),
  };

  return found;
}

/* The step in the tile to one of the two opposite pixels that a tap reads. */
FSC_STAGE int
fsc_restore_get_way (FscCellClass cell, int tap)
{
  const gint8 xs[] = { 1, 0, 1, 1, 2, 0, 2, 1, 2, 1, 1, 0, 1 };
  const gint8 ys[] = { 0, 1, 1, -1, 0, 2, 1, 2, -1, -2, 0, 1, 1 };

  return xs[tap] * cell.along_x + ys[tap] * cell.along_y;
}

/* The taps of pixel (x, y) of the root. */
FSC_STAGE void
fsc_restore_get_taps (const FscTileMemory *memory, FscCellClass cell, int x, int y, int wide,
                      int tight, gint32 *taps)
{
  const gint32 *at = fsc_tile_locate (memory, x, y);

  FSC_UNROLL
  for (int tap = 0; tap < FSC_FILTER_TAPS - FSC_SEAM_TAPS; tap++)
    {
      int way = fsc_restore_get_way (cell, tap), clip = tap < FSC_WIDE_TAPS ? wide : tight;

      taps[tap] = MAX (MIN (at[way] - *at, clip), -clip) + MAX (MIN (at[-way] - *at, clip), -clip);
    }
  taps[FSC_FILTER_TAPS - 2] = memory->seams[0][y * FSC_ROOT_SIZE + x];
  taps[FSC_FILTER_TAPS - 1] = memory->seams[1][y * FSC_ROOT_SIZE + x];
}

#define FSC_WIDE_CLIP_FOURTHS 20
#define FSC_TIGHT_CLIP_FOURTHS 1

FSC_STAGE void
fsc_restore_root (const FscRootJob *job, FscTileMemory *memory)
{
  const FscPlane *plane = job->plane;
  int wide = fsc_restore_get_clip (plane->step, FSC_WIDE_CLIP_FOURTHS);
  int tight = fsc_restore_get_clip (plane->step, FSC_TIGHT_CLIP_FOURTHS);
  int low = plane->low, high = plane->high;

  fsc_restore_load (job, memory);
  FSC_EACH_ROLLED (i, FSC_ROOT_CELLS)
    {
      int x = i % FSC_CELLS_ACROSS * FSC_CELL_SIZE, y = i / FSC_CELLS_ACROSS * FSC_CELL_SIZE;

      if (!fsc_root_holds (job, x, y))
        continue;

      FscCellClass cell = fsc_restore_classify (fsc_tile_locate (memory, x, y), plane->step);
      gint32 weights[FSC_FILTER_TAPS];

      for (int tap = 0; tap < FSC_FILTER_TAPS; tap++)
        weights[tap] = (int)plane->filter->weights[cell.kind][tap];
      for (int v = y; v < y + FSC_CELL_SIZE; v++)
        {
          gint32 *row = plane->restored + fsc_root_get_offset (job, x, v);

          FSC_INDEPENDENT
          FSC_ROLLED
          for (int u = 0; u < FSC_CELL_SIZE; u++)
            {
              gint32 taps[FSC_FILTER_TAPS];
              int sum = 1 << (FSC_FILTER_WEIGHT_BITS - 1);

              fsc_restore_get_taps (memory, cell, x + u, v, wide, tight, taps);
              FSC_UNROLL
              for (int tap = 0; tap < FSC_FILTER_TAPS; tap++)
                sum += weights[tap] * taps[tap];
              row[u] = fsc_clamp (
                  *fsc_tile_locate (memory, x + u, v) + (sum >> FSC_FILTER_WEIGHT_BITS), low, high);
            }
        }
    }
}
