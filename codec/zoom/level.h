/* Level n of an image is the image doubled n times. Kernels and host code read it alike. */
#pragma once

#include "codec/base/portable.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

#define FSC_TILE_SHIFT 7
#define FSC_TILE_SIDE (1 << FSC_TILE_SHIFT)
#define FSC_TILE_AREA (1 << 2 * FSC_TILE_SHIFT)

/* Part of a level, as a grid of tiles in a back end's memory. Level 0 is a single large tile. */
typedef struct
{
  FscShape shape; /* of the whole level */
  int tile_shift;
  int stride;          /* between the rows of a tile */
  gsize plane;         /* between its channels */
  FscRect grid;        /* the tiles at hand */
  const float **tiles; /* row by row */
} FscLevel;

/* A tile that is to be made: its place in the grid of its level, and a plane a channel. */
typedef struct
{
  int column, row;
  float *values;
} FscTile;

FSC_INLINE int
fsc_tile_index (int channel, int x, int y)
{
  return channel * FSC_TILE_AREA + y * FSC_TILE_SIDE + x;
}

FSC_INLINE const float *
fsc_level_locate (const FscLevel *level, int channel, int x, int y)
{
  int within = (1 << level->tile_shift) - 1;
  int column = (x >> level->tile_shift) - level->grid.x;
  int row = (y >> level->tile_shift) - level->grid.y;
  const float *tile = level->tiles[row * level->grid.width + column];

  return tile + channel * level->plane + (gsize)(y & within) * level->stride + (x & within);
}

/* Outside the level, the nearest pixel inside. */
FSC_INLINE float
fsc_level_get (const FscLevel *level, int channel, int x, int y)
{
  return *fsc_level_locate (level, channel, fsc_clamp (x, 0, level->shape.width - 1),
                            fsc_clamp (y, 0, level->shape.height - 1));
}

G_END_DECLS
