/* The lattice on which every vector lies: whole multiples of a step along the sixteen cosine
 * patterns of a block. Coordinates are in rows, from the mean to the finest pattern. */
#pragma once

#include "codec/stack/layout.h"

#define FSC_STACK_STEP_CODES 256
#define FSC_STACK_COORDINATE_BITS 18 /* a coordinate's magnitude is below 2^18 */

typedef struct
{
  gint32 coordinates[FSC_STACK_DIMENSION];
} FscStackPoint;

/* In working values. Sixteen codes double it, from 1 at code 0. */
double fsc_stack_step_from_code (int code);

/* The code of the nearest step that there is. */
int fsc_stack_step_to_code (double step);

/* Integer arithmetic, defined for every point. */
FscStackVector fsc_stack_point_to_vector (const FscStackPoint *point, int step_code);

/* The coordinates of a block of working values, at a step of 1. */
void fsc_stack_transform (const float values[FSC_STACK_DIMENSION],
                          float coordinates[FSC_STACK_DIMENSION]);
