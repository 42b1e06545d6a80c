/* The restoration filter that brings a canvas nearest to its source, by least squares. The sums are
 * integers, so that the order in which roots add to them cannot matter. */
#pragma once

#include "codec/fractal/decode/restore.h"
#include "codec/fractal/encode/residual.h"

/* The sums count in these parts of a squared step. */
#define FSC_FILTER_SUM_UNIT 4096
#define FSC_FILTER_SWEEPS 24

typedef struct
{
  FscTileMemory tile;
  FscCellClass classes[FSC_ROOT_CELLS];
  __attribute__ ((aligned (16))) float rows[16][FSC_FILTER_COLUMNS]; /* of one cell */
} FscFitMemory;

/* Each thread keeps a run of the sums of products, row by row. */
#define FSC_FILTER_OWN_SUMS (FSC_FILTER_COLUMNS * FSC_FILTER_COLUMNS / FSC_WARP_SIZE)
#define FSC_FILTER_OWN_COLUMNS MIN (FSC_FILTER_OWN_SUMS, FSC_FILTER_COLUMNS)

FSC_STAGE void
fsc_filter_add_cell (const FscRootJob *job, FscFitMemory *memory, int cell, float *__restrict sums)
{
  int step = job->plane->step, x = fsc_cell_get_x (cell), y = fsc_cell_get_y (cell);
  int wide = fsc_restore_get_clip (step, FSC_WIDE_CLIP_FOURTHS);
  int tight = fsc_restore_get_clip (step, FSC_TIGHT_CLIP_FOURTHS);
  float scale = 1.0F / step;

  FSC_EACH_PIXEL (u, v, FSC_CELL_LEVEL)
    {
      gint32 taps[FSC_FILTER_COLUMNS];

      fsc_restore_get_taps (&memory->tile, memory->classes[cell], x + u, y + v, wide, tight, taps);
      taps[FSC_FILTER_TAPS] = job->plane->source[fsc_root_get_offset (job, x + u, y + v)]
                              - *fsc_tile_locate (&memory->tile, x + u, y + v);
      FSC_UNROLL
      for (int i = 0; i < FSC_FILTER_COLUMNS; i++)
        memory->rows[4 * v + u][i] = taps[i] * scale;
    }
  fsc_warp_sync ();
  for (int k = 0; k < FSC_FILTER_OWN_SUMS; k += FSC_FILTER_OWN_COLUMNS)
    {
      int first = fsc_warp_rank () * FSC_FILTER_OWN_SUMS + k;

      for (int b = 0; b < FSC_FILTER_OWN_COLUMNS; b++)
        {
          float sum = sums[k + b];

          FSC_UNROLL
          for (int i = 0; i < 16; i++)
            sum += memory->rows[i][first / FSC_FILTER_COLUMNS]
                   * memory->rows[i][first % FSC_FILTER_COLUMNS + b];
          sums[k + b] = sum;
        }
    }
  fsc_warp_sync ();
}

/* Takes every second cell, as on a chessboard. */
FSC_STAGE void
fsc_filter_measure_root (const FscRootJob *job, FscFitMemory *memory)
{
  fsc_restore_load (job, &memory->tile);
  FSC_EACH_ROLLED (cell, FSC_ROOT_CELLS)
    {
      int x = fsc_cell_get_x (cell), y = fsc_cell_get_y (cell);

      memory->classes[cell].kind = -1;
      if (fsc_root_holds (job, x, y) && ((cell ^ cell >> 1 ^ job->index) & 1))
        memory->classes[cell]
            = fsc_restore_classify (fsc_tile_locate (&memory->tile, x, y), job->plane->step);
    }
  fsc_warp_sync ();
  for (int first = 0, done = 0; first < FSC_ROOT_CELLS; first++)
    {
      int kind = memory->classes[first].kind;

      if (kind < 0 || done >> kind & 1)
        continue;
      done |= 1 << kind;

      float sums[FSC_FILTER_OWN_SUMS] = { 0 };

      FSC_ROLLED
      for (int cell = first; cell < FSC_ROOT_CELLS; cell++)
        if (memory->classes[cell].kind == kind)
          fsc_filter_add_cell (job, memory, cell, sums);
      FSC_UNROLL
      for (int k = 0; k < FSC_FILTER_OWN_SUMS; k++)
        {
          int at = fsc_warp_rank () * FSC_FILTER_OWN_SUMS + k;
          int a = at / FSC_FILTER_COLUMNS, b = at % FSC_FILTER_COLUMNS;

          if (b <= a && sums[k] != 0)
            fsc_atomic_add_64 (&job->plane->filter_sums[kind][a][b],
                               (gint64)(sums[k] * 2 * FSC_FILTER_SUM_UNIT));
        }
    }
}

/* Of a change to one weight. */
FSC_STAGE float
fsc_filter_count_bits (int change)
{
  return change ? 2.5F + 2 * fsc_log2_roughly (ABS (change)) : 0.7F;
}

/* Coordinate descent from the base filter: freely at first, and then in whole weights, each of
 * which must be worth its bits. One thread does a class, and clears its sums. */
FSC_STAGE void
fsc_filter_solve_class (const FscBatch *batch, int index, int kind)
{
  const FscPlane *plane = &batch->planes[index];
  const float lambda = fsc_batch_get_lambda (batch);
  const gint8 *base = plane->base_filter->weights[kind];
  const float one = 1 << FSC_FILTER_WEIGHT_BITS;
  float sums[FSC_FILTER_COLUMNS][FSC_FILTER_COLUMNS], pulls[FSC_FILTER_TAPS],
      changes[FSC_FILTER_TAPS];
  float saved = 0, bits = 0;

  for (int a = 0; a < FSC_FILTER_COLUMNS; a++)
    for (int b = 0; b <= a; b++)
      {
        sums[a][b] = sums[b][a]
            = plane->filter_sums[kind][a][b] / (FSC_FILTER_SUM_UNIT * one * one);
        plane->filter_sums[kind][a][b] = 0;
      }
  for (int a = 0; a < FSC_FILTER_TAPS; a++)
    {
      changes[a] = 0;
      pulls[a] = sums[a][FSC_FILTER_TAPS] * one;
      for (int b = 0; b < FSC_FILTER_TAPS; b++)
        pulls[a] -= sums[a][b] * base[b];
    }
  for (int sweep = 0; sweep < FSC_FILTER_SWEEPS; sweep++)
    FSC_UNROLL
  for (int a = 0; a < FSC_FILTER_TAPS; a++)
    {
      float stiffness = sums[a][a] + 1e-6F;
      float ideal = changes[a] + pulls[a] / stiffness;
      float change
          = CLAMP (ideal, -FSC_FILTER_MAX_WEIGHT - base[a], FSC_FILTER_MAX_WEIGHT - base[a]);

      if (sweep >= FSC_FILTER_SWEEPS / 2)
        change = rintf (change);
      if (sweep >= 2
          && stiffness * change * (2 * ideal - change)
                 < lambda
                       * (fsc_filter_count_bits ((int)fabsf (change) + 1)
                          - fsc_filter_count_bits (0)))
        change = 0;

      float move = change - changes[a];

      saved += move * (2 * pulls[a] - move * sums[a][a]);
      changes[a] = change;
      FSC_UNROLL
      for (int b = 0; b < FSC_FILTER_TAPS; b++)
        pulls[b] -= sums[a][b] * move;
    }
  for (int a = 0; a < FSC_FILTER_TAPS; a++)
    bits += fsc_filter_count_bits ((int)changes[a]);
  for (int a = 0; a < FSC_FILTER_TAPS; a++)
    plane->filter->weights[kind][a] = base[a] + (saved > lambda * bits ? (int)changes[a] : 0);
}
