/* Predicts each sample of a plane, in raster order, as its left neighbour plus a weighted sum of
 * its features. The weights are fitted by least squares to the samples nearby that came before. */
#pragma once

#include "codec/version-1/bounded/stencil.h"

G_BEGIN_DECLS

/* Predictions are in units of 1 / FSC_PREDICTION_UNIT. */
#define FSC_PREDICTION_UNIT 16

typedef struct FscV1Predictor FscV1Predictor;

FscV1Predictor *fsc_v1_predictor_new (const FscV1Stencil *stencil, int width);
void fsc_v1_predictor_free (FscV1Predictor *predictor);

/* The prediction for `sample`, which is in column `x`. It is within 2^17 samples of zero. */
int fsc_v1_predictor_predict (FscV1Predictor *predictor, const gint32 *sample, int x);

/* Learns from the sample last predicted, which now has its value. It counts for less the larger
 * `spread` is, the error expected of it in the units of a prediction. */
void fsc_v1_predictor_learn (FscV1Predictor *predictor, const gint32 *sample, int spread);

void fsc_v1_predictor_end_row (FscV1Predictor *predictor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscV1Predictor, fsc_v1_predictor_free)

G_END_DECLS
