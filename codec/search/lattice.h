/* The shrunk pixels of all domains of a pool, each stored once. They are laid out so that the same
 * pixel of neighbouring domains is adjacent in memory, whatever the step: one load then serves a
 * vector's lanes, or a warp's. */
#pragma once

#include "codec/search/plan.h"

G_BEGIN_DECLS

/* The shrunk pixels start on a grid of `grain` canvas pixels. Each row of that grid is dealt out
 * into `phases` runs, as many as there are grid points from one domain to the next. */
typedef struct
{
  float *values;
  int shrink, grain;
  int phases, pitch;                 /* runs in a row, and values in a run */
  int columns, rows;                 /* of the grid */
  int first_row;                     /* the lattice row that `values` starts with */
  int row_stride;                    /* from one grid row to the next */
  int y_stride;                      /* from one row of a domain to the next */
  int x_offsets[FSC_MAX_RANGE_SIZE]; /* of the pixels in a domain's row */
} FscLattice;

/* The layout for `count` lattice rows from `first_row`, of a plan that has domains. No values. */
FscLattice fsc_lattice_make (const FscPlan *plan, int first_row, int count);

/* How many values it takes, with room for a vector load that starts at the last one. */
gsize fsc_lattice_get_length (const FscLattice *lattice);

/* The whole lattice in host memory. The caller frees `values`, which is NULL without domains. */
gboolean fsc_lattice_build (FscLattice *lattice, const FscSearch *search, const FscPlan *plan,
                            FscContext *context, GError **error);

/* The mean of the `shrink` by `shrink` pixels from `corner`. */
FSC_INLINE float
fsc_shrink_pixel (const gint32 *corner, int stride, int shrink)
{
  gint64 sum = 0;

  for (int y = 0; y < shrink; y++)
    for (int x = 0; x < shrink; x++)
      sum += corner[(gsize)y * stride + x];
  return (float)sum * (1.0F / (float)(shrink * shrink));
}

FSC_INLINE const float *
fsc_lattice_get_domain (const FscLattice *lattice, int column, int row)
{
  return lattice->values + (gsize)(row - lattice->first_row) * lattice->phases * lattice->row_stride
         + column;
}

/* Where pixel (x, y) of a shrunk domain lies from its first. */
FSC_INLINE int
fsc_lattice_get_offset (const FscLattice *lattice, int x, int y)
{
  return y * lattice->y_stride + lattice->x_offsets[x];
}

G_END_DECLS
