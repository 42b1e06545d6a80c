/* The part of a volume that a run of neighbouring planes cuts through, held in memory so that any
 * of those planes can be drawn without reading the series again. */
#pragma once

#include "codec/base/progress.h"
#include "codec/volume/volume.h"

G_BEGIN_DECLS

typedef struct FscVolumeSlab FscVolumeSlab;

/* Reads the slices that planes `first` to `last` need, on all cores. It borrows the first three. */
FscVolumeSlab *fsc_volume_slab_new (FscSeries *series, const FscVolume *volume,
                                    const FscPlaneGrid *grid, int first, int last,
                                    const FscProgress *progress, GError **error);

void fsc_volume_slab_free (FscVolumeSlab *slab);

gboolean fsc_volume_slab_has_plane (const FscVolumeSlab *slab, int plane);

/* Fills `image`, which has the grid's size and its metadata, by linear interpolation within and
 * between the slices, each under its own rescale. Pixels outside the volume or in its padding are
 * left as they are. */
void fsc_volume_slab_draw (const FscVolumeSlab *slab, int plane, FscImage *image);

G_END_DECLS
