/* What a sample is predicted from: differences between pairs of samples around it. Adjacent pairs
 * are less alike than the samples themselves, so a fit to them converges in few steps. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define FSC_FEATURES 23

/* The furthest that a feature looks. */
#define FSC_STENCIL_REACH 3

/* Channels are coded in turn, into planes 0 to 2. This plane follows them. */
#define FSC_ATTRACTOR_PLANE 3

/* Feature i of the sample at `p` is p[minuends[i]] - p[subtrahends[i]]. Each array ends in a zero,
 * which rounds its length up for vector code. */
typedef struct
{
  int minuends[FSC_FEATURES + 1], subtrahends[FSC_FEATURES + 1];
  float first_weights[FSC_FEATURES + 1];
} FscV1Stencil;

/* The features of plane `turn`, where rows are `stride` and planes `plane_size` apart. */
void fsc_v1_stencil_init (FscV1Stencil *stencil, int turn, int stride, int plane_size);

G_END_DECLS
