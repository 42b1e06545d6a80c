/* One set of functions both writes and reads, so that the two cannot drift apart. The layout is in
 * docs/metadata.md. */
#include "codec/image/meta-pack.h"

#include <math.h>

#include "codec/base/error.h"
#include "codec/base/limits.h"
#include "codec/image/deflate.h"

#define PACK_VERSION 2
#define MAX_UNPACKED_BYTES (256 << 20)
#define MAX_LIST_LENGTH G_MAXUINT16

/* How a frame's record, or its list of attributes, begins. */
enum
{
  ABSENT,
  FRESH,
  AS_BEFORE,
};

/* How a blob begins: ABSENT, FRESH, or this plus the number of an earlier fresh one. */
#define FIRST_BLOB 2

/* The texts of a record, in its order. Version 1 has only the first list. */
static const FscText first_texts[] = {
  FSC_TEXT_MODALITY,           FSC_TEXT_BODY_PART,         FSC_TEXT_UNITS,
  FSC_TEXT_ROW_LETTERS,        FSC_TEXT_COLUMN_LETTERS,    FSC_TEXT_LATERALITY,
  FSC_TEXT_DERIVATION,         FSC_TEXT_PATIENT_NAME,      FSC_TEXT_PATIENT_ID,
  FSC_TEXT_PATIENT_BIRTH_DATE, FSC_TEXT_PATIENT_SEX,       FSC_TEXT_INSTITUTION,
  FSC_TEXT_STUDY_DATE,         FSC_TEXT_STUDY_DESCRIPTION, FSC_TEXT_SERIES_NUMBER,
  FSC_TEXT_SERIES_DESCRIPTION, FSC_TEXT_SERIES_UID,
};
static const struct
{
  FscText which;
  guint32 tag; /* of the attribute from which a version 1 record gives it, or 0 */
} further_texts[] = {
  { FSC_TEXT_VIEW, 0x00185101 },
  { FSC_TEXT_BURNED_IN, 0x00280301 },
  { FSC_TEXT_VOLUME },
  { FSC_TEXT_NOTICE },
  { FSC_TEXT_STUDY_UID, 0x0020000d },
  { FSC_TEXT_FRAME_OF_REFERENCE_UID, 0x00200052 },
  { FSC_TEXT_MISSING_FILES },
};

G_STATIC_ASSERT (G_N_ELEMENTS (first_texts) + G_N_ELEMENTS (further_texts) == FSC_N_TEXTS);

typedef struct
{
  GByteArray *output;  /* NULL when reading */
  GHashTable *numbers; /* writing: from a blob to its number */
  GPtrArray *blobs;    /* reading: the fresh blobs so far */
  const guint8 *input;
  gsize input_left;
  int version;
  gboolean damaged; /* once set, everything reads as zero */
} Transfer;

static void
transfer_raw (Transfer *transfer, void *data, gsize size)
{
  if (transfer->output)
    {
      g_byte_array_append (transfer->output, data, size);
      return;
    }
  transfer->damaged |= size > transfer->input_left;
  if (transfer->damaged)
    {
      memset (data, 0, size);
      return;
    }
  memcpy (data, transfer->input, size);
  transfer->input += size;
  transfer->input_left -= size;
}

/* Returns the value that was written or read. */
static int
transfer_int (Transfer *transfer, int value, int lowest, int highest)
{
  gint32 stored = GINT32_TO_LE (value);

  transfer_raw (transfer, &stored, sizeof stored);
  value = GINT32_FROM_LE (stored);
  transfer->damaged |= value < lowest || value > highest;
  return CLAMP (value, lowest, highest);
}

static gboolean
transfer_flag (Transfer *transfer, gboolean value)
{
  return transfer_int (transfer, value != FALSE, FALSE, TRUE);
}

static void
transfer_doubles (Transfer *transfer, double *values, int count)
{
  for (int i = 0; i < count; i++)
    {
      guint64 bits;

      memcpy (&bits, &values[i], sizeof bits);
      bits = GUINT64_TO_LE (bits);
      transfer_raw (transfer, &bits, sizeof bits);
      bits = GUINT64_FROM_LE (bits);
      memcpy (&values[i], &bits, sizeof bits);
      transfer->damaged |= !isfinite (values[i]);
    }
}

static void
write_blob (Transfer *transfer, GBytes *blob)
{
  int code = blob ? GPOINTER_TO_INT (g_hash_table_lookup (transfer->numbers, blob)) : ABSENT;

  if (!blob || code >= FIRST_BLOB)
    {
      transfer_int (transfer, code, 0, G_MAXINT);
      return;
    }
  code = FIRST_BLOB + g_hash_table_size (transfer->numbers);
  g_hash_table_insert (transfer->numbers, g_bytes_ref (blob), GINT_TO_POINTER (code));
  transfer_int (transfer, FRESH, 0, G_MAXINT);
  transfer_int (transfer, g_bytes_get_size (blob), 0, G_MAXINT);
  g_byte_array_append (transfer->output, g_bytes_get_data (blob, NULL), g_bytes_get_size (blob));
}

static GBytes *
read_blob (Transfer *transfer)
{
  int code = transfer_int (transfer, 0, 0, FIRST_BLOB + transfer->blobs->len - 1);

  if (code == ABSENT || transfer->damaged)
    return NULL;
  if (code >= FIRST_BLOB)
    return g_bytes_ref (transfer->blobs->pdata[code - FIRST_BLOB]);

  int size = transfer_int (transfer, 0, 1, MAX (transfer->input_left, 1));
  void *data = g_malloc (size);

  transfer_raw (transfer, data, size);

  GBytes *blob = g_bytes_new_take (data, size);

  g_ptr_array_add (transfer->blobs, g_bytes_ref (blob));
  return blob;
}

/* A blob is a string of bytes, never empty, that is stored once however often it occurs. */
static void
transfer_blob (Transfer *transfer, GBytes **blob)
{
  if (transfer->output)
    write_blob (transfer, *blob);
  else
    *blob = read_blob (transfer);
}

static void
transfer_text (Transfer *transfer, FscMeta *meta, FscText which)
{
  const char *text = meta->texts[which];
  g_autoptr (GBytes) blob = text ? g_bytes_new (text, strlen (text) + 1) : NULL;

  transfer_blob (transfer, &blob);
  if (transfer->output || !blob)
    return;
  text = g_bytes_get_data (blob, NULL);
  if (text[g_bytes_get_size (blob) - 1] == '\0')
    fsc_meta_set_text (meta, which, text);
  else
    transfer->damaged = TRUE;
}

static void
transfer_lut (Transfer *transfer, FscLut *lut)
{
  G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN); /* entries are stored as they are in memory */

  transfer_blob (transfer, &lut->entries);
  if (!lut->entries)
    return;
  transfer->damaged |= g_bytes_get_size (lut->entries) % sizeof (guint16) != 0;
  lut->first = transfer_int (transfer, lut->first, G_MININT16, G_MAXUINT16);
  lut->bits = transfer_int (transfer, lut->bits, 1, 16);
}

static guint
transfer_length (Transfer *transfer, GArray *list)
{
  int length = transfer_int (transfer, list->len, 0, MAX_LIST_LENGTH);

  return g_array_set_size (list, transfer->damaged ? 0 : length)->len;
}

static void
transfer_display (Transfer *transfer, FscMeta *meta)
{
  transfer_doubles (transfer, &meta->slope, 1);
  transfer_doubles (transfer, &meta->intercept, 1);
  transfer_lut (transfer, &meta->modality_lut);
  for (guint i = 0, n = transfer_length (transfer, meta->windows); i < n; i++)
    {
      FscVoi *window = &g_array_index (meta->windows, FscVoi, i);

      transfer_doubles (transfer, &window->centre, 1);
      transfer_doubles (transfer, &window->width, 1);
      window->function = transfer_int (transfer, window->function, 0, FSC_VOI_SIGMOID);
      transfer->damaged |= window->width <= 0;
    }
  for (guint i = 0, n = transfer_length (transfer, meta->voi_luts); i < n; i++)
    {
      FscLut *lut = &g_array_index (meta->voi_luts, FscLut, i);

      transfer_lut (transfer, lut);
      transfer->damaged |= !lut->entries;
    }
  meta->inverted = transfer_flag (transfer, meta->inverted);
}

static void
transfer_padding (Transfer *transfer, FscPadding *padding)
{
  padding->present = transfer_flag (transfer, padding->present);
  if (!padding->present)
    return;
  padding->lowest = transfer_int (transfer, padding->lowest, G_MININT16, G_MAXUINT16);
  padding->highest = transfer_int (transfer, padding->highest, padding->lowest, G_MAXUINT16);
}

static void
transfer_quantiser (Transfer *transfer, FscQuantiser *quantiser)
{
  quantiser->present = transfer_flag (transfer, quantiser->present);
  if (!quantiser->present)
    return;
  quantiser->is_float = transfer_flag (transfer, quantiser->is_float);
  quantiser->exact = transfer_flag (transfer, quantiser->exact);
  transfer_doubles (transfer, &quantiser->offset, 1);
  transfer_doubles (transfer, &quantiser->step, 1);
  transfer->damaged |= quantiser->step <= 0;
}

static void
transfer_geometry (Transfer *transfer, FscGeometry *geometry)
{
  geometry->spacing_kind = transfer_int (transfer, geometry->spacing_kind, 0, FSC_SPACING_PATIENT);
  transfer_doubles (transfer, &geometry->spacing_x, 1);
  transfer_doubles (transfer, &geometry->spacing_y, 1);
  transfer_doubles (transfer, &geometry->thickness, 1);
  transfer->damaged |= geometry->spacing_x <= 0 || geometry->spacing_y <= 0;
  geometry->has_orientation = transfer_flag (transfer, geometry->has_orientation);
  if (geometry->has_orientation)
    {
      transfer_doubles (transfer, geometry->along_row, 3);
      transfer_doubles (transfer, geometry->along_column, 3);
    }
  geometry->has_position = transfer_flag (transfer, geometry->has_position);
  if (geometry->has_position)
    transfer_doubles (transfer, geometry->position, 3);
}

static void
transfer_lossy_steps (Transfer *transfer, GArray *steps)
{
  for (guint i = 0, n = transfer_length (transfer, steps); i < n; i++)
    {
      FscLossyStep *step = &g_array_index (steps, FscLossyStep, i);

      transfer_doubles (transfer, &step->ratio, 1);
      transfer_raw (transfer, step->method, sizeof step->method - 1);
      transfer->damaged |= !g_str_is_ascii (step->method);
    }
}

static void
transfer_nifti (Transfer *transfer, FscNiftiLayout *nifti)
{
  nifti->slices_per_volume = transfer_int (transfer, nifti->slices_per_volume, 0, G_MAXINT);
  if (nifti->slices_per_volume == 0)
    return;
  nifti->space = transfer_int (transfer, nifti->space, 0, G_MAXINT16);
  nifti->flipped_x = transfer_flag (transfer, nifti->flipped_x);
  nifti->flipped_y = transfer_flag (transfer, nifti->flipped_y);
  transfer_doubles (transfer, &nifti->volume_interval_s, 1);
}

/* ABSENT, FRESH or AS_BEFORE, for something that frames often share with the one before. */
static int
transfer_sharing (Transfer *transfer, gconstpointer now, gconstpointer before)
{
  int sharing = now == before ? AS_BEFORE : FRESH;

  return transfer_int (transfer, now ? sharing : ABSENT, ABSENT, before ? AS_BEFORE : FRESH);
}

static void
transfer_attributes (Transfer *transfer, FscMeta *meta, GPtrArray *before)
{
  int sharing = transfer_sharing (transfer, meta->attributes, before);

  if (sharing == ABSENT)
    return;
  meta->source_frame = transfer_int (transfer, meta->source_frame, 0, G_MAXINT);
  if (!transfer->output)
    meta->attributes = sharing == AS_BEFORE
                           ? g_ptr_array_ref (before)
                           : g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  if (sharing == AS_BEFORE)
    return;

  int length = transfer_int (transfer, meta->attributes->len, 0, MAX_LIST_LENGTH);

  if (!transfer->output)
    g_ptr_array_set_size (meta->attributes, length);
  for (int i = 0; i < length; i++)
    {
      transfer_blob (transfer, (GBytes **)&meta->attributes->pdata[i]);
      transfer->damaged |= !meta->attributes->pdata[i];
    }
}

static void
transfer_coordinates (Transfer *transfer, int *const *values, gsize count)
{
  for (gsize i = 0; i < count; i++)
    *values[i] = transfer_int (transfer, *values[i], G_MININT, G_MAXINT);
}

static void
transfer_rect (Transfer *transfer, FscRect *rect)
{
  transfer_coordinates (transfer, (int *[]){ &rect->x, &rect->y }, 2);
  rect->width = transfer_int (transfer, rect->width, 1, FSC_MAX_SIDE);
  rect->height = transfer_int (transfer, rect->height, 1, FSC_MAX_SIDE);
}

/* A blob, or none, of at least `least` items of `size` bytes. */
static void
transfer_items (Transfer *transfer, GBytes **items, gsize size, gsize least)
{
  transfer_blob (transfer, items);
  transfer->damaged
      |= *items
         && (g_bytes_get_size (*items) % size != 0 || g_bytes_get_size (*items) / size < least);
}

static void
transfer_shutter (Transfer *transfer, FscShutter *shutter)
{
  shutter->has_rectangle = transfer_flag (transfer, shutter->has_rectangle);
  if (shutter->has_rectangle)
    transfer_coordinates (
        transfer, (int *[]){ &shutter->left, &shutter->right, &shutter->top, &shutter->bottom }, 4);
  shutter->has_circle = transfer_flag (transfer, shutter->has_circle);
  if (shutter->has_circle)
    {
      transfer_coordinates (
          transfer, (int *[]){ &shutter->centre_x, &shutter->centre_y, &shutter->radius }, 3);
      transfer_doubles (transfer, &shutter->row_height, 1);
    }
  transfer_items (transfer, &shutter->polygon, 2 * sizeof (gint32), 3);
  shutter->level = transfer_int (transfer, shutter->level, 0, G_MAXUINT8);
}

static void
transfer_graphics (Transfer *transfer, FscMeta *meta)
{
  transfer_doubles (transfer, &meta->grid.x, 1);
  transfer_doubles (transfer, &meta->grid.y, 1);
  transfer_doubles (transfer, &meta->grid.step_x, 1);
  transfer_doubles (transfer, &meta->grid.step_y, 1);
  transfer->damaged |= meta->grid.step_x <= 0 || meta->grid.step_y <= 0;
  for (guint i = 0, n = transfer_length (transfer, meta->overlays); i < n; i++)
    {
      FscOverlayPlane *plane = &g_array_index (meta->overlays, FscOverlayPlane, i);

      transfer_rect (transfer, &plane->place);
      plane->group = transfer_int (transfer, plane->group, 0x6000, 0x601e);
      plane->bit = transfer_int (transfer, plane->bit, FSC_OVERLAY_APART, 15);
      plane->is_shutter = transfer_flag (transfer, plane->is_shutter);
      transfer_items (transfer, &plane->bits, 1,
                      ((gsize)plane->place.width * plane->place.height + 7) / 8);
      transfer->damaged |= !plane->bits;
    }
  transfer_shutter (transfer, &meta->shutter);
  for (guint i = 0, n = transfer_length (transfer, meta->ultrasound_regions); i < n; i++)
    {
      FscUltrasoundRegion *region
          = &g_array_index (meta->ultrasound_regions, FscUltrasoundRegion, i);

      transfer_rect (transfer, &region->place);
      transfer_doubles (transfer, &region->spacing_x, 1);
      transfer_doubles (transfer, &region->spacing_y, 1);
    }
  meta->colours.use = transfer_int (transfer, meta->colours.use, 0, FSC_COLOURS_PSEUDO);
  for (int i = 0; i < 3 && meta->colours.use != FSC_COLOURS_NONE; i++)
    {
      transfer_lut (transfer, &meta->colours.tables[i]);
      transfer->damaged |= !meta->colours.tables[i].entries;
    }
}

static void
transfer_real_values (Transfer *transfer, FscMeta *meta)
{
  for (guint i = 0, n = transfer_length (transfer, meta->value_mappings); i < n; i++)
    {
      FscValueMapping *mapping = &g_array_index (meta->value_mappings, FscValueMapping, i);

      transfer_doubles (transfer, &mapping->first, 1);
      transfer_doubles (transfer, &mapping->last, 1);
      transfer_doubles (transfer, &mapping->slope, 1);
      transfer_doubles (transfer, &mapping->intercept, 1);
      transfer_items (transfer, &mapping->table, sizeof (double), 1);
      transfer_raw (transfer, mapping->units, sizeof mapping->units - 1);
      transfer->damaged |= !g_utf8_validate (mapping->units, -1, NULL);
    }
  transfer_doubles (transfer, &meta->suv_factor, 1);
}

static void
transfer_source (Transfer *transfer, FscMeta *meta)
{
  FscDimensions *dimensions = &meta->dimensions;

  dimensions->slices = transfer_int (transfer, dimensions->slices, 0, FSC_MAX_FRAMES);
  dimensions->volumes = transfer_int (transfer, dimensions->volumes, 0, FSC_MAX_FRAMES);
  dimensions->channels = transfer_int (transfer, dimensions->channels, 0, FSC_MAX_FRAMES);
  meta->n_missing_files = transfer_int (transfer, meta->n_missing_files, 0, G_MAXINT / 2);
  transfer_doubles (transfer, &meta->nifti.volume_interval_s, 1);
  meta->tiling = transfer_int (transfer, meta->tiling, 0, FSC_TILING_SLIDE);

  /* Decoded frames have no unconverted samples but those that a residual gives. */
  transfer_blob (transfer, &meta->unconverted_residual);
  if (meta->unconverted_residual)
    meta->unconverted = transfer_int (transfer, meta->unconverted, FSC_UNCONVERTED_INDICES,
                                      FSC_UNCONVERTED_YBR_422);
  transfer_blob (transfer, &meta->header);
  if (meta->header)
    meta->header_format
        = transfer_int (transfer, meta->header_format, FSC_HEADER_NIFTI, FSC_HEADER_PALETTE);
}

/* Version 1 left these texts among the attributes. Each has a header of 8 bytes. */
static void
find_further_texts (FscMeta *meta)
{
  for (guint i = 0; meta->attributes && i < meta->attributes->len; i++)
    {
      gsize size;
      const guint8 *element = g_bytes_get_data (meta->attributes->pdata[i], &size);

      if (size <= 8)
        continue;

      guint32 tag = (guint32)element[1] << 24 | element[0] << 16 | element[3] << 8 | element[2];

      for (gsize k = 0; k < G_N_ELEMENTS (further_texts); k++)
        if (tag != 0 && tag == further_texts[k].tag)
          {
            g_autofree char *text = g_strndup ((const char *)element + 8, size - 8);

            fsc_meta_set_text (meta, further_texts[k].which, text);
          }
    }
}

static void
complete_version_1 (FscMeta *meta, int n_frames)
{
  int slices = meta->nifti.slices_per_volume;

  if (slices > 0 && n_frames % slices == 0)
    meta->dimensions = (FscDimensions){ slices, n_frames / slices, 1 };
  find_further_texts (meta);
}

/* `meta` is the caller's own, since writing stores each field back too. */
static void
transfer_meta (Transfer *transfer, FscMeta *meta, const FscMeta *before)
{
  for (gsize i = 0; i < G_N_ELEMENTS (first_texts); i++)
    transfer_text (transfer, meta, first_texts[i]);
  transfer_display (transfer, meta);
  transfer_padding (transfer, &meta->padding);
  transfer_quantiser (transfer, &meta->quantiser);
  transfer_geometry (transfer, &meta->geometry);
  transfer_doubles (transfer, &meta->frame_time_ms, 1);
  transfer_lossy_steps (transfer, meta->lossy_steps);
  transfer_nifti (transfer, &meta->nifti);
  transfer_attributes (transfer, meta, before ? before->attributes : NULL);
  if (transfer->version == 1)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (further_texts); i++)
    transfer_text (transfer, meta, further_texts[i].which);
  transfer_source (transfer, meta);
  transfer_graphics (transfer, meta);
  transfer_real_values (transfer, meta);
}

GBytes *
fsc_meta_pack (FscMeta *const *metas, int n_frames)
{
  return fsc_meta_pack_checked (metas, n_frames, NULL);
}

GBytes *
fsc_meta_pack_checked (FscMeta *const *metas, int n_frames, GError **error)
{
  g_autoptr (GByteArray) output = g_byte_array_new ();
  g_autoptr (GHashTable) numbers
      = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  Transfer transfer = { .output = output, .numbers = numbers, .version = PACK_VERSION };
  gboolean any = FALSE;

  transfer_int (&transfer, PACK_VERSION, PACK_VERSION, PACK_VERSION);
  for (int i = 0; i < n_frames; i++)
    {
      const FscMeta *before = i > 0 ? metas[i - 1] : NULL;

      if (transfer_sharing (&transfer, metas[i], before) == FRESH)
        {
          g_autoptr (FscMeta) copy = fsc_meta_copy (metas[i]);

          transfer_meta (&transfer, copy, before);
          any = TRUE;
        }
      if (output->len > MAX_UNPACKED_BYTES)
        {
          fsc_fail (error, FSC_ERROR_LIMIT,
                    "The metadata is beyond the limit of %d MiB: strip it, or keep the files byte "
                    "for byte",
                    MAX_UNPACKED_BYTES >> 20);
          return NULL;
        }
    }
  if (!any)
    return g_bytes_new (NULL, 0);
  return fsc_meta_deflate (output->data, output->len);
}

GPtrArray *
fsc_meta_unpack (GBytes *bytes, int n_frames, GError **error)
{
  g_autoptr (GPtrArray) metas = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_meta_unref);
  g_ptr_array_set_size (metas, n_frames);
  if (g_bytes_get_size (bytes) == 0)
    return g_steal_pointer (&metas);

  g_autoptr (GBytes) plain = fsc_meta_inflate (bytes, MAX_UNPACKED_BYTES);
  g_autoptr (GPtrArray) blobs = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  Transfer transfer = { .blobs = blobs };

  if (plain)
    transfer.input = g_bytes_get_data (plain, &transfer.input_left);
  transfer.version = transfer_int (&transfer, 0, 1, PACK_VERSION);
  for (int i = 0; i < n_frames && !transfer.damaged; i++)
    {
      FscMeta *before = i > 0 ? metas->pdata[i - 1] : NULL;
      int sharing = transfer_sharing (&transfer, NULL, before);

      if (sharing == AS_BEFORE)
        metas->pdata[i] = fsc_meta_ref (before);
      else if (sharing == FRESH)
        {
          metas->pdata[i] = fsc_meta_new ();
          transfer_meta (&transfer, metas->pdata[i], before);
          if (transfer.version == 1 && !transfer.damaged)
            complete_version_1 (metas->pdata[i], n_frames);
        }
    }
  if (transfer.damaged || transfer.input_left > 0)
    {
      fsc_fail (error, FSC_ERROR_DAMAGED, "The metadata is damaged");
      return NULL;
    }
  return g_steal_pointer (&metas);
}
