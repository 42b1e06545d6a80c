/* The quick cost of a large block on a card's matrix units, in half precision and all in registers.
 * The first product's sums are laid out as the second needs its factor.
 *
 * Of each 16 frequencies, one tile of 8 has the even ones and the next the odd. So a thread ends up
 * with whole squares of 2x2 coefficients, within which the quick cost looks. */
#pragma once

#include "codec/fractal/encode/quick-cost.h"
#include "gpu/runtime/mma.cuh"

FSC_STAGE unsigned
fsc_residual_pack_halves (int a, int b, float scale)
{
  return fsc_halves_to_word (__floats2half2_rn (a * scale, b * scale));
}

FSC_STAGE int
fsc_residual_guess_square (float a, float b, float c, float d, float scale)
{
  a *= a * scale;
  b *= b * scale;
  c *= c * scale;
  d *= d * scale;
  return fsc_residual_guess_one (a, b, c) + fsc_residual_guess_one (b, a, d)
         + fsc_residual_guess_one (c, a, d) + fsc_residual_guess_one (d, b, c);
}

template <int LEVEL>
FSC_STAGE float
fsc_residual_try_on_matrix_units (const FscRootJob *job, int cell, int transform)
{
  constexpr int SIZE = 1 << LEVEL, TILES = SIZE / 8;

  /* In units of so many steps, no sum of the first product overflows. */
  constexpr float UNIT = 128;
  int g = fsc_warp_rank () / 4, t = fsc_warp_rank () % 4, sum = 0;
  const gint32 *bases
      = job->tables->bases[transform] + fsc_scan_get_start (LEVEL) + 2 * g * SIZE + 2 * t;
  const gint32 *source
      = job->plane->source
        + fsc_root_get_offset (job, fsc_cell_get_x (cell) + 2 * t, fsc_cell_get_y (cell) + g);
  const gint32 *block = job->memory->block + g * SIZE + 2 * t;
  float scale = job->inverse_step / UNIT, knee = fsc_batch_get_knee (job->batch);
  float energy_scale = fsc_divide_roughly (UNIT * UNIT, knee);
  unsigned basis[TILES][TILES], pixels[TILES][TILES];

  FSC_UNROLL
  for (int i = 0; i < TILES; i++, source += 8 * job->batch->width)
    FSC_UNROLL
  for (int k = 0; k < TILES; k++)
    {
      int2 two
          = __ldg (reinterpret_cast<const int2 *> (bases + (i / 2 * 16 + i % 2) * SIZE + 8 * k));
      int2 wanted = __ldg (reinterpret_cast<const int2 *> (source + 8 * k));
      int2 made = *reinterpret_cast<const int2 *> (block + 8 * i * SIZE + 8 * k);

      basis[i][k] = fsc_residual_pack_halves (two.x, two.y, 1.0F / (1 << FSC_BASIS_BITS));
      pixels[i][k] = fsc_residual_pack_halves (wanted.x - made.x, wanted.y - made.y, scale);
    }
  fsc_warp_sync ();
  FSC_UNROLL
  for (int u = 0; u < TILES; u += 2)
    {
      uint2 rows[TILES] = {};
      float4 sums[TILES] = {};

      FSC_UNROLL
      for (int k = 0; k < TILES; k += 2)
        FSC_UNROLL
      for (int y = 0; y < TILES; y++)
        fsc_mma_k16 (
            rows[y],
            make_uint4 (basis[u][k], basis[u + 1][k], basis[u][k + 1], basis[u + 1][k + 1]),
            make_uint2 (pixels[y][k], pixels[y][k + 1]));
      FSC_UNROLL
      for (int y = 0; y < TILES; y += 2)
        FSC_UNROLL
      for (int v = 0; v < TILES; v++)
        fsc_mma_k16 (sums[v], make_uint4 (rows[y].x, rows[y].y, rows[y + 1].x, rows[y + 1].y),
                     make_uint2 (basis[v][y], basis[v][y + 1]));
      FSC_UNROLL
      for (int v = 0; v < TILES; v += 2)
        sum += fsc_residual_guess_square (sums[v].x, sums[v].z, sums[v + 1].x, sums[v + 1].z,
                                          energy_scale)
               + fsc_residual_guess_square (sums[v].y, sums[v].w, sums[v + 1].y, sums[v + 1].w,
                                            energy_scale);
    }
  return fsc_warp_sum (sum) * (knee / (1 << 13));
}
