#include "codec/version-1/bounded/stencil.h"

typedef struct
{
  int x, y;
} Offset;

/* Samples already coded, the nearest first, each with the one that it is compared with. */
static const Offset coded_pairs[][2] = {
  { { 0, -1 }, { -1, 0 } },   { { -1, -1 }, { 0, -1 } },  { { 1, -1 }, { 0, -1 } },
  { { -2, 0 }, { -1, 0 } },   { { 0, -2 }, { 0, -1 } },   { { -2, -1 }, { -1, -1 } },
  { { 2, -1 }, { 1, -1 } },   { { -1, -2 }, { -1, -1 } }, { { 1, -2 }, { 1, -1 } },
  { { -2, -2 }, { -1, -2 } }, { { 2, -2 }, { 1, -2 } },   { { -3, 0 }, { -2, 0 } },
  { { 0, -3 }, { 0, -2 } },   { { 3, -1 }, { 2, -1 } },   { { -3, -1 }, { -2, -1 } },
  { { 1, -3 }, { 1, -2 } },   { { -1, -3 }, { -1, -2 } }, { { 3, -2 }, { 2, -2 } },
  { { -3, -2 }, { -2, -2 } },
};

/* A guide is a plane that is known in full. Its sample is compared with these neighbours. */
static const Offset guide_neighbours[]
    = { { -1, 0 }, { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, -1 }, { 1, -1 }, { -1, 1 }, { 1, 1 } };

/* For each turn, how many features come from the attractor and from each earlier channel. */
static const struct
{
  int attractor, earlier;
} guide_counts[] = { { 4, 0 }, { 4, 8 }, { 2, 6 } };

static int
locate (Offset offset, int stride)
{
  return offset.y * stride + offset.x;
}

static int
add_guide (FscV1Stencil *stencil, int first, int count, int guide, int stride)
{
  for (int i = 0; i < count; i++)
    {
      stencil->minuends[first + i] = guide;
      stencil->subtrahends[first + i] = guide + locate (guide_neighbours[i], stride);
    }
  return first + count;
}

void
fsc_v1_stencil_init (FscV1Stencil *stencil, int turn, int stride, int plane_size)
{
  *stencil = (FscV1Stencil){ 0 };

  int count = add_guide (stencil, 0, guide_counts[turn].attractor,
                         (FSC_ATTRACTOR_PLANE - turn) * plane_size, stride);

  /* At first a sample lies midway between its two nearest neighbours, or changes as green did. */
  stencil->first_weights[count] = turn == 0 ? 0.5F : 1;
  for (int earlier = 0; earlier < turn; earlier++)
    count = add_guide (stencil, count, guide_counts[turn].earlier, (earlier - turn) * plane_size,
                       stride);
  for (int i = 0; count + i < FSC_FEATURES; i++)
    {
      stencil->minuends[count + i] = locate (coded_pairs[i][0], stride);
      stencil->subtrahends[count + i] = locate (coded_pairs[i][1], stride);
    }
}
