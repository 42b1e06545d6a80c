/* The size of a frame's pixels, and where the frame lies in the patient. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  FSC_SPACING_NONE,     /* lengths are in pixels */
  FSC_SPACING_ASPECT,   /* the same, but the ratio of the two spacings is known */
  FSC_SPACING_DETECTOR, /* mm at the detector */
  FSC_SPACING_PATIENT,  /* mm in the patient */
} FscSpacingKind;

/* Vectors are in DICOM's patient space: mm toward the left, the back and the head. */
typedef struct
{
  FscSpacingKind spacing_kind;
  double spacing_x, spacing_y; /* between columns and between rows; 1 where unknown */
  double thickness;            /* of the slice, in mm; 0 where unknown */
  gboolean has_orientation;
  double along_row[3], along_column[3]; /* unit vectors of rising x and of rising y */
  gboolean has_position;
  double position[3]; /* of the centre of the first pixel */
} FscGeometry;

/* Leaves the geometry as it is, and returns FALSE, unless both spacings are positive numbers. */
gboolean fsc_geometry_set_spacing (FscGeometry *geometry, FscSpacingKind kind, double spacing_x,
                                   double spacing_y);

/* Scales both directions to unit length; leaves the geometry as it is where one has no length. */
void fsc_geometry_set_orientation (FscGeometry *geometry, const double along_row[3],
                                   const double along_column[3]);

/* The distance in mm of the slice along its normal; FALSE without position and orientation. */
gboolean fsc_geometry_get_depth (const FscGeometry *geometry, double *depth_mm);

/* The unit normal, along_row x along_column. */
void fsc_geometry_get_normal (const FscGeometry *geometry, double normal[3]);

/* Whether both have an orientation, and the same one but for rounding. */
gboolean fsc_geometry_is_parallel (const FscGeometry *a, const FscGeometry *b);

double fsc_vector_dot (const double a[3], const double b[3]);
double fsc_vector_get_length (const double vector[3]);

G_END_DECLS
