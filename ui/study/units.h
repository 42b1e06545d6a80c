/* Lengths and values as the window writes them. */
#pragma once

#include "codec/image/meta.h"

G_BEGIN_DECLS

/* The size of a pixel. Without a known spacing the unit is the shorter side of a pixel. */
typedef struct
{
  double x, y;
  const char *unit;  /* "mm" or "px" */
  const char *where; /* " in the patient", " at the detector" or empty */
} FscSpacing;

FscSpacing fsc_spacing_get (const FscGeometry *geometry);

/* Returned by value, so that it can stand among the arguments of a printf. */
typedef struct
{
  char text[32];
} FscNumber;

/* A whole number as it is; any other with one decimal, or with three figures if it is small. */
FscNumber fsc_number_format (double value);

/* The largest of 1, 2, 5, 10, 20 and so on, both ways, that is at most `limit`, which is above 0.
 */
double fsc_number_round_down (double limit);

/* A difference between stored values, as the user reads it. */
typedef struct
{
  double value;
  const char *units; /* lent by the metadata, or constant */
} FscAmount;

/* In the image's units where a straight rescale gives it any, and else in levels. */
FscAmount fsc_amount_make (const FscMeta *meta, double samples);

/* Its size, such as "12 HU". */
char *fsc_amount_describe (const FscMeta *meta, double samples);

G_END_DECLS
