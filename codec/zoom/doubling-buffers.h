/* The scratch memory in which one tile is doubled, and the units that it holds. */
#pragma once

#include "codec/zoom/level.h"

/* A tile is made from a square of this side, and a margin around it. */
#define FSC_TILE_SOURCE_SIDE (FSC_TILE_SIDE / 2)

/* A cell is 2x2 pixels, named by its top left one; cells overlap. A range is 3x3 pixels, and a
 * domain is 3x3 cells that tile a square. Both are named by their middles. */
#define FSC_RANGE_PIXELS 9

/* A range is compared with the domains in a square of this side around it, and keeps the best. */
#define FSC_SEARCH_SIDE 12
#define FSC_MATCHES 8
#define FSC_BEST_MATCHES 3 /* the network sees these apart from the others */

/* The spectrum at a pixel is pooled over a square of this radius. */
#define FSC_BANDS 8
#define FSC_POOL_RADIUS 8

/* How far beyond the tile's source each thing is needed. Interpolation looks 3 cells away. */
#define FSC_RANGE_MARGIN 1
#define FSC_DOMAIN_MARGIN (FSC_RANGE_MARGIN + FSC_SEARCH_SIDE / 2)
#define FSC_DETAIL_MARGIN (FSC_DOMAIN_MARGIN + 2)
#define FSC_CELL_MARGIN (FSC_DETAIL_MARGIN + 6)
#define FSC_ZOOM_MARGIN (FSC_CELL_MARGIN + 1)

#define FSC_WINDOW_SIDE (FSC_TILE_SOURCE_SIDE + 2 * FSC_ZOOM_MARGIN)
#define FSC_WINDOW_AREA (FSC_WINDOW_SIDE * FSC_WINDOW_SIDE)
#define FSC_RANGES_SIDE (FSC_TILE_SOURCE_SIDE + 2 * FSC_RANGE_MARGIN)
#define FSC_RANGES_AREA (FSC_RANGES_SIDE * FSC_RANGES_SIDE)

/* Before a short loop, so that the loop around it can be vectorised. A card is faster left to its
 * compiler's choice. */
#ifdef __CUDACC__
#define FSC_UNROLL_ON_HOST
#else
#define FSC_UNROLL_ON_HOST FSC_UNROLL
#endif

/* The first three are what a cell has beyond its mean. */
enum
{
  FSC_PART_ACROSS,   /* half of left less right */
  FSC_PART_DOWN,     /* half of top less bottom */
  FSC_PART_DIAGONAL, /* half of the falling diagonal less the rising one */
  FSC_PART_RELIEF,   /* how far its mean stands out from the means around it */
  FSC_PARTS,
};

typedef struct __attribute__ ((aligned (16)))
{
  float parts[FSC_PARTS];
} FscDetail;

typedef struct __attribute__ ((aligned (16)))
{
  float strengths[FSC_BANDS];
} FscBands;

typedef struct
{
  float pixels[FSC_WINDOW_AREA];
  float reliefs[FSC_WINDOW_AREA];
  float cells[FSC_WINDOW_AREA];    /* their means: the half-size image, at all four phases */
  float energies[FSC_WINDOW_AREA]; /* of domains, about their means */
  float inverse_energies[FSC_WINDOW_AREA];

  /* What interpolation misses of each cell; and then the same, turned half a circle. */
  FscDetail details[2 * FSC_WINDOW_AREA];

  FscBands bands[FSC_WINDOW_AREA], band_rows[FSC_WINDOW_AREA]; /* and pooled along the rows */

  float weights[FSC_RANGES_AREA];                /* of each range, where ranges overlap */
  int domains[FSC_MATCHES][FSC_RANGES_AREA];     /* places in `details` */
  float contrasts[FSC_MATCHES][FSC_RANGES_AREA]; /* times the range's weight */
} FscDoublingBuffers;

/* Coordinates count from the top left pixel of the tile's source. */
FSC_INLINE int
fsc_window_index (int x, int y)
{
  return (y + FSC_ZOOM_MARGIN) * FSC_WINDOW_SIDE + x + FSC_ZOOM_MARGIN;
}

FSC_INLINE int
fsc_range_index (int x, int y)
{
  return (y + FSC_RANGE_MARGIN) * FSC_RANGES_SIDE + x + FSC_RANGE_MARGIN;
}

/* From the middle of a range to its pixel `i`, in a window. Twice that serves for a domain. */
FSC_INLINE int
fsc_range_offset (int i)
{
  return (i / 3 - 1) * FSC_WINDOW_SIDE + i % 3 - 1;
}

/* The place in `details` of cell `index` when turned. */
FSC_INLINE int
fsc_turned_index (int index)
{
  return 2 * FSC_WINDOW_AREA - 1 - index;
}

/* A product that is rounded before anything is added to it. One last bit can change a match, so
 * fused operations would make the back ends differ. Host code is compiled without them. */
FSC_INLINE float
fsc_times (float a, float b)
{
#ifdef __CUDA_ARCH__
  return __fmul_rn (a, b);
#else
  return a * b;
#endif
}

/* total += factor * detail, which the host does as one vector. */
FSC_INLINE void
fsc_detail_add (FscDetail *total, float factor, FscDetail detail)
{
#ifdef __CUDACC__
  for (int i = 0; i < FSC_PARTS; i++)
    total->parts[i] += fsc_times (factor, detail.parts[i]);
#else
  typedef float Parts __attribute__ ((vector_size (sizeof detail), may_alias));

  *(Parts *)total += factor * *(Parts *)&detail;
#endif
}

/* Unlike fminf (), one instruction on every processor. */
FSC_INLINE float
fsc_min (float a, float b)
{
  return a < b ? a : b;
}

FSC_INLINE float
fsc_limit (float value, float lowest, float highest)
{
  return fsc_min (value > lowest ? value : lowest, highest);
}
