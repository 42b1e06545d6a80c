/* A box of a volume's samples in memory, under one rescale, to interpolate in. Once it is read it
 * is safe to share between threads. */
#pragma once

#include "codec/base/parallel.h"
#include "codec/base/progress.h"
#include "codec/volume/volume.h"

G_BEGIN_DECLS

typedef struct FscVoxels FscVoxels;

typedef struct
{
  FscRect area;        /* of each slice */
  int first, n_slices; /* of FscVolume's, in rising depth */
} FscVoxelBox;

/* Reads the box of `series`, with its values turned into samples of `shape` and `meta`. It borrows
 * `volume`. */
FscVoxels *fsc_voxels_read (FscSeries *series, const FscVolume *volume, const FscVoxelBox *box,
                            const FscShape *shape, const FscMeta *meta, FscThreadPool *threads,
                            const FscProgress *progress, GError **error);

void fsc_voxels_free (FscVoxels *voxels);

/* The samples at `count` points from `start` on, by linear interpolation within and between the
 * slices, each at its own position; NAN outside the box and in padding. `weights` is scratch memory
 * of `count` values. */
void fsc_voxels_sample_line (const FscVoxels *voxels, int channel, FscVector start, FscVector step,
                             int count, float *values, float *weights);

G_END_DECLS
