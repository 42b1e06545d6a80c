/* What a residual is likely to cost, without quantising it. */
#pragma once

#include "codec/fractal/encode/residual.h"

/* Below this energy a coefficient costs its square, and above it its logarithm. */
FSC_STAGE float
fsc_batch_get_knee (const FscBatch *batch)
{
  return batch->detail ? 0.045F : 0.08F;
}

/* The bits that knowing where the residual lies could save, by its energy in each cell. */
FSC_ROUTINE float
fsc_residual_measure_unevenness (const FscRootJob *job, int cell, int level)
{
  int size = 1 << level, cells = fsc_count_cells (level);
  float knee = fsc_batch_get_knee (job->batch), logarithms = 0;
  float mean = fsc_residual_load (job, cell, level) / (size * size);

  FSC_EACH (i, cells)
    {
      const float *own = job->memory->spectrum + (fsc_cell_get_y (i) << level) + fsc_cell_get_x (i);
      float energy = 0;

      FSC_ROLLED
      for (int y = 0; y < FSC_CELL_SIZE; y++, own += size)
        energy += own[0] * own[0] + own[1] * own[1] + own[2] * own[2] + own[3] * own[3];
      logarithms += log2f (knee + energy / 16);
    }
  fsc_warp_sync ();
  return 8 * (cells * log2f (knee + mean) - fsc_warp_sum (logarithms));
}

/* The quick cost of a coefficient, in 2^-13 of the knee, from its energy and that of a neighbour
 * each way, all over the knee. Contexts and the trellis get little from a coefficient that is small
 * by luck, so it shares in its neighbours. A float's own bits give the logarithm. */
FSC_STAGE int
fsc_residual_guess_one (float own, float beside, float below)
{
  return (fsc_float_to_bits (1 + 0.7F * own + 0.15F * (beside + below)) - fsc_float_to_bits (1))
         >> 10;
}

FSC_STAGE float
fsc_residual_guess_cost_sized (const FscRootJob *job, int level)
{
  const float *spectrum = job->memory->spectrum;
  float knee = fsc_batch_get_knee (job->batch), scale = fsc_divide_roughly (1, knee);
  int size = 1 << level, sum = 0;

#ifdef __CUDACC__
  FSC_EACH (i, size * size)
    {
      float own = spectrum[i], beside = spectrum[i ^ 1], below = spectrum[i ^ size];

      sum += fsc_residual_guess_one (scale * own * own, scale * beside * beside,
                                     scale * below * below);
    }
#else
  int sums[8] = { 0 };

  for (int i = 0; i < size * size; i += 8)
    {
      const float *own = spectrum + i, *other = spectrum + (i ^ (size & -8));

      FSC_UNROLL
      for (int k = 0; k < 8; k++)
        sums[k] += fsc_residual_guess_one (scale * own[k] * own[k], scale * own[k ^ 1] * own[k ^ 1],
                                           scale * other[k ^ (size & 4)] * other[k ^ (size & 4)]);
    }
  for (int k = 0; k < 8; k++)
    sum += sums[k];
#endif
  fsc_warp_sync ();
  return fsc_warp_sum (sum) * (knee / (1 << 13));
}

/* A quick cost of the spectrum. */
FSC_ROUTINE float
fsc_residual_guess_cost (const FscRootJob *job, int level)
{
  return FSC_WITH_LEVEL (level, fsc_residual_guess_cost_sized, job);
}

#ifdef __CUDACC__
/* The kernels that come here define it. */
template <int LEVEL>
FSC_STAGE float fsc_residual_try_on_matrix_units (const FscRootJob *job, int cell, int transform);
#endif

/* The quick cost of what `block` misses, under a transform. It may overwrite `spectrum`. */
FSC_STAGE float
fsc_residual_try (const FscRootJob *job, int cell, int transform, int level)
{
#ifdef __CUDACC__
  if (level > 3 && transform != FSC_TRANSFORM_IDENTITY)
    return level == 4 ? fsc_residual_try_on_matrix_units<4> (job, cell, transform)
                      : fsc_residual_try_on_matrix_units<5> (job, cell, transform);
#endif
  fsc_residual_fill (job, cell, level);
  fsc_residual_transform (job, transform, level);
  return fsc_residual_guess_cost (job, level);
}
