/* Finding the quantiser step at which a size or an error meets its target. */
#pragma once

#include "codec/fractal/survey.h"

G_BEGIN_DECLS

/* A secant search on logarithms, kept inside what it has bracketed. */
typedef struct
{
  double min_step;
  double slope;                /* of log (measure) against log (step) */
  double step, measure;        /* the last trial; 0 before the first */
  double too_fine, too_coarse; /* the bracket; 0 and INFINITY while it is open */
} FscStepSearch;

/* A first guess from the blocks' energies alone, for a goal in bytes or in total squared work
 * units. `*slope` is that of the same model there. */
double fsc_step_guess (const FscSurvey *surveys, int count, FscTarget goal, double *slope);

FscStepSearch fsc_step_search_make (double min_step, double slope);

/* Notes that `step` gave `measure`, and returns the step expected to give `aim`. That is `step`
 * itself where the search can go no further. */
double fsc_step_search_next (FscStepSearch *search, double step, double measure, double aim);

G_END_DECLS
