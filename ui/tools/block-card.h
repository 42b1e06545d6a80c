/* One block of a code, explained: its domains, arrows from there, and a card with the range and the
 * first domain enlarged. A domain in another slice is dashed, and labelled with that slice. */
#pragma once

#include "codec/fractal/code.h"
#include "ui/viewport/pane.h"

G_BEGIN_DECLS

typedef struct
{
  FscBlockInfo block;
  int slice;                    /* of the range, from 0 */
  const FscImage *image;        /* that slice, decoded */
  const FscImage *domain_image; /* the slice of the first domain; NULL until it is decoded */
  gboolean invert;              /* the user's wish */
} FscBlockCard;

void fsc_block_card_draw (cairo_t *cr, const FscPane *pane, const FscBlockCard *card);

G_END_DECLS
