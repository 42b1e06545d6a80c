/* Finding the frames of a series in the bytes of its files. It knows no file format: a frame is
 * found where a file has exactly the bytes of one of its rasters. */
#pragma once

#include "codec/archive/contents.h"
#include "codec/image/series.h"

G_BEGIN_DECLS

/* `files` has the FscMember of each of the series' paths. Where they hold at least half of its
 * frames, gives them extents of series `number` and sets `found`. A frame that cannot be read is no
 * error: nothing is then found. */
gboolean fsc_locate_frames (FscSeries *series, int number, const GPtrArray *files,
                            FscThreadPool *threads, gboolean *found, const FscProgress *progress,
                            GError **error);

G_END_DECLS
