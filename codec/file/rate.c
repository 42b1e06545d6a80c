#include "codec/file/rate.h"

#include <math.h>

/* Of the limit: room for a sample of the frames to have misjudged the series. */
#define AIM_SHARE 0.96

/* The usual powers of the step in size and in squared error. */
#define SIZE_SLOPE 0.8
#define ERROR_SLOPE 1.3
#define LEAST_SLOPE 0.02

#define FINEST_STEP 0x1p-4
#define COARSEST_STEP 0x1p20
#define LONGEST_STRIDE 16.0
#define SHORTEST_STRIDE 1.002
#define NEAR_MISS 0.12

/* Stands in for a cost of zero, which has no logarithm. */
#define LEAST_COST 1e-9

FscRateSearch
fsc_rate_search_make (FscTarget limit, double first_step)
{
  gboolean size = limit.kind == FSC_TARGET_BYTES;

  return (FscRateSearch){
    .step = CLAMP (first_step, FINEST_STEP, COARSEST_STEP),
    .aim = MAX (AIM_SHARE * limit.value, LEAST_COST),
    .sign = size ? -1 : 1,
    .slope = size ? SIZE_SLOPE : ERROR_SLOPE,
  };
}

gboolean
fsc_rate_search_advance (FscRateSearch *search, double cost)
{
  double step = search->step;
  double miss = search->sign * log (MAX (cost, LEAST_COST) / search->aim);

  if (search->last_step > 0 && search->last_step != step)
    search->slope = MAX ((miss - search->last_miss) / log (step / search->last_step), LEAST_SLOPE);
  search->last_step = step;
  search->last_miss = miss;
  if (miss > 0)
    search->too_coarse = step;
  else
    search->too_fine = step;

  double stride = exp (-miss / search->slope);
  double next = step * CLAMP (stride, 1 / LONGEST_STRIDE, LONGEST_STRIDE);

  if (search->too_fine > 0 && search->too_coarse > 0)
    {
      /* A secant that hugs one end of the bracket would creep. */
      double margin = pow (search->too_coarse / search->too_fine, 0.1);

      next = CLAMP (next, search->too_fine * margin, search->too_coarse / margin);
    }
  search->step = CLAMP (next, FINEST_STEP, COARSEST_STEP);
  return MAX (search->step / step, step / search->step) >= SHORTEST_STRIDE;
}

gboolean
fsc_rate_search_is_near (const FscRateSearch *search)
{
  return search->last_step > 0 && fabs (search->last_miss) < NEAR_MISS;
}

void
fsc_rate_search_restart (FscRateSearch *search)
{
  search->last_step = search->too_fine = search->too_coarse = 0;
}
