#include "codec/fractal/bitstream/models.h"

/* As if each model had seen this many bits. */
#define PRIOR_WEIGHT 40

/* tests/training/train-priors.c prints these. New ones are a new file format. */
static const guint8 PRIORS[FSC_N_MODELS] = {
#include "codec/fractal/bitstream/priors.inc"
};

void
fsc_models_init_priors (FscModels *models)
{
  FscModel *all = (FscModel *)models;

  for (gsize i = 0; i < FSC_N_MODELS; i++)
    all[i] = (FscModel){ fsc_prior_get_chance (PRIORS[i]), PRIOR_WEIGHT };
}
