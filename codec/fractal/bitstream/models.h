/* The adaptive probabilities of a strip, and the contexts of coefficients, which the encoder's
 * quantiser shares with the syntax. */
#pragma once

#include "codec/fractal/bitstream/leaf.h"
#include "codec/fractal/bitstream/magnitude.h"

G_BEGIN_DECLS

#define FSC_NUMBER_BINS 12
#define FSC_LAST_BINS 20
#define FSC_INDEX_CLASSES 16
#define FSC_INDEX_ACTIVITIES 22
#define FSC_INDEX_HEAD_BINS 2

/* The first index of each is the leaf's level, where it counts levels. */
typedef struct
{
  FscModel split[FSC_LEAF_LEVELS][2][5];
  FscModel across[FSC_LEAF_LEVELS][3];
  FscModel as_left[FSC_LEAF_LEVELS][2];
  FscModel as_above[FSC_LEAF_LEVELS][2];
  FscModel both[3], second[1], mirrored[2];
  FscModel vector[2][3][FSC_NUMBER_BINS];
  FscModel blur[FSC_BLURS + 1][FSC_BLURS - 1];
  FscModel blend[FSC_BLENDS + 1][FSC_BLENDS - 1];
  FscModel planar[FSC_LEAF_LEVELS][2][3];
  FscModel flat[FSC_LEAF_LEVELS][2];
  FscModel direction_as[2][2];
  FscModel direction[FSC_EDGE_DIRECTIONS];
  FscModel maps[FSC_MAP_LEVELS][2][5][FSC_MAX_MAPS];
  FscModel map_blur[FSC_MAP_LEVELS][2][FSC_MAP_BLURS - 1];
  FscModel gain[FSC_MAP_LEVELS][3][FSC_NUMBER_BINS];
  FscModel coded[FSC_LEAF_LEVELS][2][3][3];
  FscModel transform[FSC_LEAF_LEVELS][2][FSC_TRANSFORM_IDENTITY];
  FscModel last[FSC_ROOT_LEVEL][8][FSC_LAST_BINS];
  FscModel final[FSC_ROOT_LEVEL][2];
  FscModel head[FSC_INDEX_CLASSES][FSC_INDEX_ACTIVITIES][2][FSC_INDEX_HEAD_BINS];
  FscModel tail[4][FSC_INDEX_ACTIVITIES][FSC_NUMBER_BINS];
  FscModel pixels[3];
} FscModels;

/* Of every index but a leaf's last. They start from what `head` and `tail` make of the priors. */
typedef struct
{
  FscMagnitudeModel of[FSC_INDEX_CLASSES * FSC_INDEX_ACTIVITIES * 2];
} FscMagnitudeModels;

typedef struct __attribute__ ((aligned (4)))
{
  FscModels bits;
  FscMagnitudeModels magnitudes;
} FscStripModels;

#define FSC_N_MODELS (sizeof (FscModels) / sizeof (FscModel))

/* A prior is kept in a byte. This is its chance of a 1, out of FSC_CERTAIN: finer towards both
 * ends. */
static inline int
fsc_prior_get_chance (int prior)
{
  int distance = MIN (prior, 255 - prior), chance = 2 * distance * distance + 240;

  return prior < 128 ? chance : FSC_CERTAIN - chance;
}

/* As a strip starts them. */
const FscModels *fsc_models_get_priors (void);
const FscMagnitudeModels *fsc_magnitude_models_get_priors (void);

/* Numbers below 4 have a bucket each, and every later octave has two. */
FSC_INLINE int
fsc_bucket_of (guint32 value)
{
#ifdef __CUDA_ARCH__
  int below = 30 - __clz (value | 2);
#else
  int below = 30 - __builtin_clz (value | 2);
#endif

  return 2 * below + (int)(value >> below);
}

/* The bits that tell the numbers of a bucket apart. */
FSC_INLINE int
fsc_bucket_count_bits (int bucket)
{
  return MAX (bucket / 2 - 1, 0);
}

/* A leaf's magnitudes lie in a grid with a margin of zeros, so that contexts need no test. */
#define FSC_GRID_STRIDE (FSC_ROOT_SIZE + 4)
#define FSC_GRID_ORIGIN (FSC_GRID_STRIDE + 2)
#define FSC_GRID_LIMIT 255

/* A place in a scan is an offset in that grid. */
FSC_INLINE int
fsc_place_get_u (int place)
{
  return place % FSC_GRID_STRIDE;
}

FSC_INLINE int
fsc_place_get_v (int place)
{
  return place / FSC_GRID_STRIDE;
}

/* How large the coefficients are that were coded before this one, and lie near it. */
FSC_INLINE int
fsc_index_get_activity (const guint8 *at)
{
  const int down = FSC_GRID_STRIDE;
  int sum = 4 * (at[1] + at[down]) + 3 * (at[2] + at[down + down])
            + 2 * (at[down + 1] + at[down - 1]) + at[down + 2] + at[2 * down + 1] + at[3]
            + at[down + down + down] + at[2 * down - 1] + at[2 - down] + at[2 * down - 2]
            + at[2 * down + 2];

  return MIN (fsc_bucket_of (sum), FSC_INDEX_ACTIVITIES - 1);
}

/* By the size of the span, and by the frequency. Classes below 4 are those of the mean. */
FSC_INLINE int
fsc_index_get_class (int span, int transform, int place)
{
  int u = fsc_place_get_u (place), v = fsc_place_get_v (place);
  int band = u + v == 0 ? 0 : u == 0 || v == 0 ? 1 : u + v <= 1 + span ? 2 : 3;

  return transform == FSC_TRANSFORM_IDENTITY ? FSC_INDEX_CLASSES - 4 : 4 * band + MIN (span - 1, 3);
}

/* Which models code a magnitude of 2 or more. */
FSC_INLINE int
fsc_index_get_tail (int kind)
{
  return kind < 4 ? MIN (kind, 1) : 2 + (kind % 4 >= 2);
}

/* The model of whether a magnitude that is at least `least` is larger. */
FSC_INLINE const FscModel *
fsc_index_get_model (const FscModels *models, int kind, int activity, int odd, int least)
{
  return least < FSC_INDEX_HEAD_BINS
             ? &models->head[kind][activity][odd][least]
             : &models->tail[fsc_index_get_tail (kind)][activity][least - FSC_INDEX_HEAD_BINS];
}

G_END_DECLS
