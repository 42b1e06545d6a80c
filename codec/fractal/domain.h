/* The encoder's view of a quadtree leaf's domain. */
#pragma once

#include "codec/fractal/survey.h"

G_BEGIN_DECLS

/* Shrunk, turned and less its mean, in rows without gaps. */
void fsc_leaf_read_domain (const FscLeaf *leaf, const gint32 *canvas, gsize stride, float *block);

/* Fits the contrast and the gain of the survey's block at (x, y) to its domain on `canvas`. */
void fsc_candidate_refit (FscCandidate *block, int x, int y, int level, const FscSurvey *survey,
                          const gint32 *canvas);

G_END_DECLS
