/* The quadtree of one plane: roots of 32x32 pixels, whose leaves are the range blocks.
 *
 *     range = edge prediction + maps across slices + maps within the slice + coefficients
 */
#pragma once

#include "codec/search/pool.h"

/* A block of level n has a side of 2^n pixels. The smallest are the cells. */
#define FSC_ROOT_LEVEL 5
#define FSC_CELL_LEVEL 2
#define FSC_LEAF_LEVELS (FSC_ROOT_LEVEL - FSC_CELL_LEVEL + 1)
#define FSC_ROOT_SIZE (1 << FSC_ROOT_LEVEL)
#define FSC_CELL_SIZE (1 << FSC_CELL_LEVEL)
#define FSC_ROOT_AREA (1 << 2 * FSC_ROOT_LEVEL)
#define FSC_CELLS_ACROSS (FSC_ROOT_SIZE / FSC_CELL_SIZE)
#define FSC_ROOT_CELLS (1 << 2 * (FSC_ROOT_LEVEL - FSC_CELL_LEVEL))

/* A square tile of roots takes no edge and no domain from the rest of its slice, so that tiles can
 * be made side by side. Its side is this many roots, or 2, 4 or 8 times as many. */
#define FSC_LEAST_TILE 4
#define FSC_TILE_SIZES 4

/* A canvas is the frame, extended to a multiple of this. */
#define FSC_CANVAS_UNIT 8

/* How the pixels above and to the left of a leaf are carried into it. */
enum
{
  FSC_EDGE_PLANAR,
  FSC_EDGE_FLAT,
  FSC_EDGE_ANGULAR, /* the first of the directions */
  FSC_EDGE_DIRECTIONS = 32,
};

enum
{
  FSC_TRANSFORM_DCT,
  FSC_TRANSFORM_DST,
  FSC_TRANSFORM_IDENTITY, /* in Fractal too, for a cell that no domain suits */
  FSC_TRANSFORM_SLOPES,   /* Fractal's: a mean, a slope each way, and their product */
  FSC_TRANSFORMS,
};

#define FSC_BLURS 3
#define FSC_BLENDS 4
#define FSC_MAX_VECTOR 127

/* A map across slices: a displaced block of the same size in one reference, or the mean of two. */
typedef struct
{
  guint8 references; /* a bit for each; 0 where the leaf has no such map, and then all is 0 */
  guint8 blur;
  guint8
      blend; /* 0 copies the domain; 1 to 3 fit it to the edges, at a contrast of 4 to 2 fourths */
  guint8 unused;       /* always 0 */
  gint8 vectors[2][2]; /* x and y for each reference, in half pixels */
} FscMotion;

/* A map within the slice. Its domain is twice the leaf's side, and lies in earlier roots. */
typedef struct
{
  guint16 domain : 12; /* patch, row, column and isometry */
  guint16 blur : 4;    /* the shrunk domain is smoothed 2^blur - 1 times */
  gint16 gain;         /* not 0 */
} FscMap;

#define FSC_MAP_BLURS 4
#define FSC_MAX_MAPS 6
#define FSC_MAX_MAP_LEVEL 4
#define FSC_MAP_LEVELS (FSC_MAX_MAP_LEVEL - FSC_CELL_LEVEL + 1)
#define FSC_MAX_GAIN 4095

/* A root's domains lie in two patches, above it and to its left, of this many places each way. */
#define FSC_PATCH_PLACES 16
#define FSC_DOMAIN_BITS 12

typedef struct
{
  FscMotion motion;
  guint8 cell; /* its first, in Z order within the root */
  guint8 level;
  guint8 edge;
  guint8 transform;
  guint16 n_maps : 3;
  guint16 n_nonzero : 13; /* of its indices; only a reader counts them */
  guint16 n_indices;      /* of its coefficients, in scan order, up to the last that is not 0 */
  guint32 first_index;    /* where they lie */
  FscMap maps[FSC_MAX_MAPS];
} FscLeaf;

/* Where a root's leaves lie. */
typedef struct
{
  guint32 first, count;
} FscRoot;

/* The even bits of a cell's number. */
FSC_INLINE int
fsc_cell_get_x (int cell)
{
  return ((cell & 1) | (cell >> 1 & 2) | (cell >> 2 & 4)) * FSC_CELL_SIZE;
}

FSC_INLINE int
fsc_cell_get_y (int cell)
{
  return fsc_cell_get_x (cell >> 1);
}

/* The cell that holds a pixel of the root. */
FSC_INLINE int
fsc_cell_at (int x, int y)
{
  return (x >> 2 & 1) | (y >> 1 & 2) | (x >> 1 & 4) | (y & 8) | (x & 16) | (y << 1 & 32);
}

FSC_INLINE int
fsc_count_cells (int level)
{
  return 1 << 2 * (level - FSC_CELL_LEVEL);
}

/* The leaf that holds a pixel of the canvas. */
FSC_INLINE gsize
fsc_leaf_find (const FscRoot *roots, const FscLeaf *leaves, int width, int x, int y)
{
  FscRoot root = roots[(gsize)(y >> FSC_ROOT_LEVEL) * fsc_divide_up (width, FSC_ROOT_SIZE)
                       + (x >> FSC_ROOT_LEVEL)];
  int cell = fsc_cell_at (x % FSC_ROOT_SIZE, y % FSC_ROOT_SIZE);

  while (root.count > 1)
    {
      guint32 half = root.count / 2;
      gboolean later = leaves[root.first + half].cell <= cell;

      root.first += later ? half : 0;
      root.count = later ? root.count - half : half;
    }
  return root.first;
}

FSC_INLINE guint64
fsc_motion_pack (const FscMotion *motion)
{
  guint64 packed;

  memcpy (&packed, motion, sizeof packed);
  return packed;
}

FSC_INLINE gboolean
fsc_motion_equal (const FscMotion *a, const FscMotion *b)
{
  return fsc_motion_pack (a) == fsc_motion_pack (b);
}

FSC_INLINE gboolean
fsc_motion_is_mirrored (const FscMotion *motion)
{
  return motion->vectors[1][0] == -motion->vectors[0][0]
         && motion->vectors[1][1] == -motion->vectors[0][1];
}

/* In fourths; 0 without a map. */
FSC_INLINE int
fsc_motion_get_contrast (const FscMotion *motion)
{
  return !motion->references ? 0 : motion->blend ? 5 - motion->blend : 4;
}

FSC_INLINE gboolean
fsc_leaf_uses_edges (const FscLeaf *leaf)
{
  return !leaf->motion.references || leaf->motion.blend;
}

/* For a leaf whose level the compiler knows. */
FSC_INLINE int
fsc_leaf_count_maps (const FscLeaf *leaf, int level)
{
  return level <= FSC_MAX_MAP_LEVEL ? leaf->n_maps : 0;
}

/* An index that is no constant would move the leaf out of a card's registers. */
FSC_INLINE FscMap
fsc_leaf_get_map (const FscLeaf *leaf, int index)
{
  FscMap map = leaf->maps[0];

  FSC_UNROLL
  for (int i = 1; i < FSC_MAX_MAPS; i++)
    map = i == index ? leaf->maps[i] : map;
  return map;
}

FSC_INLINE void
fsc_leaf_set_map (FscLeaf *leaf, int index, FscMap map)
{
  FSC_UNROLL
  for (int i = 0; i < FSC_MAX_MAPS; i++)
    leaf->maps[i] = i == index ? map : leaf->maps[i];
}

/* The level of the square of frequencies that a leaf's coefficients may fill. */
FSC_INLINE int
fsc_leaf_get_span (const FscLeaf *leaf)
{
  return leaf->transform == FSC_TRANSFORM_SLOPES ? 1 : leaf->level;
}

/* The corner of a patch of domains, for leaves of `level` in the root at (left, top). Its places
 * are half a leaf apart. */
FSC_INLINE void
fsc_patch_locate (int patch, int level, int left, int top, int *x, int *y)
{
  int side = (FSC_PATCH_PLACES + 3) << (level - 1);

  *x = left - side + (patch ? 0 : MIN ((FSC_ROOT_SIZE + side) / 2, 2 * FSC_ROOT_SIZE));
  *y = top - side + (patch ? FSC_ROOT_SIZE : 0);
}

/* The corner of a map's domain on the canvas. */
FSC_INLINE void
fsc_map_locate (FscMap map, int level, int left, int top, int *x, int *y)
{
  int place = map.domain / FSC_ISOMETRIES;

  fsc_patch_locate (place / (FSC_PATCH_PLACES * FSC_PATCH_PLACES), level, left, top, x, y);
  *x += place % FSC_PATCH_PLACES << (level - 1);
  *y += place / FSC_PATCH_PLACES % FSC_PATCH_PLACES << (level - 1);
}

/* The norm that a map gives its domain, in half steps. */
FSC_INLINE int
fsc_map_get_amplitude (FscMap map)
{
  return 2 * map.gain + (map.gain < 0 ? -1 : 1);
}

/* Trellis-coded quantisation has eight states. An odd one reconstructs index k at k - 1/2 steps,
 * and an even one at k steps. */
#define FSC_TRELLIS_STATES 8

FSC_INLINE int
fsc_trellis_advance (int state, int index)
{
  return state >> 1 ^ (state & 1) * 5 ^ (index & 1) * 2;
}

/* An index is kept as what it reconstructs to, in half steps. */
FSC_INLINE int
fsc_index_get_magnitude (int half_steps)
{
  return (ABS (half_steps) + 1) >> 1;
}

#define FSC_MAX_INDEX (1 << 25)
