#include "codec/volume/volume.h"

#include "codec/base/error.h"

#include <math.h>

#define MAX_GRID_SIDE 4096
#define LEAST_PARALLEL 0.9999 /* the cosine of 0.8 degrees */
#define LEAST_GAP 1e-6

static const char *const plane_names[FSC_N_PLANES] = { "acquired", "axial", "coronal", "sagittal" };

/* Across, down and through. */
static const FscVector plane_axes[FSC_N_PLANES][3] = {
  [FSC_PLANE_AXIAL] = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } },
  [FSC_PLANE_CORONAL] = { { 1, 0, 0 }, { 0, 0, -1 }, { 0, 1, 0 } },
  [FSC_PLANE_SAGITTAL] = { { 0, 1, 0 }, { 0, 0, -1 }, { -1, 0, 0 } },
};

static int
compare_depths (gconstpointer first, gconstpointer second)
{
  const FscVolumeSlice *a = first, *b = second;

  return (a->depth > b->depth) - (a->depth < b->depth);
}

static void
place_evenly (FscVolume *volume, const FscGeometry *geometry)
{
  double gap = geometry->thickness > 0 ? geometry->thickness : geometry->spacing_x;

  volume->along_row = (FscVector){ 1, 0, 0 };
  volume->along_column = (FscVector){ 0, 1, 0 };
  volume->normal = (FscVector){ 0, 0, -1 };
  for (int i = 0; i < volume->n_slices; i++)
    volume->slices[i] = (FscVolumeSlice){ i, { 0, 0, -i * gap }, i * gap };
}

static gboolean
is_parallel (const FscVolume *volume, const FscGeometry *geometry)
{
  return geometry->has_position && geometry->has_orientation
         && fsc_vector_project (fsc_vector_from_array (geometry->along_row), volume->along_row)
                > LEAST_PARALLEL
         && fsc_vector_project (fsc_vector_from_array (geometry->along_column),
                                volume->along_column)
                > LEAST_PARALLEL;
}

static gboolean
place_in_patient (FscVolume *volume, const FscSeries *series, const FscGeometry *first,
                  GError **error)
{
  double normal[3];

  fsc_geometry_get_normal (first, normal);
  volume->along_row = fsc_vector_from_array (first->along_row);
  volume->along_column = fsc_vector_from_array (first->along_column);
  volume->normal = fsc_vector_from_array (normal);
  for (int i = 0; i < volume->n_slices; i++)
    {
      const FscGeometry *geometry
          = &fsc_meta_or_default (fsc_series_get_meta (series, i))->geometry;
      FscVector position = fsc_vector_from_array (geometry->position);

      if (!is_parallel (volume, geometry))
        return fsc_fail (error, FSC_ERROR_REQUEST,
                         "This series is no volume: slice %d is not parallel to the first", i + 1);
      volume->slices[i]
          = (FscVolumeSlice){ i, position, fsc_vector_project (position, volume->normal) };
    }
  qsort (volume->slices, volume->n_slices, sizeof *volume->slices, compare_depths);
  for (int i = 1; i < volume->n_slices; i++)
    if (!(volume->slices[i].depth - volume->slices[i - 1].depth > LEAST_GAP))
      return fsc_fail (error, FSC_ERROR_REQUEST,
                       "This series is no volume: slices %d and %d lie in the same place",
                       volume->slices[i - 1].frame + 1, volume->slices[i].frame + 1);
  return TRUE;
}

FscVolume *
fsc_volume_new_from_series (const FscSeries *series, GError **error)
{
  const FscMeta *meta = fsc_meta_or_default (fsc_series_get_meta (series, 0));
  const FscGeometry *geometry = &meta->geometry;
  gboolean in_patient = geometry->has_position && geometry->has_orientation;
  int count = fsc_series_get_dimensions (series).slices;

  if (count < 2 || (!in_patient && meta->frame_time_ms > 0))
    {
      fsc_fail (error, FSC_ERROR_REQUEST, "%s is no volume",
                count < 2 ? "A single slice" : "A cine loop");
      return NULL;
    }

  g_autofree FscVolume *volume = g_malloc0 (sizeof *volume + count * sizeof *volume->slices);

  volume->width = fsc_series_get_shape (series)->width;
  volume->height = fsc_series_get_shape (series)->height;
  volume->spacing_x = geometry->spacing_x;
  volume->spacing_y = geometry->spacing_y;
  volume->in_patient = in_patient;
  volume->n_slices = count;
  if (!in_patient)
    place_evenly (volume, geometry);
  else if (!place_in_patient (volume, series, geometry, error))
    return NULL;
  return g_steal_pointer (&volume);
}

typedef struct
{
  double start, length;
} Extent;

/* How far the centres of the pixels reach along `axis`. */
static Extent
measure_extent (const FscVolume *volume, FscVector axis)
{
  double row
      = fsc_vector_project (volume->along_row, axis) * volume->spacing_x * (volume->width - 1);
  double column
      = fsc_vector_project (volume->along_column, axis) * volume->spacing_y * (volume->height - 1);
  double least = INFINITY, most = -INFINITY;

  for (int i = 0; i < volume->n_slices; i++)
    {
      least = fmin (least, fsc_vector_project (volume->slices[i].position, axis));
      most = fmax (most, fsc_vector_project (volume->slices[i].position, axis));
    }
  return (Extent){ least + fmin (row, 0) + fmin (column, 0),
                   most - least + fabs (row) + fabs (column) };
}

FscPlaneGrid
fsc_plane_grid_make (const FscVolume *volume, FscAnatomicalPlane plane)
{
  const FscVector own_axes[] = { volume->along_row, volume->along_column, volume->normal };
  const FscVector *axes = plane == FSC_PLANE_ACQUIRED ? own_axes : plane_axes[plane];
  FscPlaneGrid grid = { .across = axes[0], .down = axes[1], .through = axes[2] };
  int *counts[] = { &grid.width, &grid.height, &grid.n_planes };
  Extent extents[3];

  grid.spacing = MIN (volume->spacing_x, volume->spacing_y);
  for (int i = 0; i < 3; i++)
    {
      extents[i] = measure_extent (volume, axes[i]);
      grid.spacing = fmax (grid.spacing, extents[i].length / (MAX_GRID_SIDE - 1));
      grid.origin = fsc_vector_step (grid.origin, axes[i], extents[i].start);
    }
  for (int i = 0; i < 3; i++)
    *counts[i] = fmin (extents[i].length / grid.spacing + LEAST_GAP + 1, MAX_GRID_SIDE);
  return grid;
}

FscVector
fsc_anatomical_plane_get_normal (FscAnatomicalPlane plane)
{
  return plane_axes[plane][2];
}

const char *
fsc_anatomical_plane_get_name (FscAnatomicalPlane plane)
{
  return plane_names[plane];
}

FscAnatomicalPlane
fsc_anatomical_plane_from_name (const char *name)
{
  for (FscAnatomicalPlane plane = 0; plane < FSC_N_PLANES; plane++)
    if (g_strcmp0 (name, plane_names[plane]) == 0)
      return plane;
  return FSC_PLANE_ACQUIRED;
}
