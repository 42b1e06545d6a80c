/* Small DICOM files, put together attribute by attribute. */
#pragma once

#include "codec/image/series.h"
#include "codec/io/dicom/values.h"

G_BEGIN_DECLS

#define FSC_MADE_SIDE 8
#define FSC_MADE_PIXELS (FSC_MADE_SIDE * FSC_MADE_SIDE)

/* A square, unsigned 16-bit grey CT image, as yet without pixels. */
FscDicom *fsc_made_new (void);

/* The same as an axial slice at `z`, with pixels of 1 mm. */
FscDicom *fsc_made_new_slice (double z);

/* Its file. Pixel i of frame f is words[f] + i. */
GBytes *fsc_made_finish (FscDicom *dicom, const guint16 *words, int n_frames);

/* An enhanced file whose frame f lies at z = -f, and is axial or coronal as `planes`[f] is a or c.
 */
GBytes *fsc_made_planes (const guint16 *words, const char *planes);

/* Its file with these bytes, an even number, as its pixels. */
GBytes *fsc_made_finish_raw (FscDicom *dicom, const void *pixels, gsize size);

/* Its file in a compressed syntax, with the stream of its one frame cut into two fragments. */
GBytes *fsc_made_finish_encapsulated (FscDicom *dicom, const char *syntax_uid, GBytes *coded);

/* A file in explicit little-endian, written again by DCMTK in another transfer syntax. */
GBytes *fsc_made_transcode (GBytes *file, const char *syntax_uid);

/* Sets pairs of a tag and its text; they end with 0. Returns `dataset`. */
FscDataset *fsc_made_set (FscDataset *dataset, ...);

/* The same in a new item of a sequence. */
#define fsc_made_add(dataset, sequence, ...)                                                       \
  fsc_made_set (fsc_dataset_add_item (dataset, sequence), __VA_ARGS__)

void fsc_made_set_depth (FscDataset *dataset, int allocated, int stored);

/* These take `file`. The first writes it into the test's folder, and gives its path. */
const char *fsc_made_save (const char *name, GBytes *file);
FscSeries *fsc_made_open (GBytes *file);

/* The series as a lossless .fsc file gives it back: plain samples under metadata that was packed.
 */
FscSeries *fsc_made_archive (FscSeries *series);

/* Exports into the test's folder, and gives the path. */
const char *fsc_made_export (FscSeries *series, const char *name);

/* Asserts the first sample of each frame; the list ends with -1. */
void fsc_made_assert_firsts (FscSeries *series, const int *firsts);

void fsc_made_assert_dimensions (const FscSeries *series, int slices, int volumes, int channels);

/* Takes `notices`, and tells whether one holds `words`. */
gboolean fsc_made_mentions (GStrv notices, const char *words);

G_END_DECLS
