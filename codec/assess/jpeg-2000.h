/* JPEG 2000, the peer that a PACS already has: OpenJPEG's 9/7 wavelet, a code stream a frame. */
#pragma once

#include "codec/backend/context.h"
#include "codec/base/progress.h"
#include "codec/image/series.h"

G_BEGIN_DECLS

/* Codes every frame at about `ratio`, on the bits stored: give it the ratio of an .fsc file to get
 * that file's size. The result keeps the code in memory, and its frames are marked as lossy.
 * `reached` (optional) gets the true ratio, which is higher where the coder has no use for the
 * bytes, and lower where its headers alone take more. */
FscSeries *fsc_jpeg_2000_code_series (FscSeries *series, double ratio, double *reached,
                                      FscContext *context, const FscProgress *progress,
                                      GError **error);

G_END_DECLS
