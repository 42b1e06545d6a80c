/* From the coded bytes of a DICOM frame to its samples. */
#include "codec/image/stored.h"
#include "codec/io/dicom/pixels.h"

#define RLE_HEADER_BYTES 64
#define RLE_MAX_SEGMENTS 15

enum
{
  MARKER = 0xff,
  MARKER_FIRST_FRAME = 0xc0,
  MARKER_HUFFMAN_TABLE = 0xc4,
  MARKER_LAST_FRAME = 0xcb,
  MARKER_END = 0xd9,
  MARKER_JPEG_LS_FRAME = 0xf7,
};

/* How the samples of a frame lie in memory. */
typedef struct
{
  const guint8 *data;
  int sample_bytes;
  int shift; /* of the stored bits within a sample */
  gboolean is_planar, is_subsampled;
} Raster;

static gsize
get_area (const FscDicomPixels *pixels)
{
  return (gsize)pixels->width * pixels->height;
}

static gboolean
fail_cut_frame (GError **error)
{
  return fsc_fail (error, FSC_ERROR_DAMAGED, "The pixel data of a frame is cut short or damaged");
}

/* Keeps the stored bits of each word, and extends their sign. */
static void
mask_samples (const FscDicomPixels *pixels, int shift, gint32 *samples, gsize count)
{
  int mask = (1 << pixels->bits_stored) - 1;
  int sign = pixels->kind == FSC_SAMPLE_SIGNED ? 1 << (pixels->bits_stored - 1) : 0;

  for (gsize i = 0; i < count; i++)
    samples[i] = (((samples[i] >> shift) & mask) ^ sign) - sign;
}

static void
unpack_subsampled (const FscDicomPixels *pixels, const Raster *raster, FscImage *planes)
{
  FscSampleType type = { FSC_SAMPLE_UNSIGNED, raster->sample_bytes };
  gsize area = get_area (pixels);

  for (gsize i = 0; i < area / 2 * 2; i++)
    for (gsize channel = 0; channel < 3; channel++)
      {
        gsize sample = i / 2 * 4 + (channel == 0 ? i % 2 : channel + 1);

        fsc_samples_unpack (type, raster->data + sample * type.bytes, 1, 1, planes,
                            channel * area + i);
      }
}

static void
unpack_raster (const FscDicomPixels *pixels, const Raster *raster, FscImage *planes)
{
  FscSampleType type
      = { planes->values ? pixels->kind : FSC_SAMPLE_UNSIGNED, raster->sample_bytes };
  gsize area = get_area (pixels);

  if (raster->is_subsampled)
    unpack_subsampled (pixels, raster, planes);
  else
    for (gsize channel = 0; channel < (gsize)pixels->samples_per_pixel; channel++)
      fsc_samples_unpack (
          type, raster->data + channel * (raster->is_planar ? area : 1) * type.bytes,
          raster->is_planar ? 1 : pixels->samples_per_pixel, area, planes, channel * area);
  if (!planes->values)
    mask_samples (pixels, raster->shift, planes->samples, area * pixels->samples_per_pixel);
}

static gboolean
decode_plain (const FscDicomPixels *pixels, int index, GBytes *coded, FscImage *planes,
              GError **error)
{
  gsize size, area = get_area (pixels);
  Raster raster = {
    .data = g_bytes_get_data (coded, &size),
    .sample_bytes = pixels->bits_allocated / 8,
    .shift = pixels->high_bit + 1 - pixels->bits_stored,
    .is_planar = pixels->is_planar,
    .is_subsampled = pixels->is_subsampled,
  };
  gsize n_samples = area * (raster.is_subsampled ? 2 : pixels->samples_per_pixel);
  gsize first_bit = pixels->bits_allocated == 1 && !pixels->syntax->uid ? area * index % 8 : 0;
  g_autofree guint8 *swapped = NULL;

  if (size * 8 < first_bit + n_samples * pixels->bits_allocated)
    return fail_cut_frame (error);
  if (pixels->bits_allocated == 1)
    {
      for (gsize i = 0; i < area; i++)
        planes->samples[i] = (raster.data[(first_bit + i) / 8] >> (first_bit + i) % 8) & 1;
      return TRUE;
    }

  /* DCMTK swaps 16-bit words, which is not enough for a wider integer. */
  if (pixels->is_big_endian && raster.sample_bytes > 2 && pixels->kind != FSC_SAMPLE_FLOAT)
    {
      raster.data = swapped = g_memdup2 (raster.data, size);
      fsc_samples_swap (swapped, 2, size / 2);
      fsc_samples_swap (swapped, raster.sample_bytes, n_samples);
    }
  unpack_raster (pixels, &raster, planes);
  return TRUE;
}

/* Writers differ on whether single bits are packed before they are coded, or take a byte each. */
static gboolean
decode_rle_bits (const guint8 *segment, gsize size, guint8 *samples, gsize area)
{
  if (fsc_dicom_decode_rle (segment, size, samples, 1, area))
    return TRUE;
  if (!fsc_dicom_decode_rle (segment, size, samples, 1, (area + 7) / 8))
    return FALSE;

  /* A segment that gives much more than that is one of bytes, cut short. */
  if (area > 16 && fsc_dicom_decode_rle (segment, size, samples, 1, (area + 7) / 8 + 2))
    return FALSE;
  for (gsize i = area; i-- > 0;)
    samples[i] = samples[i / 8] >> i % 8 & 1;
  return TRUE;
}

/* PS3.5 annex G: a segment for each byte of each sample, the most significant first. */
static gboolean
decode_rle (const FscDicomPixels *pixels, GBytes *coded, FscImage *planes, GError **error)
{
  gsize size, area = get_area (pixels);
  const guint8 *data = g_bytes_get_data (coded, &size);
  gsize sample_bytes = (pixels->bits_allocated + 7) / 8;
  gsize n_segments = sample_bytes * pixels->samples_per_pixel;

  if (size < RLE_HEADER_BYTES || n_segments > RLE_MAX_SEGMENTS
      || fsc_load_le32 (data) != n_segments)
    return fail_cut_frame (error);

  g_autofree guint8 *raw = fsc_allocate (area * n_segments, error);

  if (!raw)
    return FALSE;
  for (gsize i = 0; i < n_segments; i++)
    {
      gsize start = fsc_load_le32 (data + 4 * (i + 1));
      gsize end = i + 1 < n_segments ? fsc_load_le32 (data + 4 * (i + 2)) : size;
      guint8 *plane = raw + i / sample_bytes * area * sample_bytes;

      if (start > end || end > size)
        return fail_cut_frame (error);
      if (pixels->bits_allocated == 1
              ? !decode_rle_bits (data + start, end - start, plane, area)
              : !fsc_dicom_decode_rle (data + start, end - start,
                                       plane + sample_bytes - 1 - i % sample_bytes, sample_bytes,
                                       area))
        return fail_cut_frame (error);
    }
  unpack_raster (pixels,
                 &(Raster){ raw, sample_bytes, pixels->high_bit + 1 - pixels->bits_stored, TRUE },
                 planes);
  return TRUE;
}

static gboolean
is_frame_marker (int code)
{
  return code == MARKER_JPEG_LS_FRAME
         || (code >= MARKER_FIRST_FRAME && code <= MARKER_LAST_FRAME
             && code != MARKER_HUFFMAN_TABLE);
}

/* Walks the segments up to the frame header. Only luma and chroma are ever sampled unequally, so
 * `is_subsampled` gives away YBR that the file calls RGB. */
static gboolean
find_jpeg_frame (const guint8 *data, gsize size, FscJpegFrame *frame, gboolean *is_subsampled)
{
  const gsize header_bytes = 16; /* up to the second component's sampling factors */

  for (gsize at = 2; at + header_bytes <= size && data[at] == MARKER;)
    {
      const guint8 *segment = data + at;

      if (is_frame_marker (segment[1]))
        {
          *frame = (FscJpegFrame){ fsc_load_be16 (segment + 7), fsc_load_be16 (segment + 5),
                                   segment[9], segment[4] };
          *is_subsampled = frame->components == 3 && segment[11] != segment[14];
          return frame->precision >= 2 && frame->precision <= 16;
        }
      at += segment[1] == MARKER ? 1 : 2 + fsc_load_be16 (segment + 2);
    }
  return FALSE;
}

/* The decoder paints a cut stream grey without complaint. Coded data never holds this marker, and
 * only padding may follow it. */
static gboolean
has_jpeg_end (const guint8 *data, gsize size)
{
  for (gsize at = size; at >= 2; at--)
    if (data[at - 2] == MARKER && data[at - 1] != 0 && data[at - 1] != MARKER)
      return data[at - 1] == MARKER_END;
  return FALSE;
}

static gboolean
decode_jpeg (const FscDicomPixels *pixels, GBytes *coded, FscImage *planes, FscColourModel *model,
             GError **error)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (coded, &size);
  FscJpegFrame frame;
  gboolean is_subsampled;

  if (!find_jpeg_frame (data, size, &frame, &is_subsampled) || !has_jpeg_end (data, size))
    return fail_cut_frame (error);
  if (frame.width != pixels->width || frame.height != pixels->height
      || frame.components != pixels->samples_per_pixel)
    return fsc_dicom_fail_other_size (pixels, frame.width, frame.height, frame.components, error);

  int sample_bytes = frame.precision > 8 ? 2 : 1;
  gsize raw_size = get_area (pixels) * frame.components * sample_bytes;
  g_autofree guint8 *raw = fsc_allocate (raw_size + 1, error);

  if (!raw
      || !fsc_dicom_decode_jpeg (pixels->syntax->uid, &frame, data, size, raw, raw_size, error))
    return FALSE;
  if (is_subsampled && *model == FSC_MODEL_RGB)
    *model = FSC_MODEL_YBR_FULL;

  int shift = pixels->high_bit < frame.precision ? pixels->high_bit + 1 - pixels->bits_stored : 0;

  unpack_raster (pixels, &(Raster){ raw, sample_bytes, shift }, planes);
  return TRUE;
}

gboolean
fsc_dicom_fail_other_size (const FscDicomPixels *pixels, int width, int height, int components,
                           GError **error)
{
  return fsc_fail (error, FSC_ERROR_DAMAGED,
                   "The compressed frame is %dx%dx%d, but the DICOM header says %dx%dx%d", width,
                   height, components, pixels->width, pixels->height, pixels->samples_per_pixel);
}

static gboolean
decode_planes (const FscDicomPixels *pixels, int index, GBytes *coded, FscImage *planes,
               FscColourModel *model, GError **error)
{
  switch (pixels->syntax->coding)
    {
    case FSC_CODING_RLE:
      return decode_rle (pixels, coded, planes, error);
    case FSC_CODING_JPEG:
      return decode_jpeg (pixels, coded, planes, model, error);
    case FSC_CODING_JPEG_2000:
      return fsc_dicom_decode_jpeg_2000 (pixels, coded, planes->samples, model, error);
    case FSC_CODING_PLAIN:
    default:
      return decode_plain (pixels, index, coded, planes, error);
    }
}

gboolean
fsc_dicom_pixels_decode (const FscDicomPixels *pixels, int index, GBytes *coded, FscImage *image,
                         GError **error)
{
  FscColourModel model = pixels->model;
  gboolean has_four = pixels->samples_per_pixel > image->shape.channels;
  g_autofree gint32 *four_planes
      = has_four
            ? fsc_allocate (get_area (pixels) * pixels->samples_per_pixel * sizeof (gint32), error)
            : NULL;
  FscImage planes = *image;

  planes.samples = has_four ? four_planes : image->samples;
  if (!planes.samples || !decode_planes (pixels, index, coded, &planes, &model, error))
    return FALSE;
  if (pixels->unconverted != FSC_UNCONVERTED_NONE && model != pixels->model)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED, "The frames differ in their colour transform");
  if (pixels->unconverted != FSC_UNCONVERTED_NONE
      && !fsc_image_keep_unconverted (image, pixels->samples_per_pixel, pixels->bits_stored,
                                      pixels->kind == FSC_SAMPLE_SIGNED, error))
    return FALSE;
  fsc_dicom_convert_colour (pixels, model, planes.samples, image);
  return TRUE;
}

static FscImage *
decode_icon (FscDataset *icon, const FscDicomPixels *pixels)
{
  FscShape shape = fsc_dicom_pixels_get_shape (pixels);
  g_autoptr (FscFragmentIndex) fragments = fsc_fragment_index_new (icon, pixels, NULL);
  g_autoptr (GBytes) coded = fragments ? fsc_dicom_pixels_fetch (fragments, pixels, 0, NULL) : NULL;
  g_autoptr (FscImage) image = coded ? fsc_image_new (&shape, NULL) : NULL;

  if (!image || !fsc_dicom_pixels_decode (pixels, 0, coded, image, NULL))
    return NULL;
  return fsc_image_ref (pixels->model == FSC_MODEL_PALETTE ? image->unconverted : image);
}

void
fsc_dicom_expand_icon (FscDataset *dataset, const char *syntax_uid)
{
  FscDataset *icon = fsc_dataset_get_item (dataset, FSC_DCM_ICON_IMAGE_SEQUENCE);
  g_auto (FscDicomPixels) pixels = { 0 };

  if (!icon || !fsc_dicom_pixels_describe (icon, syntax_uid, &pixels, NULL) || !pixels.syntax->uid
      || (pixels.bits_allocated != 8 && pixels.bits_allocated != 16)
      || pixels.samples_per_pixel > 3)
    return;

  g_autoptr (FscImage) image = decode_icon (icon, &pixels);
  FscSampleType type = { pixels.kind, pixels.bits_allocated / 8 };
  gsize row_bytes = (gsize)pixels.width * pixels.samples_per_pixel * type.bytes;
  gsize n_words = (row_bytes * pixels.height + 1) / 2;
  g_autofree guint16 *words = image ? fsc_allocate (n_words * sizeof *words, NULL) : NULL;

  if (!words)
    return;
  for (int y = 0; y < pixels.height; y++)
    fsc_samples_pack_row (type, image, y, (guint8 *)words + y * row_bytes);
  fsc_dataset_remove (icon, FSC_DCM_PIXEL_DATA);
  fsc_dataset_set_words (icon, FSC_DCM_PIXEL_DATA, "OW", words, n_words);
  fsc_dataset_set_number (icon, FSC_DCM_HIGH_BIT, pixels.bits_stored - 1);
  if (image->shape.channels == 1)
    return;
  fsc_dataset_set_string (icon, FSC_DCM_PHOTOMETRIC_INTERPRETATION, "RGB");
  fsc_dataset_set_number (icon, FSC_DCM_PLANAR_CONFIGURATION, 0);
}
