#include "codec/fractal/models.h"
#include "codec/fractal/tune.h"
#include <stdio.h>

/* A prior counts for as much as this many decisions of the image itself. */
#define PRIOR_WEIGHT TUNE (PW, 24)

static gpointer
expand_priors (gpointer unused)
{
  static FscModels expanded[2];
  static guint8 p[2][FSC_N_MODELS];
  FILE *f = getenv ("PRIORS") ? fopen (getenv ("PRIORS"), "rb") : NULL;
  memcpy (p, fsc_priors, sizeof p);
  if (f && fread (p, sizeof p, 1, f) != 1) abort ();

  for (int detail = 0; detail < 2; detail++)
    for (gsize i = 0; i < FSC_N_MODELS; i++)
      ((FscModel *)&expanded[detail])[i]
          = (FscModel){ fsc_prior_get_chance (p[detail][i]), PRIOR_WEIGHT };
  return expanded;
}

const FscModels *
fsc_models_get_priors (gboolean detail)
{
  static GOnce once = G_ONCE_INIT;
  const FscModels *expanded = g_once (&once, expand_priors, NULL);

  return &expanded[detail != FALSE];
}
