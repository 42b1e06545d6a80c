/* One ruler, angle or region on a slice: its geometry, and the words that report it. */
#pragma once

#include "codec/analysis/roi.h"
#include "codec/image/meta.h"

G_BEGIN_DECLS

#define FSC_MEASUREMENT_POINTS 3

typedef enum
{
  FSC_MEASUREMENT_RULER,
  FSC_MEASUREMENT_ANGLE,
  FSC_MEASUREMENT_ELLIPSE,
  FSC_MEASUREMENT_RECTANGLE,
  FSC_N_MEASUREMENT_KINDS,
} FscMeasurementKind;

typedef struct
{
  double x, y;
} FscSpot;

typedef struct
{
  FscMeasurementKind kind;
  int slice; /* from 0 */
  /* In frame coordinates: the ends of a ruler, opposite corners of a region, or an angle's first
   * end, vertex and second end. */
  FscSpot points[FSC_MEASUREMENT_POINTS];
} FscMeasurement;

/* The nearest point of the frame. */
FscSpot fsc_spot_clamp (FscSpot spot, const FscShape *shape);

/* The names that actions and files use. An unknown name gives FALSE. */
const char *fsc_measurement_kind_to_name (FscMeasurementKind kind);
gboolean fsc_measurement_kind_from_name (const char *name, FscMeasurementKind *kind);

int fsc_measurement_get_n_points (const FscMeasurement *measurement);
gboolean fsc_measurement_is_region (const FscMeasurement *measurement);
FscRoi fsc_measurement_to_roi (const FscMeasurement *measurement);

/* The length of a ruler or the area of a region, in the units of fsc_spacing_get (); or an angle
 * in degrees. */
double fsc_measurement_get_size (const FscMeasurement *measurement, const FscGeometry *geometry);

/* Shifts it by as much of `offset` as keeps it on the frame. */
void fsc_measurement_move (FscMeasurement *measurement, FscSpot offset, const FscShape *shape);

/* Such as "12.3 mm at the detector". */
char *fsc_measurement_describe_size (const FscMeasurement *measurement, const FscMeta *meta);

/* That, and for a region a table of its statistics with tabs between the columns. One of the
 * images may be NULL. */
char *fsc_measurement_describe (const FscMeasurement *measurement, const FscImage *original,
                                const FscImage *reconstruction);

G_END_DECLS
