/* The inverse transform, in integers. */
#pragma once

#include "codec/fractal/decode/within.h"

FSC_STAGE int
fsc_transform_round (gint64 sum)
{
  return (int)((sum + (1 << (FSC_BASIS_BITS - 1))) >> FSC_BASIS_BITS);
}

/* The first `rows` of a product of which `terms` are not zero. An element of `a` lies at
 * row * a_row + term * a_term. On a card both counts are multiples of 4. */
FSC_STAGE void
fsc_transform_multiply (gint32 *product, const gint32 *a, int a_row, int a_term, const gint32 *b,
                        int rows, int terms, int level)
{
  int size = 1 << level;

#ifdef __CUDACC__
  /* A thread takes one column of up to four rows. */
  int x = fsc_warp_rank () & (size - 1), at_once = CLAMP (size * size / FSC_WARP_SIZE, 1, 4);

  FSC_ROLLED
  for (int y = at_once * (fsc_warp_rank () >> level); y < rows;
       y += at_once * FSC_WARP_SIZE >> level)
    {
      gint64 sums[4] = {};

      FSC_ROLLED
      for (int first = 0; first < terms; first += 4)
        FSC_UNROLL
      for (int k = first; k < first + 4; k++)
        FSC_UNROLL
      for (int i = 0; i < at_once; i++)
        sums[i] += (gint64)a[(y + i) * a_row + k * a_term] * b[(k << level) + x];
      FSC_UNROLL
      for (int i = 0; i < at_once; i++)
        product[((y + i) << level) + x] = fsc_transform_round (sums[i]);
    }
#else
  for (int y = 0; y < rows; y++)
    {
      /* Every sum is a whole number below 2^53, which a double holds exactly, in any order. */
      double sums[FSC_ROOT_SIZE];

      for (int x = 0; x < size; x++)
        sums[x] = 0;
      for (int k = 0; k < terms; k++)
        {
          double factor = a[y * a_row + k * a_term];

          if (a[y * a_row + k * a_term])
            FSC_ROLLED
          for (int x = 0; x < size; x++)
            sums[x] += factor * b[k * size + x];
        }
      FSC_ROLLED
      for (int x = 0; x < size; x++)
        product[y * size + x] = (int)floor (sums[x] / (1 << FSC_BASIS_BITS) + 0.5);
    }
#endif
  fsc_warp_sync ();
}

/* Turns `coefficients` into pixels, in place. Those from `extent` on, each way, are zero. An
 * orthonormal pass grows a value by less than 6, so none leaves 32 bits but by the clamp between.
 */
FSC_STAGE void
fsc_transform_invert (const FscRootJob *job, int transform, int extent, int level)
{
  FscBlockMemory *memory = job->memory;
  const gint32 *basis = job->tables->bases[transform] + fsc_scan_get_start (level);
  int size = 1 << level;

#ifdef __CUDACC__
  extent = (extent + 3) & -4;
#endif
  fsc_transform_multiply (memory->scratch, memory->coefficients, size, 1, basis, extent, extent,
                          level);
  FSC_EACH_ROLLED (i, extent << level)
    memory->scratch[i] = fsc_clamp (memory->scratch[i], -FSC_MAX_COEFFICIENT, FSC_MAX_COEFFICIENT);
  fsc_warp_sync ();
  fsc_transform_multiply (memory->coefficients, basis, 1, size, memory->scratch, size, extent,
                          level);
}

FSC_STAGE void
fsc_transform_finish_leaf_sized (const FscRootJob *job, const FscLeaf *leaf, const gint32 *indices,
                                 int level)
{
  FscBlockMemory *memory = job->memory;
  int size = 1 << level, low = job->plane->low, high = job->plane->high;
  gint32 *pixels = job->decoded->pixels + (gssize)fsc_cell_get_y (leaf->cell) * FSC_ROOT_SIZE
                   + fsc_cell_get_x (leaf->cell);

  FSC_EACH (i, size * size)
    memory->coefficients[i] = 0;
  fsc_warp_sync ();
  if (leaf->n_indices)
    {
      const guint16 *scan = job->tables->scans + fsc_scan_get_start (fsc_leaf_get_span (leaf));
      int last = scan[leaf->n_indices - 1];

      FSC_EACH_ROLLED (i, leaf->n_indices)
        if (indices[i])
          memory->coefficients[fsc_place_get_v (scan[i]) * size + fsc_place_get_u (scan[i])]
              = fsc_dequantise (indices[i], job->plane->step);
      fsc_warp_sync ();
      if (leaf->transform != FSC_TRANSFORM_IDENTITY)
        fsc_transform_invert (job, leaf->transform,
                              MIN (fsc_place_get_u (last) + fsc_place_get_v (last) + 1, size),
                              level);
    }
  FSC_EACH_PIXEL (x, y, level)
    pixels[y * FSC_ROOT_SIZE + x]
        = fsc_clamp (memory->block[y * size + x] + memory->coefficients[y * size + x], low, high);
  fsc_warp_sync ();
}

/* Adds the leaf's coefficients to `block`, and puts that among the root's pixels. `indices` may be
 * `scratch`. */
FSC_ROUTINE void
fsc_transform_finish_leaf (const FscRootJob *job, const FscLeaf *leaf, const gint32 *indices,
                           int level)
{
  FSC_WITH_LEVEL (level, fsc_transform_finish_leaf_sized, job, leaf, indices);
}
