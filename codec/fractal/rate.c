#include "codec/fractal/rate.h"

#include "codec/fractal/plane.h"

#include <math.h>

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
fsc_step_search_make (double min_step, double slope)
{
  return (FscStepSearch){ .min_step = min_step, .slope = slope, .too_coarse = INFINITY };
}

static double
limit_slope (double slope, double sign)
{
  return sign * CLAMP (sign * slope, FLATTEST_SLOPE, STEEPEST_SLOPE);
}

double
fsc_step_search_next (FscStepSearch *search, double step, double measure, double aim)
{
  double sign = copysign (1, search->slope);

  measure = MAX (measure, G_MINFLOAT);
  if (search->step > 0 && fabs (log (step / search->step)) > SLOPE_BASELINE)
    search->slope = limit_slope (log (measure / search->measure) / log (step / search->step), sign);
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
  return CLAMP (next, search->min_step, FSC_MAX_STEP);
}

/* Counts blocks by the energy of their quarters' means: three Haar terms each. */
static void
add_to_histogram (const FscSurvey *survey, double *histogram)
{
  for (int level = FSC_MIN_LEVEL; level <= FSC_MAX_LEVEL; level++)
    {
      gsize across = survey->layout->width >> level;
      gsize count = fsc_layout_count_blocks (survey->layout, level);
      gsize stride = count / MAX_SAMPLES * SAMPLING + 1;

      for (gsize i = 0; i < count; i += stride)
        {
          float energy = survey->blocks[level][i].energy;

          for (gsize quarter = 0; level > FSC_MIN_LEVEL && quarter < 4; quarter++)
            energy -= survey
                          ->blocks[level - 1][(i / across * 2 + quarter / 2)
                                                  * (survey->layout->width >> (level - 1))
                                              + i % across * 2 + quarter % 2]
                          .energy;
          if (energy >= 1)
            histogram[ilogbf (energy)] += stride;
        }
    }
}

/* The bytes or the error of a Gaussian source with that histogram. The factors are least-squares
 * fits on the images that trained the priors, and miss by about a third. */
static double
predict (const double *histogram, FscTargetKind kind, double step, gboolean detail)
{
  double total = 0;

  for (int bin = 0; bin < BINS; bin++)
    {
      double energy = ldexp (G_SQRT2, bin) / (step * step);

      if (histogram[bin] > 0 && kind == FSC_TARGET_BYTES)
        total += histogram[bin]
                 * (detail ? 0.96 * log2 (1 + energy / 0.3) : 1.4 * log2 (1 + energy / 0.53)) / 8;
      else
        total += histogram[bin] * 0.42 * MIN (energy, detail ? 0.53 : 0.82) * step * step;
    }
  return total;
}

double
fsc_step_guess (const FscSurvey *surveys, int count, FscTarget goal, double *slope)
{
  double histogram[BINS] = { 0 }, fine = 1, coarse = FSC_MAX_STEP;
  gboolean detail = surveys->layout->detail;

  for (int i = 0; i < count; i++)
    add_to_histogram (&surveys[i], histogram);
  for (int i = 0; i < BISECTIONS; i++)
    {
      double step = sqrt (fine * coarse);
      double predicted = predict (histogram, goal.kind, step, detail);

      if (goal.kind == FSC_TARGET_BYTES ? predicted > goal.value : predicted < goal.value)
        fine = step;
      else
        coarse = step;
    }

  double here = predict (histogram, goal.kind, fine, detail);
  double doubled = predict (histogram, goal.kind, 2 * fine, detail);

  *slope
      = limit_slope (here > 0 ? log2 (doubled / here) : 0, goal.kind == FSC_TARGET_BYTES ? -1 : 1);
  return fine;
}
