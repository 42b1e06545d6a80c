/* The pixels of a DICOM data set (PS3.3 C.7.6.3), in any supported transfer syntax. */
#pragma once

#include "codec/io/dicom/values.h"
#include "codec/io/format.h"

G_BEGIN_DECLS

typedef enum
{
  FSC_CODING_PLAIN,
  FSC_CODING_RLE,
  FSC_CODING_JPEG, /* JPEG-LS too */
  FSC_CODING_JPEG_2000,
} FscCoding;

typedef struct
{
  const char *uid;
  FscCoding coding;
  const char *lossy_method; /* NULL where it never loses */
  gboolean always_lossy;
} FscTransferSyntax;

typedef enum
{
  FSC_MODEL_GREY,
  FSC_MODEL_PALETTE,
  FSC_MODEL_RGB,
  FSC_MODEL_YBR_FULL,
  FSC_MODEL_YBR_PARTIAL,
  FSC_MODEL_HSV,
  FSC_MODEL_ARGB,
  FSC_MODEL_CMYK,
} FscColourModel;

typedef struct
{
  int width, height, n_frames, samples_per_pixel;
  int bits_allocated, bits_stored, high_bit;
  FscSampleKind kind;
  FscColourModel model;
  const char *interpretation; /* its name; static */
  gboolean is_planar;
  gboolean is_subsampled; /* two pixels share their chroma, as Y Y Cb Cr */
  gboolean is_big_endian;
  guint32 tag; /* of the element that holds them */
  const FscTransferSyntax *syntax;
  guint64 coded_bytes; /* of all frames */
  FscLut palette[3];
  FscUnconverted unconverted; /* what a decoded frame keeps beside its RGB */
} FscDicomPixels;

/* Refuses a data set that has no pixels, too few, or pixels that cannot be decoded. Clear `pixels`
 * afterwards either way. */
gboolean fsc_dicom_pixels_describe (FscDataset *dataset, const char *syntax_uid,
                                    FscDicomPixels *pixels, GError **error);

void fsc_dicom_pixels_clear (FscDicomPixels *pixels);

/* The shape of a decoded frame. Of samples over 16 bits it is that of their scaled form. */
FscShape fsc_dicom_pixels_get_shape (const FscDicomPixels *pixels);

/* Of one frame, uncompressed. */
guint64 fsc_dicom_pixels_count_frame_bits (const FscDicomPixels *pixels);

/* Where the bytes of each frame lie. It borrows the data set, and shares its rule on threads. */
typedef struct FscFragmentIndex FscFragmentIndex;

FscFragmentIndex *fsc_fragment_index_new (FscDataset *dataset, const FscDicomPixels *pixels,
                                          GError **error);
void fsc_fragment_index_free (FscFragmentIndex *fragments);

/* The bytes of one frame as the file has them, its fragments joined. */
GBytes *fsc_dicom_pixels_fetch (const FscFragmentIndex *fragments, const FscDicomPixels *pixels,
                                int index, GError **error);

/* Replaces a compressed icon by a plain one, where it decodes. */
void fsc_dicom_expand_icon (FscDataset *dataset, const char *syntax_uid);

/* From those bytes to grey or RGB. Touches no data set, so it may run on many threads. */
gboolean fsc_dicom_pixels_decode (const FscDicomPixels *pixels, int index, GBytes *coded,
                                  FscImage *image, GError **error);

/* A part of that, which fills a plane for each sample of a pixel, and corrects `model` where the
 * stream has a colour transform of its own. */
gboolean fsc_dicom_decode_jpeg_2000 (const FscDicomPixels *pixels, GBytes *coded, gint32 *planes,
                                     FscColourModel *model, GError **error);

/* Whether the stream has such a transform; FALSE where its header cannot be read. */
gboolean fsc_dicom_jpeg_2000_has_transform (const FscDicomPixels *pixels, GBytes *coded);

/* From such planes, which may be the image's own, to RGB. */
void fsc_dicom_convert_colour (const FscDicomPixels *pixels, FscColourModel model,
                               const gint32 *planes, FscImage *image);

/* Always FALSE: the error for a compressed frame that is not the one described. */
gboolean fsc_dicom_fail_other_size (const FscDicomPixels *pixels, int width, int height,
                                    int components, GError **error);

/* Reads a LUT Descriptor and its data; FALSE where they are absent or do not agree. */
gboolean fsc_dicom_read_lut (FscDataset *dataset, guint32 descriptor_tag, GBytes *data,
                             gboolean is_signed, FscLut *lut);

/* Fills the three tables of a palette; after a failure none has entries. */
gboolean fsc_dicom_read_palette (FscDataset *dataset, gboolean is_signed, FscLut palette[3],
                                 GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscFragmentIndex, fsc_fragment_index_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscDicomPixels, fsc_dicom_pixels_clear)

G_END_DECLS
