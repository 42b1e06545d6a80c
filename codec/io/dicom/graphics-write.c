#include <math.h>

#include "codec/base/limits.h"
#include "codec/io/dicom/graphics.h"

/* The first column, from 0, whose centre lies at or past the source's edge `x`; and so for rows. */
static double
find_column (const FscSourceGrid *grid, double x)
{
  return CLAMP (ceil ((x - grid->x) / grid->step_x - 0.5), -FSC_MAX_PIXELS, FSC_MAX_PIXELS);
}

static double
find_row (const FscSourceGrid *grid, double y)
{
  return CLAMP (ceil ((y - grid->y) / grid->step_y - 0.5), -FSC_MAX_PIXELS, FSC_MAX_PIXELS);
}

/* A pixel of the source as DICOM's row and column, from 1. */
static void
append_point (GArray *numbers, const FscSourceGrid *grid, double x, double y)
{
  double point[] = { find_row (grid, y + 0.5 - grid->step_y / 2) + 1,
                     find_column (grid, x + 0.5 - grid->step_x / 2) + 1 };

  g_array_append_vals (numbers, point, 2);
}

static void
write_shutter (FscDataset *holder, const FscMeta *meta)
{
  const FscShutter *shutter = &meta->shutter;
  const FscSourceGrid *grid = &meta->grid;
  g_autoptr (GString) shapes = g_string_new (NULL);
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (double));

  fsc_dataset_remove_range (holder, FSC_DCM_SHUTTER_SHAPE, FSC_DCM_SHUTTER_OVERLAY_GROUP);
  if (shutter->has_rectangle)
    {
      g_string_append (shapes, "\\RECTANGULAR");
      fsc_dataset_set_number (holder, FSC_DCM_SHUTTER_LEFT_VERTICAL_EDGE,
                              find_column (grid, shutter->left) + 1);
      fsc_dataset_set_number (holder, FSC_DCM_SHUTTER_RIGHT_VERTICAL_EDGE,
                              find_column (grid, shutter->right + 1.0));
      fsc_dataset_set_number (holder, FSC_DCM_SHUTTER_UPPER_HORIZONTAL_EDGE,
                              find_row (grid, shutter->top) + 1);
      fsc_dataset_set_number (holder, FSC_DCM_SHUTTER_LOWER_HORIZONTAL_EDGE,
                              find_row (grid, shutter->bottom + 1.0));
    }
  if (shutter->has_circle)
    {
      g_string_append (shapes, "\\CIRCULAR");
      append_point (points, grid, shutter->centre_x, shutter->centre_y);
      fsc_dataset_set_numbers (holder, FSC_DCM_CENTER_OF_CIRCULAR_SHUTTER, (double *)points->data,
                               2);
      fsc_dataset_set_number (holder, FSC_DCM_RADIUS_OF_CIRCULAR_SHUTTER,
                              fmin (round (shutter->radius / grid->step_x), G_MAXINT));
    }
  if (shutter->polygon)
    {
      gsize size;
      const gint32 *vertices = g_bytes_get_data (shutter->polygon, &size);

      g_string_append (shapes, "\\POLYGONAL");
      g_array_set_size (points, 0);
      for (gsize i = 0; i < size / sizeof *vertices; i += 2)
        append_point (points, grid, vertices[i], vertices[i + 1]);
      fsc_dataset_set_numbers (holder, FSC_DCM_VERTICES_OF_THE_POLYGONAL_SHUTTER,
                               (double *)points->data, points->len);
    }
  for (guint i = 0; i < meta->overlays->len; i++)
    if (g_array_index (meta->overlays, FscOverlayPlane, i).is_shutter)
      {
        g_string_assign (shapes, "\\BITMAP");
        fsc_dataset_set_number (holder, FSC_DCM_SHUTTER_OVERLAY_GROUP,
                                g_array_index (meta->overlays, FscOverlayPlane, i).group);
      }
  if (shapes->len == 0)
    return;
  fsc_dataset_set_string (holder, FSC_DCM_SHUTTER_SHAPE, shapes->str + 1);
  fsc_dataset_set_number (holder, FSC_DCM_SHUTTER_PRESENTATION_VALUE, shutter->level * 0x101);
}

static void
write_shutters (FscDataset *dataset, const FscDicomInstance *instance)
{
  g_autofree FscDataset **groups
      = fsc_dataset_get_items (dataset, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
  FscFrameAttributes frame
      = { dataset, fsc_dataset_get_item (dataset, FSC_DCM_SHARED_FUNCTIONAL_GROUPS_SEQUENCE) };
  FscDataset *previous = NULL;

  for (int i = 0; i < instance->n_frames && (i == 0 || frame.own); i++)
    {
      frame.own = groups[i];

      FscDataset *holder
          = fsc_frame_attributes_find (&frame, FSC_DCM_FRAME_DISPLAY_SHUTTER_SEQUENCE);

      if (holder != previous)
        write_shutter (holder, instance->metas[i]);
      previous = holder;
    }
}

static const FscOverlayPlane *
find_plane (const FscMeta *meta, int group)
{
  for (guint i = 0; i < meta->overlays->len; i++)
    if (g_array_index (meta->overlays, FscOverlayPlane, i).group == group)
      return &g_array_index (meta->overlays, FscOverlayPlane, i);
  return NULL;
}

/* The planes of all frames in `group`, each of the frames' size; NULL where no frame has one. */
static guint16 *
draw_planes (const FscDicomInstance *instance, int group, gsize n_words)
{
  const FscShape *shape = instance->shape;
  guint16 *words = NULL;

  for (int i = 0; i < instance->n_frames; i++)
    {
      const FscOverlayPlane *plane = find_plane (instance->metas[i], group);
      const FscSourceGrid *grid = &instance->metas[i]->grid;
      gsize at = i * fsc_shape_get_area (shape);

      if (plane && !words)
        words = g_new0 (guint16, n_words);
      for (int y = 0; plane && y < shape->height; y++)
        for (int x = 0; x < shape->width; x++, at++)
          words[at / 16] |= fsc_overlay_plane_marks (plane, fsc_source_grid_get_column (grid, x),
                                                     fsc_source_grid_get_row (grid, y))
                            << at % 16;
    }
  return words;
}

static void
write_overlay (FscDataset *dataset, const FscDicomInstance *instance, int group)
{
  gsize n_words = (fsc_shape_get_area (instance->shape) * instance->n_frames + 15) / 16;
  g_autofree guint16 *words = draw_planes (instance, group, n_words);

  if (!words)
    {
      fsc_dataset_remove_range (dataset, fsc_overlay_tag (group, 0),
                                fsc_overlay_tag (group, G_MAXUINT16));
      return;
    }
  if (!fsc_dataset_has (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_TYPE)))
    fsc_dataset_set_string (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_TYPE), "G");
  fsc_dataset_set_number (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_ROWS),
                          instance->shape->height);
  fsc_dataset_set_number (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_COLUMNS),
                          instance->shape->width);
  fsc_dataset_set_string (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_ORIGIN), "1\\1");
  fsc_dataset_set_number (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_BITS_ALLOCATED), 1);
  fsc_dataset_set_number (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_BIT_POSITION), 0);
  fsc_dataset_set_words (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_DATA), "OW", words,
                         n_words);
  fsc_dataset_remove_range (dataset, fsc_overlay_tag (group, FSC_DCM_ROI_AREA),
                            fsc_overlay_tag (group, FSC_DCM_ROI_STANDARD_DEVIATION));
  fsc_dataset_remove (dataset, fsc_overlay_tag (group, FSC_DCM_IMAGE_FRAME_ORIGIN));
  fsc_dataset_remove (dataset, fsc_overlay_tag (group, FSC_DCM_NUMBER_OF_FRAMES_IN_OVERLAY));
  if (instance->n_frames > 1)
    fsc_dataset_set_number (dataset, fsc_overlay_tag (group, FSC_DCM_NUMBER_OF_FRAMES_IN_OVERLAY),
                            instance->n_frames);
}

/* These count from a region's corner, or scale with its pixels. */
static void
scale_value (FscDataset *item, guint32 tag, double shift, double factor, gboolean is_whole)
{
  double value;

  if (fsc_dataset_get_vector (item, tag, &value, 1))
    fsc_dataset_set_number (item, tag, is_whole ? round (value * factor + shift) : value * factor);
}

/* FALSE where nothing of the region is left. */
static gboolean
move_region (FscDataset *dataset, FscDataset *item, const FscSourceGrid *grid,
             const FscShape *shape)
{
  FscRect place;

  if (!fsc_dicom_place_ultrasound_region (dataset, item, &place))
    return FALSE;

  double x = find_column (grid, place.x), y = find_row (grid, place.y);
  double left = fmax (x, 0),
         right = fmin (find_column (grid, place.x + place.width), shape->width) - 1;
  double top = fmax (y, 0),
         bottom = fmin (find_row (grid, place.y + place.height), shape->height) - 1;

  if (left >= right || top >= bottom)
    return FALSE;
  fsc_dataset_set_number (item, FSC_DCM_REGION_LOCATION_MIN_X0, left);
  fsc_dataset_set_number (item, FSC_DCM_REGION_LOCATION_MIN_Y0, top);
  fsc_dataset_set_number (item, FSC_DCM_REGION_LOCATION_MAX_X1, right);
  fsc_dataset_set_number (item, FSC_DCM_REGION_LOCATION_MAX_Y1, bottom);
  scale_value (item, FSC_DCM_REFERENCE_PIXEL_X0, x - left, 1 / grid->step_x, TRUE);
  scale_value (item, FSC_DCM_REFERENCE_PIXEL_Y0, y - top, 1 / grid->step_y, TRUE);
  scale_value (item, FSC_DCM_PHYSICAL_DELTA_X, 0, grid->step_x, FALSE);
  scale_value (item, FSC_DCM_PHYSICAL_DELTA_Y, 0, grid->step_y, FALSE);
  fsc_dataset_remove_range (item, FSC_DCM_DOPPLER_SAMPLE_VOLUME_X_POSITION_RETIRED,
                            FSC_DCM_TM_LINE_POSITION_Y1);
  return TRUE;
}

static void
move_regions (FscDataset *dataset, const FscDicomInstance *instance)
{
  g_autofree FscDataset **items
      = fsc_dataset_get_items (dataset, FSC_DCM_SEQUENCE_OF_ULTRASOUND_REGIONS);
  gboolean keep[FSC_MAX_ALTERNATIVES] = { 0 };

  for (int i = 0; i < FSC_MAX_ALTERNATIVES && items[i]; i++)
    keep[i] = move_region (dataset, items[i], &instance->metas[0]->grid, instance->shape);
  fsc_dataset_keep_items (dataset, FSC_DCM_SEQUENCE_OF_ULTRASOUND_REGIONS, keep,
                          FSC_MAX_ALTERNATIVES);
  if (!fsc_dataset_get_item (dataset, FSC_DCM_SEQUENCE_OF_ULTRASOUND_REGIONS))
    fsc_dataset_remove (dataset, FSC_DCM_SEQUENCE_OF_ULTRASOUND_REGIONS);
}

/* Pairs of a row and a column. */
static void
move_points (FscDataset *holder, guint32 tag, const FscSourceGrid *grid)
{
  g_autoptr (GArray) stated = fsc_dataset_get_numbers (holder, tag);
  g_autoptr (GArray) moved = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint i = 0; i + 1 < stated->len; i += 2)
    append_point (moved, grid, g_array_index (stated, double, i + 1) - 1,
                  g_array_index (stated, double, i) - 1);
  if (moved->len > 0)
    fsc_dataset_set_numbers (holder, tag, (double *)moved->data, moved->len);
}

/* An edge is the nearest column or row that is obscured, from 1, and lies just outside the image
 * where it cannot be seen (C.8.7.3.1.1). `holder` may be NULL. */
static void
move_collimator (FscDataset *holder, const FscSourceGrid *grid, const FscShape *shape)
{
  for (int i = 0; i < 4; i++)
    {
      static const guint32 tags[] = {
        FSC_DCM_COLLIMATOR_LEFT_VERTICAL_EDGE,
        FSC_DCM_COLLIMATOR_RIGHT_VERTICAL_EDGE,
        FSC_DCM_COLLIMATOR_UPPER_HORIZONTAL_EDGE,
        FSC_DCM_COLLIMATOR_LOWER_HORIZONTAL_EDGE,
      };
      int is_row = i / 2, is_far = i % 2;
      double edge;

      if (!fsc_dataset_get_vector (holder, tags[i], &edge, 1))
        continue;
      edge = (is_row ? find_row : find_column) (grid, edge - is_far) + is_far;
      fsc_dataset_set_number (holder, tags[i],
                              CLAMP (edge, 0, (is_row ? shape->height : shape->width) + 1));
    }
  move_points (holder, FSC_DCM_CENTER_OF_CIRCULAR_COLLIMATOR, grid);
  scale_value (holder, FSC_DCM_RADIUS_OF_CIRCULAR_COLLIMATOR, 0, 1 / grid->step_x, TRUE);
  move_points (holder, FSC_DCM_VERTICES_OF_THE_POLYGONAL_COLLIMATOR, grid);
}

static void
move_collimators (FscDataset *dataset, const FscDicomInstance *instance)
{
  static const guint32 sequences[]
      = { FSC_DCM_SHARED_FUNCTIONAL_GROUPS_SEQUENCE, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE };
  const FscSourceGrid *grid = &instance->metas[0]->grid;

  move_collimator (dataset, grid, instance->shape);
  for (gsize i = 0; i < G_N_ELEMENTS (sequences); i++)
    {
      g_autofree FscDataset **groups = fsc_dataset_get_items (dataset, sequences[i]);

      for (FscDataset **each = groups; *each; each++)
        move_collimator (fsc_dataset_get_item (*each, FSC_DCM_COLLIMATOR_SHAPE_SEQUENCE), grid,
                         instance->shape);
    }
}

void
fsc_dicom_write_overlays (FscDataset *dataset, const FscDicomInstance *instance)
{
  for (int i = 0; i < FSC_N_OVERLAY_GROUPS; i++)
    write_overlay (dataset, instance, fsc_overlay_group (i));
}

void
fsc_dicom_write_graphics (FscDataset *dataset, const FscDicomInstance *instance)
{
  fsc_dicom_write_overlays (dataset, instance);
  write_shutters (dataset, instance);
  move_regions (dataset, instance);
  move_collimators (dataset, instance);
}
