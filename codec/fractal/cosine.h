/* The orthonormal cosine transform (DCT-II) of a block. Blocks are in rows without gaps. */
#pragma once

#include "codec/fractal/leaf.h"

G_BEGIN_DECLS

/* In place, for the encoder. */
void fsc_cosine_analyse (float *block, int level);

/* Writes the leaf's mean plus its terms, in integers that every decoder must match. `terms` and
 * `out` point at the leaf's corner on canvases of `stride` values a row. */
void fsc_cosine_synthesise (const FscLeaf *leaf, const gint32 *terms, int step, gint32 *out,
                            gsize stride);

G_END_DECLS
