#include "codec/fractal/costs.h"

#include <math.h>

/* Makes each cost of a member include the decisions that lead to it. */
#define ACCUMULATE(member, length, parent_of)                                                      \
  accumulate ((FscCost *)(member), sizeof (member) / sizeof (FscCost), length, parent_of)

typedef float (*ParentFunc) (const FscCost *group, int index);

static float
parent_in_number (const FscCost *number, int index)
{
  return index > 0 ? number[index - 1].bits[1] : 0;
}

static float
parent_in_tree (const FscCost *tree, int index)
{
  return index > 1 ? tree[index / 2].bits[index & 1] : 0;
}

static void
accumulate (FscCost *costs, gsize count, int length, ParentFunc parent_of)
{
  for (FscCost *group = costs; group < costs + count; group += length)
    for (int i = 0; i < length; i++)
      {
        float before = parent_of (group, i);

        group[i].bits[0] += before;
        group[i].bits[1] += before;
      }
}

static void
costs_init (FscCosts *costs, const FscModel *priors)
{
  for (gsize i = 0; i < FSC_N_MODELS; i++)
    {
      float one = (float)priors[i].one / FSC_CERTAIN;

      ((FscCost *)costs)[i] = (FscCost){ { -log2f (1 - one), -log2f (one) } };
    }
  ACCUMULATE (costs->tier, FSC_TIERS - 1, parent_in_number);
  ACCUMULATE (costs->mean, FSC_NUMBER_MODELS, parent_in_number);
  ACCUMULATE (costs->columns, FSC_NUMBER_MODELS, parent_in_number);
  ACCUMULATE (costs->rows, FSC_NUMBER_MODELS, parent_in_number);
  ACCUMULATE (costs->term, FSC_NUMBER_MODELS, parent_in_number);
  ACCUMULATE (costs->place, 1 << FSC_PLACE_SYMBOL_BITS, parent_in_tree);
  ACCUMULATE (costs->contrast, 1 << FSC_CONTRAST_SYMBOL_BITS, parent_in_tree);
}

static gpointer
make_costs (gpointer unused)
{
  static FscCosts costs[2];

  for (int detail = 0; detail < 2; detail++)
    costs_init (&costs[detail], (const FscModel *)fsc_models_get_priors (detail));
  return costs;
}

const FscCosts *
fsc_costs_get (gboolean detail)
{
  static GOnce once = G_ONCE_INIT;
  const FscCosts *costs = g_once (&once, make_costs, NULL);

  return &costs[detail != FALSE];
}
