/* Predicts each sample of a plane, in raster order, as its left neighbour plus a weighted sum of
 * its features. The weights are fitted by least squares to the samples nearby that came before. */
#pragma once

#include "codec/bounded/stencil.h"

G_BEGIN_DECLS

/* Predictions are in units of 1 / FSC_PREDICTION_UNIT. */
#define FSC_PREDICTION_UNIT 16

typedef struct FscPredictor FscPredictor;

FscPredictor *fsc_predictor_new (const FscStencil *stencil, int width);
void fsc_predictor_free (FscPredictor *predictor);

/* The prediction for `sample`, which is in column `x`. It is within 2^17 samples of zero. */
int fsc_predictor_predict (FscPredictor *predictor, const gint32 *sample, int x);

/* Learns from the sample last predicted, which now has its value. It counts for less the larger
 * `spread` is, the error expected of it in the units of a prediction. */
void fsc_predictor_learn (FscPredictor *predictor, const gint32 *sample, int spread);

void fsc_predictor_end_row (FscPredictor *predictor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscPredictor, fsc_predictor_free)

G_END_DECLS
