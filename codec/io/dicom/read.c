/* DICOM as a format: with or without a preamble, of one frame or many. */
#include "codec/io/dicom.h"
#include "codec/io/dicom/facts.h"
#include "codec/io/dicom/graphics.h"
#include "codec/io/dicom/tiles.h"

#define PREAMBLE_BYTES 128
#define MAGIC "DICM"
#define FILE_META_GROUP 0x0002
#define IDENTIFYING_GROUP 0x0008
#define LAST_OPENING_ELEMENT 0x0020
#define LONGEST_OPENING_VALUE 256

typedef struct
{
  FscDicomPixels pixels;
  FscTileMap tiling;
  FscDicomFacts facts;

  /* A file of many frames stays parsed. One of a single frame is parsed again for its pixels, which
   * keeps a large series small. */
  FscDicom *parsed;
  FscFragmentIndex *fragments;
  GMutex lock;
} Details;

/* Without a preamble, a data set begins with one of its first few elements: then comes a VR, or in
 * the implicit syntax a short length. */
static gboolean
begins_with_element (const guint8 *head, guint16 (*load) (const guint8 *))
{
  return (load (head) == FILE_META_GROUP || load (head) == IDENTIFYING_GROUP)
         && load (head + 2) <= LAST_OPENING_ELEMENT
         && ((g_ascii_isupper (head[4]) && g_ascii_isupper (head[5]))
             || fsc_load_le32 (head + 4) <= LONGEST_OPENING_VALUE);
}

static gboolean
sniff (const guint8 *head, gsize size)
{
  if (size >= PREAMBLE_BYTES + strlen (MAGIC)
      && memcmp (head + PREAMBLE_BYTES, MAGIC, strlen (MAGIC)) == 0)
    return TRUE;
  return size >= PREAMBLE_BYTES
         && (begins_with_element (head, fsc_load_le16)
             || begins_with_element (head, fsc_load_be16));
}

static void
details_free (gpointer data)
{
  Details *details = data;

  fsc_dicom_pixels_clear (&details->pixels);
  fsc_tile_map_clear (&details->tiling);
  g_free (details->facts.instance_uid);
  g_array_unref (details->facts.acquisitions);
  g_clear_pointer (&details->fragments, fsc_fragment_index_free);
  g_clear_pointer (&details->parsed, fsc_dicom_free);
  g_mutex_clear (&details->lock);
  g_free (details);
}

static void
describe_shape (const FscDicomPixels *pixels, FscFileLayout *layout)
{
  layout->n_frames = pixels->n_frames;
  layout->shape = fsc_dicom_pixels_get_shape (pixels);
  if (pixels->bits_allocated > 16)
    fsc_file_layout_set_shape (layout, pixels->width, pixels->height, layout->shape.channels,
                               (FscSampleType){ pixels->kind, pixels->bits_allocated / 8 });
}

static void
describe_stored_frames (FscDataset *dataset, Details *details, GPtrArray *metas)
{
  g_autoptr (FscMeta) common = fsc_dicom_describe_file (dataset, &details->pixels);
  g_autofree FscDataset **groups
      = fsc_dataset_get_items (dataset, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
  FscDataset **own = groups;
  FscFrameAttributes frame
      = { dataset, fsc_dataset_get_item (dataset, FSC_DCM_SHARED_FUNCTIONAL_GROUPS_SEQUENCE) };
  FscAcquisition acquisition = { 0 };

  if (details->tiling.notice)
    fsc_meta_add_notice (common, details->tiling.notice);
  for (frame.index = 0; frame.index < details->pixels.n_frames; frame.index++)
    {
      frame.own = *own ? *own++ : NULL;
      if (frame.own || frame.index == 0)
        acquisition = fsc_dicom_describe_acquisition (&frame);
      g_ptr_array_add (metas, fsc_dicom_describe_frame (&frame, &details->pixels, common));
      g_array_append_val (details->facts.acquisitions, acquisition);
    }
  details->facts.is_enhanced = frame.own != NULL;
}

/* Each frame is described as the first stored one is. */
static void
describe_tiled_frames (FscDataset *dataset, Details *details, FscFileLayout *layout)
{
  const FscTileMap *map = &details->tiling;
  g_autoptr (FscMeta) first = fsc_meta_ref (layout->metas->pdata[0]);
  FscAcquisition acquisition = g_array_index (details->facts.acquisitions, FscAcquisition, 0);

  g_ptr_array_set_size (layout->metas, 0);
  g_array_set_size (details->facts.acquisitions, 0);
  for (int i = 0; i < map->n_frames; i++)
    {
      FscMeta *meta = fsc_meta_copy (first);

      meta->tiling = map->kind;
      meta->source_frame = i;
      meta->frame_time_ms = 0;
      if (map->kind == FSC_TILING_SLIDE)
        meta->dimensions
            = (FscDimensions){ map->n_frames / map->n_channels, map->n_channels, map->n_channels };
      else
        {
          meta->grid.x = -g_array_index (map->tiles, FscStoredTile, i).x;
          meta->grid.y = -g_array_index (map->tiles, FscStoredTile, i).y;
          fsc_tile_map_place_slice (map, dataset, i, &meta->geometry);
        }
      g_ptr_array_add (layout->metas, meta);
      g_array_append_val (details->facts.acquisitions, acquisition);
    }
  details->facts.is_enhanced = FALSE;
  layout->n_frames = map->n_frames;
  layout->shape.width = map->width;
  layout->shape.height = map->height;
}

/* A segmentation repeats the places of its segments, which are no volumes of one another. */
static gboolean
is_part_of_volume (const Details *details, const GPtrArray *metas)
{
  const FscMeta *first = metas->pdata[0];

  for (guint i = 0; i < metas->len; i++)
    {
      const FscGeometry *geometry = &((const FscMeta *)metas->pdata[i])->geometry;

      if (!geometry->has_position || !fsc_geometry_is_parallel (geometry, &first->geometry))
        return FALSE;
    }
  return metas->len == 1 || details->tiling.kind == FSC_TILING_MOSAIC
         || (details->facts.is_enhanced && g_strcmp0 (first->texts[FSC_TEXT_MODALITY], "SEG") != 0);
}

static gboolean
describe_frames (FscDataset *dataset, Details *details, FscFileLayout *layout, GError **error)
{
  details->tiling = fsc_tile_map_make (dataset);
  if (details->tiling.kind != FSC_TILING_NONE)
    details->pixels.unconverted = FSC_UNCONVERTED_NONE;
  describe_stored_frames (dataset, details, layout->metas);
  if (!fsc_dicom_read_overlays (dataset, &details->pixels, layout->metas, error))
    return FALSE;
  if (details->tiling.kind != FSC_TILING_NONE)
    describe_tiled_frames (dataset, details, layout);
  details->facts.instance_uid = fsc_dataset_get_string (dataset, FSC_DCM_SOP_INSTANCE_UID);
  details->facts.is_localiser = fsc_dataset_lists_code (dataset, FSC_DCM_IMAGE_TYPE, "LOCALIZER");
  layout->is_part_of_volume = is_part_of_volume (details, layout->metas);
  return TRUE;
}

static gboolean
read_header (FscInput *input, FscFileLayout *layout, GError **error)
{
  g_autoptr (FscDicom) dicom = fsc_dicom_load (input->path, input->bytes, error);

  if (!dicom)
    return FALSE;

  FscDataset *dataset = fsc_dicom_get_dataset (dicom);
  g_autofree char *syntax_uid = fsc_dicom_get_syntax (dicom);
  Details *details = layout->details = g_new0 (Details, 1);

  layout->free_details = details_free;
  details->facts.acquisitions = g_array_new (FALSE, FALSE, sizeof (FscAcquisition));
  g_mutex_init (&details->lock);
  if (!fsc_dicom_pixels_describe (dataset, syntax_uid, &details->pixels, error))
    return FALSE;
  describe_shape (&details->pixels, layout);
  fsc_dicom_expand_icon (dataset, syntax_uid);
  if (!fsc_file_layout_check (layout, error) || !describe_frames (dataset, details, layout, error))
    return FALSE;
  if (details->pixels.n_frames == 1)
    return TRUE;
  details->parsed = g_steal_pointer (&dicom);
  details->fragments = fsc_fragment_index_new (dataset, &details->pixels, error);
  return details->fragments != NULL;
}

static GBytes *
fetch_frame (FscInput *input, Details *details, int index, GError **error)
{
  if (details->parsed)
    {
      g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&details->lock);

      return fsc_dicom_pixels_fetch (details->fragments, &details->pixels, index, error);
    }

  g_autoptr (FscDicom) dicom = fsc_dicom_load (input->path, input->bytes, error);
  g_autoptr (FscFragmentIndex) fragments
      = dicom ? fsc_fragment_index_new (fsc_dicom_get_dataset (dicom), &details->pixels, error)
              : NULL;

  return fragments ? fsc_dicom_pixels_fetch (fragments, &details->pixels, index, error) : NULL;
}

static gboolean
read_stored_frame (FscInput *input, Details *details, int index, FscImage *image, GError **error)
{
  g_autoptr (GBytes) coded = fetch_frame (input, details, index, error);

  return coded && fsc_dicom_pixels_decode (&details->pixels, index, coded, image, error);
}

static gboolean
read_frame (FscInput *input, const FscFileLayout *layout, int index, FscImage *image,
            GError **error)
{
  Details *details = layout->details;

  if (details->tiling.kind == FSC_TILING_NONE)
    return read_stored_frame (input, details, index, image, error);

  FscShape shape = fsc_dicom_pixels_get_shape (&details->pixels);

  for (guint i = 0; i < details->tiling.tiles->len; i++)
    {
      const FscStoredTile *tile = &g_array_index (details->tiling.tiles, FscStoredTile, i);

      if (tile->frame != index)
        continue;

      g_autoptr (FscImage) stored = fsc_allocate_frame (&shape, layout->is_wide, error);

      if (!stored || !read_stored_frame (input, details, tile->stored, stored, error))
        return FALSE;
      fsc_tile_paste (stored, image, tile->x, tile->y);
    }
  return TRUE;
}

const FscFormat fsc_format_dicom = { sniff, read_header, read_frame };

const FscDicomFacts *
fsc_dicom_get_facts (const FscImageFile *file)
{
  return &((const Details *)file->layout.details)->facts;
}

char *
fsc_dicom_peek_series_uid (const char *path, GBytes *bytes)
{
  guint8 head[FSC_HEAD_BYTES];

  if (bytes ? !sniff (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes))
            : !sniff (head, fsc_read_head (path, head)))
    return NULL;

  g_autoptr (FscDicom) dicom = fsc_dicom_load_start (path, bytes);

  return fsc_dataset_get_string (fsc_dicom_get_dataset (dicom), FSC_DCM_SERIES_INSTANCE_UID);
}
