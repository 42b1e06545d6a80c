#include "codec/volume/placement.h"

#include <math.h>

/* The cosine of 35 degrees: a gantry tilts by at most 30. */
#define LEAST_PARALLEL 0.82

FscPlacement
fsc_placement_make (const FscSeries *series, int frame)
{
  const FscGeometry *geometry
      = &fsc_meta_or_default (fsc_series_get_meta (series, frame))->geometry;
  FscPlacement placement = {
    fsc_vector_from_array (geometry->position),
    fsc_vector_from_array (geometry->along_row),
    fsc_vector_from_array (geometry->along_column),
    .spacing_x = geometry->spacing_x,
    .spacing_y = geometry->spacing_y,
    .in_patient = geometry->has_position && geometry->has_orientation,
  };
  double normal[3];

  fsc_geometry_get_normal (geometry, normal);
  placement.normal = fsc_vector_from_array (normal);
  /* The planes through a stack without positions have their vectors all the same. */
  if (placement.in_patient || (!geometry->has_orientation && fsc_vector_get_length (normal) > 0.5))
    return placement;

  double gap = geometry->thickness > 0 ? geometry->thickness : geometry->spacing_x;
  int slice = frame % fsc_series_get_dimensions (series).slices;

  placement.origin = (FscVector){ 0, 0, -slice * gap };
  placement.across = (FscVector){ 1, 0, 0 };
  placement.down = (FscVector){ 0, 1, 0 };
  placement.normal = (FscVector){ 0, 0, 1 };
  return placement;
}

FscVector
fsc_placement_to_space (const FscPlacement *placement, double x, double y)
{
  FscVector along
      = fsc_vector_step (placement->origin, placement->across, (x - 0.5) * placement->spacing_x);

  return fsc_vector_step (along, placement->down, (y - 0.5) * placement->spacing_y);
}

FscVector
fsc_placement_to_frame (const FscPlacement *placement, FscVector point)
{
  FscVector offset = fsc_vector_step (point, placement->origin, -1);

  return (FscVector){ fsc_vector_project (offset, placement->across) / placement->spacing_x + 0.5,
                      fsc_vector_project (offset, placement->down) / placement->spacing_y + 0.5,
                      fsc_vector_project (offset, placement->normal) };
}

gboolean
fsc_placement_is_parallel (const FscPlacement *a, const FscPlacement *b)
{
  return fabs (fsc_vector_project (a->normal, b->normal)) > LEAST_PARALLEL;
}

FscVector
fsc_placement_intersect (const FscPlacement *placement, const FscPlacement *other, double offset_mm)
{
  return (FscVector){
    fsc_vector_project (placement->across, other->normal) * placement->spacing_x,
    fsc_vector_project (placement->down, other->normal) * placement->spacing_y,
    fsc_placement_to_frame (other, fsc_placement_to_space (placement, 0, 0)).z - offset_mm,
  };
}

int
fsc_series_find_nearest_frame (const FscSeries *series, int first, int count, FscVector point)
{
  double least = INFINITY;
  int nearest = first;

  for (int frame = first; frame < first + count; frame++)
    {
      FscPlacement placement = fsc_placement_make (series, frame);
      double distance = fabs (fsc_placement_to_frame (&placement, point).z);

      if (distance < least)
        {
          least = distance;
          nearest = frame;
        }
    }
  return nearest;
}
