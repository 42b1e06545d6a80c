/* What the pixels of a data set are. */
#include "codec/io/dicom/pixels.h"

#define SYNTAX(ending) "1.2.840.10008.1.2" ending

static const FscTransferSyntax plain_syntax = { NULL, FSC_CODING_PLAIN };

static const FscTransferSyntax encapsulated_syntaxes[] = {
  { SYNTAX (".1.98"), FSC_CODING_PLAIN },
  { SYNTAX (".5"), FSC_CODING_RLE },
  { SYNTAX (".4.50"), FSC_CODING_JPEG, FSC_LOSSY_METHOD_JPEG, TRUE },
  { SYNTAX (".4.51"), FSC_CODING_JPEG, FSC_LOSSY_METHOD_JPEG, TRUE },
  { SYNTAX (".4.53"), FSC_CODING_JPEG, FSC_LOSSY_METHOD_JPEG, TRUE },
  { SYNTAX (".4.55"), FSC_CODING_JPEG, FSC_LOSSY_METHOD_JPEG, TRUE },
  { SYNTAX (".4.57"), FSC_CODING_JPEG },
  { SYNTAX (".4.70"), FSC_CODING_JPEG },
  { SYNTAX (".4.80"), FSC_CODING_JPEG },
  { SYNTAX (".4.81"), FSC_CODING_JPEG, FSC_LOSSY_METHOD_JPEG_LS },
  { SYNTAX (".4.90"), FSC_CODING_JPEG_2000 },
  { SYNTAX (".4.91"), FSC_CODING_JPEG_2000, FSC_LOSSY_METHOD_JPEG_2000 },
  { SYNTAX (".4.201"), FSC_CODING_JPEG_2000 },
  { SYNTAX (".4.202"), FSC_CODING_JPEG_2000 },
  { SYNTAX (".4.203"), FSC_CODING_JPEG_2000, FSC_LOSSY_METHOD_HTJ2K },
};

/* JPEG 2000 undoes its own colour transforms, so those two arrive as RGB. */
static const struct
{
  const char *name;
  FscColourModel model;
  int samples_per_pixel;
} interpretations[] = {
  { "MONOCHROME1", FSC_MODEL_GREY, 1 },
  { "MONOCHROME2", FSC_MODEL_GREY, 1 },
  { "PALETTE COLOR", FSC_MODEL_PALETTE, 1 },
  { "RGB", FSC_MODEL_RGB, 3 },
  { "YBR_FULL", FSC_MODEL_YBR_FULL, 3 },
  { "YBR_FULL_422", FSC_MODEL_YBR_FULL, 3 },
  { "YBR_PARTIAL_422", FSC_MODEL_YBR_PARTIAL, 3 },
  { "YBR_ICT", FSC_MODEL_RGB, 3 },
  { "YBR_RCT", FSC_MODEL_RGB, 3 },
  { "HSV", FSC_MODEL_HSV, 3 },
  { "ARGB", FSC_MODEL_ARGB, 4 },
  { "CMYK", FSC_MODEL_CMYK, 4 },
};

/* A report or a plan is a sound file. An image without pixels has lost its end. */
static gboolean
fail_without_pixels (FscDataset *dataset, GError **error)
{
  g_autofree char *class_uid = fsc_dataset_get_string (dataset, FSC_DCM_SOP_CLASS_UID);
  g_autofree char *modality = fsc_dataset_get_string (dataset, FSC_DCM_MODALITY);

  /* Every whole file but a DICOMDIR names its class and its instance. */
  gboolean is_whole = fsc_dataset_has (dataset, FSC_DCM_SOP_INSTANCE_UID)
                      || fsc_dataset_has (dataset, FSC_DCM_DIRECTORY_RECORD_SEQUENCE);

  if (!is_whole && !modality)
    return fsc_fail (error, FSC_ERROR_DAMAGED,
                     "The DICOM file is cut short: it ends inside its header");
  if (fsc_dataset_has (dataset, FSC_DCM_BITS_ALLOCATED)
      || (class_uid && strstr (fsc_dicom_name_uid (class_uid), "ImageStorage")))
    return fsc_fail (error, FSC_ERROR_DAMAGED,
                     "The DICOM file is cut short: it describes an image but has no pixel data");
  return fsc_fail (error, FSC_ERROR_NO_IMAGE, "This DICOM file (%s) holds no image: no pixel data",
                   modality && g_str_is_ascii (modality) ? modality : "no modality");
}

static gboolean
describe_depth (FscDataset *dataset, FscDicomPixels *pixels, GError **error)
{
  int allocated = pixels->bits_allocated = fsc_dataset_get_int (dataset, FSC_DCM_BITS_ALLOCATED, 0);

  if (pixels->tag != FSC_DCM_PIXEL_DATA)
    {
      pixels->kind = FSC_SAMPLE_FLOAT;
      pixels->bits_allocated = pixels->bits_stored
          = pixels->tag == FSC_DCM_FLOAT_PIXEL_DATA ? 32 : 64;
      pixels->high_bit = pixels->bits_stored - 1;
      return TRUE;
    }
  if (allocated != 1 && allocated != 8 && allocated != 16 && allocated != 32 && allocated != 64)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED, "Bits Allocated of %d is not supported",
                     allocated);
  pixels->bits_stored = fsc_dataset_get_int (dataset, FSC_DCM_BITS_STORED, allocated);
  if (pixels->bits_stored < 1 || pixels->bits_stored > allocated)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "Bits Stored is %d, but Bits Allocated is %d",
                     pixels->bits_stored, allocated);
  pixels->high_bit = fsc_dataset_get_int (dataset, FSC_DCM_HIGH_BIT, 0);
  if (pixels->high_bit < pixels->bits_stored - 1 || pixels->high_bit >= allocated)
    pixels->high_bit = pixels->bits_stored - 1;
  if (fsc_dataset_get_int (dataset, FSC_DCM_PIXEL_REPRESENTATION, 0) == 1 && allocated > 1)
    pixels->kind = FSC_SAMPLE_SIGNED;
  return TRUE;
}

static gboolean
describe_colour (FscDataset *dataset, FscDicomPixels *pixels, GError **error)
{
  g_autofree char *given = fsc_dataset_get_string (dataset, FSC_DCM_PHOTOMETRIC_INTERPRETATION);
  int samples = fsc_dataset_get_int (dataset, FSC_DCM_SAMPLES_PER_PIXEL, 1);
  g_autofree char *name = g_utf8_make_valid (given          ? given
                                             : samples == 1 ? "MONOCHROME2"
                                                            : "RGB",
                                             -1);

  for (gsize i = 0; i < G_N_ELEMENTS (interpretations); i++)
    if (g_str_equal (name, interpretations[i].name)
        && samples == interpretations[i].samples_per_pixel)
      {
        pixels->model = interpretations[i].model;
        pixels->interpretation = interpretations[i].name;
        pixels->samples_per_pixel = samples;
      }
  if (pixels->samples_per_pixel == 0
      || (pixels->model != FSC_MODEL_GREY && pixels->bits_allocated != 8
          && pixels->bits_allocated != 16
          && !(pixels->model == FSC_MODEL_RGB && pixels->bits_allocated == 32)))
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                     "The photometric interpretation %s, with %d samples of %d bits a pixel, is "
                     "not supported",
                     name, samples, pixels->bits_allocated);
  pixels->is_subsampled = g_str_has_suffix (name, "_422");
  pixels->is_planar = fsc_dataset_get_int (dataset, FSC_DCM_PLANAR_CONFIGURATION, 0) == 1;
  return pixels->model != FSC_MODEL_PALETTE
         || fsc_dicom_read_palette (dataset, pixels->kind == FSC_SAMPLE_SIGNED, pixels->palette,
                                    error);
}

guint64
fsc_dicom_pixels_count_frame_bits (const FscDicomPixels *pixels)
{
  return (guint64)pixels->width * pixels->height * pixels->bits_allocated
         * (pixels->is_subsampled ? 2 : pixels->samples_per_pixel);
}

static gboolean
check_plain_size (FscDicomPixels *pixels, GError **error)
{
  guint64 bits_a_frame = pixels->coded_bytes * 8 / pixels->n_frames;

  /* Some programs decompress JPEG to full chroma and leave its name as it was. */
  if (pixels->is_subsampled && bits_a_frame >= fsc_dicom_pixels_count_frame_bits (pixels) / 2 * 3)
    pixels->is_subsampled = FALSE;
  return bits_a_frame >= fsc_dicom_pixels_count_frame_bits (pixels)
         || fsc_fail (error, FSC_ERROR_DAMAGED,
                      "The pixel data is cut short: %" G_GUINT64_FORMAT
                      " bytes are too few for %dx%dx%d pixels",
                      pixels->coded_bytes, pixels->width, pixels->height, pixels->n_frames);
}

static gboolean
describe_coding (FscDataset *dataset, const char *syntax_uid, FscDicomPixels *pixels,
                 GError **error)
{
  FscPixelItems found = fsc_dataset_get_pixels (dataset, pixels->tag);
  g_autoptr (GPtrArray) items = found.items;
  g_autofree char *uid = g_utf8_make_valid (syntax_uid, -1);

  for (guint i = found.is_encapsulated ? 1 : 0; i < items->len; i++)
    pixels->coded_bytes += fsc_pixel_item_get_size (items->pdata[i]);
  if (!found.is_encapsulated)
    {
      pixels->syntax = &plain_syntax;
      pixels->is_big_endian = g_str_equal (uid, SYNTAX (".2"));
      return check_plain_size (pixels, error);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (encapsulated_syntaxes); i++)
    if (g_str_equal (uid, encapsulated_syntaxes[i].uid))
      pixels->syntax = &encapsulated_syntaxes[i];
  if (!pixels->syntax)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED, "The transfer syntax %s is not supported",
                     fsc_dicom_name_uid (uid));
  if (pixels->syntax->coding > FSC_CODING_RLE && pixels->bits_allocated > 16)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                     "Compressed samples of %d bits are not supported", pixels->bits_allocated);
  pixels->is_subsampled &= pixels->syntax->coding == FSC_CODING_PLAIN;
  return items->len > (guint)pixels->n_frames
         || fsc_fail (error, FSC_ERROR_DAMAGED,
                      "The pixel data is cut short: it has fewer fragments than its %d frames",
                      pixels->n_frames);
}

/* A JPEG 2000 stream with a colour transform gives RGB, whatever the header calls it. */
static gboolean
decodes_to_rgb (FscDataset *dataset, const FscDicomPixels *pixels)
{
  g_autoptr (FscFragmentIndex) fragments = pixels->syntax->coding == FSC_CODING_JPEG_2000
                                               ? fsc_fragment_index_new (dataset, pixels, NULL)
                                               : NULL;
  g_autoptr (GBytes) coded = fragments ? fsc_dicom_pixels_fetch (fragments, pixels, 0, NULL) : NULL;

  return coded && fsc_dicom_jpeg_2000_has_transform (pixels, coded);
}

/* YBR_PARTIAL has no name without subsampling. An uncompressed ultrasound image must be RGB, so its
 * JPEG is decoded to that. */
static FscUnconverted
choose_unconverted (FscDataset *dataset, const FscDicomPixels *pixels)
{
  if (pixels->model == FSC_MODEL_PALETTE)
    return FSC_UNCONVERTED_INDICES;
  if (pixels->is_subsampled)
    return FSC_UNCONVERTED_YBR_422;
  if (pixels->model == FSC_MODEL_YBR_FULL && !decodes_to_rgb (dataset, pixels)
      && !(pixels->syntax->always_lossy && fsc_dataset_has_code (dataset, FSC_DCM_MODALITY, "US")))
    return FSC_UNCONVERTED_YBR;
  return FSC_UNCONVERTED_NONE;
}

gboolean
fsc_dicom_pixels_describe (FscDataset *dataset, const char *syntax_uid, FscDicomPixels *pixels,
                           GError **error)
{
  static const guint32 tags[]
      = { FSC_DCM_DOUBLE_FLOAT_PIXEL_DATA, FSC_DCM_FLOAT_PIXEL_DATA, FSC_DCM_PIXEL_DATA };

  *pixels = (FscDicomPixels){
    .width = fsc_dataset_get_int (dataset, FSC_DCM_COLUMNS, 0),
    .height = fsc_dataset_get_int (dataset, FSC_DCM_ROWS, 0),
    .n_frames = fsc_dataset_get_int (dataset, FSC_DCM_NUMBER_OF_FRAMES, 1),
  };
  pixels->n_frames = MAX (pixels->n_frames, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (tags); i++)
    if (fsc_dataset_has (dataset, tags[i]))
      pixels->tag = tags[i];
  if (!pixels->tag)
    return fail_without_pixels (dataset, error);

  FscShape size = fsc_shape_make (pixels->width, pixels->height, 1, 1, FALSE);

  if (!fsc_shape_check (&size, error) || !describe_depth (dataset, pixels, error)
      || !describe_colour (dataset, pixels, error)
      || !describe_coding (dataset, syntax_uid, pixels, error))
    return FALSE;
  pixels->unconverted = choose_unconverted (dataset, pixels);
  return TRUE;
}

FscShape
fsc_dicom_pixels_get_shape (const FscDicomPixels *pixels)
{
  gboolean is_palette = pixels->model == FSC_MODEL_PALETTE, is_wide = pixels->bits_allocated > 16;

  return fsc_shape_make (pixels->width, pixels->height, pixels->model == FSC_MODEL_GREY ? 1 : 3,
                         is_palette ? 8
                         : is_wide  ? 16
                                    : pixels->bits_stored,
                         pixels->kind == FSC_SAMPLE_SIGNED && !is_palette && !is_wide);
}

void
fsc_dicom_pixels_clear (FscDicomPixels *pixels)
{
  for (gsize i = 0; i < G_N_ELEMENTS (pixels->palette); i++)
    g_clear_pointer (&pixels->palette[i].entries, g_bytes_unref);
}
