/* A volume seen in other planes, with each slice at its true position: a tilted gantry and uneven
 * gaps do not distort it. */
#pragma once

#include "codec/base/progress.h"
#include "codec/volume/volume.h"

G_BEGIN_DECLS

/* The series of all planes. It keeps about `budget_bytes` of the volume, round the plane last read,
 * and reads `source` again when a plane lies outside that. The middle is read before it returns. */
FscSeries *fsc_series_new_resliced (FscSeries *source, FscAnatomicalPlane plane, gsize budget_bytes,
                                    const FscProgress *progress, GError **error);

G_END_DECLS
