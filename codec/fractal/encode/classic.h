/* The papers' presets: ranges of one size, a full search, and a contrast and an offset for each.
 * They keep version 1's bytes. */
#pragma once

#include "codec/version-1/fractal/code.h"

G_BEGIN_DECLS

gboolean fsc_classic_check_options (const FscEncodeOptions *options, GError **error);

/* With its strips written, and without padding or a bound. */
FscV1Code *fsc_classic_encode (const FscImage *image, const FscEncodeOptions *options,
                               FscContext *context, const FscProgress *progress, GError **error);

G_END_DECLS
