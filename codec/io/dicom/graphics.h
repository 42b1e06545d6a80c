/* Overlay planes, shutters and ultrasound regions, from and to their attributes. */
#pragma once

#include "codec/io/dicom/write.h"

G_BEGIN_DECLS

#define FSC_N_OVERLAY_GROUPS 16

/* The tag of an overlay attribute in `group`, given that in the first. */
static inline guint32
fsc_overlay_tag (int group, guint32 tag)
{
  return (guint32)group << 16 | (tag & G_MAXUINT16);
}

static inline int
fsc_overlay_group (int index)
{
  return (FSC_DCM_FIRST_OVERLAY >> 16) + 2 * index;
}

/* Appends an FscUltrasoundRegion for each that fits the image; FALSE where one does not. */
gboolean fsc_dicom_read_ultrasound_regions (FscDataset *dataset, GArray *regions);

/* Whether an item of the Sequence of Ultrasound Regions fits the image of `dataset`, and where. */
gboolean fsc_dicom_place_ultrasound_region (FscDataset *dataset, FscDataset *item, FscRect *place);

void fsc_dicom_read_shutter (const FscFrameAttributes *frame, FscMeta *meta);

/* Gives each of `metas`, one a stored frame, its planes. Those in the pixels' spare bits are
 * decoded here. */
gboolean fsc_dicom_read_overlays (FscDataset *dataset, const FscDicomPixels *pixels,
                                  GPtrArray *metas, GError **error);

/* Writes overlays and shutters anew for the frames and the grid of `instance`, and moves the
 * ultrasound regions and the collimator there. `dataset` still has the source's Rows and Columns,
 * if any. */
void fsc_dicom_write_graphics (FscDataset *dataset, const FscDicomInstance *instance);

/* The overlays alone. */
void fsc_dicom_write_overlays (FscDataset *dataset, const FscDicomInstance *instance);

G_END_DECLS
