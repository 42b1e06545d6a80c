/* Writes frames in the format that the ending of the path names, atomically:
 *
 *   .png  .pgm .ppm .pnm    one frame
 *   .tif .tiff              a page a frame
 *   .nii .nii.gz            a volume
 *   .dcm .dicom             one file; several frames only if they came from one file or from no
 * DICOM no ending, or a folder  a DICOM series, a file a slice
 *
 * No bit of depth is dropped. PNG and PGM have no signed samples, so those are written less the
 * shape's lowest value, with a note in the file from which our readers restore them.
 *
 * Everything else comes from the frames' metadata: give decoded frames that of fsc_meta_new_lossy,
 * and scaled or cropped ones that of fsc_meta_new_resampled. */
#pragma once

#include "codec/base/progress.h"
#include "codec/image/series.h"
#include "codec/io/atomic-file.h"

G_BEGIN_DECLS

/* Refuses at once an ending that is unknown or that cannot hold `n_frames`. */
gboolean fsc_export_check (const char *path, int n_frames, GError **error);

/* What the format of `path` cannot keep of the series, in sentences for the user. Never NULL. */
GStrv fsc_export_list_notices (const FscSeries *series, const char *path);

gboolean fsc_export_image (FscImage *image, const char *path, FscOverwrite overwrite,
                           GError **error);

/* Reads each frame once, and never overwrites one of the series' own files. */
gboolean fsc_export_series (FscSeries *series, const char *path, FscOverwrite overwrite,
                            const FscProgress *progress, GError **error);

G_END_DECLS
