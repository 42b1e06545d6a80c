/* A leaf of the quadtree: one range block, and how it is made. */
#pragma once

#include "codec/image/colour.h"
#include "codec/search/pool.h"

typedef struct
{
  gint32 mean; /* in the classic form, the offset */
  guint16 x, y;
  guint16 domain_x, domain_y;
  guint8 level;
  gint8 contrast; /* its level; 0 without a map */
  guint8 tier, isometry;
  guint8 columns, rows; /* the box of frequencies that holds its cosine terms; 0 without any */
} FscV1Leaf;

/* An isometry as a walk over a block in rows without gaps: pixel (x, y) of the range copies
 * element first + x * across + y * down of the shrunk domain. */
typedef struct
{
  int first, across, down;
} FscV1Walk;

FSC_INLINE FscV1Walk
fsc_v1_walk_make (int isometry, int size)
{
  int x[3] = { 0, 1, 0 }, y[3] = { 0, 0, 1 };

  for (int i = 0; i < 3; i++)
    fsc_isometry_apply (isometry, size, &x[i], &y[i]);

  int first = y[0] * size + x[0];
  FscV1Walk turn = { first, y[1] * size + x[1] - first, y[2] * size + x[2] - first };

  return turn;
}
