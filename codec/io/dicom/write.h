/* The attributes of an exported DICOM file. Private to codec/io/dicom. */
#pragma once

#include "codec/io/dicom/describe.h"
#include "codec/io/dicom/tiles.h"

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
  const FscTileMap
      *tiling; /* where the frames go back into their tiles or their mosaic; else NULL */
} FscDicomInstance;

/* The source's own, where its attributes are kept. */
FscSampleType fsc_dicom_choose_sample_type (FscDataset *dataset, const FscShape *shape,
                                            const FscMeta *meta);

/* Sets the attributes that say how the pixels are stored. */
void fsc_dicom_describe_raster (FscDataset *dataset, const FscDicomInstance *instance);

/* Reads frame `index` of an instance. */
typedef FscImage *(*FscInstanceReadFunc) (int index, gpointer data, GError **error);

/* Writes the pixel element as those attributes describe it, a frame at a time. */
gboolean fsc_dicom_write_raster (FscDataset *dataset, const FscDicomInstance *instance,
                                 FscInstanceReadFunc read, gpointer data, FscAtomicFile *file,
                                 GError **error);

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
