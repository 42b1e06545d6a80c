/* Which pixels of a grey frame are padding, and the value that each has. */
#pragma once

#include "codec/base/portable.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

typedef struct
{
  int width, height;
  FscPadding padding;
  guint8 *skip;   /* a byte a pixel, non-zero at padding, as FscBound takes it */
  gint32 *values; /* of the padding pixels, in their places; NULL where padding is one value */
} FscPaddingMask;

/* NULL where `image` declares no padding that a sample could take, or is in colour. A mask may be
 * empty: it still keeps the other pixels off the padding values. */
FscPaddingMask *fsc_padding_mask_new (const FscImage *image);

void fsc_padding_mask_free (FscPaddingMask *mask);

/* The bytes hold the range of padding values too. */
GBytes *fsc_padding_mask_encode (const FscPaddingMask *mask);

/* Safe on any bytes. */
FscPaddingMask *fsc_padding_mask_decode (GBytes *bytes, const FscShape *shape, GError **error);

/* The nearest value that is not padding. */
FSC_INLINE int
fsc_padding_avoid (FscPadding padding, FscShape shape, int value)
{
  int below = padding.lowest - 1, above = padding.highest + 1;

  /* Where padding reaches an end of the range, the only way out is the other side. */
  below = below < shape.lowest ? MIN (above, shape.highest) : below;
  above = above > shape.highest ? below : above;

  int outside = value - padding.lowest < padding.highest - value ? below : above;

  return value >= padding.lowest && value <= padding.highest ? outside : value;
}

/* Gives each padding pixel of `frame` its value, moves every other pixel that has a padding value
 * to the nearest value that is not one, and sets `frame->padding`.
 *
 * Call it BEFORE the bounded layer, whose coded pixels then stay off `frame->padding` and within
 * the bound. Calling it again afterwards changes nothing. */
void fsc_padding_mask_apply (const FscPaddingMask *mask, FscImage *frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscPaddingMask, fsc_padding_mask_free)

G_END_DECLS
