/* What a setting would make of a series, before the series is encoded: each frame is coded alone
 * when it is read. Its neighbours cannot help it, so at a ratio it is no better than it will be. */
#pragma once

#include "codec/base/options.h"
#include "codec/volume/reslice.h"
#include "ui/study/slice.h"

G_BEGIN_DECLS

/* Codes frame `index` at once, and gives it as `slice`, with its code. For a worker. */
FscSeries *fsc_encode_preview_new (FscSeries *original, const FscEncodeOptions *options, int index,
                                   FscSlice **slice, FscContext *context,
                                   const FscProgress *progress, GError **error);

/* Whether a plane of `cut` passes through so few slices that they are coded well before the series.
 */
gboolean fsc_encode_preview_suits_cut (const FscSeries *original, FscCut cut);

G_END_DECLS
