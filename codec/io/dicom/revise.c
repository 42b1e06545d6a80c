/* Brings the source's attributes in line with frames that were picked out, compressed with loss,
 * cropped or scaled (PS3.3 C.7.6.1.1.5). */
#include <math.h>

#include "codec/base/limits.h"
#include "codec/io/dicom/graphics.h"

#define MAX_SHORT_TEXT_LENGTH 1024
#define ASPECT_DENOMINATOR 10000
#define ENHANCED_MR "1.2.840.10008.5.1.4.1.1.4.1"
#define UNKNOWN_METHOD "UNKNOWN"

typedef struct
{
  guint32 first, last;
} TagRange;

/* What summarises the pixel values, or is a picture of them. */
static const TagRange value_tags[] = {
  { FSC_DCM_SMALLEST_IMAGE_PIXEL_VALUE, FSC_DCM_LARGEST_PIXEL_VALUE_IN_SERIES },
  { FSC_DCM_ICON_IMAGE_SEQUENCE, FSC_DCM_ICON_IMAGE_SEQUENCE },
};

/* How an enhanced MR image was acquired, which validators refuse in a derived one. */
static const TagRange pulse_sequence_tags[] = {
  { FSC_DCM_MR_ACQUISITION_TYPE, FSC_DCM_MR_ACQUISITION_TYPE },
  { FSC_DCM_PULSE_SEQUENCE_NAME, FSC_DCM_PULSE_SEQUENCE_NAME },
  { FSC_DCM_ECHO_PULSE_SEQUENCE, FSC_DCM_ECHO_PULSE_SEQUENCE },
  { FSC_DCM_MULTIPLE_SPIN_ECHO, FSC_DCM_TIME_OF_FLIGHT_CONTRAST },
  { FSC_DCM_STEADY_STATE_PULSE_SEQUENCE, FSC_DCM_ECHO_PLANAR_PULSE_SEQUENCE },
  { FSC_DCM_SATURATION_RECOVERY, FSC_DCM_SPECTRALLY_SELECTED_SUPPRESSION },
  { FSC_DCM_OVERSAMPLING_PHASE, FSC_DCM_OVERSAMPLING_PHASE },
  { FSC_DCM_GEOMETRY_OF_K_SPACE_TRAVERSAL, FSC_DCM_RECTILINEAR_PHASE_ENCODE_REORDERING },
  { FSC_DCM_NUMBER_OF_K_SPACE_TRAJECTORIES, FSC_DCM_COVERAGE_OF_K_SPACE },
  { FSC_DCM_BULK_MOTION_COMPENSATION_TECHNIQUE, FSC_DCM_BULK_MOTION_SIGNAL_SOURCE },
};

static const guint32 spacing_tags[] = {
  FSC_DCM_PIXEL_SPACING,
  FSC_DCM_IMAGER_PIXEL_SPACING,
  FSC_DCM_NOMINAL_SCANNED_PIXEL_SPACING,
  FSC_DCM_IMAGE_PLANE_PIXEL_SPACING,
};

/* Attributes with a value for each frame. */
static const guint32 frame_vector_tags[] = {
  FSC_DCM_FRAME_TIME_VECTOR,        FSC_DCM_PAGE_NUMBER_VECTOR,
  FSC_DCM_FRAME_LABEL_VECTOR,       FSC_DCM_SLICE_LOCATION_VECTOR,
  FSC_DCM_GRID_FRAME_OFFSET_VECTOR, FSC_DCM_ENERGY_WINDOW_VECTOR,
  FSC_DCM_DETECTOR_VECTOR,          FSC_DCM_PHASE_VECTOR,
  FSC_DCM_ROTATION_VECTOR,          FSC_DCM_RR_INTERVAL_VECTOR,
  FSC_DCM_TIME_SLOT_VECTOR,         FSC_DCM_SLICE_VECTOR,
  FSC_DCM_ANGULAR_VIEW_VECTOR,      FSC_DCM_TIME_SLICE_VECTOR,
};

/* The functional groups that repeat Image Type for a frame. */
static const guint32 frame_type_groups[] = {
  FSC_DCM_CT_IMAGE_FRAME_TYPE_SEQUENCE,
  FSC_DCM_MR_IMAGE_FRAME_TYPE_SEQUENCE,
  FSC_DCM_PET_FRAME_TYPE_SEQUENCE,
  FSC_DCM_XRAY_3D_FRAME_TYPE_SEQUENCE,
  FSC_DCM_FRAME_PIXEL_DATA_PROPERTIES_SEQUENCE,
};

static void
remove_ranges (FscDataset *dataset, const TagRange *ranges, gsize count)
{
  for (gsize i = 0; i < count; i++)
    fsc_dataset_remove_range (dataset, ranges[i].first, ranges[i].last);
}

void
fsc_dicom_mark_lossy (FscDataset *dataset, const FscMeta *meta)
{
  g_autoptr (GArray) ratios = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GString) methods = g_string_new (NULL);

  if (meta->lossy_steps->len == 0)
    return;
  fsc_dataset_set_string (dataset, FSC_DCM_LOSSY_IMAGE_COMPRESSION, "01");
  for (guint i = 0; i < meta->lossy_steps->len; i++)
    {
      const FscLossyStep *step = &g_array_index (meta->lossy_steps, FscLossyStep, i);
      double ratio = round (step->ratio * 1e3) / 1e3;

      if (ratio > 0)
        g_array_append_val (ratios, ratio);
      if (ratio > 0 || *step->method)
        g_string_append_printf (methods, "%s%s", methods->len > 0 ? "\\" : "",
                                *step->method ? step->method : UNKNOWN_METHOD);
    }
  if (ratios->len > 0)
    fsc_dataset_set_numbers (dataset, FSC_DCM_LOSSY_IMAGE_COMPRESSION_RATIO,
                             (const double *)ratios->data, ratios->len);
  if (methods->len > 0)
    fsc_dataset_set_string (dataset, FSC_DCM_LOSSY_IMAGE_COMPRESSION_METHOD, methods->str);
}

void
fsc_dicom_describe_derivation (FscDataset *dataset, const FscMeta *meta)
{
  if (!meta->texts[FSC_TEXT_DERIVATION])
    return;

  /* ASCII is part of every character set that the file may be in. */
  g_autofree char *ours = g_str_to_ascii (meta->texts[FSC_TEXT_DERIVATION], "C");
  g_autofree char *earlier = fsc_dataset_get_string (dataset, FSC_DCM_DERIVATION_DESCRIPTION);
  g_autofree char *both = earlier ? g_strjoin ("; ", earlier, ours, NULL) : NULL;

  fsc_dataset_set_string (dataset, FSC_DCM_DERIVATION_DESCRIPTION,
                          both && strlen (both) <= MAX_SHORT_TEXT_LENGTH ? both : ours);
}

void
fsc_dicom_set_aspect (FscDataset *dataset, const FscGeometry *geometry)
{
  double height = round (geometry->spacing_y / geometry->spacing_x * ASPECT_DENOMINATOR);

  fsc_dataset_set_numbers (dataset, FSC_DCM_PIXEL_ASPECT_RATIO,
                           (double[]){ CLAMP (height, 1, G_MAXINT), ASPECT_DENOMINATOR }, 2);
}

static void
scale_spacings (FscDataset *holder, const double factors[2])
{
  for (gsize i = 0; i < G_N_ELEMENTS (spacing_tags); i++)
    {
      double spacing[2];

      if (fsc_dataset_get_vector (holder, spacing_tags[i], spacing, 2))
        fsc_dataset_set_numbers (holder, spacing_tags[i],
                                 (double[]){ spacing[0] * factors[0], spacing[1] * factors[1] }, 2);
    }
}

/* `groups` is the shared functional groups, those of a frame, or NULL. */
static void
scale_group_spacings (FscDataset *groups, const double factors[2])
{
  scale_spacings (fsc_dataset_get_item (groups, FSC_DCM_PIXEL_MEASURES_SEQUENCE), factors);
  scale_spacings (fsc_dataset_get_item (groups, FSC_DCM_FRAME_PIXEL_DATA_PROPERTIES_SEQUENCE),
                  factors);
}

static void
revise_spacing (const FscFrameAttributes *first, const FscMeta *meta)
{
  const FscGeometry *now = &meta->geometry;
  g_autofree FscDataset **groups
      = fsc_dataset_get_items (first->top, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
  double factors[] = { meta->grid.step_y, meta->grid.step_x };

  scale_spacings (first->top, factors);
  scale_group_spacings (first->shared, factors);
  for (FscDataset **own = groups; *own; own++)
    scale_group_spacings (*own, factors);
  if (now->spacing_kind == FSC_SPACING_ASPECT)
    fsc_dicom_set_aspect (first->top, now);

  /* One spacing is true only of a crop that lies within one ultrasound picture. */
  if (meta->ultrasound_regions->len > 0 && now->spacing_kind == FSC_SPACING_PATIENT)
    fsc_dataset_set_numbers (first->top, FSC_DCM_PIXEL_SPACING,
                             (double[]){ now->spacing_y, now->spacing_x }, 2);
  else if (meta->ultrasound_regions->len > 0)
    fsc_dataset_remove (first->top, FSC_DCM_PIXEL_SPACING);
}

/* Each position that the file states, it states for the first frame that it applies to. */
static void
revise_positions (FscFrameAttributes frame, const FscDicomInstance *instance)
{
  g_autofree FscDataset **groups
      = fsc_dataset_get_items (frame.top, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
  FscDataset *previous = NULL;

  for (int i = 0; i < instance->n_frames && (i == 0 || frame.own); i++)
    {
      const FscGeometry *geometry = &instance->metas[i]->geometry;

      frame.own = groups[i];

      FscDataset *holder = fsc_frame_attributes_find_position (&frame);
      FscGeometry was = fsc_dicom_describe_geometry (&frame);
      double stated[3];

      /* An NM volume states the position of its first slice, also where that was left out. */
      if (geometry->has_position && holder != previous
          && fsc_dataset_get_vector (holder, FSC_DCM_IMAGE_POSITION_PATIENT, stated, 3))
        {
          for (int axis = 0; axis < 3; axis++)
            stated[axis] = geometry->position[axis] + (stated[axis] - was.position[axis]);
          fsc_dataset_set_numbers (holder, FSC_DCM_IMAGE_POSITION_PATIENT, stated, 3);
        }
      previous = holder;
    }
}

static void
keep_values (FscDataset *dataset, guint32 tag, const gboolean *keep, int count)
{
  g_auto (GStrv) values = fsc_dataset_get_strings (dataset, tag);
  g_autoptr (GString) kept = g_string_new (NULL);

  if (g_strv_length (values) != (guint)count)
    return;
  for (int i = 0; i < count; i++)
    if (keep[i])
      g_string_append_printf (kept, "%s%s", kept->len > 0 ? "\\" : "", values[i]);
  fsc_dataset_set_string (dataset, tag, kept->str);
}

/* A dose grid's offsets count from the position of its first plane. */
static void
rebase_frame_offsets (FscDataset *dataset)
{
  g_autoptr (GArray) offsets = fsc_dataset_get_numbers (dataset, FSC_DCM_GRID_FRAME_OFFSET_VECTOR);
  double *values = (double *)offsets->data;

  for (int i = (int)offsets->len - 1; i >= 0; i--)
    values[i] -= values[0];
  if (offsets->len > 1)
    fsc_dataset_set_numbers (dataset, FSC_DCM_GRID_FRAME_OFFSET_VECTOR, values, offsets->len);
  else if (offsets->len == 1)
    {
      fsc_dataset_remove (dataset, FSC_DCM_GRID_FRAME_OFFSET_VECTOR);
      fsc_dataset_remove_range (dataset, FSC_DCM_NUMBER_OF_FRAMES, FSC_DCM_FRAME_INCREMENT_POINTER);
    }
}

/* In NM the tag after a vector holds its highest value, and the next a sequence of so many items.
 */
static void
revise_nm_count (FscDataset *dataset, guint32 vector_tag)
{
  g_autoptr (GArray) vector = fsc_dataset_get_numbers (dataset, vector_tag);
  int highest = 0;

  for (guint i = 0; i < vector->len; i++)
    highest = (int)fmin (fmax (highest, g_array_index (vector, double, i)), G_MAXUINT16);
  if (highest == 0 || !fsc_dataset_has (dataset, vector_tag + 1))
    return;

  g_autofree gboolean *keep = g_new (gboolean, highest);

  for (int i = 0; i < highest; i++)
    keep[i] = TRUE;
  fsc_dataset_set_number (dataset, vector_tag + 1, highest);
  fsc_dataset_keep_items (dataset, vector_tag + 2, keep, highest);
}

static void
keep_frames (FscDataset *dataset, const FscDicomInstance *instance, int n_source_frames)
{
  g_autofree gboolean *keep = g_new0 (gboolean, n_source_frames);

  for (int i = 0; i < instance->n_frames; i++)
    if (instance->metas[i]->source_frame < n_source_frames)
      keep[instance->metas[i]->source_frame] = TRUE;
  fsc_dataset_keep_items (dataset, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE, keep,
                          n_source_frames);
  for (gsize i = 0; i < G_N_ELEMENTS (frame_vector_tags); i++)
    {
      keep_values (dataset, frame_vector_tags[i], keep, n_source_frames);
      if (frame_vector_tags[i] >= FSC_DCM_ENERGY_WINDOW_VECTOR
          && frame_vector_tags[i] <= FSC_DCM_SLICE_VECTOR)
        revise_nm_count (dataset, frame_vector_tags[i]);
    }
  fsc_dataset_set_number (dataset, FSC_DCM_NUMBER_OF_FRAMES, instance->n_frames);
  rebase_frame_offsets (dataset);
}

static void
set_derived (FscDataset *holder, guint32 tag)
{
  g_autofree char *type = fsc_dataset_get_string (holder, tag);
  const char *rest = type ? strchr (type, '\\') : NULL;
  g_autofree char *derived = g_strconcat ("DERIVED", rest ? rest : "\\SECONDARY", NULL);

  fsc_dataset_set_string (holder, tag, derived);
}

static void
set_frames_derived (FscDataset *dataset, guint32 groups_tag)
{
  g_autofree FscDataset **groups = fsc_dataset_get_items (dataset, groups_tag);

  for (FscDataset **each = groups; *each; each++)
    for (gsize i = 0; i < G_N_ELEMENTS (frame_type_groups); i++)
      {
        FscDataset *holder = fsc_dataset_get_item (*each, frame_type_groups[i]);

        if (fsc_dataset_has (holder, FSC_DCM_FRAME_TYPE))
          set_derived (holder, FSC_DCM_FRAME_TYPE);
      }
}

static void
refer_to_source (FscDataset *dataset)
{
  g_autofree char *uid = fsc_dataset_get_string (dataset, FSC_DCM_SOP_INSTANCE_UID);

  fsc_dataset_remove (dataset, FSC_DCM_SOURCE_IMAGE_SEQUENCE);
  /* Some anonymisers leave a hash there, which no valid file can cite. */
  if (!uid || !g_regex_match_simple ("^[012](\\.(0|[1-9][0-9]*))+$", uid, 0, 0))
    return;

  g_autofree char *class = fsc_dataset_get_string (dataset, FSC_DCM_SOP_CLASS_UID);
  FscDataset *item = fsc_dataset_add_item (dataset, FSC_DCM_SOURCE_IMAGE_SEQUENCE);

  fsc_dataset_set_string (item, FSC_DCM_REFERENCED_SOP_CLASS_UID, class);
  fsc_dataset_set_string (item, FSC_DCM_REFERENCED_SOP_INSTANCE_UID, uid);
}

static void
become_new_instance (FscDataset *dataset, const FscDicomInstance *instance)
{
  g_autofree char *uid = fsc_dicom_make_uid ();

  refer_to_source (dataset);
  fsc_dataset_set_string (dataset, FSC_DCM_SOP_INSTANCE_UID, uid);
  fsc_dataset_set_string (dataset, FSC_DCM_SERIES_INSTANCE_UID, instance->series_uid);
  set_derived (dataset, FSC_DCM_IMAGE_TYPE);
  set_frames_derived (dataset, FSC_DCM_SHARED_FUNCTIONAL_GROUPS_SEQUENCE);
  set_frames_derived (dataset, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
  remove_ranges (dataset, value_tags, G_N_ELEMENTS (value_tags));
  if (fsc_dataset_has_code (dataset, FSC_DCM_SOP_CLASS_UID, ENHANCED_MR))
    remove_ranges (dataset, pulse_sequence_tags, G_N_ELEMENTS (pulse_sequence_tags));
  if (!instance->metas[0]->padding.present)
    fsc_dataset_remove_range (dataset, FSC_DCM_PIXEL_PADDING_VALUE,
                              FSC_DCM_PIXEL_PADDING_RANGE_LIMIT);
  fsc_dicom_describe_derivation (dataset, instance->metas[0]);
}

static gboolean
has_overlays_by_frame (FscDataset *dataset)
{
  for (int i = 0; i < FSC_N_OVERLAY_GROUPS; i++)
    if (fsc_dataset_has (
            dataset, fsc_overlay_tag (fsc_overlay_group (i), FSC_DCM_NUMBER_OF_FRAMES_IN_OVERLAY)))
      return TRUE;
  return FALSE;
}

void
fsc_dicom_revise (FscDataset *dataset, const FscDicomInstance *instance)
{
  const FscMeta *meta = instance->metas[0];
  int n_source_frames = fsc_dataset_get_int (dataset, FSC_DCM_NUMBER_OF_FRAMES, 1);
  gboolean is_part = !instance->tiling && n_source_frames > instance->n_frames
                     && n_source_frames <= FSC_MAX_FRAMES;
  gboolean is_resized
      = !instance->tiling
        && (fsc_dataset_get_int (dataset, FSC_DCM_COLUMNS, 0) != instance->shape->width
            || fsc_dataset_get_int (dataset, FSC_DCM_ROWS, 0) != instance->shape->height
            || meta->grid.step_x != 1 || meta->grid.step_y != 1);
  gboolean is_derived = is_part || is_resized || meta->texts[FSC_TEXT_DERIVATION];

  if (is_derived || !fsc_dataset_has_code (dataset, FSC_DCM_LOSSY_IMAGE_COMPRESSION, "01"))
    fsc_dicom_mark_lossy (dataset, meta);
  if (!is_derived)
    return;
  if (is_part)
    keep_frames (dataset, instance, n_source_frames);
  become_new_instance (dataset, instance);
  if (instance->tiling)
    return;

  FscFrameAttributes first = {
    dataset,
    fsc_dataset_get_item (dataset, FSC_DCM_SHARED_FUNCTIONAL_GROUPS_SEQUENCE),
    fsc_dataset_get_item (dataset, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE),
  };
  FscGeometry was = fsc_dicom_describe_geometry (&first);
  const FscGeometry *now = &meta->geometry;

  if (is_resized)
    {
      fsc_dicom_write_graphics (dataset, instance);
      revise_spacing (&first, meta);
    }
  else if (is_part && has_overlays_by_frame (dataset))
    fsc_dicom_write_overlays (dataset, instance);
  if (was.position[0] != now->position[0] || was.position[1] != now->position[1]
      || was.position[2] != now->position[2])
    revise_positions (first, instance);
}
