/* DICOM files in explicit little-endian. DCMTK writes the attributes, and the frames follow one at
 * a time, so that no more than one is ever in memory. */
#include "codec/io/dicom/write.h"

#define DIGITAL_SIGNATURES 0xfffafffa

typedef struct
{
  FscSeries *series;
  const FscProgress *progress;
  char *study_uid, *series_uid, *frame_of_reference_uid;
  const int *frames; /* of the file that is being written */
  int n_read;
} Export;

static Export
export_make (FscSeries *series, const FscProgress *progress)
{
  return (Export){ series, progress, fsc_dicom_make_uid (), fsc_dicom_make_uid (),
                   fsc_dicom_make_uid () };
}

static void
export_clear (Export *export)
{
  g_free (export->study_uid);
  g_free (export->series_uid);
  g_free (export->frame_of_reference_uid);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Export, export_clear)

static const FscMeta *
get_meta (FscSeries *series, int index)
{
  return fsc_meta_or_default (fsc_series_get_meta (series, index));
}

/* Frames of one file may have separate arrays, but of the same elements. */
static guint
hash_attributes (gconstpointer data)
{
  const GPtrArray *attributes = data;
  guint hash = 0;

  for (guint i = 0; i < attributes->len; i++)
    hash = hash * 31 + g_direct_hash (attributes->pdata[i]);
  return hash;
}

static gboolean
equal_attributes (gconstpointer first, gconstpointer second)
{
  const GPtrArray *a = first, *b = second;

  return a->len == b->len
         && (a->len == 0 || memcmp (a->pdata, b->pdata, a->len * sizeof *a->pdata) == 0);
}

static int
compare_source_frames (gconstpointer a, gconstpointer b, gpointer series)
{
  return get_meta (series, *(const int *)a)->source_frame
         - get_meta (series, *(const int *)b)->source_frame;
}

/* An array of frame numbers for each file. Frames of one source file go together again, in its
 * order, which its attributes describe. Those without attributes share a file if `joins_plain`,
 * as far as they are rescaled alike. */
static GPtrArray *
plan_files (FscSeries *series, gboolean joins_plain)
{
  GPtrArray *files = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);
  g_autoptr (GHashTable) by_source = g_hash_table_new (hash_attributes, equal_attributes);
  GArray *plain = NULL;

  for (int i = 0; i < fsc_series_get_n_frames (series); i++)
    {
      const FscMeta *meta = get_meta (series, i);
      GArray *frames = meta->attributes ? g_hash_table_lookup (by_source, meta->attributes) : plain;
      const FscMeta *first = frames ? get_meta (series, g_array_index (frames, int, 0)) : NULL;

      if (!first
          || (meta->attributes ? meta->source_frame == first->source_frame
                               : !joins_plain || !fsc_meta_has_rescale_of (meta, first)))
        {
          frames = g_array_new (FALSE, FALSE, sizeof (int));
          g_ptr_array_add (files, frames);
        }
      if (meta->attributes)
        g_hash_table_insert (by_source, meta->attributes, frames);
      else
        plain = frames;
      g_array_append_val (frames, i);
    }
  for (guint i = 0; i < files->len; i++)
    g_array_sort_with_data (files->pdata[i], compare_source_frames, series);
  return files;
}

static FscImage *
read_frame (int index, gpointer data, GError **error)
{
  Export *export = data;
  double fraction = (double)export->n_read++ / fsc_series_get_n_frames (export->series);

  return fsc_progress_report (export->progress, fraction, error)
             ? fsc_series_read (export->series, export->frames[index], error)
             : NULL;
}

/* The elements that follow the pixels. A signature holds only for the instance that was signed. */
static gboolean
write_trailer (const FscMeta *meta, gboolean is_same_instance, FscAtomicFile *file, GError **error)
{
  for (guint i = 0; meta->attributes && i < meta->attributes->len; i++)
    {
      gsize size;
      const guint8 *element = g_bytes_get_data (meta->attributes->pdata[i], &size);
      guint32 tag
          = size >= 4 ? (guint32)fsc_load_le16 (element) << 16 | fsc_load_le16 (element + 2) : 0;

      if (tag > FSC_DCM_LAST_OF_PIXEL_GROUP && (tag != DIGITAL_SIGNATURES || is_same_instance)
          && !fsc_atomic_file_write (file, element, size, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
write_instance (Export *export, FscDicom *dicom, FscDicomInstance *instance, FscAtomicFile *file,
                GError **error)
{
  FscDataset *dataset = fsc_dicom_get_dataset (dicom);
  const FscMeta *meta = instance->metas[0];
  g_autofree char *uid = fsc_dataset_get_string (dataset, FSC_DCM_SOP_INSTANCE_UID);

  instance->type = fsc_dicom_choose_sample_type (dataset, instance->shape, meta);
  if (meta->attributes)
    fsc_dicom_revise (dataset, instance);
  else
    fsc_dicom_compose (dataset, instance);
  fsc_dicom_describe_raster (dataset, instance);
  fsc_dataset_remove_range (dataset, FSC_DCM_PIXEL_GROUP, G_MAXUINT32);

  g_autoptr (GBytes) header = fsc_dicom_serialise (dicom, error);

  return header
         && fsc_atomic_file_write (file, g_bytes_get_data (header, NULL), g_bytes_get_size (header),
                                   error)
         && fsc_dicom_write_raster (dataset, instance, read_frame, export, file, error)
         && write_trailer (meta, fsc_dataset_has_code (dataset, FSC_DCM_SOP_INSTANCE_UID, uid),
                           file, error);
}

/* Whether the frames are all of a mosaic or a slide, at its own scale. */
static gboolean
fills_tiles (const FscTileMap *map, const FscDicomInstance *instance)
{
  const FscMeta *meta = instance->metas[0];

  return map->kind == meta->tiling && map->n_frames == instance->n_frames
         && map->width == instance->shape->width && map->height == instance->shape->height
         && meta->grid.step_x == 1 && meta->grid.step_y == 1;
}

static gboolean
write_file (Export *export, const GArray *frames, int number, FscAtomicFile *file, GError **error)
{
  g_autoptr (GPtrArray) metas = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_meta_unref);

  export->frames = (const int *)frames->data;
  for (guint i = 0; i < frames->len; i++)
    g_ptr_array_add (metas, fsc_meta_copy (get_meta (export->series, export->frames[i])));

  FscDicomInstance instance = {
    .shape = fsc_series_get_shape (export->series),
    .metas = (const FscMeta **)metas->pdata,
    .n_frames = frames->len,
    .instance_number = number,
    .study_uid = export->study_uid,
    .series_uid = export->series_uid,
    .frame_of_reference_uid = export->frame_of_reference_uid,
  };
  g_autoptr (FscDicom) dicom = fsc_dicom_check_dictionary (error)
                                   ? fsc_dicom_new (instance.metas[0]->attributes, error)
                                   : NULL;

  if (!dicom)
    return FALSE;

  g_auto (FscTileMap) map = fsc_tile_map_make (fsc_dicom_get_dataset (dicom));

  if (instance.metas[0]->tiling != FSC_TILING_NONE && fills_tiles (&map, &instance))
    instance.tiling = &map;
  else if (instance.metas[0]->tiling != FSC_TILING_NONE || !instance.metas[0]->attributes)
    {
      /* A Secondary Capture: a part or a crop has none of the tiles that the attributes describe.
       */
      for (guint i = 0; i < metas->len; i++)
        fsc_meta_forget_source (metas->pdata[i]);
      fsc_dataset_remove_range (fsc_dicom_get_dataset (dicom), 0, G_MAXUINT32);
    }
  return write_instance (export, dicom, &instance, file, error);
}

gboolean
fsc_write_dicom (FscSeries *series, FscAtomicFile *file, const FscProgress *progress,
                 GError **error)
{
  g_auto (Export) export = export_make (series, progress);
  g_autoptr (GPtrArray) files = plan_files (series, TRUE);

  if (files->len > 1)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "These %d slices each have their own attributes, which one DICOM file cannot "
                     "hold: give a folder as the output, or choose one frame",
                     fsc_series_get_n_frames (series));
  return write_file (&export, files->pdata[0], 1, file, error);
}

gboolean
fsc_write_dicom_folder (FscSeries *series, FscAtomicFile *folder, const FscProgress *progress,
                        GError **error)
{
  g_auto (Export) export = export_make (series, progress);
  g_autoptr (GPtrArray) files = plan_files (series, FALSE);

  for (guint i = 0, number = 1; i < files->len; i++)
    {
      const GArray *frames = files->pdata[i];
      g_autofree char *name = g_strdup_printf ("%05u.dcm", number);
      g_autoptr (FscAtomicFile) file = fsc_atomic_file_new_in (folder, name, error);

      if (!file || !write_file (&export, frames, number, file, error)
          || !fsc_atomic_file_commit (file, error))
        return FALSE;
      number += frames->len;
    }
  return TRUE;
}
