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

void
fsc_costs_init (FscCosts *costs, gboolean detail, const FscTally *tally)
{
  const FscModel *priors = (const FscModel *)fsc_models_get_priors (detail);

  for (gsize i = 0; i < FSC_N_MODELS; i++)
    {
      float ones = (float)priors[i].one / FSC_CERTAIN * priors[i].seen;
      float all = priors[i].seen;

      if (tally)
        {
          ones += tally->seen[i][1];
          all += tally->seen[i][0] + tally->seen[i][1];
        }
      ((FscCost *)costs)[i] = (FscCost){ { -log2f (1 - ones / all), -log2f (ones / all) } };
    }
  ACCUMULATE (costs->tier, FSC_TIERS - 1, parent_in_number);
  ACCUMULATE (costs->mean, FSC_NUMBER_MODELS, parent_in_number);
  ACCUMULATE (costs->columns, FSC_NUMBER_MODELS, parent_in_number);
  ACCUMULATE (costs->rows, FSC_NUMBER_MODELS, parent_in_number);
  ACCUMULATE (costs->term, FSC_NUMBER_MODELS, parent_in_number);
  ACCUMULATE (costs->place, 1 << FSC_PLACE_SYMBOL_BITS, parent_in_tree);
  ACCUMULATE (costs->contrast, 1 << FSC_CONTRAST_SYMBOL_BITS, parent_in_tree);
}
