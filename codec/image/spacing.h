/* Whether the slices of a series lie on one even grid, and putting them on one. */
#pragma once

#include "codec/image/series.h"

G_BEGIN_DECLS

/* The grid that runs in equal steps from the first slice to the last of the first volume. Under a
 * tilted gantry the step is not along the normal. */
typedef struct
{
  double step[3]; /* in mm; for a single slice, its thickness along the normal */
  double
      displacement_mm; /* the farthest that a corner of any frame lies from its place on the grid */
  double least_gap_mm, greatest_gap_mm;
  gboolean is_even;
} FscSliceSpacing;

/* FALSE where a frame has no position or orientation. */
gboolean fsc_series_measure_spacing (const FscSeries *series, FscSliceSpacing *spacing);

/* The series on such a grid, with about its median gap, by linear interpolation of rescaled values
 * between neighbouring slices. A reference where it is even already. Refuses slices that are not
 * parallel, in order and on one line. */
FscSeries *fsc_series_new_evenly_spaced (FscSeries *series, GError **error);

G_END_DECLS
