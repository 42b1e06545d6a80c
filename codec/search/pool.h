/* A pool says which domains each range of one size may map from. Its geometry is part of the file
 * format, and is shared by the coder and by every search. */
#pragma once

#include "codec/base/portable.h"

#define FSC_ISOMETRIES 8

/* Domains are squares of size * shrink pixels that lie wholly on the canvas, with their corners on
 * a lattice of `step` pixels from (0, 0). The ranges of one tile share a window of that lattice,
 * centred on the tile and pushed inside the canvas. */
typedef struct
{
  int size;       /* of a range: a power of two from 2 to 32 */
  int shrink;     /* a power of two from 2 */
  int step;       /* from 1; odd corners occur */
  int tile;       /* a multiple of `size`; equal to it where each range has a window of its own */
  int span;       /* lattice points along a window's side; FSC_POOL_WHOLE for a full search */
  int isometries; /* 1, the identity alone, or FSC_ISOMETRIES */
  int contrast_bits;  /* a contrast is its level / 2^contrast_bits */
  int contrast_limit; /* the largest |level|, at most 127 */
} FscPool;

#define FSC_POOL_WHOLE 65536

/* One axis of a window: its first lattice point and how many it has (0: no domain fits). */
typedef struct
{
  int first, count;
} FscSpan;

/* The window, along an axis of `extent` pixels, of the range that starts at `position`. */
FSC_INLINE FscSpan
fsc_pool_get_span (const FscPool *pool, int extent, int position)
{
  int side = pool->size * pool->shrink;
  int points = extent < side ? 0 : (extent - side) / pool->step + 1;
  int count = MIN (points, pool->span);
  int twice_centred = position / pool->tile * pool->tile * 2 + pool->tile - side;
  int first = (twice_centred - (count - 2) * pool->step) / (2 * pool->step);
  FscSpan span = { fsc_clamp (first, 0, points - count), count };

  return span;
}

/* Turns a pixel of a range into the pixel of the shrunk domain that it copies: bit 0 mirrors x,
 * bit 1 mirrors y, and then bit 2 swaps the two. */
FSC_INLINE void
fsc_isometry_apply (int isometry, int size, int *x, int *y)
{
  int u = isometry & 1 ? size - 1 - *x : *x;
  int v = isometry & 2 ? size - 1 - *y : *y;

  *x = isometry & 4 ? v : u;
  *y = isometry & 4 ? u : v;
}
