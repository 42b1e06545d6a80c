/* The code of one plane: grey, luma or a chroma. */
#pragma once

#include "codec/version-1/fractal/layout.h"
#include "codec/version-1/fractal/leaf.h"
#include "codec/version-1/fractal/smoothing.h"

G_BEGIN_DECLS

#define FSC_V1_MAX_STEP (1 << 26)

typedef struct FscV1Plane
{
  int low, high;     /* every iterate is held between these */
  int step;          /* of the cosine terms; a mean's is finer by its block's side */
  FscV1Leaf *leaves; /* roots in rows, and within a root in Z order */
  gsize n_leaves;
  gint32 *terms; /* Detail only: a canvas on which each leaf keeps its quantised terms */
  FscV1Smoothing smoothing;
} FscV1Plane;

/* Makes room for as many leaves and terms as the canvas could hold. */
gboolean fsc_v1_plane_allocate (FscV1Plane *plane, const FscV1Layout *layout, GError **error);

void fsc_v1_plane_clear (FscV1Plane *plane);

/* Where the leaves of the root at (x, y), and of those after it, can be written without waiting
 * for the roots before. */
FscV1Leaf *fsc_v1_plane_get_room (const FscV1Plane *plane, const FscV1Layout *layout, int x, int y);

/* Moves leaves from such a place to the end of those that the plane has. */
void fsc_v1_plane_append (FscV1Plane *plane, const FscV1Leaf *leaves, gsize count);

typedef void (*FscV1LeafFunc) (const FscV1Leaf *leaf, gsize index, gpointer data);

/* Calls `func` for every leaf, in no fixed order, on the back end's host threads. */
void fsc_v1_plane_for_each_leaf (const FscV1Plane *plane, FscContext *context, FscV1LeafFunc func,
                                 gpointer data);

G_END_DECLS
