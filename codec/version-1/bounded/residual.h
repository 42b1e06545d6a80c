/* The entropy code of a quantised prediction error, given as its place (see quantiser.h). */
#pragma once

#include "codec/base/coder.h"

G_BEGIN_DECLS

#define FSC_BRIGHTNESSES 32
#define FSC_LEANS 3
#define FSC_SIGN_PATTERNS 81

/* What is known of an error before it is coded. */
typedef struct
{
  int spread;     /* the mean size of the errors around it, in sixteenths of a step; below 2^20 */
  int lean;       /* how far the prediction is from a whole rank, below FSC_LEANS */
  int brightness; /* where it lies in the range, below FSC_BRIGHTNESSES */
  int left_place, above_place; /* the places that would repeat those neighbours */
  int signs;                   /* of four neighbouring errors, below FSC_SIGN_PATTERNS */
} FscV1ResidualContext;

typedef struct FscV1ResidualModels FscV1ResidualModels;

FscV1ResidualModels *fsc_v1_residual_models_new (void);

/* Reads a place, which is below 65536 from any bytes. */
int fsc_v1_residual_code (FscV1ResidualModels *models, FscCoder *coder,
                          const FscV1ResidualContext *context);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscV1ResidualModels, g_free)

G_END_DECLS
