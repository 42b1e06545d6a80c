/* The search for the one quantiser step at which a whole series meets a limit. Cost is near a power
 * of the step, so the search follows secants between logarithms, inside a shrinking bracket. */
#pragma once

#include "codec/base/options.h"

#include <glib.h>

G_BEGIN_DECLS

typedef struct
{
  double step; /* the one to try next */

  /* Private. A miss is the logarithm of cost over aim, signed so that it rises with the step. */
  double aim, sign;
  double slope;
  double last_step, last_miss; /* last_step is 0 before the first try */
  double too_fine, too_coarse; /* 0 while unknown */
} FscRateSearch;

/* `limit` is of kind FSC_TARGET_BYTES or FSC_TARGET_ERROR. */
FscRateSearch fsc_rate_search_make (FscTarget limit, double first_step);

/* Takes the cost at `step`, and moves `step` on. FALSE where no other step is worth trying. */
gboolean fsc_rate_search_advance (FscRateSearch *search, double cost);

/* Whether the last cost was so near that the next step can be trusted untried. */
gboolean fsc_rate_search_is_near (const FscRateSearch *search);

/* Forgets all but the next step and the slope, for costs that are measured in another way. */
void fsc_rate_search_restart (FscRateSearch *search);

G_END_DECLS
