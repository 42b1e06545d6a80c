/* Choosing the leaves: for each block a split, a mean, a map or cosine terms, whichever gives the
 * least error + lambda * bits. */
#pragma once

#include "codec/fractal/plane.h"
#include "codec/fractal/survey.h"

G_BEGIN_DECLS

typedef struct
{
  double bits, error;
} FscEstimate;

/* The squared error that one bit is worth at a quantiser step. */
double fsc_step_get_lambda (double step);

/* Replaces the plane's leaves, terms and step. Fills `row_bits` with the bits expected of each row
 * of roots. After a cancellation the leaves are not usable. */
FscEstimate fsc_partition_choose (FscPlane *plane, const FscSurvey *survey, double step,
                                  float *row_bits, const FscProgress *progress);

G_END_DECLS
