/* The syntax of a leaf, spelt once for writing and reading: each call takes the value to write,
 * which a reader ignores, and returns the value coded. */
#pragma once

#include "codec/fractal/bitstream/models.h"

/* Whoever trains the priors defines this to count each model's bits. */
#ifndef FSC_SYNTAX_OBSERVE
#define FSC_SYNTAX_OBSERVE(syntax, model, bit) ((void)0)
#endif

typedef struct
{
  FscCoder coder;
  FscModels *models;
  FscMagnitudeModels *magnitudes;
  gboolean detail;
  gboolean maps;  /* whether leaves may have maps within the slice */
  int references; /* a bit for each that the slice has */
  int map_bytes;  /* a count for the summary */
} FscSyntax;

/* What the contexts of a later leaf know of an earlier one. */
typedef struct __attribute__ ((aligned (16)))
{
  FscMotion motion;
  guint8 level, edge, transform, n_maps;
  int n_indices;
} FscNeighbour;

FSC_INLINE FscNeighbour
fsc_neighbour_make (const FscLeaf *leaf)
{
  return (FscNeighbour){ leaf->motion,    leaf->level,          leaf->edge,
                         leaf->transform, (guint8)leaf->n_maps, leaf->n_indices };
}

/* The scans of all spans lie one after another. */
FSC_INLINE int
fsc_scan_get_start (int span)
{
  return ((1 << 2 * span) - 4) / 3;
}

FSC_INLINE int
fsc_syntax_bit (FscSyntax *syntax, FscModel *model, int bit)
{
  bit = fsc_coder_bit (&syntax->coder, model, bit);
  FSC_SYNTAX_OBSERVE (syntax, model, bit);
  return bit;
}

FSC_INLINE int
fsc_syntax_even_bit (FscSyntax *syntax, int bit)
{
  return fsc_coder_bit_at (&syntax->coder, FSC_CERTAIN / 2, bit);
}

FSC_INLINE int
fsc_syntax_even_bits (FscSyntax *syntax, int count, int value)
{
  int coded = 0;

  FSC_ROLLED
  while (count-- > 0)
    coded = 2 * coded + fsc_syntax_even_bit (syntax, value >> count & 1);
  return coded;
}

/* Counts ones up to `most`. The last of the `bins` models serves all later bits. */
FSC_INLINE int
fsc_syntax_unary (FscSyntax *syntax, FscModel *models, int bins, int most, int value)
{
  int count = 0;

  FSC_ROLLED
  for (; count < most; count++)
    if (!fsc_syntax_bit (syntax, &models[MIN (count, bins - 1)], count < value))
      break;
  return count;
}

FSC_INLINE int
fsc_syntax_in_bucket (FscSyntax *syntax, int bucket, int value)
{
  int bits = fsc_bucket_count_bits (bucket);

  return ((bucket - 2 * bits) << bits) + fsc_syntax_even_bits (syntax, bits, value);
}

/* `most` is one less than a power of two. */
FSC_INLINE int
fsc_syntax_number (FscSyntax *syntax, FscModel *models, int bins, int most, int value)
{
  int bucket = fsc_syntax_unary (syntax, models, bins, fsc_bucket_of (most), fsc_bucket_of (value));

  return fsc_syntax_in_bucket (syntax, bucket, value);
}

FSC_INLINE int
fsc_syntax_sign (FscSyntax *syntax, int magnitude, int value)
{
  return magnitude && fsc_syntax_even_bit (syntax, value < 0) ? -magnitude : magnitude;
}

FSC_INLINE gboolean
fsc_syntax_split (FscSyntax *syntax, int level, const FscNeighbour *left, const FscNeighbour *above,
                  gboolean split)
{
  int finer = fsc_clamp (level - left->level, 0, 2) + fsc_clamp (level - above->level, 0, 2);

  return fsc_syntax_bit (
      syntax, &syntax->models->split[level - FSC_CELL_LEVEL][syntax->references != 0][finer],
      split);
}

/* That of one reference. As with a leaf's maps, every index is a constant. */
FSC_INLINE void
fsc_syntax_vector (FscSyntax *syntax, gboolean both, int side, FscMotion *motion)
{
  int x = side ? motion->vectors[1][0] : motion->vectors[0][0];
  int y = side ? motion->vectors[1][1] : motion->vectors[0][1];

  FSC_ROLLED
  for (int axis = 0; axis < 2; axis++)
    {
      FscModel *models = syntax->models->vector[both][axis ? 1 + (x != 0) : 0];
      int value = axis ? y : x;
      int length = fsc_syntax_number (syntax, models, FSC_NUMBER_BINS, FSC_MAX_VECTOR, ABS (value));

      value = fsc_syntax_sign (syntax, length, value);
      x = axis ? x : value;
      y = axis ? value : y;
    }
  FSC_UNROLL
  for (int i = 0; i < 2; i++)
    {
      motion->vectors[i][0] = i == side ? x : motion->vectors[i][0];
      motion->vectors[i][1] = i == side ? y : motion->vectors[i][1];
    }
}

/* `near` is a neighbour's map, if one has any. */
FSC_INLINE void
fsc_syntax_new_motion (FscSyntax *syntax, const FscMotion *near, FscMotion *motion)
{
  FscModels *models = syntax->models;

  if (syntax->references != 3)
    motion->references = syntax->references;
  else if (fsc_syntax_bit (syntax, &models->both[(near->references + 1) / 2],
                           motion->references == 3))
    motion->references = 3;
  else
    motion->references = 1 + fsc_syntax_bit (syntax, models->second, motion->references == 2);
  fsc_syntax_vector (syntax, motion->references == 3, motion->references == 2, motion);
  if (motion->references == 3)
    {
      FscModel *mirrored = &models->mirrored[motion->vectors[0][0] || motion->vectors[0][1]];

      if (!fsc_syntax_bit (syntax, mirrored, fsc_motion_is_mirrored (motion)))
        fsc_syntax_vector (syntax, FALSE, 1, motion);
      else
        for (int axis = 0; axis < 2; axis++)
          motion->vectors[1][axis] = -motion->vectors[0][axis];
    }
  motion->blur = fsc_syntax_unary (syntax, models->blur[near->references ? 1 + near->blur : 0],
                                   FSC_BLURS - 1, FSC_BLURS - 1, motion->blur);
  motion->blend = fsc_syntax_unary (syntax, models->blend[near->references ? 1 + near->blend : 0],
                                    FSC_BLENDS - 1, FSC_BLENDS - 1, motion->blend);
}

FSC_INLINE void
fsc_syntax_motion (FscSyntax *syntax, int size, const FscMotion *left, const FscMotion *above,
                   FscMotion *motion)
{
  FscModels *models = syntax->models;
  gboolean alike = fsc_motion_equal (left, above);

  if (!fsc_syntax_bit (syntax,
                       &models->across[size][(left->references != 0) + (above->references != 0)],
                       motion->references != 0))
    return;
  if (left->references
      && fsc_syntax_bit (syntax, &models->as_left[size][alike], fsc_motion_equal (motion, left)))
    *motion = *left;
  else if (above->references && !alike
           && fsc_syntax_bit (syntax, &models->as_above[size][left->references != 0],
                              fsc_motion_equal (motion, above)))
    *motion = *above;
  else
    fsc_syntax_new_motion (syntax, left->references ? left : above, motion);
}

FSC_INLINE int
fsc_syntax_edge (FscSyntax *syntax, int size, int across, int left, int above, int edge)
{
  FscModels *models = syntax->models;
  int planar = (left == FSC_EDGE_PLANAR) + (above == FSC_EDGE_PLANAR), node = 1;

  if (fsc_syntax_bit (syntax, &models->planar[size][across][planar], edge == FSC_EDGE_PLANAR))
    return FSC_EDGE_PLANAR;
  if (fsc_syntax_bit (syntax, &models->flat[size][left == FSC_EDGE_FLAT || above == FSC_EDGE_FLAT],
                      edge == FSC_EDGE_FLAT))
    return FSC_EDGE_FLAT;
  if (left >= FSC_EDGE_ANGULAR
      && fsc_syntax_bit (syntax, &models->direction_as[0][left == above], edge == left))
    return left;
  if (above >= FSC_EDGE_ANGULAR && above != left
      && fsc_syntax_bit (syntax, &models->direction_as[1][left >= FSC_EDGE_ANGULAR], edge == above))
    return above;
  for (int bit = FSC_EDGE_DIRECTIONS / 2; bit > 0; bit /= 2)
    node = 2 * node
           + fsc_syntax_bit (syntax, &models->direction[node],
                             ((edge - FSC_EDGE_ANGULAR) & bit) != 0);
  return FSC_EDGE_ANGULAR + node - FSC_EDGE_DIRECTIONS;
}

FSC_INLINE void
fsc_syntax_maps (FscSyntax *syntax, int size, int near, FscLeaf *leaf)
{
  leaf->n_maps
      = fsc_syntax_unary (syntax, syntax->models->maps[size][syntax->detail][MIN (near, 4)],
                          FSC_MAX_MAPS, FSC_MAX_MAPS, leaf->n_maps);
  FSC_ROLLED
  for (int i = 0, before = 0; i < leaf->n_maps; i++)
    {
      FscMap map = fsc_leaf_get_map (leaf, i);

      map.domain = fsc_syntax_even_bits (syntax, FSC_DOMAIN_BITS, map.domain);
      map.blur = fsc_syntax_unary (syntax, syntax->models->map_blur[size][i > 0], FSC_MAP_BLURS - 1,
                                   FSC_MAP_BLURS - 1, map.blur);
      map.gain = fsc_syntax_sign (
          syntax,
          1
              + fsc_syntax_number (syntax, syntax->models->gain[size][before], FSC_NUMBER_BINS,
                                   FSC_MAX_GAIN, ABS (map.gain) - 1),
          map.gain);
      fsc_leaf_set_map (leaf, i, map);
      before = 1 + (ABS (map.gain) > 2);
    }
}

/* How many indices a neighbour would have at the size of `level`. */
FSC_INLINE int
fsc_syntax_scale_count (const FscNeighbour *neighbour, int level)
{
  return (neighbour->n_indices << 2 * level) >> 2 * neighbour->level;
}

/* Everything of a leaf but its indices. A reader's leaf is zero but for its place. */
FSC_INLINE void
fsc_syntax_leaf (FscSyntax *syntax, const FscNeighbour *left, const FscNeighbour *above,
                 FscLeaf *leaf)
{
  FscModels *models = syntax->models;
  int size = leaf->level - FSC_CELL_LEVEL;

  syntax->map_bytes -= (int)syntax->coder.position;
  if (syntax->references)
    fsc_syntax_motion (syntax, size, &left->motion, &above->motion, &leaf->motion);
  if (syntax->maps && leaf->level <= FSC_MAX_MAP_LEVEL)
    fsc_syntax_maps (syntax, size, left->n_maps + above->n_maps, leaf);
  syntax->map_bytes += (int)syntax->coder.position;

  int across = leaf->motion.references != 0;

  if (fsc_leaf_uses_edges (leaf))
    leaf->edge = fsc_syntax_edge (syntax, size, across, left->edge, above->edge, leaf->edge);
  if (!fsc_syntax_bit (syntax,
                       &models->coded[size][syntax->detail][leaf->n_maps ? 2 : across]
                                     [(left->n_indices > 0) + (above->n_indices > 0)],
                       leaf->n_indices > 0))
    return;

  int plain
      = (left->transform == FSC_TRANSFORM_IDENTITY) + (above->transform == FSC_TRANSFORM_IDENTITY);

  if (syntax->detail)
    leaf->transform
        = fsc_syntax_unary (syntax, models->transform[size][across], FSC_TRANSFORM_IDENTITY,
                            FSC_TRANSFORM_IDENTITY, leaf->transform);
  else if (size == 0
           && fsc_syntax_bit (syntax, &models->pixels[plain],
                              leaf->transform == FSC_TRANSFORM_IDENTITY))
    leaf->transform = FSC_TRANSFORM_IDENTITY;
  else
    leaf->transform = FSC_TRANSFORM_SLOPES;

  int span = fsc_leaf_get_span (leaf);
  int near
      = fsc_syntax_scale_count (left, leaf->level) + fsc_syntax_scale_count (above, leaf->level);
  int fill = MIN (fsc_bucket_of (near << 6 >> 2 * leaf->level) / 2, 7);

  leaf->n_indices = 1
                    + fsc_syntax_number (syntax, models->last[span - 1][span == 1 ? size : fill],
                                         FSC_LAST_BINS, (1 << 2 * span) - 1, leaf->n_indices - 1);
}
