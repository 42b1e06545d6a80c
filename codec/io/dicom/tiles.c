#define _GNU_SOURCE /* memmem */

#include "codec/io/dicom/tiles.h"

#include <math.h>

#include "codec/base/limits.h"
#include "codec/io/format.h"

#define SIEMENS_MR "SIEMENS MR HEADER"
#define SIEMENS_IMAGES_IN_MOSAIC 0x0019000a
#define SIEMENS_CSA "SIEMENS CSA HEADER"
#define SIEMENS_CSA_IMAGE_HEADER 0x00290010

/* An entry of that header is a name of 64 bytes and five words. Each of its items then has four
 * words, the second its length, and a text that is padded to a word. */
#define CSA_ENTRY_BYTES 84
#define CSA_ITEM_BYTES 16

static gboolean
read_csa_numbers (FscDataset *dataset, const char *name, double *numbers, int count)
{
  g_autoptr (GBytes) header = fsc_dataset_get_words (
      dataset, fsc_dataset_find_private (dataset, SIEMENS_CSA_IMAGE_HEADER, SIEMENS_CSA));
  gsize size = 0;
  const guint8 *data = header ? g_bytes_get_data (header, &size) : NULL;
  const guint8 *entry = data ? memmem (data, size, name, strlen (name) + 1) : NULL;

  if (!entry)
    return FALSE;
  for (gsize i = 0, at = entry - data + CSA_ENTRY_BYTES; i < (gsize)count; i++)
    {
      gsize length = at + CSA_ITEM_BYTES <= size ? fsc_load_le32 (data + at + 4) : 0;

      at += CSA_ITEM_BYTES;
      if (length == 0 || length > size - at)
        return FALSE;

      g_autofree char *text = g_strndup ((const char *)data + at, length);

      numbers[i] = g_ascii_strtod (text, NULL);
      at += (length + 3) / 4 * 4;
    }
  return TRUE;
}

static int
count_mosaic_slices (FscDataset *dataset)
{
  g_autoptr (GBytes) word = fsc_dataset_get_words (
      dataset, fsc_dataset_find_private (dataset, SIEMENS_IMAGES_IN_MOSAIC, SIEMENS_MR));
  double count = 0;

  if (word && g_bytes_get_size (word) == sizeof (guint16))
    return fsc_load_le16 (g_bytes_get_data (word, NULL));
  read_csa_numbers (dataset, "NumberOfImagesInMosaic", &count, 1);
  return (int)fmin (fmax (count, 0), G_MAXUINT16);
}

static void
map_mosaic (FscDataset *dataset, FscTileMap *map)
{
  int count = count_mosaic_slices (dataset), across = (int)ceil (sqrt (count));

  if (count < 1 || map->n_stored > 1 || map->width % across != 0 || map->height % across != 0)
    {
      map->notice = "This is a Siemens mosaic that does not say how many slices it has: each frame "
                    "shows them side by side.";
      return;
    }
  map->kind = FSC_TILING_MOSAIC;
  map->width /= across;
  map->height /= across;
  map->n_frames = count;
  for (int i = 0; i < count; i++)
    g_array_append_vals (
        map->tiles,
        &(FscStoredTile){ 0, i, -(i % across) * map->width, -(i / across) * map->height }, 1);
}

/* Tiles run along rows, then down, then through focal planes and optical paths. */
static gboolean
map_full_tiles (const FscTileMap *map, int width, int height)
{
  gint64 across = (width - 1) / map->width + 1,
         per_frame = across * ((height - 1) / map->height + 1);

  for (int i = 0; map->n_stored % per_frame == 0 && i < map->n_stored; i++)
    g_array_append_vals (map->tiles,
                         &(FscStoredTile){ i, i / per_frame, i % across * map->width,
                                           i % per_frame / across * map->height },
                         1);
  return map->tiles->len > 0;
}

/* Each tile gives its place. Two in one place are different planes, which are not put together. */
static gboolean
map_sparse_tiles (FscDataset *dataset, const FscTileMap *map)
{
  g_autofree FscDataset **groups
      = fsc_dataset_get_items (dataset, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (int i = 0; i < map->n_stored; i++)
    {
      FscDataset *place = fsc_dataset_get_item (groups[i], FSC_DCM_PLANE_POSITION_SLIDE_SEQUENCE);
      int x = fsc_dataset_get_int (place, FSC_DCM_COLUMN_POSITION_IN_TOTAL_IMAGE_PIXEL_MATRIX,
                                   G_MININT);
      int y
          = fsc_dataset_get_int (place, FSC_DCM_ROW_POSITION_IN_TOTAL_IMAGE_PIXEL_MATRIX, G_MININT);

      if (MIN (x, y) < -FSC_MAX_SIDE || MAX (x, y) > FSC_MAX_SIDE
          || !g_hash_table_add (taken, g_strdup_printf ("%d %d", x, y)))
        return FALSE;
      g_array_append_vals (map->tiles, &(FscStoredTile){ i, 0, x - 1, y - 1 }, 1);
    }
  return TRUE;
}

static void
map_slide (FscDataset *dataset, int width, int height, FscTileMap *map)
{
  FscShape whole = fsc_shape_make (width, height, 1, 1, FALSE);
  gboolean is_full
      = fsc_dataset_has_code (dataset, FSC_DCM_DIMENSION_ORGANIZATION_TYPE, "TILED_FULL");

  if (!fsc_shape_check (&whole, NULL))
    map->notice
        = "The frames are tiles of a slide image that is too large to put together as one frame.";
  else if (fsc_dataset_has (dataset, FSC_DCM_CONCATENATION_UID)
           || !(is_full ? map_full_tiles (map, width, height) : map_sparse_tiles (dataset, map)))
    map->notice
        = "The frames are tiles of a slide image, which this file alone does not put together.";
  else
    {
      int paths = fsc_dataset_get_int (dataset, FSC_DCM_NUMBER_OF_OPTICAL_PATHS, 1);

      map->kind = FSC_TILING_SLIDE;
      map->width = width;
      map->height = height;
      map->n_frames = g_array_index (map->tiles, FscStoredTile, map->tiles->len - 1).frame + 1;
      map->n_channels = paths > 0 && map->n_frames % paths == 0 ? paths : 1;
    }
}

FscTileMap
fsc_tile_map_make (FscDataset *dataset)
{
  int width = fsc_dataset_get_int (dataset, FSC_DCM_TOTAL_PIXEL_MATRIX_COLUMNS, 0);
  int height = fsc_dataset_get_int (dataset, FSC_DCM_TOTAL_PIXEL_MATRIX_ROWS, 0);
  int n_stored = fsc_dataset_get_int (dataset, FSC_DCM_NUMBER_OF_FRAMES, 1);
  FscTileMap map = {
    .width = fsc_dataset_get_int (dataset, FSC_DCM_COLUMNS, 0),
    .height = fsc_dataset_get_int (dataset, FSC_DCM_ROWS, 0),
    .n_frames = MAX (n_stored, 1),
    .n_channels = 1,
    .n_stored = MAX (n_stored, 1),
    .tiles = g_array_new (FALSE, FALSE, sizeof (FscStoredTile)),
  };

  if (map.width < 1 || map.height < 1 || map.n_stored > FSC_MAX_FRAMES)
    return map;
  if (fsc_dataset_lists_code (dataset, FSC_DCM_IMAGE_TYPE, "MOSAIC"))
    map_mosaic (dataset, &map);
  else if (width > 0 && height > 0 && (width != map.width || height != map.height))
    map_slide (dataset, width, height, &map);
  return map;
}

void
fsc_tile_map_clear (FscTileMap *map)
{
  g_clear_pointer (&map->tiles, g_array_unref);
}

/* The stated position is that of the whole mosaic, centred on the first slice. */
void
fsc_tile_map_place_slice (const FscTileMap *map, FscDataset *dataset, int slice,
                          FscGeometry *geometry)
{
  double margin_x = (fsc_dataset_get_int (dataset, FSC_DCM_COLUMNS, 0) - map->width) / 2.0
                    * geometry->spacing_x;
  double margin_y
      = (fsc_dataset_get_int (dataset, FSC_DCM_ROWS, 0) - map->height) / 2.0 * geometry->spacing_y;
  double gap = fabs (
      fsc_dataset_get_number (dataset, FSC_DCM_SPACING_BETWEEN_SLICES, geometry->thickness));
  double normal[3], stacking[3];

  fsc_geometry_get_normal (geometry, normal);
  if (read_csa_numbers (dataset, "SliceNormalVector", stacking, 3)
      && fsc_vector_dot (normal, stacking) < 0)
    gap = -gap;
  for (int axis = 0; axis < 3; axis++)
    geometry->position[axis] += margin_x * geometry->along_row[axis]
                                + margin_y * geometry->along_column[axis]
                                + slice * gap * normal[axis];
}

void
fsc_tile_paste (const FscImage *from, FscImage *to, int x, int y)
{
  int left = MAX (x, 0), right = MIN (x + from->shape.width, to->shape.width);
  int bottom = MIN (y + from->shape.height, to->shape.height);

  for (gsize channel = 0; left < right && channel < (gsize)to->shape.channels; channel++)
    for (int row = MAX (y, 0); row < bottom; row++)
      {
        gsize source = (channel * from->shape.height + row - y) * from->shape.width + left - x;
        gsize target = (channel * to->shape.height + row) * to->shape.width + left;

        memcpy (to->samples + target, from->samples + source, (right - left) * sizeof *to->samples);
        if (from->values && to->values)
          memcpy (to->values + target, from->values + source, (right - left) * sizeof *to->values);
      }
}
