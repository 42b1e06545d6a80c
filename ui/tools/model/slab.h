/* The part of a volume that a run of neighbouring planes cuts through, held in memory so that any
 * of those planes can be drawn without reading the series again. */
#pragma once

#include "codec/base/progress.h"
#include "ui/tools/model/volume.h"

G_BEGIN_DECLS

typedef struct FscSlab FscSlab;

/* Reads the slices that planes `first` to `last` need, on all cores. It borrows the first three. */
FscSlab *fsc_slab_new (FscSeries *series, const FscVolume *volume, const FscPlaneGrid *grid,
                       int first, int last, const FscProgress *progress, GError **error);

void fsc_slab_free (FscSlab *slab);

gboolean fsc_slab_has_plane (const FscSlab *slab, int plane);

/* Fills `image`, which has the grid's size and its metadata, by linear interpolation within and
 * between the slices, each under its own rescale. Pixels outside the volume or in its padding are
 * left as they are. */
void fsc_slab_draw (const FscSlab *slab, int plane, FscImage *image);

G_END_DECLS
