#include "codec/fractal/rate.h"

#include "codec/fractal/plane.h"
#include "codec/fractal/tune.h"

#include <math.h>

#define SIZE_SLOPE (-0.9)
#define ERROR_SLOPE 1.1
#define FLATTEST_SLOPE 0.2
#define STEEPEST_SLOPE 5.0

/* Trials closer than this say nothing of the slope, and a bracket this narrow is closed. */
#define SLOPE_BASELINE 0.02
#define CLOSED_BRACKET 1.0005

/* The histogram has a bin for each power of two, and takes every few blocks. */
#define BINS 64
#define SAMPLING 7
#define MAX_SAMPLES 4096
#define BISECTIONS 16

FscStepSearch
fsc_step_search_make (double min_step, double max_step, gboolean rising)
{
  return (FscStepSearch){ .min_step = min_step,
                          .max_step = max_step,
                          .slope = rising ? ERROR_SLOPE : SIZE_SLOPE,
                          .too_coarse = INFINITY };
}

double
fsc_step_search_next (FscStepSearch *search, double step, double measure, double aim)
{
  double sign = copysign (1, search->slope);

  measure = MAX (measure, G_MINFLOAT);
  if (search->step > 0 && fabs (log (step / search->step)) > SLOPE_BASELINE)
    {
      double slope = sign * log (measure / search->measure) / log (step / search->step);

      search->slope = sign * CLAMP (slope, FLATTEST_SLOPE, STEEPEST_SLOPE);
    }
  search->step = step;
  search->measure = measure;
  if (sign * measure > sign * aim)
    search->too_coarse = MIN (search->too_coarse, step);
  else
    search->too_fine = MAX (search->too_fine, step);

  double next = step * pow (MAX (aim, G_MINFLOAT) / measure, 1 / search->slope);

  if (search->too_coarse < search->too_fine * CLOSED_BRACKET)
    return step;
  if (search->too_fine > 0 && isfinite (search->too_coarse)
      && (next <= search->too_fine || next >= search->too_coarse))
    next = sqrt (search->too_fine * search->too_coarse);
  return CLAMP (next, search->min_step, search->max_step);
}

/* Counts blocks by the energy of their quarters' means: three Haar terms each. */
static void
add_to_histogram (const FscSurvey *survey, double *histogram)
{
  for (int level = FSC_MIN_LEVEL; level <= FSC_MAX_LEVEL; level++)
    {
      gsize across = survey->layout->width >> level, count = across * (survey->layout->height >> level);
      gsize stride = count / MAX_SAMPLES * SAMPLING + 1;

      for (gsize i = 0; i < count; i += stride)
        {
          float energy = survey->moments[level][i].energy;

          for (gsize quarter = 0; level > FSC_MIN_LEVEL && quarter < 4; quarter++)
            energy -= survey->moments[level - 1][(i / across * 2 + quarter / 2) * (survey->layout->width >> (level - 1))
                                                 + i % across * 2 + quarter % 2].energy;
          if (energy >= 1)
            histogram[ilogbf (energy)] += stride;
        }
    }
}

/* The bytes or the error of a Gaussian source with that histogram. */
static double
predict (const double *histogram, FscGoalKind kind, double step, gboolean detail)
{
  double noise = step * step * (detail ? TUNE (GD, 1.2) : TUNE (GF, 0.5)), total = 0;

  for (int bin = 0; bin < BINS; bin++)
    if (histogram[bin] > 0)
      {
        double energy = ldexp (G_SQRT2, bin);

        total += histogram[bin]
                 * (kind == FSC_GOAL_BYTES ? 1.5 * log2 (1 + energy / noise) / 8
                                           : MIN (energy, step * step / 4));
      }
  return total;
}

double
fsc_step_guess (const FscSurvey *surveys, int count, FscGoal goal)
{
  double histogram[BINS] = { 0 }, fine = 1, coarse = FSC_MAX_STEP;

  for (int i = 0; i < count; i++)
    add_to_histogram (&surveys[i], histogram);
  for (int i = 0; i < BISECTIONS; i++)
    {
      double step = sqrt (fine * coarse);
      double predicted = predict (histogram, goal.kind, step, surveys->layout->detail);

      if (goal.kind == FSC_GOAL_BYTES ? predicted > goal.value : predicted < goal.value)
        fine = step;
      else
        coarse = step;
    }
  return fine;
}
