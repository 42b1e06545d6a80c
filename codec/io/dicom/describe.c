#include "codec/io/dicom/describe.h"

#include <math.h>

#include "codec/io/dicom/graphics.h"

#define DATE_LENGTH 8
#define SAME_SPACING 1e-4 /* as a share; the two may be written with different digits */

const guint32 fsc_dicom_text_tags[FSC_N_TEXTS] = {
  [FSC_TEXT_MODALITY] = FSC_DCM_MODALITY,
  [FSC_TEXT_BODY_PART] = FSC_DCM_BODY_PART_EXAMINED,
  [FSC_TEXT_LATERALITY] = FSC_DCM_IMAGE_LATERALITY,
  [FSC_TEXT_VIEW] = FSC_DCM_VIEW_POSITION,
  [FSC_TEXT_BURNED_IN] = FSC_DCM_BURNED_IN_ANNOTATION,
  [FSC_TEXT_PATIENT_NAME] = FSC_DCM_PATIENT_NAME,
  [FSC_TEXT_PATIENT_ID] = FSC_DCM_PATIENT_ID,
  [FSC_TEXT_PATIENT_BIRTH_DATE] = FSC_DCM_PATIENT_BIRTH_DATE,
  [FSC_TEXT_PATIENT_SEX] = FSC_DCM_PATIENT_SEX,
  [FSC_TEXT_INSTITUTION] = FSC_DCM_INSTITUTION_NAME,
  [FSC_TEXT_STUDY_DATE] = FSC_DCM_STUDY_DATE,
  [FSC_TEXT_STUDY_DESCRIPTION] = FSC_DCM_STUDY_DESCRIPTION,
  [FSC_TEXT_SERIES_NUMBER] = FSC_DCM_SERIES_NUMBER,
  [FSC_TEXT_SERIES_DESCRIPTION] = FSC_DCM_SERIES_DESCRIPTION,
  [FSC_TEXT_SERIES_UID] = FSC_DCM_SERIES_INSTANCE_UID,
  [FSC_TEXT_STUDY_UID] = FSC_DCM_STUDY_INSTANCE_UID,
  [FSC_TEXT_FRAME_OF_REFERENCE_UID] = FSC_DCM_FRAME_OF_REFERENCE_UID,
};

FscDataset *
fsc_frame_attributes_find (const FscFrameAttributes *frame, guint32 group)
{
  FscDataset *item = fsc_dataset_get_item (frame->own, group);

  if (!item)
    item = fsc_dataset_get_item (frame->shared, group);
  return item ? item : frame->top;
}

static char *
format_text (FscText which, const char *text)
{
  gboolean is_date = which == FSC_TEXT_STUDY_DATE || which == FSC_TEXT_PATIENT_BIRTH_DATE;

  if (which == FSC_TEXT_PATIENT_NAME)
    return fsc_dicom_format_name (text);
  if (is_date && strspn (text, G_CSET_DIGITS) == DATE_LENGTH)
    return g_strdup_printf ("%.4s-%.2s-%.2s", text, text + 4, text + 6);
  return g_strdup (text);
}

static void
describe_texts (FscDataset *dataset, FscMeta *meta)
{
  g_autofree char *character_set = fsc_dataset_get_string (dataset, FSC_DCM_SPECIFIC_CHARACTER_SET);
  g_autofree char *laterality = fsc_dataset_get_string (dataset, FSC_DCM_LATERALITY);
  g_auto (GStrv) letters = fsc_dataset_get_strings (dataset, FSC_DCM_PATIENT_ORIENTATION);

  fsc_meta_set_text (meta, FSC_TEXT_LATERALITY, laterality);
  for (int which = 0; which < FSC_N_TEXTS; which++)
    {
      guint32 tag = fsc_dicom_text_tags[which];
      g_autofree char *raw = tag ? fsc_dataset_get_string (dataset, tag) : NULL;

      if (!raw)
        continue;

      g_autofree char *decoded = fsc_dicom_decode_text (raw, character_set);
      g_autofree char *text = format_text (which, decoded);

      fsc_meta_set_text (meta, which, text);
    }
  if (g_strv_length (letters) == 2)
    {
      fsc_meta_set_text (meta, FSC_TEXT_ROW_LETTERS, letters[0]);
      fsc_meta_set_text (meta, FSC_TEXT_COLUMN_LETTERS, letters[1]);
    }
}

/* Mammograms must give their view as a code (PS3.16 CID 4014), and need not give its letters. */
static void
describe_view (FscDataset *dataset, FscMeta *meta)
{
  static const char *const views[][3] = {
    { "CC", "399162004", "R-10242" },   { "MLO", "399368009", "R-10226" },
    { "ML", "399260004", "R-10224" },   { "LM", "399352003", "R-10228" },
    { "LMO", "399099002", "R-10230" },  { "FB", "399196006", "R-10244" },
    { "SIO", "399188001", "R-102D0" },  { "ISO", "441555000", "R-40AAA" },
    { "XCCL", "399192008", "R-1024A" }, { "XCCM", "399101009", "R-1024B" },
  };
  FscDataset *code = fsc_dataset_get_item (dataset, FSC_DCM_VIEW_CODE_SEQUENCE);
  g_autofree char *meaning = fsc_dataset_get_string (code, FSC_DCM_CODE_MEANING);

  for (gsize i = 0; code && i < G_N_ELEMENTS (views); i++)
    if (fsc_dataset_has_code (code, FSC_DCM_CODE_VALUE, views[i][1])
        || fsc_dataset_has_code (code, FSC_DCM_CODE_VALUE, views[i][2]))
      fsc_meta_set_text (meta, FSC_TEXT_VIEW, views[i][0]);
  if (!meta->texts[FSC_TEXT_VIEW])
    fsc_meta_set_text (meta, FSC_TEXT_VIEW, meaning);
}

/* A file may say it in its attributes, by its transfer syntax, or both. */
static void
describe_lossy_steps (FscDataset *dataset, const FscDicomPixels *pixels, FscMeta *meta)
{
  const FscTransferSyntax *syntax = pixels->syntax;
  g_autofree char *flag = fsc_dataset_get_string (dataset, FSC_DCM_LOSSY_IMAGE_COMPRESSION);

  if (g_strcmp0 (flag, "01") != 0 && !syntax->always_lossy && !(syntax->lossy_method && !flag))
    return;

  g_autoptr (GArray) ratios
      = fsc_dataset_get_numbers (dataset, FSC_DCM_LOSSY_IMAGE_COMPRESSION_RATIO);
  g_auto (GStrv) methods
      = fsc_dataset_get_strings (dataset, FSC_DCM_LOSSY_IMAGE_COMPRESSION_METHOD);
  guint n_methods = g_strv_length (methods);
  guint n_steps = CLAMP (MAX (ratios->len, n_methods), 1, FSC_MAX_ALTERNATIVES);
  double stored_bytes = (double)pixels->width * pixels->height * pixels->samples_per_pixel
                        * pixels->n_frames * pixels->bits_stored / 8;

  for (guint i = 0; i < n_steps; i++)
    {
      gboolean is_this_file = i == n_steps - 1 && syntax->lossy_method;
      double ratio = is_this_file ? stored_bytes / MAX (pixels->coded_bytes, 1) : 0;
      const char *method = is_this_file ? syntax->lossy_method : NULL;

      fsc_meta_add_lossy_step (meta, i < ratios->len ? g_array_index (ratios, double, i) : ratio,
                               i < n_methods ? methods[i] : method);
    }
}

/* Writers give these as US or SS at will, so only the 16 bits count. */
static void
describe_padding (FscDataset *dataset, const FscDicomPixels *pixels, FscMeta *meta)
{
  double given;

  if (pixels->bits_allocated > 16
      || !fsc_dataset_get_vector (dataset, FSC_DCM_PIXEL_PADDING_VALUE, &given, 1))
    return;

  int value = fsc_dataset_get_int (dataset, FSC_DCM_PIXEL_PADDING_VALUE, 0);
  int limit = fsc_dataset_get_int (dataset, FSC_DCM_PIXEL_PADDING_RANGE_LIMIT, value);

  value = pixels->kind == FSC_SAMPLE_SIGNED ? (gint16)value : (guint16)value;
  limit = pixels->kind == FSC_SAMPLE_SIGNED ? (gint16)limit : (guint16)limit;
  meta->padding = (FscPadding){ TRUE, MIN (value, limit), MAX (value, limit) };
}

static double
find_frame_time_ms (FscDataset *dataset)
{
  g_autoptr (GArray) steps = fsc_dataset_get_numbers (dataset, FSC_DCM_FRAME_TIME_VECTOR);
  double rate = fsc_dataset_get_number (dataset, FSC_DCM_RECOMMENDED_DISPLAY_FRAME_RATE,
                                        fsc_dataset_get_number (dataset, FSC_DCM_CINE_RATE, 0));
  double time_ms = fsc_dataset_get_number (dataset, FSC_DCM_FRAME_TIME, 0);

  if (time_ms > 0)
    return time_ms;
  time_ms = 0;
  for (guint i = 1; i < steps->len; i++)
    time_ms += g_array_index (steps, double, i) / (steps->len - 1);
  if (time_ms > 0)
    return time_ms;
  return rate >= 1 ? 1000 / rate : 0;
}

static gboolean
read_lut_item (FscDataset *item, gboolean is_signed, FscLut *lut)
{
  g_autoptr (GBytes) data = fsc_dataset_get_words (item, FSC_DCM_LUT_DATA);

  return fsc_dicom_read_lut (item, FSC_DCM_LUT_DESCRIPTOR, data, is_signed, lut);
}

/* In XA and XRF the table leads back to X-ray intensity, for processing; windows apply to the
 * stored values (PS3.3 C.8.7.1.1.2). */
static gboolean
is_table_for_processing (FscDataset *dataset, const FscMeta *meta)
{
  const char *modality = meta->texts[FSC_TEXT_MODALITY];

  return (g_strcmp0 (modality, "XA") == 0 || g_strcmp0 (modality, "RF") == 0)
         && (fsc_dataset_has_code (dataset, FSC_DCM_PIXEL_INTENSITY_RELATIONSHIP, "LOG")
             || fsc_dataset_has_code (dataset, FSC_DCM_PIXEL_INTENSITY_RELATIONSHIP, "DISP"));
}

static void
describe_rescale (const FscFrameAttributes *frame, const FscDicomPixels *pixels, FscMeta *meta)
{
  FscDataset *holder
      = fsc_frame_attributes_find (frame, FSC_DCM_PIXEL_VALUE_TRANSFORMATION_SEQUENCE);
  FscDataset *table = fsc_dataset_get_item (holder, FSC_DCM_MODALITY_LUT_SEQUENCE);
  double dose_scale = fsc_dataset_get_number (holder, FSC_DCM_DOSE_GRID_SCALING, 0);
  double slope = fsc_dataset_get_number (holder, FSC_DCM_RESCALE_SLOPE, dose_scale);
  guint32 units_tag = dose_scale != 0 ? FSC_DCM_DOSE_UNITS : FSC_DCM_RESCALE_TYPE;
  g_autofree char *units = fsc_dataset_get_string (
      holder, fsc_dataset_has (holder, FSC_DCM_UNITS) ? FSC_DCM_UNITS : units_tag);

  if (is_table_for_processing (frame->top, meta)
      || !read_lut_item (table, pixels->kind == FSC_SAMPLE_SIGNED, &meta->modality_lut))
    {
      meta->slope = slope != 0 ? slope : 1;
      meta->intercept = fsc_dataset_get_number (holder, FSC_DCM_RESCALE_INTERCEPT, 0);
    }

  /* CT names its units only where they are not Hounsfield's. "US" is "unspecified". */
  if (!units && slope != 0 && g_strcmp0 (meta->texts[FSC_TEXT_MODALITY], "CT") == 0)
    units = g_strdup ("HU");
  if (g_strcmp0 (units, "US") != 0)
    fsc_meta_set_text (meta, FSC_TEXT_UNITS, units);
}

static void
describe_windows (const FscFrameAttributes *frame, const FscDicomPixels *pixels, FscMeta *meta)
{
  FscDataset *holder = fsc_frame_attributes_find (frame, FSC_DCM_FRAME_VOI_LUT_SEQUENCE);
  g_autoptr (GArray) centres = fsc_dataset_get_numbers (holder, FSC_DCM_WINDOW_CENTER);
  g_autoptr (GArray) widths = fsc_dataset_get_numbers (holder, FSC_DCM_WINDOW_WIDTH);
  g_autofree FscDataset **tables = fsc_dataset_get_items (holder, FSC_DCM_VOI_LUT_SEQUENCE);
  FscVoiFunction function = FSC_VOI_LINEAR;

  if (fsc_dataset_has_code (holder, FSC_DCM_VOI_LUT_FUNCTION, "SIGMOID"))
    function = FSC_VOI_SIGMOID;
  else if (fsc_dataset_has_code (holder, FSC_DCM_VOI_LUT_FUNCTION, "LINEAR_EXACT"))
    function = FSC_VOI_LINEAR_EXACT;
  for (guint i = 0; i < MIN (MIN (centres->len, widths->len), FSC_MAX_ALTERNATIVES); i++)
    fsc_meta_add_window (meta, (FscVoi){ g_array_index (centres, double, i),
                                         g_array_index (widths, double, i), function });

  /* A table's first input is signed where rescaled values can be negative. */
  gboolean is_signed
      = !meta->modality_lut.entries && (pixels->kind != FSC_SAMPLE_UNSIGNED || meta->intercept < 0);

  for (guint i = 0; i < FSC_MAX_ALTERNATIVES && tables[i]; i++)
    {
      FscLut lut;

      if (read_lut_item (tables[i], is_signed, &lut))
        g_array_append_val (meta->voi_luts, lut);
    }
}

/* DICOM gives the distance between rows first. */
static gboolean
read_spacing (FscDataset *dataset, guint32 tag, FscSpacingKind kind, FscGeometry *geometry)
{
  double spacing[2];

  return fsc_dataset_get_vector (dataset, tag, spacing, 2)
         && fsc_geometry_set_spacing (geometry, kind, spacing[1], spacing[0]);
}

/* One spacing serves the whole frame only where all its regions are pictures at one scale. */
static gboolean
read_ultrasound_spacing (const GArray *regions, FscGeometry *geometry)
{
  const FscUltrasoundRegion *region = (const FscUltrasoundRegion *)regions->data;

  for (guint i = 1; i < regions->len; i++)
    if (region[i].spacing_x != region[0].spacing_x || region[i].spacing_y != region[0].spacing_y)
      return FALSE;
  return regions->len > 0
         && fsc_geometry_set_spacing (geometry, FSC_SPACING_PATIENT, region[0].spacing_x,
                                      region[0].spacing_y);
}

/* PS3.3 C.10.7.1.1: a Pixel Spacing that repeats the detector's was never corrected. */
static void
read_projection_spacing (const FscFrameAttributes *frame, FscGeometry *geometry)
{
  FscDataset *holder
      = fsc_frame_attributes_find (frame, FSC_DCM_FRAME_PIXEL_DATA_PROPERTIES_SEQUENCE);
  g_autofree char *calibration
      = fsc_dataset_get_string (frame->top, FSC_DCM_PIXEL_SPACING_CALIBRATION_TYPE);
  FscGeometry detector = *geometry;

  if (!read_spacing (holder, FSC_DCM_IMAGER_PIXEL_SPACING, FSC_SPACING_DETECTOR, &detector)
      && !read_spacing (frame->top, FSC_DCM_NOMINAL_SCANNED_PIXEL_SPACING, FSC_SPACING_DETECTOR,
                        &detector))
    return;
  if (geometry->spacing_kind == FSC_SPACING_NONE
      || (!calibration && fabs (detector.spacing_x / geometry->spacing_x - 1) < SAME_SPACING
          && fabs (detector.spacing_y / geometry->spacing_y - 1) < SAME_SPACING))
    *geometry = detector;
}

static void
describe_spacing (const FscFrameAttributes *frame, FscGeometry *geometry)
{
  FscDataset *measures = fsc_frame_attributes_find (frame, FSC_DCM_PIXEL_MEASURES_SEQUENCE);
  g_autoptr (GArray) regions = g_array_new (FALSE, FALSE, sizeof (FscUltrasoundRegion));
  double ratio[2];

  geometry->thickness = fabs (fsc_dataset_get_number (measures, FSC_DCM_SLICE_THICKNESS, 0));
  read_spacing (measures, FSC_DCM_PIXEL_SPACING, FSC_SPACING_PATIENT, geometry);
  read_projection_spacing (frame, geometry);
  fsc_dicom_read_ultrasound_regions (frame->top, regions);
  if (geometry->spacing_kind != FSC_SPACING_NONE || read_ultrasound_spacing (regions, geometry))
    return;
  if (fsc_dataset_get_vector (frame->top, FSC_DCM_PIXEL_ASPECT_RATIO, ratio, 2) && ratio[1] > 0
      && ratio[0] != ratio[1])
    fsc_geometry_set_spacing (geometry, FSC_SPACING_ASPECT, 1, ratio[0] / ratio[1]);
}

/* The planes of a dose grid lie at listed distances from the first. */
static void
follow_frame_offsets (const FscFrameAttributes *frame, FscGeometry *geometry)
{
  g_autoptr (GArray) offsets
      = fsc_dataset_get_numbers (frame->top, FSC_DCM_GRID_FRAME_OFFSET_VECTOR);
  double normal[3];

  if ((guint)frame->index >= offsets->len)
    return;
  fsc_geometry_get_normal (geometry, normal);
  for (int axis = 0; axis < 3; axis++)
    geometry->position[axis]
        += normal[axis]
           * (g_array_index (offsets, double, frame->index) - g_array_index (offsets, double, 0));
}

/* A reconstructed NM volume, whose Slice Vector numbers the slices. */
static gboolean
is_nm_volume (FscDataset *top)
{
  return fsc_dataset_has (top, FSC_DCM_SLICE_VECTOR)
         || fsc_dataset_lists_code (top, FSC_DCM_IMAGE_TYPE, "RECON TOMO")
         || fsc_dataset_lists_code (top, FSC_DCM_IMAGE_TYPE, "RECON GATED TOMO");
}

/* PS3.3 C.8.4.15: a negative spacing stacks the slices against the normal. */
static void
follow_slice_vector (const FscFrameAttributes *frame, FscGeometry *geometry)
{
  g_autoptr (GBytes) vector = fsc_dataset_get_words (frame->top, FSC_DCM_SLICE_VECTOR);
  gsize size = 0;
  const guint16 *numbers = vector ? g_bytes_get_data (vector, &size) : NULL;
  int slice = numbers && (gsize)frame->index < size / sizeof *numbers ? numbers[frame->index] - 1
                                                                      : frame->index;
  double gap
      = fsc_dataset_get_number (frame->top, FSC_DCM_SPACING_BETWEEN_SLICES, geometry->thickness);
  double normal[3];

  fsc_geometry_get_normal (geometry, normal);
  for (int axis = 0; axis < 3; axis++)
    geometry->position[axis] += normal[axis] * gap * slice;
}

static FscDataset *
find_plane_attribute (const FscFrameAttributes *frame, guint32 group, guint32 tag)
{
  FscDataset *detector = fsc_dataset_get_item (frame->top, FSC_DCM_DETECTOR_INFORMATION_SEQUENCE);
  double value;

  if (fsc_dataset_get_vector (detector, tag, &value, 1) && is_nm_volume (frame->top))
    return detector;
  return fsc_frame_attributes_find (frame, group);
}

FscDataset *
fsc_frame_attributes_find_position (const FscFrameAttributes *frame)
{
  return find_plane_attribute (frame, FSC_DCM_PLANE_POSITION_SEQUENCE,
                               FSC_DCM_IMAGE_POSITION_PATIENT);
}

FscGeometry
fsc_dicom_describe_geometry (const FscFrameAttributes *frame)
{
  FscGeometry geometry = fsc_meta_or_default (NULL)->geometry;
  double cosines[6];

  describe_spacing (frame, &geometry);
  if (fsc_dataset_get_vector (find_plane_attribute (frame, FSC_DCM_PLANE_ORIENTATION_SEQUENCE,
                                                    FSC_DCM_IMAGE_ORIENTATION_PATIENT),
                              FSC_DCM_IMAGE_ORIENTATION_PATIENT, cosines, 6))
    fsc_geometry_set_orientation (&geometry, cosines, cosines + 3);
  geometry.has_position
      = fsc_dataset_get_vector (fsc_frame_attributes_find_position (frame),
                                FSC_DCM_IMAGE_POSITION_PATIENT, geometry.position, 3);
  if (geometry.has_position)
    follow_frame_offsets (frame, &geometry);
  if (geometry.has_position && !frame->own && is_nm_volume (frame->top))
    follow_slice_vector (frame, &geometry);
  return geometry;
}

static void
note_unkept (FscDataset *dataset, FscMeta *meta)
{
  guint32 tag = fsc_dataset_find_unkept (dataset);

  if (tag == 0)
    return;

  g_autofree char *notice = g_strdup_printf ("The attribute (%04X,%04X) is too large or cannot be "
                                             "decoded, and only encode --exact keeps it.",
                                             tag >> 16, tag & G_MAXUINT16);

  fsc_meta_add_notice (meta, notice);
}

FscMeta *
fsc_dicom_describe_file (FscDataset *dataset, const FscDicomPixels *pixels)
{
  FscMeta *meta = fsc_meta_new ();

  describe_texts (dataset, meta);
  describe_view (dataset, meta);
  describe_lossy_steps (dataset, pixels, meta);
  meta->frame_time_ms = pixels->n_frames > 1 ? find_frame_time_ms (dataset) : 0;
  meta->attributes = fsc_dataset_split (dataset);
  meta->unconverted = pixels->unconverted;
  if (pixels->model != FSC_MODEL_GREY && !g_str_equal (pixels->interpretation, "RGB"))
    meta->colour_model = pixels->interpretation;
  note_unkept (dataset, meta);
  if (!fsc_dicom_read_ultrasound_regions (dataset, meta->ultrasound_regions))
    fsc_meta_add_notice (meta, "An ultrasound region does not fit the image, which may have been "
                               "resized or cropped, so its scale is not used.");
  if (pixels->model != FSC_MODEL_GREY)
    return meta;
  describe_padding (dataset, pixels, meta);
  meta->suv_factor = fsc_dicom_find_suv_factor (dataset);
  if ((fsc_dataset_has_code (dataset, FSC_DCM_PIXEL_PRESENTATION, "COLOR")
       || fsc_dataset_has_code (dataset, FSC_DCM_PIXEL_PRESENTATION, "MIXED"))
      && pixels->bits_allocated <= 16
      && fsc_dicom_read_palette (dataset, pixels->kind == FSC_SAMPLE_SIGNED, meta->colours.tables,
                                 NULL))
    meta->colours.use = FSC_COLOURS_SUPPLEMENTAL;

  /* MONOCHROME1 files repeat their polarity in the LUT shape: the two are one inversion. */
  meta->inverted = fsc_dataset_has_code (dataset, FSC_DCM_PHOTOMETRIC_INTERPRETATION, "MONOCHROME1")
                   || fsc_dataset_has_code (dataset, FSC_DCM_PRESENTATION_LUT_SHAPE, "INVERSE");
  return meta;
}

FscMeta *
fsc_dicom_describe_frame (const FscFrameAttributes *frame, const FscDicomPixels *pixels,
                          const FscMeta *common)
{
  FscMeta *meta = fsc_meta_copy (common);
  g_autofree char *side = fsc_dataset_get_string (
      fsc_frame_attributes_find (frame, FSC_DCM_FRAME_ANATOMY_SEQUENCE), FSC_DCM_FRAME_LATERALITY);

  meta->source_frame = frame->index;
  meta->geometry = fsc_dicom_describe_geometry (frame);
  if (side && !g_str_equal (side, "U"))
    fsc_meta_set_text (meta, FSC_TEXT_LATERALITY, side);
  fsc_dicom_read_shutter (frame, meta);
  if (pixels->model != FSC_MODEL_GREY)
    return meta;
  describe_rescale (frame, pixels, meta);
  describe_windows (frame, pixels, meta);
  if (meta->suv_factor == 0)
    fsc_dicom_describe_value_mappings (frame, pixels, meta);
  return meta;
}
