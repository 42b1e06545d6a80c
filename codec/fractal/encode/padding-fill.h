/* What stands in the place of padding while a frame is coded. */
#pragma once

#include "codec/bounded/padding.h"

G_BEGIN_DECLS

/* A copy of a grey frame in which each padding pixel has the mean of the smallest block around it
 * that has others, which is the value that costs least to code. */
FscImage *fsc_padding_fill (const FscImage *image, const FscPaddingMask *mask, GError **error);

G_END_DECLS
