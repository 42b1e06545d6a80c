/* Where the slices of a series lie in the patient, and the grid of planes that cuts through them.
 */
#pragma once

#include "codec/image/series.h"

G_BEGIN_DECLS

typedef struct
{
  double x, y, z;
} FscVector;

static inline double
fsc_vector_project (FscVector a, FscVector b)
{
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* `times` steps on from `start`. */
static inline FscVector
fsc_vector_step (FscVector start, FscVector step, double times)
{
  return (FscVector){ start.x + step.x * times, start.y + step.y * times,
                      start.z + step.z * times };
}

static inline FscVector
fsc_vector_from_array (const double values[3])
{
  return (FscVector){ values[0], values[1], values[2] };
}

typedef struct
{
  int frame;          /* of the series */
  FscVector position; /* of the centre of its first pixel */
  double depth;       /* along the normal */
} FscVolumeSlice;

/* Parallel slices, each at its own position. A stack that has no positions stands as an axial one,
 * the first frame at the top, with even gaps. */
typedef struct
{
  int width, height;
  FscVector along_row, along_column, normal; /* of unit length */
  double spacing_x, spacing_y;
  gboolean in_patient; /* the positions are real */
  int n_slices;
  FscVolumeSlice slices[]; /* at least two, in rising depth */
} FscVolume;

typedef enum
{
  FSC_PLANE_ACQUIRED, /* that of the slices themselves */
  FSC_PLANE_AXIAL,
  FSC_PLANE_CORONAL,
  FSC_PLANE_SAGITTAL,
  FSC_N_PLANES,
} FscAnatomicalPlane;

/* Planes that cover a volume, as radiologists hang them. Their
 * pixels are square, and the planes are one pixel apart. */
typedef struct
{
  int width, height, n_planes;
  double spacing;
  FscVector origin;                /* the centre of the first pixel of the first plane */
  FscVector across, down, through; /* of unit length */
} FscPlaneGrid;

/* Of the first volume. Refuses a series that is no volume, and says why. Free it with g_free (). */
FscVolume *fsc_volume_new_from_series (const FscSeries *series, GError **error);

FscPlaneGrid fsc_plane_grid_make (const FscVolume *volume, FscAnatomicalPlane plane);

/* The unit vector along which such planes follow each other; not for FSC_PLANE_ACQUIRED. */
FscVector fsc_anatomical_plane_get_normal (FscAnatomicalPlane plane);

/* "acquired", "axial", "coronal" or "sagittal". Any other name, or NULL, is FSC_PLANE_ACQUIRED. */
const char *fsc_anatomical_plane_get_name (FscAnatomicalPlane plane);
FscAnatomicalPlane fsc_anatomical_plane_from_name (const char *name);

G_END_DECLS
