/* What stands in the place of padding while a frame is coded. */
#pragma once

#include "codec/bounded/padding.h"

G_BEGIN_DECLS

/* A copy of a grey frame in which each padding pixel has the mean of the smallest block around it
 * that has others, which is the value that costs least to code. */
FscImage *fsc_padding_fill (const FscImage *image, const FscPaddingMask *mask, GError **error);

/* What a root takes that is all padding: the mean of the first root that is not. */
int fsc_padding_find_ground (const FscImage *image, const FscPaddingMask *mask);

/* Writes those `rows` of the copy that start at `top`, which are whole rows of roots. */
void fsc_padding_fill_rows (const FscImage *image, const FscPaddingMask *mask, int ground, int top,
                            int rows, gint32 *filled);

G_END_DECLS
