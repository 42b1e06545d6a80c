/* The adaptive probabilities of the block syntax, and how values are spelt in binary decisions. */
#pragma once

#include "codec/base/coder.h"
#include "codec/version-1/fractal/layout.h"

G_BEGIN_DECLS

#define FSC_V1_CODED_LEVELS (FSC_V1_MAX_LEVEL - FSC_V1_MIN_LEVEL + 1)

/* A number is its bucket in unary (0, 1, 2, 3, then two buckets an octave) and plain bits for its
 * place in the bucket. Late decisions share the last model. */
#define FSC_V1_NUMBER_MODELS 12
#define FSC_V1_LAST_BUCKET 51

/* A symbol of n bits goes down a binary tree of 2^n - 1 models; element 0 is unused. */
#define FSC_V1_CONTRAST_SYMBOL_BITS 5
#define FSC_V1_PLACE_SYMBOL_BITS 5

#define FSC_V1_SPLIT_CONTEXTS 5
#define FSC_V1_NEIGHBOUR_CONTEXTS 3
#define FSC_V1_MEAN_CONTEXTS 8
#define FSC_V1_BOX_CONTEXTS 6
#define FSC_V1_TERM_PLACES 5
#define FSC_V1_TERM_CONTEXTS 12

typedef struct
{
  FscModel split[FSC_V1_CODED_LEVELS][FSC_V1_SPLIT_CONTEXTS];
  FscModel mapped[FSC_V1_CODED_LEVELS][FSC_V1_NEIGHBOUR_CONTEXTS];
  FscModel tier[FSC_V1_CODED_LEVELS][FSC_V1_TIERS - 1];
  FscModel place[FSC_V1_CODED_LEVELS][1 << FSC_V1_PLACE_SYMBOL_BITS];
  FscModel contrast[FSC_V1_CODED_LEVELS][FSC_V1_TIERS][1 << FSC_V1_CONTRAST_SYMBOL_BITS];
  FscModel mean[FSC_V1_CODED_LEVELS][2][FSC_V1_MEAN_CONTEXTS][FSC_V1_NUMBER_MODELS];
  FscModel textured[FSC_V1_CODED_LEVELS][2][FSC_V1_NEIGHBOUR_CONTEXTS];
  FscModel columns[FSC_V1_CODED_LEVELS][FSC_V1_BOX_CONTEXTS][FSC_V1_NUMBER_MODELS];
  FscModel rows[FSC_V1_CODED_LEVELS][FSC_V1_BOX_CONTEXTS][FSC_V1_NUMBER_MODELS];
  FscModel term[FSC_V1_CODED_LEVELS][FSC_V1_TERM_PLACES][FSC_V1_TERM_CONTEXTS]
               [FSC_V1_NUMBER_MODELS];
} FscV1Models;

#define FSC_V1_N_MODELS (sizeof (FscV1Models) / sizeof (FscModel))

/* The trained probabilities that every strip starts from. */
const FscV1Models *fsc_v1_models_get_priors (gboolean detail);

/* A prior is kept in a byte. This is its chance of a 1, out of FSC_CERTAIN: finer towards both
 * ends. */
static inline int
fsc_v1_prior_get_chance (int prior)
{
  int distance = MIN (prior, 255 - prior);
  int chance = 2 * distance * distance + FSC_MODEL_MARGIN * 5;

  return prior < 128 ? chance : FSC_CERTAIN - chance;
}

FSC_INLINE int
fsc_v1_number_get_bucket (guint32 number)
{
  int octave = g_bit_storage (number | 1) - 1;

  return number < 4 ? (int)number : 2 * octave + (int)(number >> (octave - 1) & 1);
}

FSC_INLINE int
fsc_v1_bucket_get_plain_bits (int bucket)
{
  return bucket < 4 ? 0 : bucket / 2 - 1;
}

FSC_INLINE guint32
fsc_v1_bucket_get_first (int bucket)
{
  return bucket < 4 ? (guint32)bucket : (2U + (bucket & 1)) << (bucket / 2 - 1);
}

/* There is no symbol for a contrast of 0. */
FSC_INLINE int
fsc_v1_contrast_to_symbol (int contrast)
{
  return contrast + FSC_V1_CONTRAST_LEVELS - (contrast > 0);
}

FSC_INLINE int
fsc_v1_contrast_from_symbol (int symbol)
{
  return symbol - FSC_V1_CONTRAST_LEVELS + (symbol >= FSC_V1_CONTRAST_LEVELS);
}

/* Whether a pool is so near its range that some places in it are likelier than others. */
FSC_INLINE gboolean
fsc_v1_pool_has_modelled_places (const FscPool *pool)
{
  return pool->isometries == 1 && pool->span > 1;
}

G_END_DECLS
