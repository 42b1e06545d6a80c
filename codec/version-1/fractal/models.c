#include "codec/version-1/fractal/models.h"

/* A prior counts for as much as this many decisions of the image itself. */
#define PRIOR_WEIGHT 24

/* For Fractal mode and for Detail mode, in the order of FscV1Models. They are part of the file
 * format; tests/training made them. */
static const guint8 PRIORS[2][FSC_V1_N_MODELS] = {
  {
#include "codec/version-1/fractal/priors-fractal.inc"
  },
  {
#include "codec/version-1/fractal/priors-detail.inc"
  },
};

static gpointer
expand_priors (gpointer unused)
{
  static FscV1Models expanded[2];

  for (int detail = 0; detail < 2; detail++)
    for (gsize i = 0; i < FSC_V1_N_MODELS; i++)
      ((FscModel *)&expanded[detail])[i]
          = (FscModel){ fsc_v1_prior_get_chance (PRIORS[detail][i]), PRIOR_WEIGHT };
  return expanded;
}

const FscV1Models *
fsc_v1_models_get_priors (gboolean detail)
{
  static GOnce once = G_ONCE_INIT;
  const FscV1Models *expanded = g_once (&once, expand_priors, NULL);

  return &expanded[detail != FALSE];
}
