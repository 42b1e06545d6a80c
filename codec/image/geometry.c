#include "codec/image/geometry.h"

#include <math.h>

/* The cosine of about one degree. */
#define PARALLEL_COSINE 0.9998

double
fsc_vector_dot (const double a[3], const double b[3])
{
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

double
fsc_vector_get_length (const double vector[3])
{
  return sqrt (fsc_vector_dot (vector, vector));
}

gboolean
fsc_geometry_set_spacing (FscGeometry *geometry, FscSpacingKind kind, double spacing_x,
                          double spacing_y)
{
  if (!isfinite (spacing_x) || !isfinite (spacing_y) || spacing_x <= 0 || spacing_y <= 0)
    return FALSE;
  geometry->spacing_kind = kind;
  geometry->spacing_x = spacing_x;
  geometry->spacing_y = spacing_y;
  return TRUE;
}

void
fsc_geometry_set_orientation (FscGeometry *geometry, const double along_row[3],
                              const double along_column[3])
{
  double row_length = fsc_vector_get_length (along_row);
  double column_length = fsc_vector_get_length (along_column);

  if (!isnormal (row_length) || !isnormal (column_length))
    return;
  geometry->has_orientation = TRUE;
  for (int axis = 0; axis < 3; axis++)
    {
      geometry->along_row[axis] = along_row[axis] / row_length;
      geometry->along_column[axis] = along_column[axis] / column_length;
    }
}

void
fsc_geometry_get_normal (const FscGeometry *geometry, double normal[3])
{
  const double *row = geometry->along_row;
  const double *column = geometry->along_column;

  normal[0] = row[1] * column[2] - row[2] * column[1];
  normal[1] = row[2] * column[0] - row[0] * column[2];
  normal[2] = row[0] * column[1] - row[1] * column[0];
}

gboolean
fsc_geometry_get_depth (const FscGeometry *geometry, double *depth_mm)
{
  double normal[3];

  if (!geometry->has_position || !geometry->has_orientation)
    return FALSE;
  fsc_geometry_get_normal (geometry, normal);
  *depth_mm = fsc_vector_dot (normal, geometry->position);
  return TRUE;
}

gboolean
fsc_geometry_is_parallel (const FscGeometry *a, const FscGeometry *b)
{
  return a->has_orientation && b->has_orientation
         && fsc_vector_dot (a->along_row, b->along_row) > PARALLEL_COSINE
         && fsc_vector_dot (a->along_column, b->along_column) > PARALLEL_COSINE;
}
