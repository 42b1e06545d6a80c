/* Small DICOM files, put together attribute by attribute. */
#pragma once

#include "codec/io/dicom/values.h"

#define FSC_MADE_SIDE 8
#define FSC_MADE_PIXELS (FSC_MADE_SIDE * FSC_MADE_SIDE)

/* A square, unsigned 16-bit grey CT image, as yet without pixels. */
FscDicom *fsc_made_new (void);

/* Its file. Pixel i of frame f is words[f] + i. */
GBytes *fsc_made_finish (FscDicom *dicom, const guint16 *words, int n_frames);

/* Its file in baseline JPEG, with the stream of its one frame cut into two fragments. */
GBytes *fsc_made_finish_jpeg (FscDicom *dicom, GBytes *jpeg);
