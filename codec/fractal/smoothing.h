/* What follows the last iteration: a filter that the encoder has fitted to the frame by least
 * squares, which takes out block edges and what other error it can. */
#pragma once

#include "codec/fractal/layout.h"

G_BEGIN_DECLS

typedef struct FscPlane FscPlane;

/* Cells of 4x4 pixels are classed by how busy they are, and by how strong a direction they have. */
#define FSC_CELL_SIZE 4
#define FSC_ACTIVITIES 5
#define FSC_DIRECTIONS 5
#define FSC_CLASSES (FSC_ACTIVITIES * FSC_DIRECTIONS)

#define FSC_TAPS 15
#define FSC_WEIGHT_BITS 7
#define FSC_WEIGHT_LIMIT 127

typedef gint32 FscCellRow __attribute__ ((vector_size (FSC_CELL_SIZE * sizeof (gint32))));

typedef struct
{
  gboolean enabled;
  gint8 weights[FSC_CLASSES][FSC_TAPS];
} FscSmoothing;

/* An iterate, ready to be fitted and filtered. */
typedef struct
{
  const FscLayout *layout;
  const FscPlane *plane;
  FscContext *context;
  gint32 *iterate;
  gint32 *source; /* a copy of it, inside a margin that repeats the edge */
  gssize stride;
  gint32 *storage;
} FscSmoother;

/* Borrows `iterate`. Only for the quadtree's layouts. */
gboolean fsc_smoother_init (FscSmoother *smoother, const FscLayout *layout, const FscPlane *plane,
                            gint32 *iterate, FscContext *context, GError **error);

void fsc_smoother_clear (FscSmoother *smoother);

/* The class of the cell at (x, y), and for each tap what it would add to each of its pixels. */
int fsc_smoother_read_cell (const FscSmoother *smoother, int x, int y,
                            FscCellRow taps[FSC_TAPS][FSC_CELL_SIZE]);

/* Replaces the iterate by its smoothed self. */
void fsc_smoother_apply (const FscSmoother *smoother, const FscSmoothing *smoothing);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscSmoother, fsc_smoother_clear)

G_END_DECLS
