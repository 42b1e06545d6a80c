/* The code of one plane: grey, luma or a chroma. */
#pragma once

#include "codec/fractal/layout.h"
#include "codec/fractal/leaf.h"
#include "codec/fractal/smoothing.h"

G_BEGIN_DECLS

#define FSC_MAX_STEP (1 << 26)

typedef struct FscPlane
{
  int low, high;   /* every iterate is held between these */
  int step;        /* of the cosine terms; a mean's is finer by its block's side */
  FscLeaf *leaves; /* roots in rows, and within a root in Z order */
  gsize n_leaves;
  gint32 *terms; /* Detail only: a canvas on which each leaf keeps its quantised terms */
  FscSmoothing smoothing;
} FscPlane;

/* Makes room for as many leaves and terms as the canvas could hold. */
gboolean fsc_plane_allocate (FscPlane *plane, const FscLayout *layout, GError **error);

void fsc_plane_clear (FscPlane *plane);

/* Where the leaves of the root at (x, y), and of those after it, can be written without waiting
 * for the roots before. */
FscLeaf *fsc_plane_get_room (const FscPlane *plane, const FscLayout *layout, int x, int y);

/* Moves leaves from such a place to the end of those that the plane has. */
void fsc_plane_append (FscPlane *plane, const FscLeaf *leaves, gsize count);

typedef void (*FscLeafFunc) (const FscLeaf *leaf, gsize index, gpointer data);

/* Calls `func` for every leaf, in no fixed order, on the back end's host threads. */
void fsc_plane_for_each_leaf (const FscPlane *plane, FscContext *context, FscLeafFunc func,
                              gpointer data);

G_END_DECLS
