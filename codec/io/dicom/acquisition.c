#include "codec/io/dicom/acquisition.h"

#include <math.h>

#define SIEMENS_MR "SIEMENS MR HEADER"
#define SIEMENS_B_VALUE 0x0019000c
#define GE_PARAMETERS "GEMS_PARM_01"
#define GE_B_VALUE 0x00430039
#define GE_B_VALUE_BIAS 1e9 /* that some releases add */

const char *const fsc_component_names[4] = { "Magnitude", "Phase", "Real", "Imaginary" };

/* Where each value is: in a functional group of an enhanced file, or else at the top level. */
static const struct
{
  FscAcquired which;
  guint32 group, enhanced_tag, tag;
} sources[] = {
  { FSC_ACQUIRED_STACK, FSC_DCM_FRAME_CONTENT_SEQUENCE, FSC_DCM_STACK_ID },
  { FSC_ACQUIRED_TEMPORAL_POSITION, FSC_DCM_FRAME_CONTENT_SEQUENCE, FSC_DCM_TEMPORAL_POSITION_INDEX,
    FSC_DCM_TEMPORAL_POSITION_IDENTIFIER },
  { FSC_ACQUIRED_NUMBER, FSC_DCM_FRAME_CONTENT_SEQUENCE, FSC_DCM_FRAME_ACQUISITION_NUMBER,
    FSC_DCM_ACQUISITION_NUMBER },
  { FSC_ACQUIRED_TRIGGER_MS, FSC_DCM_CARDIAC_SYNCHRONIZATION_SEQUENCE,
    FSC_DCM_NOMINAL_CARDIAC_TRIGGER_DELAY_TIME, FSC_DCM_TRIGGER_TIME },
  { FSC_ACQUIRED_CARDIAC_PERCENT, FSC_DCM_CARDIAC_SYNCHRONIZATION_SEQUENCE,
    FSC_DCM_NOMINAL_PERCENTAGE_OF_CARDIAC_PHASE },
  { FSC_ACQUIRED_ECHO_NUMBER, 0, FSC_DCM_ECHO_NUMBERS },
  { FSC_ACQUIRED_ECHO_MS, FSC_DCM_MR_ECHO_SEQUENCE, FSC_DCM_EFFECTIVE_ECHO_TIME,
    FSC_DCM_ECHO_TIME },
  { FSC_ACQUIRED_INVERSION_MS, FSC_DCM_MR_MODIFIER_SEQUENCE, FSC_DCM_INVERSION_TIMES,
    FSC_DCM_INVERSION_TIME },
  { FSC_ACQUIRED_REFERENCE_MS, 0, FSC_DCM_FRAME_REFERENCE_TIME },
  { FSC_ACQUIRED_B_VALUE, FSC_DCM_MR_DIFFUSION_SEQUENCE, FSC_DCM_DIFFUSION_B_VALUE },
  { FSC_ACQUIRED_IN_STACK_POSITION, FSC_DCM_FRAME_CONTENT_SEQUENCE,
    FSC_DCM_IN_STACK_POSITION_NUMBER },
};

/* Enhanced files name it; in older ones it is a value of Image Type, often a single letter. */
static int
find_component (const FscFrameAttributes *frame)
{
  g_auto (GStrv) types = fsc_dataset_get_strings (frame->top, FSC_DCM_IMAGE_TYPE);
  FscDataset *holder = fsc_frame_attributes_find (frame, FSC_DCM_MR_IMAGE_FRAME_TYPE_SEQUENCE);

  for (int i = 1; i < (int)G_N_ELEMENTS (fsc_component_names); i++)
    {
      g_autofree char *code = g_ascii_strup (fsc_component_names[i], -1);

      if (fsc_dataset_has_code (holder, FSC_DCM_COMPLEX_IMAGE_COMPONENT, code)
          || g_strv_contains ((const char *const *)types, code)
          || g_strv_contains ((const char *const *)types, (char[]){ *code, '\0' }))
        return i;
    }
  return 0;
}

static double
find_private_b_value (FscDataset *top)
{
  double siemens = fsc_dataset_get_private_number (top, SIEMENS_B_VALUE, SIEMENS_MR, 0);

  return siemens > 0 ? siemens
                     : fmod (fsc_dataset_get_private_number (top, GE_B_VALUE, GE_PARAMETERS, 0),
                             GE_B_VALUE_BIAS);
}

static double
find_seconds (FscDataset *top, FscDataset *content)
{
  double seconds = 0;

  if (!fsc_dataset_get_moment (content, FSC_DCM_FRAME_ACQUISITION_DATE_TIME, 0, &seconds)
      && !fsc_dataset_get_moment (top, FSC_DCM_ACQUISITION_DATE, FSC_DCM_ACQUISITION_TIME, &seconds)
      && !fsc_dataset_get_moment (top, FSC_DCM_ACQUISITION_DATE_TIME, 0, &seconds))
    return 0;
  return seconds;
}

FscAcquisition
fsc_dicom_describe_acquisition (const FscFrameAttributes *frame)
{
  FscDataset *content = fsc_frame_attributes_find (frame, FSC_DCM_FRAME_CONTENT_SEQUENCE);
  FscDataset *diffusion = fsc_frame_attributes_find (frame, FSC_DCM_MR_DIFFUSION_SEQUENCE);
  FscDataset *gradient
      = fsc_dataset_get_item (diffusion, FSC_DCM_DIFFUSION_GRADIENT_DIRECTION_SEQUENCE);
  g_autoptr (GArray) indices = fsc_dataset_get_numbers (content, FSC_DCM_DIMENSION_INDEX_VALUES);
  FscAcquisition acquisition = { 0 };
  double *values = acquisition.values;

  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    values[sources[i].which] = fsc_dataset_get_number (
        fsc_frame_attributes_find (frame, sources[i].group), sources[i].enhanced_tag,
        sources[i].tag ? fsc_dataset_get_number (frame->top, sources[i].tag, 0) : 0);
  for (guint i = 0; i < MIN (indices->len, FSC_MAX_DIMENSION_INDICES); i++)
    values[FSC_ACQUIRED_DIMENSION_INDEX + i] = g_array_index (indices, double, i);
  if (values[FSC_ACQUIRED_B_VALUE] == 0)
    values[FSC_ACQUIRED_B_VALUE] = find_private_b_value (frame->top);
  fsc_dataset_get_vector (gradient ? gradient : diffusion, FSC_DCM_DIFFUSION_GRADIENT_ORIENTATION,
                          values + FSC_ACQUIRED_GRADIENT, 3);
  values[FSC_ACQUIRED_COMPONENT] = find_component (frame);
  values[FSC_ACQUIRED_SECONDS] = find_seconds (frame->top, content);
  values[FSC_ACQUIRED_INSTANCE]
      = fsc_dataset_get_int (frame->top, FSC_DCM_INSTANCE_NUMBER, G_MAXINT);
  return acquisition;
}
