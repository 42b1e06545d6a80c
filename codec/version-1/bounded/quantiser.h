/* The ranks that a sample may be given: whole steps from its prediction. Each has a place in the
 * order 0, 1, -1, 2, -2 ..., where 1 is the side that the prediction leans to. Once one side has
 * left the range, the other goes on alone. */
#pragma once

#include "codec/base/portable.h"
#include "codec/version-1/bounded/predictor.h"

typedef struct
{
  int centre, top;
  int tolerance, step;
  int direction;     /* +1 or -1 */
  int ahead, behind; /* how many steps there are in that direction, and in the other */
} FscV1Quantiser;

static inline int
fsc_v1_quantiser_count_steps (const FscV1Quantiser *quantiser, int distance)
{
  return quantiser->tolerance ? (distance + quantiser->tolerance) / quantiser->step : distance;
}

/* Ranks go from 0 to `top`, and `prediction` lies among them. */
static inline FscV1Quantiser
fsc_v1_quantiser_make (int prediction, int tolerance, int top)
{
  int centre = (prediction + FSC_PREDICTION_UNIT / 2) / FSC_PREDICTION_UNIT;
  gboolean rising = prediction >= centre * FSC_PREDICTION_UNIT;
  FscV1Quantiser quantiser = { centre, top, tolerance, 2 * tolerance + 1, rising ? 1 : -1 };

  quantiser.ahead = fsc_v1_quantiser_count_steps (&quantiser, rising ? top - centre : centre);
  quantiser.behind = fsc_v1_quantiser_count_steps (&quantiser, rising ? centre : top - centre);
  return quantiser;
}

/* The place of the step that is within the tolerance of `rank`. */
static inline int
fsc_v1_quantiser_get_place (const FscV1Quantiser *quantiser, int rank)
{
  int distance = (rank - quantiser->centre) * quantiser->direction;
  int steps = fsc_v1_quantiser_count_steps (quantiser, ABS (distance));
  gboolean ahead = distance > quantiser->tolerance;

  return steps + MIN (steps - ahead, ahead ? quantiser->behind : quantiser->ahead);
}

/* In range for any place from 0 up. */
static inline int
fsc_v1_quantiser_get_rank (const FscV1Quantiser *quantiser, int place)
{
  int paired = MIN (quantiser->ahead, quantiser->behind);
  int steps = place % 2 ? (place + 1) / 2 : -place / 2;

  if (place > 2 * paired)
    steps = quantiser->ahead > paired ? MIN (place - paired, quantiser->ahead)
                                      : -MIN (place - paired, quantiser->behind);
  return fsc_clamp (quantiser->centre + steps * quantiser->direction * quantiser->step, 0,
                    quantiser->top);
}
