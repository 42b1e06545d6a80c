/* What each element of the syntax is expected to cost, in bits: the encoder's stand-in for the
 * adaptive coder, which can only run in order. */
#pragma once

#include "codec/fractal/models.h"

G_BEGIN_DECLS

/* For a flag, the bits of a 0 and of a 1. For a number's model n, of stopping at bucket n and of
 * going past it, with all the decisions before. For node n of a tree of 2^b nodes, n >= 2^(b-1),
 * of the whole symbols 2n - 2^b and the next. */
typedef struct
{
  float bits[2];
} FscCost;

typedef struct
{
  FSC_SYNTAX_MEMBERS (FscCost)
} FscCosts;

/* Those of the priors. */
const FscCosts *fsc_costs_get (gboolean detail);

FSC_INLINE float
fsc_cost_of_number (const FscCost *costs, guint32 number)
{
  int bucket = fsc_number_get_bucket (number);
  int beyond = bucket - (FSC_NUMBER_MODELS - 1);

  return fsc_bucket_get_plain_bits (bucket)
         + (beyond <= 0 ? costs[bucket].bits[0] : costs[FSC_NUMBER_MODELS - 1].bits[1] + beyond);
}

/* With its sign. */
FSC_INLINE float
fsc_cost_of_size (const FscCost *costs, guint32 size)
{
  return fsc_cost_of_number (costs, size) + (size > 0);
}

FSC_INLINE float
fsc_cost_of_symbol (const FscCost *tree, int bits, int symbol)
{
  return tree[((1 << bits) + symbol) / 2].bits[symbol & 1];
}

FSC_INLINE float
fsc_cost_of_contrast (const FscCosts *costs, int level, int tier, int contrast)
{
  return fsc_cost_of_symbol (costs->contrast[level - FSC_MIN_LEVEL][tier], FSC_CONTRAST_SYMBOL_BITS,
                             fsc_contrast_to_symbol (contrast));
}

G_END_DECLS
