/* One block of a code, explained: its domain, an arrow from there, and a card with both enlarged.
 */
#pragma once

#include "codec/fractal/code.h"
#include "ui/viewport/pane.h"

G_BEGIN_DECLS

/* `image` is the decoded frame; `invert` is the user's wish. */
void fsc_block_card_draw (cairo_t *cr, const FscPane *pane, const FscBlockInfo *block,
                          const FscImage *image, gboolean invert);

G_END_DECLS
