#include "codec/fractal/bitstream/models.h"

/* As if each model had seen this many bits. */
#define PRIOR_WEIGHT 40

/* tests/training/train-priors.c prints these. New ones are a new file format. */
static const guint8 PRIORS[FSC_N_MODELS] = {
#include "codec/fractal/bitstream/priors.inc"
};

#define GOAL FSC_MAGNITUDE_GOAL
#define GOALS(s)                                                                                   \
  {                                                                                                \
    0, GOAL (s, 1), GOAL (s, 2), GOAL (s, 3), GOAL (s, 4), GOAL (s, 5), GOAL (s, 6), GOAL (s, 7)   \
  }

const gint16 fsc_magnitude_goals[FSC_MAGNITUDE_SYMBOLS][FSC_MAGNITUDE_SYMBOLS + 1]
    = { GOALS (0), GOALS (1), GOALS (2), GOALS (3), GOALS (4), GOALS (5), GOALS (6) };

static gpointer
make_priors (gpointer unused)
{
  static FscModels models;
  FscModel *all = (FscModel *)&models;

  for (gsize i = 0; i < FSC_N_MODELS; i++)
    all[i] = (FscModel){ fsc_prior_get_chance (PRIORS[i]), PRIOR_WEIGHT };
  return &models;
}

const FscModels *
fsc_models_get_priors (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, make_priors, NULL);
}

static FscMagnitudeModel
make_magnitude_prior (int kind, int activity, int odd)
{
  FscMagnitudeModel model = { .seen = PRIOR_WEIGHT };
  guint32 rest = FSC_MAGNITUDE_TOTAL - FSC_MAGNITUDE_SYMBOLS * FSC_MAGNITUDE_MARGIN;

  for (int i = 1; i < FSC_MAGNITUDE_SYMBOLS; i++)
    {
      rest = rest * fsc_index_get_model (fsc_models_get_priors (), kind, activity, odd, i - 1)->one
             / FSC_CERTAIN;
      model.below[i] = fsc_magnitude_goals[0][i] - rest;
    }
  model.below[FSC_MAGNITUDE_SYMBOLS] = FSC_MAGNITUDE_TOTAL;
  return model;
}

static gpointer
make_magnitude_priors (gpointer unused)
{
  static FscMagnitudeModels models;
  FscMagnitudeModel *next = models.of;

  for (int kind = 0; kind < FSC_INDEX_CLASSES; kind++)
    for (int activity = 0; activity < FSC_INDEX_ACTIVITIES; activity++)
      for (int odd = 0; odd < 2; odd++)
        *next++ = make_magnitude_prior (kind, activity, odd);
  return &models;
}

const FscMagnitudeModels *
fsc_magnitude_models_get_priors (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, make_magnitude_priors, NULL);
}
