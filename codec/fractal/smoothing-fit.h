/* Fitting the smoothing filter to a frame, and its place in the code's header. */
#pragma once

#include "codec/base/coder.h"
#include "codec/fractal/smoothing.h"

G_BEGIN_DECLS

/* Sums of products over the cells of each class; the last row and column are the error's. */
typedef struct
{
  double sums[FSC_CLASSES][FSC_TAPS + 1][FSC_TAPS + 1];
} FscSmoothingSums;

/* Free the result with g_free (). */
FscSmoothingSums *fsc_smoothing_measure (const FscSmoother *smoother, const gint32 *original);

/* The weights that best trade error against bits, at `lambda` squared work units a bit. */
void fsc_smoothing_fit (FscSmoothing *smoothing, const FscSmoothingSums *sums, double lambda);

/* Writes or reads it. */
void fsc_smoothing_code (FscSmoothing *smoothing, FscCoder *coder);

G_END_DECLS
