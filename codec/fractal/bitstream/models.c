#include "codec/fractal/bitstream/models.h"
#include <stdlib.h>

/* As if each model had seen this many bits. */
#define PRIOR_WEIGHT (getenv ("T30") ? atoi (getenv ("T30")) : 40)

/* tests/training/train-priors.c prints these. New ones are a new file format. */
static const guint8 PRIORS[FSC_N_MODELS] = {
#include "codec/fractal/bitstream/priors.inc"
};

void
fsc_models_init_priors (FscModels *models)
{
  FscModel *all = (FscModel *)models;
  int weight = PRIOR_WEIGHT;

  for (gsize i = 0; i < FSC_N_MODELS; i++)
    all[i] = (FscModel){ fsc_prior_get_chance (PRIORS[i]), weight };
}
