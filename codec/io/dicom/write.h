/* The attributes of an exported DICOM file. Private to codec/io/dicom. */
#pragma once

#include "codec/io/dicom/describe.h"

G_BEGIN_DECLS

/* The frames that go into one file. */
typedef struct
{
  const FscShape *shape;
  FscSampleType type;    /* of the samples as they are written */
  const FscMeta **metas; /* never NULL ones; in the order of the file */
  int n_frames;
  int instance_number;
  const char *study_uid, *series_uid, *frame_of_reference_uid; /* new ones, for the whole export */
} FscDicomInstance;

/* Makes a Secondary Capture of frames that have no DICOM attributes. */
void fsc_dicom_compose (FscDataset *dataset, const FscDicomInstance *instance);

/* Makes the source's attributes true of the frames as they are now. */
void fsc_dicom_revise (FscDataset *dataset, const FscDicomInstance *instance);

/* States the lossy compressions that the pixels have been through, if any. */
void fsc_dicom_mark_lossy (FscDataset *dataset, const FscMeta *meta);

/* Sets Derivation Description: any earlier text, then what was done here. */
void fsc_dicom_describe_derivation (FscDataset *dataset, const FscMeta *meta);

/* Sets Pixel Aspect Ratio from the two spacings. */
void fsc_dicom_set_aspect (FscDataset *dataset, const FscGeometry *geometry);

G_END_DECLS
