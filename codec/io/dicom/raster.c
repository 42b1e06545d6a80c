/* The pixels of an exported DICOM file, laid out as its source had them where they are unchanged.
 */
#include "codec/image/stored.h"
#include "codec/io/dicom/graphics.h"

#define MAX_PIXEL_BYTES (G_MAXUINT32 - 1)

typedef struct
{
  FscDataset *dataset;
  const FscDicomInstance *instance;
  FscAtomicFile *file;
  FscShape shape; /* of a stored frame */
  int bits_allocated, bits_stored, shift;
  gboolean is_subsampled, is_planar;
  guint8 *raw;  /* room for a stored frame, and a pixel more */
  guint8 carry; /* single bits that fill no byte yet */
  int n_carried;
} Raster;

FscSampleType
fsc_dicom_choose_sample_type (FscDataset *dataset, const FscShape *shape, const FscMeta *meta)
{
  FscSampleType type = fsc_sample_type_choose (shape, meta->attributes ? meta : NULL);
  int allocated = fsc_dataset_get_int (dataset, FSC_DCM_BITS_ALLOCATED, 0);
  gboolean has_indices = meta->unconverted == FSC_UNCONVERTED_INDICES;

  if (type.kind == FSC_SAMPLE_FLOAT)
    type.bytes = allocated == 64 ? 8 : 4;
  else if (fsc_sample_type_is_wide (type) || has_indices)
    type.kind = fsc_dataset_get_int (dataset, FSC_DCM_PIXEL_REPRESENTATION, 0) == 1
                    ? FSC_SAMPLE_SIGNED
                    : FSC_SAMPLE_UNSIGNED;
  if (type.bytes == 1 && allocated == 16
      && (has_indices
          || !fsc_dataset_has_code (dataset, FSC_DCM_PHOTOMETRIC_INTERPRETATION, "PALETTE COLOR")))
    type.bytes = 2;
  return type;
}

static gboolean
is_embedded (FscDataset *dataset, const FscOverlayPlane *plane)
{
  return plane->bit != FSC_OVERLAY_APART
         && !fsc_dataset_has (dataset, fsc_overlay_tag (plane->group, FSC_DCM_OVERLAY_DATA));
}

static gboolean
has_embedded_overlay (FscDataset *dataset, const FscMeta *meta)
{
  for (guint i = 0; i < meta->overlays->len; i++)
    if (is_embedded (dataset, &g_array_index (meta->overlays, FscOverlayPlane, i)))
      return TRUE;
  return FALSE;
}

/* A palette and YBR are gone once the pixels are RGB or grey. */
static void
describe_colour (FscDataset *dataset, const FscDicomInstance *instance)
{
  FscUnconverted unconverted = instance->metas[0]->unconverted;
  g_autofree char *was = fsc_dataset_get_string (dataset, FSC_DCM_PHOTOMETRIC_INTERPRETATION);
  gboolean was_grey = was && g_str_has_prefix (was, "MONOCHROME");
  int samples = unconverted == FSC_UNCONVERTED_INDICES ? 1 : instance->shape->channels;
  gboolean is_planar = fsc_dataset_get_int (dataset, FSC_DCM_PLANAR_CONFIGURATION, 0) == 1
                       && unconverted != FSC_UNCONVERTED_YBR_422;

  fsc_dataset_set_number (dataset, FSC_DCM_SAMPLES_PER_PIXEL, samples);
  fsc_dataset_remove (dataset, FSC_DCM_PLANAR_CONFIGURATION);
  if (samples == 3)
    fsc_dataset_set_number (dataset, FSC_DCM_PLANAR_CONFIGURATION, is_planar);
  if (unconverted == FSC_UNCONVERTED_YBR)
    fsc_dataset_set_string (dataset, FSC_DCM_PHOTOMETRIC_INTERPRETATION, "YBR_FULL");
  if (unconverted != FSC_UNCONVERTED_NONE || (was_grey && samples == 1))
    return;
  fsc_dataset_set_string (dataset, FSC_DCM_PHOTOMETRIC_INTERPRETATION,
                          samples == 3 ? "RGB" : "MONOCHROME2");
  fsc_dataset_remove_range (dataset, FSC_DCM_RED_PALETTE_COLOR_LOOKUP_TABLE_DESCRIPTOR,
                            FSC_DCM_SEGMENTED_ALPHA_PALETTE_COLOR_LOOKUP_TABLE_DATA);
  if (samples == 1)
    fsc_dataset_remove_range (dataset, FSC_DCM_ICC_PROFILE, FSC_DCM_COLOR_SPACE);
}

static void
describe_depth (FscDataset *dataset, const FscDicomInstance *instance)
{
  const FscMeta *meta = instance->metas[0];
  int bits = fsc_shape_get_bits (instance->shape);
  gboolean has_single_bits
      = bits == 1 && fsc_dataset_get_int (dataset, FSC_DCM_BITS_ALLOCATED, 0) == 1;

  fsc_dataset_set_number (dataset, FSC_DCM_BITS_ALLOCATED,
                          has_single_bits ? 1 : 8 * instance->type.bytes);
  if (instance->type.kind == FSC_SAMPLE_FLOAT)
    fsc_dataset_remove_range (dataset, FSC_DCM_BITS_STORED, FSC_DCM_PIXEL_REPRESENTATION);
  else
    fsc_dataset_set_number (dataset, FSC_DCM_PIXEL_REPRESENTATION,
                            instance->type.kind == FSC_SAMPLE_SIGNED);
  if (!meta->attributes || fsc_sample_type_is_wide (instance->type)
      || has_embedded_overlay (dataset, meta))
    return;
  if (meta->unconverted == FSC_UNCONVERTED_INDICES)
    bits = fsc_dataset_get_int (dataset, FSC_DCM_BITS_STORED, 8 * instance->type.bytes);
  fsc_dataset_set_number (dataset, FSC_DCM_BITS_STORED, bits);
  fsc_dataset_set_number (dataset, FSC_DCM_HIGH_BIT, bits - 1.0);
}

void
fsc_dicom_describe_raster (FscDataset *dataset, const FscDicomInstance *instance)
{
  describe_depth (dataset, instance);
  describe_colour (dataset, instance);
  if (instance->tiling)
    return;
  fsc_dataset_set_number (dataset, FSC_DCM_COLUMNS, instance->shape->width);
  fsc_dataset_set_number (dataset, FSC_DCM_ROWS, instance->shape->height);
}

static gboolean
write_header (const Raster *raster, guint64 size, GError **error)
{
  FscSampleType type = raster->instance->type;
  gboolean is_float = type.kind == FSC_SAMPLE_FLOAT;
  guint32 float_tag = type.bytes == 4 ? FSC_DCM_FLOAT_PIXEL_DATA : FSC_DCM_DOUBLE_FLOAT_PIXEL_DATA;
  guint32 tag = is_float ? float_tag : FSC_DCM_PIXEL_DATA;
  struct
  {
    guint16 group, element;
    char vr[4]; /* two letters and two reserved bytes */
    guint32 length;
  } header = { tag >> 16, tag & G_MAXUINT16, "O", size + size % 2 };

  if (size > MAX_PIXEL_BYTES)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "One DICOM file holds at most 4 GiB; write a folder, .tif or .nii");
  if (is_float)
    header.vr[1] = type.bytes == 4 ? 'F' : 'D';
  else
    header.vr[1] = type.bytes == 1 ? 'B' : 'W';
  return fsc_atomic_file_write (raster->file, &header, sizeof header, error);
}

static void
embed_overlays (const Raster *raster, const FscMeta *meta)
{
  gsize bytes = raster->instance->type.bytes, area = fsc_shape_get_area (&raster->shape);

  for (gsize i = 0; i < area; i++)
    {
      guint16 word = 0;

      memcpy (&word, raster->raw + i * bytes, bytes);
      word = (word & ((1 << raster->bits_stored) - 1)) << raster->shift;
      memcpy (raster->raw + i * bytes, &word, bytes);
    }
  for (guint k = 0; k < meta->overlays->len; k++)
    {
      const FscOverlayPlane *plane = &g_array_index (meta->overlays, FscOverlayPlane, k);
      gboolean fits = is_embedded (raster->dataset, plane) && (gsize)plane->bit < 8 * bytes;

      for (gsize i = 0; fits && i < area; i++)
        raster->raw[i * bytes + plane->bit / 8]
            |= fsc_overlay_plane_marks (plane, i % raster->shape.width, i / raster->shape.width)
               << plane->bit % 8;
    }
}

/* From Y Cb Cr Y Cb Cr to Y Y Cb Cr, in place. Returns the new size. */
static gsize
share_chroma (const Raster *raster)
{
  gsize bytes = raster->instance->type.bytes, area = fsc_shape_get_area (&raster->shape);

  for (gsize i = 0; i < (area + 1) / 2; i++)
    {
      guint8 pair[4 * sizeof (double)], *to = raster->raw + 4 * i * bytes;

      memcpy (pair, raster->raw + 6 * i * bytes, 4 * bytes);
      memcpy (to, pair, bytes);
      memcpy (to + bytes, pair + 3 * bytes, bytes);
      memcpy (to + 2 * bytes, pair + bytes, 2 * bytes);
    }
  return 2 * area * bytes;
}

/* A frame of single bits need not end with a byte. Returns the number of whole ones. */
static gsize
pack_bits (Raster *raster)
{
  gsize size = 0;

  for (gsize i = 0; i < fsc_shape_get_area (&raster->shape); i++)
    {
      raster->carry |= (raster->raw[i] & 1) << raster->n_carried++;
      if (raster->n_carried == 8)
        {
          raster->raw[size++] = raster->carry;
          raster->carry = raster->n_carried = 0;
        }
    }
  return size;
}

static gboolean
write_stored_frame (Raster *raster, FscImage *frame, const FscMeta *meta, GError **error)
{
  FscSampleType type = raster->instance->type;
  g_autoptr (FscImage) image = meta->unconverted != FSC_UNCONVERTED_NONE
                                   ? fsc_image_restore_unconverted (frame, error)
                                   : fsc_image_ref (frame);
  gsize size = fsc_shape_get_n_samples (&raster->shape) * type.bytes;

  if (!image)
    return FALSE;
  if (!fsc_shape_has_size (&image->shape, &raster->shape))
    return fsc_fail (error, FSC_ERROR_DAMAGED,
                     "The kept DICOM attributes do not describe these pixels");

  /* Planes, one after another, are the rows of one taller grey image. */
  FscImage rows = *image;

  if (raster->is_planar)
    {
      rows.shape.height *= rows.shape.channels;
      rows.shape.channels = 1;
    }
  for (int y = 0; y < rows.shape.height; y++)
    fsc_samples_pack_row (type, &rows, y, raster->raw + y * (size / rows.shape.height));
  if (type.bytes <= 2 && has_embedded_overlay (raster->dataset, meta))
    embed_overlays (raster, meta);
  if (raster->is_subsampled)
    size = share_chroma (raster);
  else if (raster->bits_allocated == 1)
    size = pack_bits (raster);
  return fsc_atomic_file_write (raster->file, raster->raw, size, error);
}

static gboolean
write_frames (Raster *raster, FscInstanceReadFunc read, gpointer data, GError **error)
{
  for (int i = 0; i < raster->instance->n_frames; i++)
    {
      g_autoptr (FscImage) image = read (i, data, error);

      if (!image || !write_stored_frame (raster, image, raster->instance->metas[i], error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
write_tiles (Raster *raster, FscInstanceReadFunc read, gpointer data, GError **error)
{
  const GArray *tiles = raster->instance->tiling->tiles;
  const FscStoredTile *tile = (const FscStoredTile *)tiles->data;
  g_autoptr (FscImage) frame = NULL;
  g_autoptr (FscImage) stored = NULL;

  for (guint i = 0; i < tiles->len; i++)
    {
      if (i == 0 || tile[i].frame != tile[i - 1].frame)
        {
          g_clear_pointer (&frame, fsc_image_unref);
          frame = read (tile[i].frame, data, error);
        }
      if (frame && !stored)
        stored = fsc_allocate_frame (&raster->shape, frame->values != NULL, error);
      if (!frame || !stored)
        return FALSE;
      fsc_image_set_meta (stored, frame->meta);
      fsc_tile_paste (frame, stored, -tile[i].x, -tile[i].y);
      if (i + 1 < tiles->len && tile[i + 1].stored == tile[i].stored)
        continue;
      if (!write_stored_frame (raster, stored, raster->instance->metas[0], error))
        return FALSE;
      g_clear_pointer (&stored, fsc_image_unref);
    }
  return TRUE;
}

gboolean
fsc_dicom_write_raster (FscDataset *dataset, const FscDicomInstance *instance,
                        FscInstanceReadFunc read, gpointer data, FscAtomicFile *file,
                        GError **error)
{
  Raster raster = { dataset, instance, file, *instance->shape };
  int high_bit = fsc_dataset_get_int (dataset, FSC_DCM_HIGH_BIT, 0);
  int bits_stored = fsc_dataset_get_int (dataset, FSC_DCM_BITS_STORED, 0);

  raster.shape.width = fsc_dataset_get_int (dataset, FSC_DCM_COLUMNS, 0);
  raster.shape.height = fsc_dataset_get_int (dataset, FSC_DCM_ROWS, 0);
  raster.shape.channels = fsc_dataset_get_int (dataset, FSC_DCM_SAMPLES_PER_PIXEL, 0);
  raster.bits_allocated = fsc_dataset_get_int (dataset, FSC_DCM_BITS_ALLOCATED, 0);
  raster.bits_stored = CLAMP (bits_stored, 1, 16);
  raster.shift = CLAMP (high_bit, raster.bits_stored - 1, 15) + 1 - raster.bits_stored;
  raster.is_planar = fsc_dataset_get_int (dataset, FSC_DCM_PLANAR_CONFIGURATION, 0) == 1;
  raster.is_subsampled
      = instance->metas[0]->unconverted == FSC_UNCONVERTED_YBR_422 && raster.shape.channels == 3;
  if (!fsc_shape_check (&raster.shape, error))
    return FALSE;

  gsize area = fsc_shape_get_area (&raster.shape);
  guint64 frame_bits
      = area * (raster.is_subsampled ? 2 : raster.shape.channels) * raster.bits_allocated;
  guint64 size
      = (frame_bits * (instance->tiling ? instance->tiling->n_stored : instance->n_frames) + 7) / 8;
  g_autofree guint8 *raw
      = fsc_allocate ((area + 1) * raster.shape.channels * instance->type.bytes, error);

  raster.raw = raw;
  return raw && write_header (&raster, size, error)
         && (instance->tiling ? write_tiles : write_frames) (&raster, read, data, error)
         && fsc_atomic_file_write (file, &raster.carry, raster.n_carried > 0, error)
         && fsc_atomic_file_write (file, "", size % 2, error);
}
