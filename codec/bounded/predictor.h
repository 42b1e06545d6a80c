/* Predicts each sample of a plane, in raster order, as a weighted sum of its features. The weights
 * are fitted by least squares to the samples nearby that came before. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define FSC_FEATURES 23

/* A row is cut into cells of this many samples, which share their weights. */
#define FSC_CELL_WIDTH 8

/* Predictions are in units of 1 / FSC_PREDICTION_UNIT. */
#define FSC_PREDICTION_UNIT 16

/* Feature i of the sample at `p` is p[minuends[i]] - p[subtrahends[i]]. What is predicted is the
 * sample's difference from its left neighbour. */
typedef struct
{
  int minuends[FSC_FEATURES], subtrahends[FSC_FEATURES];
  float first_weights[FSC_FEATURES];
} FscFeatures;

typedef struct FscPredictor FscPredictor;

FscPredictor *fsc_predictor_new (const FscFeatures *features, int width);
void fsc_predictor_free (FscPredictor *predictor);

/* The prediction for `sample`, which is in column `x`. It is within 2^17 samples of zero. */
int fsc_predictor_predict (FscPredictor *predictor, const gint32 *sample, int x);

/* Learns from the sample last predicted, which now has its value. It counts for less the larger
 * `spread` is, the error expected of it in the units of a prediction. */
void fsc_predictor_learn (FscPredictor *predictor, const gint32 *sample, int spread);

void fsc_predictor_end_row (FscPredictor *predictor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscPredictor, fsc_predictor_free)

G_END_DECLS
