/* The entropy code of a quantised prediction error, as its place in the order 0, +1, -1, +2 ... */
#pragma once

#include "codec/base/coder.h"

G_BEGIN_DECLS

/* What is known of an error before it is coded. Spreads are mean sizes of the errors around it, in
 * sixteenths of a quantiser step. */
typedef struct
{
  int spread, near_spread, far_spread;
  int brightness;  /* the prediction's place in the range, below FSC_BRIGHTNESSES */
  int lean;        /* how far the prediction is from a whole value, below FSC_LEANS */
  int left_place;  /* the place that would repeat the left neighbour */
  int above_place; /* and the one above */
  int signs;       /* of four neighbouring errors, below FSC_SIGN_PATTERNS */
} FscResidualContext;

#define FSC_BRIGHTNESSES 32
#define FSC_LEANS 3
#define FSC_SIGN_PATTERNS 81

typedef struct FscResidualModels FscResidualModels;

FscResidualModels *fsc_residual_models_new (void);

/* `place` is below 65536, and so is the result, from any bytes. */
int fsc_residual_code (FscResidualModels *models, FscCoder *coder,
                       const FscResidualContext *context, int place);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscResidualModels, g_free)

G_END_DECLS
