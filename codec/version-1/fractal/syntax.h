/* The blocks of a plane as bytes. A strip is a run of rows of roots, coded without the others. */
#pragma once

#include "codec/version-1/fractal/models.h"
#include "codec/version-1/fractal/plane.h"

G_BEGIN_DECLS

typedef struct
{
  int top, height; /* in pixels */
  GBytes *bytes;
  FscV1Leaf *leaves; /* in the plane's array */
  gsize n_leaves;
  gint64 map_bits, cosine_bits;
} FscV1Strip;

/* Writes the strip's leaves, and moves each mean to the value that a decoder will get. */
void fsc_v1_strip_write (FscV1Strip *strip, const FscV1Layout *layout, const FscV1Plane *plane);

/* Fills the strip's leaves and their terms; FALSE where the bytes are damaged. */
gboolean fsc_v1_strip_read (FscV1Strip *strip, const FscV1Layout *layout, const FscV1Plane *plane);

G_END_DECLS
