/* One ruler, angle or region on a slice: its geometry, and the words that report it. */
#pragma once

#include "codec/analysis/roi.h"
#include "codec/image/meta.h"
#include "codec/volume/reslice.h"
#include "ui/study/units.h"

G_BEGIN_DECLS

#define FSC_MEASUREMENT_POINTS 3
#define FSC_MEASUREMENT_NAME_LENGTH 60 /* in characters */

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
  FscCut cut;                                     /* in whose series `slice` counts */
  int volume;                                     /* that a resliced cut goes through */
  char name[4 * FSC_MEASUREMENT_NAME_LENGTH + 1]; /* UTF-8; may be empty */
} FscMeasurement;

/* Whether its slices are those of this cut. A slab of another thickness has the same ones. */
gboolean fsc_measurement_lies_in (const FscMeasurement *measurement, FscCut cut, int volume);

/* Takes any bytes, and keeps the start of them as one line. */
void fsc_measurement_set_name (FscMeasurement *measurement, const char *name);

/* Its name, or else one such as "Ruler 2", where `index` is its place in the series, from 0. */
char *fsc_measurement_get_title (const FscMeasurement *measurement, int index);

/* The frame's geometry where it lies, which differs between the regions of an ultrasound image. */
FscGeometry fsc_measurement_get_geometry (const FscMeasurement *measurement, const FscMeta *meta);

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

/* Of the statistics of a region: "HU", "SUVbw"; or NULL. Lent. */
const char *fsc_measurement_get_value_unit (const FscMeta *meta);

/* Such as "12.3 mm at the detector". */
char *fsc_measurement_describe_size (const FscMeasurement *measurement, const FscMeta *meta);

/* Any name, that, and for a region a table of its statistics with tabs between the columns. One of
 * the images may be NULL; `names` head their columns. */
char *fsc_measurement_describe (const FscMeasurement *measurement, const FscImage *original,
                                const FscImage *reconstruction, const char *const names[2]);

G_END_DECLS
