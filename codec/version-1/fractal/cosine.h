/* The orthonormal cosine transform (DCT-II) of a block. Blocks are in rows without gaps. */
#pragma once

#include "codec/version-1/fractal/leaf.h"

G_BEGIN_DECLS

/* Writes the leaf's mean plus its terms, in integers that every decoder must match. `terms` and
 * `out` point at the leaf's corner on canvases of `stride` values a row. */
void fsc_v1_cosine_synthesise (const FscV1Leaf *leaf, const gint32 *terms, int step, gint32 *out,
                               gsize stride);

G_END_DECLS
