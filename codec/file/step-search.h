/* The search for the quantiser step at which a cost meets its aim. Cost is near a power of the
 * step, so the search follows secants between logarithms, inside a shrinking bracket. */
#pragma once

#include "codec/base/options.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

#define FSC_COARSEST_STEP 0x1p20

typedef struct
{
  double step;  /* the one to try next */
  double power; /* of the step in the cost, as last seen: negative for bytes */
  double aim;
  double finest;               /* no step below it is tried */
  double too_fine, too_coarse; /* the bracket; 0 while unknown */
  double last_step, last_cost; /* 0 before the first try */
} FscStepSearch;

/* Starts from a model of `frame`. `aim` is of kind FSC_TARGET_BYTES or FSC_TARGET_ERROR, summed
 * over `frames` frames like it. */
FscStepSearch fsc_step_search_start (const FscImage *frame, int frames, FscTarget aim,
                                     double finest);

/* Takes the cost at `step`, and moves `step` on. FALSE where no other step is worth trying. */
gboolean fsc_step_search_advance (FscStepSearch *search, double cost);

/* Keeps only the power, for a cost that is measured in another way. */
void fsc_step_search_restart (FscStepSearch *search, double step, double aim);

G_END_DECLS
