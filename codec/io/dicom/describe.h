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

/* An FscMeta for each frame, in the order of the file, appended to `metas`. */
void fsc_dicom_describe_frames (FscDataset *dataset, const FscDicomPixels *pixels,
                                GPtrArray *metas);

/* The attribute behind each of FscMeta's texts that is plainly one attribute; 0 for the others. */
extern const guint32 fsc_dicom_text_tags[FSC_N_TEXTS];

G_END_DECLS
