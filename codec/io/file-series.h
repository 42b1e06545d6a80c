/* The frames of image files as one series. Private to codec/io. */
#pragma once

#include "codec/io/file-group.h"

G_BEGIN_DECLS

/* DICOM frames are put in order; those of other files follow the files. Floating-point and 32-bit
 * data is read through once here, to find the one quantiser of all its frames. */
FscSeries *fsc_file_series_new (const FscFileGroup *group, const FscProgress *progress,
                                GError **error);

G_END_DECLS
