/* What follows the last iteration: a filter that the encoder has fitted to the frame by least
 * squares, which takes out block edges and what other error it can. */
#pragma once

#include "codec/base/coder.h"
#include "codec/version-1/fractal/layout.h"

G_BEGIN_DECLS

typedef struct FscV1Plane FscV1Plane;

/* Cells of 4x4 pixels are classed by how busy they are, and by how strong a direction they have. */
#define FSC_V1_CELL_SIZE 4
#define FSC_V1_ACTIVITIES 5
#define FSC_V1_DIRECTIONS 5
#define FSC_V1_CLASSES (FSC_V1_ACTIVITIES * FSC_V1_DIRECTIONS)

#define FSC_V1_TAPS 15
#define FSC_V1_WEIGHT_BITS 7
#define FSC_V1_WEIGHT_LIMIT 127

typedef gint32 FscV1CellRow __attribute__ ((vector_size (FSC_V1_CELL_SIZE * sizeof (gint32))));

typedef struct
{
  gboolean enabled;
  gint8 weights[FSC_V1_CLASSES][FSC_V1_TAPS];
} FscV1Smoothing;

/* An iterate, ready to be filtered. */
typedef struct
{
  const FscV1Layout *layout;
  const FscV1Plane *plane;
  FscContext *context;
  gint32 *iterate;
  gint32 *source; /* a copy of it, inside a margin that repeats the edge */
  gssize stride;
  gint32 *storage;
} FscV1Smoother;

/* Borrows `iterate`. Only for the quadtree's layouts. */
gboolean fsc_v1_smoother_init (FscV1Smoother *smoother, const FscV1Layout *layout,
                               const FscV1Plane *plane, gint32 *iterate, FscContext *context,
                               GError **error);

void fsc_v1_smoother_clear (FscV1Smoother *smoother);

/* Writes or reads the weights. */
void fsc_v1_smoothing_code (FscV1Smoothing *smoothing, FscCoder *coder);

/* Replaces the iterate by its smoothed self. */
void fsc_v1_smoother_apply (const FscV1Smoother *smoother, const FscV1Smoothing *smoothing);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscV1Smoother, fsc_v1_smoother_clear)

G_END_DECLS
