/* Colour frames are shown and coded as RGB, which may merge palette indices or YBR samples that
 * differ. Beside the exact RGB, a small residual in the frame's metadata gives them back. */
#pragma once

#include "codec/base/progress.h"
#include "codec/image/series.h"

G_BEGIN_DECLS

/* For a reader, before it converts the frame: keeps a copy of its first planes. */
gboolean fsc_image_keep_unconverted (FscImage *image, int channels, int bits, gboolean is_signed,
                                     GError **error);

/* For an encode without loss: the same frames, with those residuals in their metadata. It reads
 * every frame that needs one; for any other series it is only a reference. */
FscSeries *fsc_series_new_lossless (FscSeries *series, const FscProgress *progress, GError **error);

/* A sentence for the user where such an encode, or one that strips the metadata, keeps colours but
 * not the samples that the source has for them; else NULL. */
char *fsc_series_warn_of_conversion (const FscSeries *series, gboolean is_stripped);

/* The indices or YBR samples of a frame whose metadata says that it has them. Only the low 16 bits
 * of a sample count. */
FscImage *fsc_image_restore_unconverted (const FscImage *image, GError **error);

G_END_DECLS
