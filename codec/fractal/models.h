/* The adaptive probabilities of the block syntax, and how values are spelt in binary decisions. */
#pragma once

#include "codec/base/coder.h"
#include "codec/fractal/layout.h"

G_BEGIN_DECLS

#define FSC_CODED_LEVELS (FSC_MAX_LEVEL - FSC_MIN_LEVEL + 1)

/* A number is its bucket in unary (0, 1, 2, 3, then two buckets an octave) and plain bits for its
 * place in the bucket. Late decisions share the last model. */
#define FSC_NUMBER_MODELS 12
#define FSC_LAST_BUCKET 51

/* A symbol of n bits goes down a binary tree of 2^n - 1 models; element 0 is unused. */
#define FSC_CONTRAST_SYMBOL_BITS 5
#define FSC_PLACE_SYMBOL_BITS 5

#define FSC_SPLIT_CONTEXTS 5
#define FSC_NEIGHBOUR_CONTEXTS 3
#define FSC_MEAN_CONTEXTS 8
#define FSC_BOX_CONTEXTS 6
#define FSC_TERM_PLACES 5
#define FSC_TERM_CONTEXTS 12

/* The members, given the type of a decision. Costs are laid out just as the models are. */
#define FSC_SYNTAX_MEMBERS(Decision)                                                               \
  Decision split[FSC_CODED_LEVELS][FSC_SPLIT_CONTEXTS];                                            \
  Decision mapped[FSC_CODED_LEVELS][FSC_NEIGHBOUR_CONTEXTS];                                       \
  Decision tier[FSC_CODED_LEVELS][FSC_TIERS - 1];                                                  \
  Decision place[FSC_CODED_LEVELS][1 << FSC_PLACE_SYMBOL_BITS];                                    \
  Decision contrast[FSC_CODED_LEVELS][FSC_TIERS][1 << FSC_CONTRAST_SYMBOL_BITS];                   \
  Decision mean[FSC_CODED_LEVELS][2][FSC_MEAN_CONTEXTS][FSC_NUMBER_MODELS];                        \
  Decision textured[FSC_CODED_LEVELS][2][FSC_NEIGHBOUR_CONTEXTS];                                  \
  Decision columns[FSC_CODED_LEVELS][FSC_BOX_CONTEXTS][FSC_NUMBER_MODELS];                         \
  Decision rows[FSC_CODED_LEVELS][FSC_BOX_CONTEXTS][FSC_NUMBER_MODELS];                            \
  Decision term[FSC_CODED_LEVELS][FSC_TERM_PLACES][FSC_TERM_CONTEXTS][FSC_NUMBER_MODELS];

typedef struct
{
  FSC_SYNTAX_MEMBERS (FscModel)
} FscModels;

#define FSC_N_MODELS (sizeof (FscModels) / sizeof (FscModel))

/* How often each model, in the order of FscModels, met a 0 and a 1. */
typedef struct
{
  guint32 seen[FSC_N_MODELS][2];
} FscTally;

/* The trained probabilities that every strip starts from. */
const FscModels *fsc_models_get_priors (gboolean detail);

/* A prior is kept in a byte. This is its chance of a 1, out of FSC_CERTAIN: finer towards both
 * ends. */
static inline int
fsc_prior_get_chance (int prior)
{
  int distance = MIN (prior, 255 - prior);
  int chance = 2 * distance * distance + FSC_MODEL_MARGIN * 5;

  return prior < 128 ? chance : FSC_CERTAIN - chance;
}

FSC_INLINE int
fsc_number_get_bucket (guint32 number)
{
  int octave = g_bit_storage (number | 1) - 1;

  return number < 4 ? (int)number : 2 * octave + (int)(number >> (octave - 1) & 1);
}

FSC_INLINE int
fsc_bucket_get_plain_bits (int bucket)
{
  return bucket < 4 ? 0 : bucket / 2 - 1;
}

FSC_INLINE guint32
fsc_bucket_get_first (int bucket)
{
  return bucket < 4 ? (guint32)bucket : (2U + (bucket & 1)) << (bucket / 2 - 1);
}

/* There is no symbol for a contrast of 0. */
FSC_INLINE int
fsc_contrast_to_symbol (int contrast)
{
  return contrast + FSC_CONTRAST_LEVELS - (contrast > 0);
}

FSC_INLINE int
fsc_contrast_from_symbol (int symbol)
{
  return symbol - FSC_CONTRAST_LEVELS + (symbol >= FSC_CONTRAST_LEVELS);
}

/* Whether a pool is so near its range that some places in it are likelier than others. */
FSC_INLINE gboolean
fsc_pool_has_modelled_places (const FscPool *pool)
{
  return pool->isometries == 1 && pool->span > 1;
}

G_END_DECLS
