#include <math.h>

#include "codec/base/limits.h"
#include "codec/io/dicom/graphics.h"

#define MM_PER_CM 10
#define ULTRASOUND_UNIT_CM 3
#define MAX_VERTICES 1024

/* DICOM counts from 1. Far beyond any image the value no longer matters. */
static int
to_index (double coordinate)
{
  return (int)fmin (fmax (coordinate, -FSC_MAX_PIXELS), FSC_MAX_PIXELS) - 1;
}

gboolean
fsc_dicom_place_ultrasound_region (FscDataset *dataset, FscDataset *item, FscRect *place)
{
  int width = fsc_dataset_get_int (dataset, FSC_DCM_COLUMNS, 0),
      height = fsc_dataset_get_int (dataset, FSC_DCM_ROWS, 0);
  int left = fsc_dataset_get_int (item, FSC_DCM_REGION_LOCATION_MIN_X0, 0);
  int top = fsc_dataset_get_int (item, FSC_DCM_REGION_LOCATION_MIN_Y0, 0);
  int right = fsc_dataset_get_int (item, FSC_DCM_REGION_LOCATION_MAX_X1, width);
  int bottom = fsc_dataset_get_int (item, FSC_DCM_REGION_LOCATION_MAX_Y1, height);

  /* Many devices end a region one pixel past the image. More means that the image was resized. */
  if (left < 0 || top < 0 || left >= MIN (right, width) || top >= MIN (bottom, height)
      || right > width || bottom > height)
    return FALSE;
  *place = (FscRect){ left, top, MIN (right, width - 1) - left + 1,
                      MIN (bottom, height - 1) - top + 1 };
  return TRUE;
}

gboolean
fsc_dicom_read_ultrasound_regions (FscDataset *dataset, GArray *regions)
{
  g_autofree FscDataset **items
      = fsc_dataset_get_items (dataset, FSC_DCM_SEQUENCE_OF_ULTRASOUND_REGIONS);
  gboolean all_fit = TRUE;

  for (int i = 0; i < FSC_MAX_ALTERNATIVES && items[i]; i++)
    {
      int across = fsc_dataset_get_int (items[i], FSC_DCM_PHYSICAL_UNITS_X_DIRECTION, 0);
      int down = fsc_dataset_get_int (items[i], FSC_DCM_PHYSICAL_UNITS_Y_DIRECTION, 0);
      FscUltrasoundRegion region = { 0 };

      /* A region with no units down, such as a colour bar or an ECG trace, says nothing of lengths.
       */
      if (down == 0)
        continue;
      if (!fsc_dicom_place_ultrasound_region (dataset, items[i], &region.place))
        {
          all_fit = FALSE;
          continue;
        }
      if (across == ULTRASOUND_UNIT_CM && down == ULTRASOUND_UNIT_CM)
        {
          region.spacing_x
              = MM_PER_CM
                * fmin (fabs (fsc_dataset_get_number (items[i], FSC_DCM_PHYSICAL_DELTA_X, 0)),
                        G_MAXFLOAT);
          region.spacing_y
              = MM_PER_CM
                * fmin (fabs (fsc_dataset_get_number (items[i], FSC_DCM_PHYSICAL_DELTA_Y, 0)),
                        G_MAXFLOAT);
        }
      g_array_append_val (regions, region);
    }
  return all_fit;
}

/* DICOM gives a row, then a column. */
static GBytes *
read_polygon (FscDataset *holder)
{
  g_autoptr (GArray) numbers
      = fsc_dataset_get_numbers (holder, FSC_DCM_VERTICES_OF_THE_POLYGONAL_SHUTTER);
  gsize count = numbers->len & ~1U;

  if (count / 2 < 3 || count / 2 > MAX_VERTICES)
    return NULL;

  gint32 *vertices = g_new (gint32, count);

  for (gsize i = 0; i < count; i++)
    vertices[i] = to_index (g_array_index (numbers, double, i ^ 1));
  return g_bytes_new_take (vertices, count * sizeof *vertices);
}

void
fsc_dicom_read_shutter (const FscFrameAttributes *frame, FscMeta *meta)
{
  FscDataset *holder = fsc_frame_attributes_find (frame, FSC_DCM_FRAME_DISPLAY_SHUTTER_SEQUENCE);
  FscShutter *shutter = &meta->shutter;
  double centre[2];

  if (!fsc_dataset_has (holder, FSC_DCM_SHUTTER_SHAPE))
    return;
  shutter->level
      = (guint16)fsc_dataset_get_int (holder, FSC_DCM_SHUTTER_PRESENTATION_VALUE, 0) >> 8;
  shutter->left = to_index (fsc_dataset_get_number (holder, FSC_DCM_SHUTTER_LEFT_VERTICAL_EDGE, 1));
  shutter->right = to_index (
      fsc_dataset_get_number (holder, FSC_DCM_SHUTTER_RIGHT_VERTICAL_EDGE, FSC_MAX_SIDE));
  shutter->top
      = to_index (fsc_dataset_get_number (holder, FSC_DCM_SHUTTER_UPPER_HORIZONTAL_EDGE, 1));
  shutter->bottom = to_index (
      fsc_dataset_get_number (holder, FSC_DCM_SHUTTER_LOWER_HORIZONTAL_EDGE, FSC_MAX_SIDE));
  shutter->radius = fsc_dataset_get_int (holder, FSC_DCM_RADIUS_OF_CIRCULAR_SHUTTER, 0);
  shutter->row_height = fmin (meta->geometry.spacing_y / meta->geometry.spacing_x, FSC_MAX_SIDE);

  /* A shape that leaves nothing open is a writer's placeholder. */
  shutter->has_rectangle = fsc_dataset_lists_code (holder, FSC_DCM_SHUTTER_SHAPE, "RECTANGULAR")
                           && shutter->left < shutter->right && shutter->top < shutter->bottom;
  if (fsc_dataset_lists_code (holder, FSC_DCM_SHUTTER_SHAPE, "CIRCULAR") && shutter->radius > 0
      && fsc_dataset_get_vector (holder, FSC_DCM_CENTER_OF_CIRCULAR_SHUTTER, centre, 2))
    {
      shutter->has_circle = TRUE;
      shutter->centre_x = to_index (centre[1]);
      shutter->centre_y = to_index (centre[0]);
    }
  if (fsc_dataset_lists_code (holder, FSC_DCM_SHUTTER_SHAPE, "POLYGONAL"))
    shutter->polygon = read_polygon (holder);
}

/* Takes the plane's bits. */
static void
add_plane (FscMeta *meta, FscOverlayPlane plane, guint8 *bits, gsize area)
{
  plane.bits = g_bytes_new_take (bits, (area + 7) / 8);
  g_array_append_val (meta->overlays, plane);
}

/* Without a number of frames, the one plane is on every frame. */
static void
read_separate_plane (FscDataset *dataset, FscOverlayPlane plane, GBytes *data, GPtrArray *metas)
{
  int count = fsc_dataset_get_int (
      dataset, fsc_overlay_tag (plane.group, FSC_DCM_NUMBER_OF_FRAMES_IN_OVERLAY), 0);
  gint64 first = to_index (fsc_dataset_get_number (
      dataset, fsc_overlay_tag (plane.group, FSC_DCM_IMAGE_FRAME_ORIGIN), 1));
  gsize size, area = (gsize)plane.place.width * plane.place.height;
  const guint8 *all = g_bytes_get_data (data, &size);

  for (guint i = 0; i < metas->len; i++)
    {
      gint64 index = count > 0 ? i - first : 0;

      if (index < 0 || index >= MAX (count, 1))
        continue;
      if ((index + 1) * area > 8 * size)
        fsc_meta_add_notice (metas->pdata[i], "An overlay plane is cut short, and is not shown.");
      else if (index == 0)
        {
          plane.bits = g_bytes_new_from_bytes (data, 0, (area + 7) / 8);
          g_array_append_val (((FscMeta *)metas->pdata[i])->overlays, plane);
        }
      else
        {
          guint8 *bits = g_malloc0 ((area + 7) / 8);

          for (gsize k = 0, at = index * area; k < area; k++, at++)
            bits[k / 8] |= (all[at / 8] >> at % 8 & 1) << k % 8;
          add_plane (metas->pdata[i], plane, bits, area);
        }
    }
}

static gboolean
read_embedded_plane (FscDataset *dataset, const FscDicomPixels *pixels, FscOverlayPlane plane,
                     GPtrArray *metas, GError **error)
{
  FscDicomPixels words = *pixels;

  words.kind = FSC_SAMPLE_UNSIGNED;
  words.bits_stored = words.bits_allocated;
  words.high_bit = words.bits_allocated - 1;
  plane.place = (FscRect){ 0, 0, pixels->width, pixels->height };

  FscShape shape = fsc_dicom_pixels_get_shape (&words);
  gsize area = fsc_shape_get_area (&shape);
  g_autoptr (FscFragmentIndex) fragments = fsc_fragment_index_new (dataset, &words, error);
  g_autoptr (FscImage) image = fragments ? fsc_image_new (&shape, error) : NULL;

  for (guint i = 0; image && i < metas->len; i++)
    {
      g_autoptr (GBytes) coded = fsc_dicom_pixels_fetch (fragments, &words, i, error);

      if (!coded || !fsc_dicom_pixels_decode (&words, i, coded, image, error))
        return FALSE;

      guint8 *bits = g_malloc0 ((area + 7) / 8);

      for (gsize k = 0; k < area; k++)
        bits[k / 8] |= (image->samples[k] >> plane.bit & 1) << k % 8;
      add_plane (metas->pdata[i], plane, bits, area);
    }
  return image != NULL;
}

static gboolean
is_spare_bit (const FscDicomPixels *pixels, int bit)
{
  return pixels->model == FSC_MODEL_GREY && pixels->bits_allocated <= 16 && bit >= 0
         && bit < pixels->bits_allocated
         && (bit > pixels->high_bit || bit <= pixels->high_bit - pixels->bits_stored);
}

gboolean
fsc_dicom_read_overlays (FscDataset *dataset, const FscDicomPixels *pixels, GPtrArray *metas,
                         GError **error)
{
  for (int i = 0; i < FSC_N_OVERLAY_GROUPS; i++)
    {
      int group = fsc_overlay_group (i);
      int height = fsc_dataset_get_int (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_ROWS), 0);
      int width
          = height > 0
                ? fsc_dataset_get_int (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_COLUMNS), 0)
                : 0;
      double origin[2] = { 1, 1 };

      if (width < 1 || MAX (width, height) > FSC_MAX_SIDE)
        continue;
      fsc_dataset_get_vector (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_ORIGIN), origin, 2);

      g_autoptr (GBytes) data
          = fsc_dataset_get_words (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_DATA));
      FscOverlayPlane plane = {
        .place = { to_index (origin[1]), to_index (origin[0]), width, height },
        .group = group,
        .bit = data ? FSC_OVERLAY_APART
                    : fsc_dataset_get_int (
                        dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_BIT_POSITION), -1),
        .is_shutter = fsc_dataset_lists_code (dataset, FSC_DCM_SHUTTER_SHAPE, "BITMAP")
                      && fsc_dataset_get_int (dataset, FSC_DCM_SHUTTER_OVERLAY_GROUP, 0) == group,
      };

      if (data)
        read_separate_plane (dataset, plane, data, metas);
      else if (is_spare_bit (pixels, plane.bit)
               && !read_embedded_plane (dataset, pixels, plane, metas, error))
        return FALSE;
    }
  return TRUE;
}
