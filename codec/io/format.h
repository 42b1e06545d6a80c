/* What a file format provides, and what the formats share. Private to codec/io. */
#pragma once

#include <stdio.h>

#include "codec/base/error.h"
#include "codec/base/progress.h"
#include "codec/image/series.h"
#include "codec/io/atomic-file.h"
#include "codec/io/orientation.h"
#include "codec/io/samples.h"

G_BEGIN_DECLS

/* How much of a file is read to tell its format. */
#define FSC_HEAD_BYTES 1024

/* The most windows, look-up tables or lossy steps that are taken from a file. */
#define FSC_MAX_ALTERNATIVES 64

/* No deflate stream gives more bytes than this for each of its own. */
#define FSC_MAX_DEFLATE_RATIO 1032

#define FSC_ALPHA_NOTICE                                                                           \
  "The file has an alpha channel, which is not read: only encode --exact keeps it."

#define FSC_8_BIT_NOTICE                                                                           \
  "The file's colours were converted to 8-bit RGB: only encode --exact keeps its own samples."

/* An open file, or bytes in memory. One thread uses it, for one call. */
typedef struct
{
  const char *path; /* NULL for bytes */
  GBytes *bytes;    /* NULL for a file */
  FILE *stream;     /* on either, at the start */
  guint64 size;
} FscInput;

/* What a header says. */
typedef struct
{
  FscShape shape; /* as stored, before the turn */
  FscOrientation turn;
  int n_frames;               /* starts as 1 */
  GPtrArray *metas;           /* FscMeta: none, one for all frames, or one for each */
  gboolean is_wide;           /* frames are read into `values` */
  gboolean is_float;          /* and these need not be 32-bit integers */
  gboolean is_part_of_volume; /* other files of its series may hold further slices or volumes */
  gpointer details;           /* the format's own, for reading frames */
  GDestroyNotify free_details;
} FscFileLayout;

typedef struct
{
  gboolean (*sniff) (const guint8 *head, gsize size);

  /* FSC_ERROR_NO_IMAGE means a sound file of some other kind. The caller checks the shape. */
  gboolean (*read_header) (FscInput *input, FscFileLayout *layout, GError **error);

  /* Fills `image`, which has the layout's shape; the caller checks that the samples fit it. Called
   * from several threads at once. */
  gboolean (*read_frame) (FscInput *input, const FscFileLayout *layout, int index, FscImage *image,
                          GError **error);
} FscFormat;

extern const FscFormat fsc_format_bmp, fsc_format_dicom, fsc_format_jpeg, fsc_format_nifti,
    fsc_format_png, fsc_format_pnm, fsc_format_tiff;

typedef gboolean FscWriteFunc (FscSeries *series, FscAtomicFile *file, const FscProgress *progress,
                               GError **error);

FscWriteFunc fsc_write_pgm, fsc_write_ppm, fsc_write_pnm, fsc_write_png, fsc_write_tiff,
    fsc_write_nifti, fsc_write_nifti_gzip, fsc_write_dicom, fsc_write_dicom_folder;

/* The start of a regular file. Returns its length, which is 0 where it cannot be read. */
gsize fsc_read_head (const char *path, guint8 head[FSC_HEAD_BYTES]);

/* Reads exactly `size` bytes at `offset`, or says that the file is cut short. */
gboolean fsc_input_read_at (FscInput *input, guint64 offset, void *data, gsize size,
                            GError **error);

/* Always FALSE: the errors for a file that ends too soon, and for one that no longer has the
 * header that was read. */
gboolean fsc_fail_cut_short (GError **error);
gboolean fsc_fail_changed (GError **error);

/* Memory whose size a file dictates: zeroed, or NULL with an error. */
gpointer fsc_allocate (gsize size, GError **error);

/* A new image, with `values` where it is wide. */
FscImage *fsc_allocate_frame (const FscShape *shape, gboolean is_wide, GError **error);

/* Sets the shape for samples of `type`, and notes whether they are wide. */
void fsc_file_layout_set_shape (FscFileLayout *layout, gint64 width, gint64 height, int channels,
                                FscSampleType type);

/* Refuses a shape or a number of frames that is empty or beyond the limits. */
gboolean fsc_file_layout_check (const FscFileLayout *layout, GError **error);

/* The metadata of all frames, for the header to fill; made on first use. */
FscMeta *fsc_file_layout_get_meta (FscFileLayout *layout);

/* For a writer: reports progress, then reads the frame. */
FscImage *fsc_read_for_export (FscSeries *series, int index, const FscProgress *progress,
                               GError **error);

/* Whether the frames are grey and differ in their rescale, so that a format with at most one must
 * hold rescaled values. */
gboolean fsc_export_needs_rescaled (const FscSeries *series);

/* Little- and big-endian numbers at any alignment. */
static inline guint16
fsc_load_le16 (const guint8 *bytes)
{
  return bytes[0] | bytes[1] << 8;
}

static inline guint32
fsc_load_le32 (const guint8 *bytes)
{
  return fsc_load_le16 (bytes) | (guint32)fsc_load_le16 (bytes + 2) << 16;
}

static inline guint16
fsc_load_be16 (const guint8 *bytes)
{
  return bytes[0] << 8 | bytes[1];
}

G_END_DECLS
