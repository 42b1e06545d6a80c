/* Choosing a block's cosine terms by rate and distortion. */
#pragma once

#include "codec/fractal/contexts.h"
#include "codec/fractal/costs.h"

G_BEGIN_DECLS

typedef struct
{
  int columns, rows; /* 0 where no term is worth its bits */
  float gain;        /* the squared error that the terms take away, in squared steps */
  float bits;        /* of the box and the terms */
  gint32 values[FSC_MAX_SIZE * FSC_MAX_SIZE]; /* in rows of the block's side; set inside the box */
} FscTerms;

/* `block` is the error to be corrected, in steps, and is used up. `lambda` is the squared steps
 * that a bit is worth. */
void fsc_terms_choose (FscTerms *terms, float *block, int level, const FscNeighbours *neighbours,
                       const FscCosts *costs, float lambda);

G_END_DECLS
