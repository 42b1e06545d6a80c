/* What a warp holds while it makes one root. */
#pragma once

#include "codec/fractal/stages/batch.h"
#include "codec/fractal/stages/warp.h"

/* A kernel that makes only small blocks sets this lower, so that more of its warps fit at once. */
#ifndef FSC_LARGEST_LEAF
#define FSC_LARGEST_LEAF FSC_ROOT_SIZE
#endif
#define FSC_LARGEST_AREA ((gssize)FSC_LARGEST_LEAF * FSC_LARGEST_LEAF)

/* The edge of a block is one line: its corner at 0, the row above at 1 to 2 size, and the column to
 * its left at -1 to -2 size. */
#define FSC_EDGE_CORNER (2 * FSC_LARGEST_LEAF + 1)
#define FSC_EDGE_LENGTH (2 * FSC_EDGE_CORNER + 2)

/* A domain across slices has a row above it and a column to its left. */
#define FSC_DOMAIN_STRIDE (FSC_LARGEST_LEAF + 1)

/* For one block at a time, which lies in rows without gaps. */
typedef struct __attribute__ ((aligned (16)))
{
  gint32 block[FSC_LARGEST_AREA]; /* the leaf that is being made */
  union
  {
    gint32 coefficients[FSC_LARGEST_AREA];
    float spectrum[FSC_LARGEST_AREA]; /* the encoder's residual or its transform, in steps */
  };
  union
  {
    gint32 scratch[FSC_DOMAIN_STRIDE * (FSC_LARGEST_LEAF + 4) + 4];
    float float_scratch[FSC_LARGEST_AREA];
  };
  gint32 domain[FSC_DOMAIN_STRIDE * FSC_DOMAIN_STRIDE];
  gint32 line[FSC_EDGE_LENGTH], smooth_line[FSC_EDGE_LENGTH];
} FscBlockMemory;

/* The decoded pixels of a root, and those around it. */
typedef struct
{
  gint32 pixels[FSC_ROOT_AREA];
  gint32 above[1 + 2 * FSC_ROOT_SIZE], left[FSC_ROOT_SIZE];
} FscRootPixels;

typedef struct FscMapSearch FscMapSearch;

typedef struct
{
  const FscBatch *batch;
  const FscPlane *plane;
  const FscTables *tables;
  FscBlockMemory *memory;
  FscRootPixels *decoded;
  FscMapSearch *search; /* the encoder's, where the slice may have maps within it */
  gboolean deciding;    /* edges come from the plane's `surround`, and there is no `decoded` */
  int index, left, top;
  struct
  {
    int left, top, right, bottom;
  } tile; /* as far as it lies on the canvas */
  float inverse_step;
} FscRootJob;

FSC_STAGE FscRootJob
fsc_root_job_make (const FscBatch *batch, int plane, int root, FscBlockMemory *memory,
                   FscRootPixels *decoded)
{
  int left = root % batch->columns * FSC_ROOT_SIZE, top = root / batch->columns * FSC_ROOT_SIZE;
  int side = batch->tile * FSC_ROOT_SIZE;
  FscRootJob job = { batch,
                     &batch->planes[plane],
                     batch->tables,
                     memory,
                     decoded,
                     NULL,
                     FALSE,
                     root,
                     left,
                     top,
                     { left & -side, top & -side, MIN ((left & -side) + side, batch->width),
                       MIN ((top & -side) + side, batch->height) },
                     1.0F / batch->planes[plane].step };

  return job;
}

/* Where a pixel of the root lies on a canvas. */
FSC_STAGE gsize
fsc_root_get_offset (const FscRootJob *job, int x, int y)
{
  return (gsize)(job->top + y) * job->batch->width + job->left + x;
}

FSC_STAGE gboolean
fsc_root_holds (const FscRootJob *job, int x, int y)
{
  return job->left + x < job->batch->width && job->top + y < job->batch->height;
}

/* Whether a square of the canvas lies in the root's tile. */
FSC_STAGE int
fsc_root_tile_holds (const FscRootJob *job, int left, int top, int side)
{
  return (left >= job->tile.left) & (top >= job->tile.top) & (left + side <= job->tile.right)
         & (top + side <= job->tile.bottom);
}

/* Reads the pixels around the root, of which those outside its tile are never used. */
FSC_STAGE void
fsc_root_load_border (const FscRootJob *job, const gint32 *canvas)
{
  FscRootPixels *decoded = job->decoded;

  FSC_EACH (i, 1 + 2 * FSC_ROOT_SIZE)
    if (fsc_root_tile_holds (job, job->left + i - 1, job->top - 1, 1))
      decoded->above[i] = fsc_load_fresh (canvas + fsc_root_get_offset (job, i - 1, -1));
  FSC_EACH (i, FSC_ROOT_SIZE)
    if (fsc_root_tile_holds (job, job->left - 1, job->top + i, 1))
      decoded->left[i] = fsc_load_fresh (canvas + fsc_root_get_offset (job, -1, i));
  fsc_warp_sync ();
}

FSC_STAGE void
fsc_root_store (const FscRootJob *job, gint32 *canvas)
{
  int width = MIN (job->batch->width - job->left, FSC_ROOT_SIZE);

  for (int y = 0; y < FSC_ROOT_SIZE && fsc_root_holds (job, 0, y); y++)
    {
      gint32 *row = canvas + fsc_root_get_offset (job, 0, y);

      FSC_EACH_ROLLED (x, width)
        row[x] = job->decoded->pixels[y * FSC_ROOT_SIZE + x];
    }
}
