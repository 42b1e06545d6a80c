/* Turning colour into grey. */
#pragma once

#include "codec/analysis/samples.h"

G_BEGIN_DECLS

/* BT.601 luma, (299 red + 587 green + 114 blue) / 1000 with halves rounded up, exactly and at the
 * depth of the source. An image that has kept its palette is converted through that. The result
 * carries the metadata of the source; for a grey image it is a new reference to the same one. */
FscImage *fsc_grey_convert (FscImage *image, FscContext *context, GError **error);

/* The metadata that the result of a conversion carries; NULL for NULL. */
FscMeta *fsc_grey_make_meta (const FscMeta *meta);

/* The luma of `region` (NULL: the whole image), left in the back end's memory for other kernels. */
FscSamples *fsc_grey_to_samples (const FscImage *image, const FscRect *region, FscContext *context,
                                 GError **error);

G_END_DECLS
