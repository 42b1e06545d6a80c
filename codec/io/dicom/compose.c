/* A Secondary Capture (PS3.3 A.8) from FscMeta alone. */
#include "codec/io/dicom/graphics.h"

#define SECONDARY_CAPTURE "1.2.840.10008.5.1.4.1.1.7"
#define MULTI_FRAME_BYTE SECONDARY_CAPTURE ".2"
#define MULTI_FRAME_WORD SECONDARY_CAPTURE ".3"
#define MULTI_FRAME_COLOUR SECONDARY_CAPTURE ".4"
#define MAX_LONG_STRING_LENGTH 64

/* What must be present, even where nothing is known. */
static const guint32 required_tags[] = {
  FSC_DCM_STUDY_DATE,    FSC_DCM_STUDY_TIME,          FSC_DCM_ACCESSION_NUMBER,
  FSC_DCM_PATIENT_NAME,  FSC_DCM_PATIENT_ID,          FSC_DCM_REFERRING_PHYSICIAN_NAME,
  FSC_DCM_PATIENT_SEX,   FSC_DCM_PATIENT_BIRTH_DATE,  FSC_DCM_STUDY_ID,
  FSC_DCM_SERIES_NUMBER, FSC_DCM_PATIENT_ORIENTATION, FSC_DCM_LATERALITY,
  FSC_DCM_MANUFACTURER,
};

static void
copy_text (FscDataset *dataset, const FscMeta *meta, FscText which)
{
  if (!meta->texts[which])
    return;

  g_autofree char *text = g_strndup (meta->texts[which], MAX_LONG_STRING_LENGTH);
  const char *end;

  g_utf8_validate (text, -1, &end);
  text[end - text] = '\0';
  fsc_dataset_set_string (dataset, fsc_dicom_text_tags[which],
                          g_strdelimit (text, "\\\t\r\n", ' '));
}

static void
compose_identity (FscDataset *dataset, const FscDicomInstance *instance)
{
  const FscMeta *meta = instance->metas[0];
  const char *grey_class = instance->type.bytes == 1 ? MULTI_FRAME_BYTE : MULTI_FRAME_WORD;
  const char *multi_frame_class = instance->shape->channels == 3 ? MULTI_FRAME_COLOUR : grey_class;
  g_autofree char *uid = fsc_dicom_make_uid ();

  for (gsize i = 0; i < G_N_ELEMENTS (required_tags); i++)
    fsc_dataset_set_string (dataset, required_tags[i], NULL);
  fsc_dataset_set_string (dataset, FSC_DCM_SPECIFIC_CHARACTER_SET, "ISO_IR 192");
  fsc_dataset_set_string (dataset, FSC_DCM_IMAGE_TYPE, "DERIVED\\SECONDARY");
  fsc_dataset_set_string (dataset, FSC_DCM_SOP_CLASS_UID,
                          instance->n_frames > 1 ? multi_frame_class : SECONDARY_CAPTURE);
  fsc_dataset_set_string (dataset, FSC_DCM_SOP_INSTANCE_UID, uid);
  fsc_dataset_set_string (dataset, FSC_DCM_STUDY_INSTANCE_UID, instance->study_uid);
  fsc_dataset_set_string (dataset, FSC_DCM_SERIES_INSTANCE_UID, instance->series_uid);
  fsc_dataset_set_number (dataset, FSC_DCM_INSTANCE_NUMBER, instance->instance_number);
  fsc_dataset_set_string (dataset, FSC_DCM_CONVERSION_TYPE, "WSD");
  fsc_dataset_set_string (dataset, FSC_DCM_MODALITY, "OT");
  copy_text (dataset, meta, FSC_TEXT_MODALITY);
  copy_text (dataset, meta, FSC_TEXT_BODY_PART);
  copy_text (dataset, meta, FSC_TEXT_LATERALITY);
  copy_text (dataset, meta, FSC_TEXT_PATIENT_NAME);
  copy_text (dataset, meta, FSC_TEXT_PATIENT_ID);
  copy_text (dataset, meta, FSC_TEXT_SERIES_DESCRIPTION);
  copy_text (dataset, meta, FSC_TEXT_STUDY_UID);
  copy_text (dataset, meta, FSC_TEXT_BURNED_IN);

  /* A series says nothing of sides where the image does, or where a named body part has none. */
  if (meta->texts[FSC_TEXT_LATERALITY] || meta->texts[FSC_TEXT_BODY_PART])
    fsc_dataset_remove (dataset, FSC_DCM_LATERALITY);
  if (meta->texts[FSC_TEXT_ROW_LETTERS] && meta->texts[FSC_TEXT_COLUMN_LETTERS])
    {
      g_autofree char *letters = g_strjoin ("\\", meta->texts[FSC_TEXT_ROW_LETTERS],
                                            meta->texts[FSC_TEXT_COLUMN_LETTERS], NULL);

      fsc_dataset_set_string (dataset, FSC_DCM_PATIENT_ORIENTATION, letters);
    }
}

static FscDataset *
add_lut (FscDataset *dataset, guint32 tag, const FscLut *lut)
{
  FscDataset *item = fsc_dataset_add_item (dataset, tag);
  gsize count = g_bytes_get_size (lut->entries) / sizeof (guint16);

  fsc_dataset_set_words (item, FSC_DCM_LUT_DESCRIPTOR, lut->first < 0 ? "SS" : "US",
                         (guint16[]){ count, lut->first, lut->bits }, 3);
  fsc_dataset_set_words (item, FSC_DCM_LUT_DATA, "OW", g_bytes_get_data (lut->entries, NULL),
                         count);
  return item;
}

/* Floating-point and 32-bit data go out as their 16-bit samples, the scale in the rescale. */
static void
compose_rescale (FscDataset *dataset, const FscMeta *meta)
{
  const char *units = meta->texts[FSC_TEXT_UNITS] ? meta->texts[FSC_TEXT_UNITS] : "US";

  if (meta->modality_lut.entries)
    {
      fsc_dataset_set_string (add_lut (dataset, FSC_DCM_MODALITY_LUT_SEQUENCE, &meta->modality_lut),
                              FSC_DCM_MODALITY_LUT_TYPE, units);
      return;
    }
  fsc_dataset_set_number (dataset, FSC_DCM_RESCALE_SLOPE,
                          meta->slope * (meta->quantiser.present ? meta->quantiser.step : 1));
  fsc_dataset_set_number (dataset, FSC_DCM_RESCALE_INTERCEPT, fsc_meta_rescale_sample (meta, 0));
  fsc_dataset_set_string (dataset, FSC_DCM_RESCALE_TYPE, units);
}

static void
compose_windows (FscDataset *dataset, const FscMeta *meta)
{
  static const char *const functions[] = {
    [FSC_VOI_LINEAR] = "LINEAR",
    [FSC_VOI_LINEAR_EXACT] = "LINEAR_EXACT",
    [FSC_VOI_SIGMOID] = "SIGMOID",
  };
  const FscVoi *windows = (const FscVoi *)meta->windows->data;
  int count = MIN (meta->windows->len, FSC_MAX_ALTERNATIVES);
  double centres[FSC_MAX_ALTERNATIVES], widths[FSC_MAX_ALTERNATIVES];

  for (guint i = 0; i < meta->voi_luts->len; i++)
    add_lut (dataset, FSC_DCM_VOI_LUT_SEQUENCE, &g_array_index (meta->voi_luts, FscLut, i));
  if (count == 0)
    return;
  for (int i = 0; i < count; i++)
    {
      centres[i] = windows[i].centre;
      widths[i] = windows[i].width;
    }
  fsc_dataset_set_numbers (dataset, FSC_DCM_WINDOW_CENTER, centres, count);
  fsc_dataset_set_numbers (dataset, FSC_DCM_WINDOW_WIDTH, widths, count);
  fsc_dataset_set_string (dataset, FSC_DCM_VOI_LUT_FUNCTION, functions[windows[0].function]);
}

static void
compose_padding (FscDataset *dataset, const FscDicomInstance *instance)
{
  const FscPadding *padding = &instance->metas[0]->padding;
  const char *vr = instance->shape->lowest < 0 ? "SS" : "US";
  gboolean inverted = instance->metas[0]->inverted;

  if (!padding->present)
    return;

  /* The value is the end of the range that is nearer to black. */
  fsc_dataset_set_words (dataset, FSC_DCM_PIXEL_PADDING_VALUE, vr,
                         &(guint16){ inverted ? padding->highest : padding->lowest }, 1);
  if (padding->highest > padding->lowest)
    fsc_dataset_set_words (dataset, FSC_DCM_PIXEL_PADDING_RANGE_LIMIT, vr,
                           &(guint16){ inverted ? padding->lowest : padding->highest }, 1);
}

static void
compose_spacing (FscDataset *holder, const FscGeometry *geometry)
{
  double spacing[] = { geometry->spacing_y, geometry->spacing_x };

  if (geometry->spacing_kind == FSC_SPACING_PATIENT)
    fsc_dataset_set_numbers (holder, FSC_DCM_PIXEL_SPACING, spacing, 2);
  else if (geometry->spacing_kind == FSC_SPACING_DETECTOR)
    fsc_dataset_set_numbers (holder, FSC_DCM_NOMINAL_SCANNED_PIXEL_SPACING, spacing, 2);
  else if (geometry->spacing_kind == FSC_SPACING_ASPECT)
    fsc_dicom_set_aspect (holder, geometry);
}

static void
compose_orientation (FscDataset *holder, const FscGeometry *geometry)
{
  double cosines[6];

  memcpy (cosines, geometry->along_row, sizeof geometry->along_row);
  memcpy (cosines + 3, geometry->along_column, sizeof geometry->along_column);
  fsc_dataset_set_numbers (holder, FSC_DCM_IMAGE_ORIENTATION_PATIENT, cosines, 6);
}

static void
compose_single_frame (FscDataset *dataset, const FscGeometry *geometry)
{
  if (!geometry->has_position || !geometry->has_orientation)
    return;
  compose_orientation (dataset, geometry);
  fsc_dataset_set_numbers (dataset, FSC_DCM_IMAGE_POSITION_PATIENT, geometry->position, 3);
  fsc_dataset_set_string (dataset, FSC_DCM_SLICE_THICKNESS, NULL);
  if (geometry->thickness > 0)
    fsc_dataset_set_number (dataset, FSC_DCM_SLICE_THICKNESS, geometry->thickness);
}

/* A volume's slices get their places from functional groups. */
static void
compose_functional_groups (FscDataset *dataset, const FscDicomInstance *instance)
{
  const FscGeometry *first = &instance->metas[0]->geometry;
  FscDataset *shared = fsc_dataset_add_item (dataset, FSC_DCM_SHARED_FUNCTIONAL_GROUPS_SEQUENCE);
  FscDataset *measures = fsc_dataset_add_item (shared, FSC_DCM_PIXEL_MEASURES_SEQUENCE);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *date = g_date_time_format (now, "%Y%m%d");
  g_autofree char *time = g_date_time_format (now, "%H%M%S");

  fsc_dataset_set_string (dataset, FSC_DCM_CONTENT_DATE, date);
  fsc_dataset_set_string (dataset, FSC_DCM_CONTENT_TIME, time);
  compose_spacing (measures, first);
  fsc_dataset_set_number (measures, FSC_DCM_SLICE_THICKNESS,
                          first->thickness > 0 ? first->thickness : 1);
  for (int i = 0; i < instance->n_frames; i++)
    {
      const FscGeometry *geometry = &instance->metas[i]->geometry;
      FscDataset *own
          = fsc_dataset_add_item (dataset, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
      int per_volume = instance->metas[i]->dimensions.slices;
      int volume = per_volume > 0 ? i / per_volume : 0;

      fsc_dataset_set_number (fsc_dataset_add_item (own, FSC_DCM_FRAME_CONTENT_SEQUENCE),
                              FSC_DCM_TEMPORAL_POSITION_INDEX, volume + 1);
      compose_orientation (fsc_dataset_add_item (own, FSC_DCM_PLANE_ORIENTATION_SEQUENCE),
                           geometry);
      fsc_dataset_set_numbers (fsc_dataset_add_item (own, FSC_DCM_PLANE_POSITION_SEQUENCE),
                               FSC_DCM_IMAGE_POSITION_PATIENT, geometry->position, 3);
    }
}

static void
compose_multi_frame (FscDataset *dataset, const FscDicomInstance *instance)
{
  const FscMeta *meta = instance->metas[0];
  g_autofree double *pages = g_new (double, instance->n_frames);

  fsc_dataset_set_number (dataset, FSC_DCM_NUMBER_OF_FRAMES, instance->n_frames);
  if (!meta->texts[FSC_TEXT_BURNED_IN])
    fsc_dataset_set_string (dataset, FSC_DCM_BURNED_IN_ANNOTATION, "NO");
  if (instance->shape->channels == 1 && !meta->inverted)
    fsc_dataset_set_string (dataset, FSC_DCM_PRESENTATION_LUT_SHAPE, "IDENTITY");
  if (meta->geometry.has_position && meta->geometry.has_orientation)
    compose_functional_groups (dataset, instance);
  if (meta->frame_time_ms > 0)
    {
      fsc_dataset_set_string (dataset, FSC_DCM_FRAME_INCREMENT_POINTER, "(0018,1063)");
      fsc_dataset_set_number (dataset, FSC_DCM_FRAME_TIME, meta->frame_time_ms);
      return;
    }
  for (int i = 0; i < instance->n_frames; i++)
    pages[i] = i + 1;
  fsc_dataset_set_string (dataset, FSC_DCM_FRAME_INCREMENT_POINTER, "(0018,2001)");
  fsc_dataset_set_numbers (dataset, FSC_DCM_PAGE_NUMBER_VECTOR, pages, instance->n_frames);
}

void
fsc_dicom_compose (FscDataset *dataset, const FscDicomInstance *instance)
{
  const FscMeta *meta = instance->metas[0];
  const FscShape *shape = instance->shape;
  gboolean is_8_bit = instance->type.bytes == 1;
  int bits = g_bit_storage (MAX (shape->highest, -shape->lowest - 1)) + (shape->lowest < 0);

  bits = is_8_bit ? 8 : MIN (bits, 16);
  compose_identity (dataset, instance);
  fsc_dataset_set_string (dataset, FSC_DCM_PHOTOMETRIC_INTERPRETATION,
                          meta->inverted ? "MONOCHROME1" : "MONOCHROME2");
  fsc_dataset_set_number (dataset, FSC_DCM_BITS_STORED, bits);
  fsc_dataset_set_number (dataset, FSC_DCM_HIGH_BIT, bits - 1);
  if (shape->channels == 1)
    {
      compose_rescale (dataset, meta);
      compose_windows (dataset, meta);
      compose_padding (dataset, instance);
    }
  compose_spacing (dataset, &meta->geometry);
  if (meta->geometry.has_position && meta->geometry.has_orientation)
    {
      fsc_dataset_set_string (dataset, FSC_DCM_FRAME_OF_REFERENCE_UID,
                              instance->frame_of_reference_uid);
      copy_text (dataset, meta, FSC_TEXT_FRAME_OF_REFERENCE_UID);
      fsc_dataset_set_string (dataset, FSC_DCM_POSITION_REFERENCE_INDICATOR, NULL);
    }
  if (instance->n_frames > 1)
    compose_multi_frame (dataset, instance);
  else
    compose_single_frame (dataset, &meta->geometry);
  fsc_dicom_write_graphics (dataset, instance);
  fsc_dicom_mark_lossy (dataset, meta);
  fsc_dicom_describe_derivation (dataset, meta);
}
