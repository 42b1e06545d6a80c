/* What a prediction misses, its transform, and what coding that would cost. The encoder measures
 * in steps, and a cost is a squared error plus lambda times bits. */
#pragma once

#include "codec/fractal/decode/reconstruct.h"

#define FSC_COST_NEVER 1e30F

/* No smaller coefficient is a leaf's last. */
#define FSC_LEAST_KEPT 0.64F

/* What the trellis saves on each index that is not 0, over a plain quantiser. */
#define FSC_TRELLIS_GAIN 0.05F

/* Fractal has few coefficients, which it can afford to quantise more finely. */
FSC_STAGE float
fsc_batch_get_lambda (const FscBatch *batch)
{
  return batch->detail ? 0.07F : 0.11F;
}

#define FSC_GRID_BYTES (FSC_GRID_STRIDE * (FSC_LARGEST_LEAF + 5))

typedef struct
{
  FscBlockMemory common;
  union
  {
    guint8 grid[FSC_GRID_BYTES];
    guint32 grid_words[FSC_GRID_BYTES / 4];
  };
} FscEncoderMemory;

FSC_STAGE FscEncoderMemory *
fsc_encoder_get_memory (const FscRootJob *job)
{
  return (FscEncoderMemory *)job->memory;
}

/* In closed loop a root's pixels start as the source's, and each leaf replaces its own. */
FSC_STAGE void
fsc_residual_load_source (const FscRootJob *job)
{
  int width = job->batch->width, rows = MIN (job->batch->height - job->top, FSC_ROOT_SIZE);
  const gint32 *source = job->plane->source + fsc_root_get_offset (job, 0, 0);

  for (gssize first = 0; first < rows; first += FSC_CANVAS_UNIT)
    FSC_EACH_ROLLED (x, MIN (width - job->left, FSC_ROOT_SIZE))
      {
        FSC_UNROLL
        for (gssize y = first; y < first + FSC_CANVAS_UNIT; y++)
          job->decoded->pixels[y * FSC_ROOT_SIZE + x] = fsc_load_fixed (source + y * width + x);
      }
  fsc_warp_sync ();
}

FSC_STAGE float
fsc_residual_fill_sized (const FscRootJob *job, int cell, int level)
{
  FscBlockMemory *memory = job->memory;
  int left = fsc_cell_get_x (cell), top = fsc_cell_get_y (cell);
  const gint32 *source = job->deciding ? job->plane->source + fsc_root_get_offset (job, left, top)
                                       : job->decoded->pixels + (gssize)top * FSC_ROOT_SIZE + left;
  int stride = job->deciding ? job->batch->width : FSC_ROOT_SIZE;
  float scale = job->inverse_step, energy = 0;

  FSC_EACH_PIXEL (x, y, level)
    {
      const gint32 *wanted = source + (y * stride + x);
      float value
          = ((job->deciding ? fsc_load_fixed (wanted) : *wanted) - memory->block[(y << level) + x])
            * scale;

      memory->spectrum[(y << level) + x] = value;
      energy += value * value;
    }
  fsc_warp_sync ();
  return energy;
}

/* Fills `spectrum` with the source less `block`, and returns this thread's share of its energy. */
FSC_ROUTINE float
fsc_residual_fill (const FscRootJob *job, int cell, int level)
{
  return FSC_WITH_LEVEL (level, fsc_residual_fill_sized, job, cell);
}

/* The same, and returns the whole energy. */
FSC_STAGE float
fsc_residual_load (const FscRootJob *job, int cell, int level)
{
  return fsc_warp_sum (fsc_residual_fill (job, cell, level));
}

#ifdef __CUDACC__

/* Transforms the rows of `from` into the columns of `to`. A thread takes one frequency of four
 * rows. */
FSC_ROUTINE void
fsc_residual_transform_rows (float *to, const float *from, const float *basis, int level)
{
  int size = 1 << level, u = fsc_warp_rank () & (size - 1);

#pragma unroll 2
  for (int y = 4 * (fsc_warp_rank () >> level); y < size; y += 4 * FSC_WARP_SIZE >> level)
    {
      const float *column = basis + u, *row = from + (y << level);
      float sums[4] = {};

#pragma unroll 2
      for (int k = 0; k < size; k += 4, column += 4 * size)
        {
          float a = __ldg (column), b = __ldg (column + size), c = __ldg (column + 2 * size),
                d = __ldg (column + 3 * size);

          FSC_UNROLL
          for (int i = 0; i < 4; i++)
            {
              float4 four = *(const float4 *)(row + (i << level) + k);

              sums[i] = sums[i] + a * four.x + b * four.y + c * four.z + d * four.w;
            }
        }
      *(float4 *)(to + (u << level) + y) = make_float4 (sums[0], sums[1], sums[2], sums[3]);
    }
  fsc_warp_sync ();
}

#else

/* An element of `a` lies at row * a_row + term * a_term. */
FSC_STAGE void
fsc_residual_multiply (float *product, const float *a, int a_row, int a_term, const float *b,
                       int level)
{
  int size = 1 << level;

  typedef float Row __attribute__ ((vector_size (32), aligned (4), may_alias));
  typedef float Short __attribute__ ((vector_size (16), aligned (4), may_alias));

  for (int y = 0; level == 2 && y < size; y++)
    {
      Short sum = { 0 };

      for (gssize k = 0; k < size; k++)
        sum += a[(gssize)y * a_row + k * a_term] * *(const Short *)(b + k * size);
      *(Short *)(product + (gssize)y * size) = sum;
    }
  for (gssize x = 0; level > 2 && x < size; x += 8)
    for (gssize y = 0; y < size; y += 8)
      {
        Row sums[8] = { 0 };

        FSC_ROLLED
        for (gssize k = 0; k < size; k++)
          FSC_UNROLL
        for (int i = 0; i < 8; i++)
          sums[i] += a[(y + i) * a_row + k * a_term] * *(const Row *)(b + k * size + x);
        FSC_UNROLL
        for (int i = 0; i < 8; i++)
          *(Row *)(product + (y + i) * size + x) = sums[i];
      }
}

#endif

/* Fills in only the four coefficients that there are. */
FSC_STAGE void
fsc_residual_find_slopes (float *spectrum, int level)
{
  int size = 1 << level;
  float mean = 0, across = 0, down = 0, twist = 0, unit = sqrtf (3.0F / (size * size - 1));

  FSC_EACH_PIXEL (x, y, level)
    {
      float value = spectrum[(y << level) + x], a = size - 1 - 2 * x, b = size - 1 - 2 * y;

      mean += value;
      across += value * a;
      down += value * b;
      twist += value * a * b;
    }
  mean = fsc_warp_sum (mean) / size;
  across = fsc_warp_sum (across) * (unit / size);
  down = fsc_warp_sum (down) * (unit / size);
  twist = fsc_warp_sum (twist) * (unit * unit / size);
  fsc_warp_sync ();
  FSC_ONCE
  {
    spectrum[0] = mean;
    spectrum[1] = across;
    spectrum[size] = down;
    spectrum[size + 1] = twist;
  }
  fsc_warp_sync ();
}

FSC_STAGE void
fsc_residual_transform_sized (const FscRootJob *job, int transform, int level)
{
  FscBlockMemory *memory = job->memory;
  const float *basis = job->tables->forward[transform] + fsc_scan_get_start (level);

  /* For a cell, the sums over a warp take longer than the products. */
  if (transform == FSC_TRANSFORM_SLOPES && level > FSC_CELL_LEVEL)
    {
      fsc_residual_find_slopes (memory->spectrum, level);
      return;
    }
#ifdef __CUDACC__
  fsc_residual_transform_rows (memory->float_scratch, memory->spectrum, basis, level);
  fsc_residual_transform_rows (memory->spectrum, memory->float_scratch, basis, level);
#else
  fsc_residual_multiply (memory->float_scratch, memory->spectrum, 1 << level, 1, basis, level);
  fsc_residual_multiply (memory->spectrum, basis, 1, 1 << level, memory->float_scratch, level);
#endif
}

FSC_ROUTINE void
fsc_residual_transform (const FscRootJob *job, int transform, int level)
{
  if (transform != FSC_TRANSFORM_IDENTITY)
    FSC_WITH_LEVEL (level, fsc_residual_transform_sized, job, transform);
}

FSC_STAGE int
fsc_residual_fill_grid_sized (const FscRootJob *job, float rounding, int level, int span)
{
  FscEncoderMemory *memory = fsc_encoder_get_memory (job);
  int side = 1 << span, least = 0;

  FSC_EACH (i, (side + 5) * FSC_GRID_STRIDE / 4)
    memory->grid_words[i] = 0;
  fsc_warp_sync ();
  FSC_EACH_PIXEL (u, v, span)
    {
      float size = fabsf (memory->common.spectrum[(v << level) + u]);

      memory->grid[FSC_GRID_ORIGIN + v * FSC_GRID_STRIDE + u]
          = (int)MIN (size + rounding, FSC_GRID_LIMIT);
      least = MIN (least, size > FSC_LEAST_KEPT ? -1 - u - v : 0);
    }
  fsc_warp_sync ();

  int diagonals = -fsc_warp_min (least), beyond = 2 * side - 1 - diagonals;

  return diagonals <= side ? diagonals * (diagonals + 1) / 2
                           : side * side - beyond * (beyond + 1) / 2;
}

FSC_STAGE int
fsc_residual_fill_whole_grid (const FscRootJob *job, float rounding, int level)
{
  return fsc_residual_fill_grid_sized (job, rounding, level, level);
}

/* Fills the grid with magnitudes rounded by `rounding`. Returns how many places of the scan reach
 * the last coefficient that could be worth its bits. */
FSC_ROUTINE int
fsc_residual_fill_grid (const FscRootJob *job, int span, float rounding, int level)
{
  return span == 1 ? fsc_residual_fill_grid_sized (job, rounding, level, 1)
                   : FSC_WITH_LEVEL (level, fsc_residual_fill_whole_grid, job, rounding);
}

FSC_STAGE const guint16 *
fsc_residual_get_rates (const FscRootJob *job, int span, int transform, int place)
{
  const guint8 *grid = fsc_encoder_get_memory (job)->grid + FSC_GRID_ORIGIN;

  return job->tables->rates[fsc_index_get_class (span, transform, place)]
                           [fsc_index_get_activity (grid + place)][0];
}

FSC_STAGE float
fsc_log2_roughly (float value)
{
  return (fsc_float_to_bits (value) - fsc_float_to_bits (1)) * (1.0F / (1 << 23));
}

FSC_STAGE float
fsc_residual_count_bits (const guint16 *rates, int magnitude)
{
  const int most = FSC_RATED_MAGNITUDES - 1;

  return rates[MIN (magnitude, most)] * (1.0F / 256)
         + 2 * fsc_log2_roughly (MAX (magnitude * (1.0F / most), 1));
}

/* Of saying that a leaf has coefficients and which is its last, and of that one's index. */
FSC_STAGE float
fsc_residual_count_last_bits (const FscRootJob *job, int position, int magnitude)
{
  return (job->batch->detail ? 3.5F : 2) + 1.05F * fsc_log2_roughly (position + 1)
         + 2.5F * fsc_log2_roughly (magnitude);
}

FSC_STAGE float
fsc_residual_read (const FscRootJob *job, int place, int level)
{
  return job->memory->spectrum[(fsc_place_get_v (place) << level) + fsc_place_get_u (place)];
}

/* What the spectrum costs under a plain quantiser that stands for the trellis, relative to dropping
 * it. Leaves the indices in `scratch`, and their number and bits in `count` and `bits`. */
FSC_ROUTINE float
fsc_residual_quantise (const FscRootJob *job, int transform, int *count, float *bits, int level)
{
  int span = transform == FSC_TRANSFORM_SLOPES ? 1 : level;
  int reach = fsc_residual_fill_grid (job, span, 0.42F, level), best_count = 0;
  const guint16 *scan = job->tables->scans + fsc_scan_get_start (span);
  float lambda = fsc_batch_get_lambda (job->batch), cost_before = 0, bits_before = 0, best = 0,
        best_bits = 0;

  FSC_ROLLED
  for (int first = 0; first < reach; first += FSC_WARP_SIZE)
    {
      int i = first + fsc_warp_rank (), place = scan[MIN (i, reach - 1)];
      const guint16 *rates = fsc_residual_get_rates (job, span, transform, place);
      float value = fsc_residual_read (job, place, level), size = fabsf (value);
      int magnitude = (int)MIN (MAX (size + 0.42F, 1), FSC_MAX_INDEX - 4.0F);
      float saved = magnitude * (magnitude - 2 * size) - FSC_TRELLIS_GAIN;
      float kept_bits = fsc_residual_count_bits (rates, magnitude);
      float dropped_bits = fsc_residual_count_bits (rates, 0);
      gboolean kept = saved + lambda * kept_bits < lambda * dropped_bits;
      float own_bits = kept ? kept_bits : dropped_bits,
            own = (kept ? saved : 0) + lambda * own_bits;
      float cost_through = cost_before + fsc_warp_prefix_sum (own);
      float bits_through = bits_before + fsc_warp_prefix_sum (own_bits);

      if (i < reach)
        job->memory->scratch[i] = !kept ? 0 : value < 0 ? -2 * magnitude : 2 * magnitude;
      if (i < reach && kept)
        {
          float last_bits = fsc_residual_count_last_bits (job, i, magnitude);
          float cost = cost_through - own + saved + lambda * last_bits;

          if (cost < best)
            {
              best = cost;
              best_count = i + 1;
              best_bits = bits_through - own_bits + last_bits;
            }
        }
      cost_before = fsc_warp_read (cost_through, FSC_WARP_SIZE - 1);
      bits_before = fsc_warp_read (bits_through, FSC_WARP_SIZE - 1);
    }
  fsc_warp_keep_least (&best, &best_count);
  *count = best_count;
  *bits = best_count ? fsc_warp_read (best_bits, (best_count - 1) % FSC_WARP_SIZE) : 0;
  fsc_warp_sync ();
  return best;
}
