/* The blocks of a plane as bytes. A strip is a run of rows of roots, coded without the others. */
#pragma once

#include "codec/fractal/models.h"
#include "codec/fractal/plane.h"

G_BEGIN_DECLS

typedef struct
{
  int top, height; /* in pixels */
  GBytes *bytes;
  FscLeaf *leaves; /* in the plane's array */
  gsize n_leaves;
  gint64 map_bits, cosine_bits;
} FscStrip;

/* Writes the strip's leaves, and moves each mean to the value that a decoder will get. */
void fsc_strip_write (FscStrip *strip, const FscLayout *layout, const FscPlane *plane);

/* Fills the strip's leaves and their terms; FALSE where the bytes are damaged. Adds its decisions
 * to `tally`, from which the priors are trained, unless that is NULL. */
gboolean fsc_strip_read (FscStrip *strip, const FscLayout *layout, const FscPlane *plane,
                         FscTally *tally);

G_END_DECLS
