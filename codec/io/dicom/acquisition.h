/* What tells apart the frames that lie in one place. */
#pragma once

#include "codec/io/dicom/describe.h"

G_BEGIN_DECLS

#define FSC_MAX_DIMENSION_INDICES 6

/* In the order in which they count. */
typedef enum
{
  FSC_ACQUIRED_STACK,
  FSC_ACQUIRED_DIMENSION_INDEX, /* the first of FSC_MAX_DIMENSION_INDICES */
  FSC_ACQUIRED_TEMPORAL_POSITION = FSC_ACQUIRED_DIMENSION_INDEX + FSC_MAX_DIMENSION_INDICES,
  FSC_ACQUIRED_NUMBER,
  FSC_ACQUIRED_TRIGGER_MS,
  FSC_ACQUIRED_CARDIAC_PERCENT,
  FSC_ACQUIRED_ECHO_NUMBER,
  FSC_ACQUIRED_ECHO_MS,
  FSC_ACQUIRED_INVERSION_MS,
  FSC_ACQUIRED_COMPONENT, /* an index of fsc_component_names */
  FSC_ACQUIRED_SECONDS,
  FSC_ACQUIRED_REFERENCE_MS,
  FSC_ACQUIRED_B_VALUE,
  FSC_ACQUIRED_GRADIENT, /* the first of three */
  FSC_ACQUIRED_INSTANCE = FSC_ACQUIRED_GRADIENT + 3,
  FSC_ACQUIRED_IN_STACK_POSITION,
  FSC_N_ACQUIRED,
} FscAcquired;

/* What a file does not give is 0, but an Instance Number then comes last. */
typedef struct
{
  double values[FSC_N_ACQUIRED];
} FscAcquisition;

/* "Magnitude", "Phase", "Real" and "Imaginary". */
extern const char *const fsc_component_names[4];

FscAcquisition fsc_dicom_describe_acquisition (const FscFrameAttributes *frame);

G_END_DECLS
