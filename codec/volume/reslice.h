/* A volume seen in other planes and in slabs, with each slice at its true position: a tilted gantry
 * and uneven gaps do not distort it. A reslicer holds the volume in memory for all its series, and
 * is safe to use from several threads. */
#pragma once

#include "codec/base/parallel.h"
#include "codec/base/progress.h"
#include "codec/volume/volume.h"

G_BEGIN_DECLS

/* What a slab shows of the values along each ray through it. */
typedef enum
{
  FSC_PROJECTION_MAXIMUM,
  FSC_PROJECTION_MINIMUM,
  FSC_PROJECTION_MEAN,
} FscProjection;

/* All zero is the slices as they were acquired. */
typedef struct
{
  FscAnatomicalPlane plane;
  double thickness; /* of a slab, in the units of the spacing; 0 for a thin plane */
  FscProjection projection;
} FscCut;

static inline gboolean
fsc_cut_is_resliced (FscCut cut)
{
  return cut.plane != FSC_PLANE_ACQUIRED || cut.thickness > 0;
}

#define FSC_TYPE_RESLICER (fsc_reslicer_get_type ())
G_DECLARE_FINAL_TYPE (FscReslicer, fsc_reslicer, FSC, RESLICER, GObject)

/* For one volume of `source`, from 0. It reads no pixels, and refuses a series that is no volume.
 * Of a volume above `budget_bytes`, each series keeps about that much, round the plane last read.
 * It borrows `threads`. */
FscReslicer *fsc_reslicer_new (FscSeries *source, int volume, gsize budget_bytes,
                               FscThreadPool *threads, GError **error);

/* Reads a volume that fits the budget into memory, which the first plane would otherwise do. */
gboolean fsc_reslicer_load (FscReslicer *self, const FscProgress *progress, GError **error);

/* Whether that has nothing left to do. Never blocks. */
gboolean fsc_reslicer_is_loaded (FscReslicer *self);

/* A new series of all planes of a cut, one pixel apart. */
FscSeries *fsc_reslicer_cut (FscReslicer *self, FscCut cut);

G_END_DECLS
