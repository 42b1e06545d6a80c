/* The frames of image files as one series. Private to codec/io. */
#pragma once

#include "codec/io/image-file.h"

G_BEGIN_DECLS

/* `files` are of one size and kind of sample, in order. Floating-point and 32-bit data
 * is read through once here, to find the one quantiser of all its frames. */
FscSeries *fsc_file_series_new (FscImageFile *const *files, int n_files,
                                const FscProgress *progress, GError **error);

G_END_DECLS
