/* From DICOM's attributes to FscMeta. */
#pragma once

#include "codec/io/dicom/pixels.h"

G_BEGIN_DECLS

/* Where the attributes of one frame are: in an enhanced file in its own functional groups or the
 * shared ones, and else at the top level. */
typedef struct
{
  FscDataset *top;
  FscDataset *shared, *own; /* or NULL */
  int index;                /* of the frame in the file */
} FscFrameAttributes;

/* The data set that holds the attributes of the functional group `group` for this frame. */
FscDataset *fsc_frame_attributes_find (const FscFrameAttributes *frame, guint32 group);

FscGeometry fsc_dicom_describe_geometry (const FscFrameAttributes *frame);

/* What all frames of a file share. */
FscMeta *fsc_dicom_describe_file (FscDataset *dataset, const FscDicomPixels *pixels);

/* The metadata of one of them, given that. */
FscMeta *fsc_dicom_describe_frame (const FscFrameAttributes *frame, const FscDicomPixels *pixels,
                                   const FscMeta *common);

/* Parts of those: the Real World Value Mapping, and the factor to SUV. */
void fsc_dicom_describe_value_mappings (const FscFrameAttributes *frame,
                                        const FscDicomPixels *pixels, FscMeta *meta);
double fsc_dicom_find_suv_factor (FscDataset *dataset);

/* The data set that holds the position of a frame. */
FscDataset *fsc_frame_attributes_find_position (const FscFrameAttributes *frame);

/* The attribute behind each of FscMeta's texts that is plainly one attribute; 0 for the others. */
extern const guint32 fsc_dicom_text_tags[FSC_N_TEXTS];

G_END_DECLS
