/* What the blocks and terms coded so far say about the next. The syntax and the encoder's
 * estimates both take their contexts from here. */
#pragma once

#include "codec/version-1/fractal/leaf.h"
#include "codec/version-1/fractal/models.h"

/* What a leaf leaves behind on each cell of 2x2 pixels. */
typedef struct
{
  gint32 mean;
  guint8 level;
  guint8 mapped;
  guint8 band; /* the longer side of its box of terms, as if it were FSC_V1_MAX_SIZE pixels wide */
} FscV1Cell;

/* The last cell coded on each diagonal of an area. Blocks come in an order that never moves up or
 * left along a diagonal, so this holds all that borders on the next block. */
typedef struct
{
  FscRect area;
  FscV1Cell *cells;
  int first_mean; /* the prediction where there is no neighbour */
} FscV1NeighbourContext;

typedef struct
{
  int split_context, mapped_context, textured_context, box_context;
  int predicted_mean;
  int unrest; /* how much the means around the block differ */
} FscV1Neighbours;

static inline gsize
fsc_v1_neighbours_count_cells (const FscRect *area)
{
  return (area->width + area->height) / 2 + 3;
}

FSC_INLINE FscV1Cell *
fsc_v1_neighbours_locate (const FscV1NeighbourContext *neighbours, int x, int y)
{
  const FscRect *area = &neighbours->area;

  return neighbours->cells + (x - area->x + area->y + area->height - y) / 2 + 1;
}

FSC_INLINE void
fsc_v1_neighbours_add (FscV1NeighbourContext *neighbours, const FscV1Leaf *leaf)
{
  FscV1Cell *corner = fsc_v1_neighbours_locate (neighbours, leaf->x, leaf->y);
  int reach = (1 << leaf->level) / 2 - 1;
  FscV1Cell cell = { leaf->mean, leaf->level, leaf->contrast != 0,
                     MAX (leaf->columns, leaf->rows) << (FSC_V1_MAX_LEVEL - leaf->level) };

  for (int i = -reach; i <= reach; i++)
    corner[i] = cell;
}

FSC_INLINE FscV1Neighbours
fsc_v1_neighbours_look (const FscV1NeighbourContext *neighbours, int x, int y, int level)
{
  const FscV1Cell *corner = fsc_v1_neighbours_locate (neighbours, x, y);
  gboolean has_above = y > neighbours->area.y, has_left = x > neighbours->area.x;
  int cells = 1 << (level - 1);

  if (!has_above && !has_left)
    return (FscV1Neighbours){ .predicted_mean = neighbours->first_mean };

  /* Cells above lie after the corner's diagonal, and cells to the left before it. At an edge of
   * the area one side stands in for the other. */
  int up = has_above ? 1 : -1, back = has_left ? -1 : 1;
  int above = 0, left = 0;

  for (int i = 1, a = up, b = back; i <= cells; i++, a += up, b += back)
    {
      above += corner[a].mean;
      left += corner[b].mean;
    }
  above >>= level - 1;
  left >>= level - 1;

  const FscV1Cell *a = &corner[(gssize)up * (cells / 2 + 1)];
  const FscV1Cell *b = &corner[(gssize)back * (cells / 2 + 1)];
  int diagonal = has_above && has_left ? corner->mean : above;
  int slope = above + left - diagonal;
  int bounded_slope = fsc_clamp (slope, MIN (above, left), MAX (above, left));
  int finer = fsc_clamp (level - a->level, 0, 2) + fsc_clamp (level - b->level, 0, 2);
  int band = (a->band + b->band) >> (FSC_V1_MAX_LEVEL - level);

  /* The mean is a blend of three guesses: the neighbours' average, the plane through them, and
   * that plane held between them, which suits an edge. */
  return (FscV1Neighbours){
    .split_context = finer,
    .mapped_context = a->mapped + b->mapped,
    .textured_context = (a->band > 0) + (b->band > 0),
    .box_context = MIN ((int)g_bit_storage (band | 1) - 1, FSC_V1_BOX_CONTEXTS - 1),
    .predicted_mean = (3 * (above + left) + 5 * (slope + bounded_slope)) >> 4,
    .unrest = ABS (above - diagonal) + ABS (left - diagonal) + ABS (above - left),
  };
}

FSC_INLINE int
fsc_v1_mean_get_step (int step, int level)
{
  return MAX (step >> level, 1);
}

FSC_INLINE int
fsc_v1_mean_get_context (const FscV1Neighbours *neighbours, int mean_step)
{
  return MIN ((int)g_bit_storage (neighbours->unrest / mean_step + 1) - 1,
              FSC_V1_MEAN_CONTEXTS - 1);
}

/* The number of steps from the prediction to `mean`, leaning towards 0, which is cheaper. */
FSC_INLINE int
fsc_v1_mean_quantise (int mean, int predicted, int mean_step)
{
  int steps = (ABS (mean - predicted) + mean_step * 15 / 32) / mean_step;

  return mean < predicted ? -steps : steps;
}

FSC_INLINE int
fsc_v1_rows_get_context (int columns)
{
  return g_bit_storage (columns - 1) - (columns == 1);
}

/* The sizes of a block's terms, capped, with a margin of zeros above and on both sides. */
#define FSC_V1_TERM_MARGIN 2
#define FSC_V1_TERM_CAP 255

typedef struct
{
  guint8 size[FSC_V1_MAX_SIZE + FSC_V1_TERM_MARGIN][FSC_V1_MAX_SIZE + 2 * FSC_V1_TERM_MARGIN];
} FscV1TermSizes;

FSC_INLINE void
fsc_v1_term_sizes_reset (FscV1TermSizes *sizes, int rows)
{
  memset (sizes->size, 0, (rows + FSC_V1_TERM_MARGIN) * sizeof sizes->size[0]);
}

FSC_INLINE void
fsc_v1_term_sizes_set (FscV1TermSizes *sizes, int u, int v, int size)
{
  sizes->size[v + FSC_V1_TERM_MARGIN][u + FSC_V1_TERM_MARGIN] = MIN (size, FSC_V1_TERM_CAP);
}

/* How large the terms to the left of (u, v) and above it are. */
FSC_INLINE int
fsc_v1_term_get_context (const FscV1TermSizes *sizes, int u, int v)
{
  const guint8 *row = &sizes->size[v + FSC_V1_TERM_MARGIN][u + FSC_V1_TERM_MARGIN];
  const guint8 *above = row - sizeof sizes->size[0], *second = above - sizeof sizes->size[0];
  int sum = 2 * (row[-1] + above[0]) + row[-2] + above[-1] + above[1] + second[0];

  /* On the first row and column half of these neighbours do not exist. */
  if (u == 0 || v == 0)
    sum *= 2;
  return MIN (fsc_v1_number_get_bucket (sum), FSC_V1_TERM_CONTEXTS - 1);
}

/* Where (u, v) lies: beside the mean, on an axis, or in the near, middle or far part of the box. */
FSC_INLINE int
fsc_v1_term_get_place (int u, int v, int columns, int rows)
{
  int along = 3 * (u * rows + v * columns), box = columns * rows;

  if (u + v == 1)
    return 0;
  if (u == 0 || v == 0)
    return 1;
  return 2 + (along > 2 * box) + (along > 7 * box / 2);
}
