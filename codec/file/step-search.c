#include "codec/file/step-search.h"

#include <math.h>

#define LONGEST_STRIDE 16.0
#define SHORTEST_STRIDE 1.002
#define LEAST_POWER 0.02
#define MOST_POWER 8.0

/* Steps nearer than this say nothing of the power. */
#define POWER_BASELINE 1.01

/* Stands in for a cost of zero, which has no logarithm. */
#define LEAST_COST 1e-9

/* The model takes so many squares of each size from 2 pixels up. */
#define SCALES 4
#define SQUARES 128
#define BISECTIONS 12

static double
get_sample (const FscImage *frame, int x, int y)
{
  const FscShape *shape = &frame->shape;

  return frame
      ->samples[(gsize)MIN (y, shape->height - 1) * shape->width + MIN (x, shape->width - 1)];
}

/* The mean energy of the three Haar coefficients of a square of twice `half`. */
static double
measure_square (const FscImage *frame, int x, int y, int half)
{
  double sums[4] = { 0 }, mean = 0, energy = 0;

  for (int i = 0; i < 4 * half * half; i++)
    sums[i % 4]
        += get_sample (frame, x + i % 2 * half + i / 4 % half, y + i / 2 % 2 * half + i / 4 / half);
  for (int i = 0; i < 4; i++)
    mean += sums[i] / 4;
  for (int i = 0; i < 4; i++)
    energy += (sums[i] - mean) * (sums[i] - mean);
  return energy / (3 * half * half);
}

/* The bytes or the squared error, for each sample, of Gaussian coefficients with these energies. */
static double
predict (const double *energies, gboolean size, double step)
{
  double total = 0;

  for (int i = 0; i < SCALES * SQUARES; i++)
    {
      double share = 0.75 / SQUARES / (1 << 2 * (i / SQUARES));
      double energy = energies[i] / (step * step);

      total += share * (size ? log2f (1 + 4 * energy) / 16 : MIN (energy / 2, 0.1) * step * step);
    }
  return MAX (total, LEAST_COST);
}

static double
limit_power (double power, gboolean falls)
{
  return falls ? CLAMP (power, -MOST_POWER, -LEAST_POWER) : CLAMP (power, LEAST_POWER, MOST_POWER);
}

FscStepSearch
fsc_step_search_start (const FscImage *frame, int frames, FscTarget aim, double finest)
{
  gboolean size = aim.kind == FSC_TARGET_BYTES;
  double each = aim.value / frames / fsc_shape_get_n_samples (&frame->shape);
  double energies[SCALES * SQUARES], fine = finest,
                                     coarse = fsc_shape_get_peak (&frame->shape) * 4.0;

  /* The plastic number spreads points evenly over a plane. */
  for (int i = 0; i < SCALES * SQUARES; i++)
    energies[i]
        = measure_square (frame, fmod (i * 0.7548776662, 1) * frame->shape.width,
                          fmod (i * 0.5698402910, 1) * frame->shape.height, 1 << i / SQUARES);
  for (int i = 0; i < BISECTIONS; i++)
    {
      double step = sqrt (fine * coarse);

      if ((predict (energies, size, step) > each) == size)
        fine = step;
      else
        coarse = step;
    }

  double power = fabs (log2 (predict (energies, size, fine * 2) / predict (energies, size, fine)));

  return (FscStepSearch){ fine, (size ? -1 : 1) * CLAMP (power, 0.4, 2), aim.value, finest };
}

gboolean
fsc_step_search_advance (FscStepSearch *search, double cost)
{
  gboolean falls = search->power < 0;
  double step = search->step, aim = MAX (search->aim, LEAST_COST);

  cost = MAX (cost, LEAST_COST);
  if (search->last_step > 0 && fabs (log (step / search->last_step)) > log (POWER_BASELINE))
    search->power
        = limit_power (log (cost / search->last_cost) / log (step / search->last_step), falls);
  search->last_step = step;
  search->last_cost = cost;
  if ((cost > aim) == falls)
    search->too_fine = step;
  else
    search->too_coarse = step;

  double stride = pow (aim / cost, 1 / search->power);
  double next = step * CLAMP (stride, 1 / LONGEST_STRIDE, LONGEST_STRIDE);

  if (search->too_fine > 0 && search->too_coarse > 0)
    {
      /* A secant that hugs one end of the bracket would creep. */
      double margin = pow (search->too_coarse / search->too_fine, 0.04);

      next = CLAMP (next, search->too_fine * margin, search->too_coarse / margin);
    }
  search->step = CLAMP (next, search->finest, FSC_COARSEST_STEP);
  return MAX (search->step / step, step / search->step) >= SHORTEST_STRIDE;
}

void
fsc_step_search_restart (FscStepSearch *search, double step, double aim)
{
  *search = (FscStepSearch){ step, search->power, aim, search->finest };
}
