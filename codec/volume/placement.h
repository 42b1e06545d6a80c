/* Where one frame lies in space, for finding a point of one image in another. Points of a frame
 * count pixels from its top left corner. */
#pragma once

#include "codec/volume/volume.h"

G_BEGIN_DECLS

typedef struct
{
  FscVector origin;               /* the centre of the first pixel */
  FscVector across, down, normal; /* of unit length */
  double spacing_x, spacing_y;
  gboolean in_patient; /* else it has a place only among the planes of its own series */
} FscPlacement;

/* A frame without a position stands where FscVolume puts it. */
FscPlacement fsc_placement_make (const FscSeries *series, int frame);

FscVector fsc_placement_to_space (const FscPlacement *placement, double x, double y);

/* The x and y of the foot of the perpendicular from `point`, and as z its signed length in mm. */
FscVector fsc_placement_to_frame (const FscPlacement *placement, FscVector point);

/* Whether they lean on each other so little that scrolling one can stand for scrolling the other.
 */
gboolean fsc_placement_is_parallel (const FscPlacement *a, const FscPlacement *b);

/* The line in which `other`, moved `offset_mm` along its normal, cuts the frame: the points where
 * line.x * x + line.y * y + line.z is 0. */
FscVector fsc_placement_intersect (const FscPlacement *placement, const FscPlacement *other,
                                   double offset_mm);

/* Of the `count` frames from `first` on, the one whose plane passes nearest to `point`. */
int fsc_series_find_nearest_frame (const FscSeries *series, int first, int count, FscVector point);

G_END_DECLS
