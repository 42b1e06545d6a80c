/* DICOM files in explicit little-endian. DCMTK writes the attributes, and the frames follow one at
 * a time, so that no more than one is ever in memory. */
#include "codec/io/dicom/write.h"

#define MAX_PIXEL_BYTES (G_MAXUINT32 - 1)

typedef struct
{
  FscSeries *series;
  const FscProgress *progress;
  char *study_uid, *series_uid, *frame_of_reference_uid;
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

/* Frames of one source file stay together. Without attributes, all can that are rescaled alike. */
static int
count_frames_alike (FscSeries *series, int start)
{
  const FscMeta *first = get_meta (series, start);
  int end = start + 1;

  for (; end < fsc_series_get_n_frames (series); end++)
    {
      const FscMeta *meta = get_meta (series, end);

      if (meta->attributes != first->attributes
          || (meta->attributes
                  ? meta->source_frame == first->source_frame
                  : meta->slope != first->slope || meta->intercept != first->intercept))
        break;
    }
  return end - start;
}

/* The source's own, where its attributes are kept. */
static FscSampleType
choose_sample_type (FscDataset *dataset, const FscShape *shape, const FscMeta *meta)
{
  FscSampleType type = fsc_sample_type_choose (shape, meta->attributes ? meta : NULL);
  int allocated = fsc_dataset_get_int (dataset, FSC_DCM_BITS_ALLOCATED, 0);

  if (type.kind == FSC_SAMPLE_FLOAT)
    type.bytes = allocated == 64 ? 8 : 4;
  else if (fsc_sample_type_is_wide (type))
    type.kind = fsc_dataset_get_int (dataset, FSC_DCM_PIXEL_REPRESENTATION, 0) == 1
                    ? FSC_SAMPLE_SIGNED
                    : FSC_SAMPLE_UNSIGNED;
  else if (allocated == 16
           && !fsc_dataset_has_code (dataset, FSC_DCM_PHOTOMETRIC_INTERPRETATION, "PALETTE COLOR"))
    type.bytes = 2;
  return type;
}

static void
describe_raster (FscDataset *dataset, const FscDicomInstance *instance)
{
  const FscShape *shape = instance->shape;

  fsc_dataset_set_number (dataset, FSC_DCM_COLUMNS, shape->width);
  fsc_dataset_set_number (dataset, FSC_DCM_ROWS, shape->height);
  fsc_dataset_set_number (dataset, FSC_DCM_SAMPLES_PER_PIXEL, shape->channels);
  fsc_dataset_set_number (dataset, FSC_DCM_BITS_ALLOCATED, 8 * instance->type.bytes);
  if (instance->type.kind == FSC_SAMPLE_FLOAT)
    fsc_dataset_remove_range (dataset, FSC_DCM_BITS_STORED, FSC_DCM_PIXEL_REPRESENTATION);
  else
    fsc_dataset_set_number (dataset, FSC_DCM_PIXEL_REPRESENTATION,
                            instance->type.kind == FSC_SAMPLE_SIGNED);
  fsc_dataset_remove (dataset, FSC_DCM_PLANAR_CONFIGURATION);
  if (shape->channels == 3)
    {
      fsc_dataset_set_string (dataset, FSC_DCM_PHOTOMETRIC_INTERPRETATION, "RGB");
      fsc_dataset_set_number (dataset, FSC_DCM_PLANAR_CONFIGURATION, 0);
    }
}

static gboolean
write_pixel_header (FscAtomicFile *file, FscSampleType type, guint64 size, GError **error)
{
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
  return fsc_atomic_file_write (file, &header, sizeof header, error);
}

static gboolean
write_pixels (const Export *export, const FscDicomInstance *instance, const int *order,
              FscAtomicFile *file, GError **error)
{
  const FscShape *shape = instance->shape;
  gsize frame_bytes = fsc_shape_get_n_samples (shape) * instance->type.bytes;
  guint64 size = (guint64)frame_bytes * instance->n_frames;
  g_autofree guint8 *raw = fsc_allocate (frame_bytes, error);
  int first = instance->instance_number - 1;

  if (!raw || !write_pixel_header (file, instance->type, size, error))
    return FALSE;
  for (int i = 0; i < instance->n_frames; i++)
    {
      double fraction = (double)(first + i) / fsc_series_get_n_frames (export->series);

      if (!fsc_progress_report (export->progress, fraction, error))
        return FALSE;

      g_autoptr (FscImage) image = fsc_series_read (export->series, order[i], error);

      if (!image)
        return FALSE;
      for (int y = 0; y < shape->height; y++)
        fsc_samples_pack_row (instance->type, image, y, raw + y * (frame_bytes / shape->height));
      if (!fsc_atomic_file_write (file, raw, frame_bytes, error))
        return FALSE;
    }
  return fsc_atomic_file_write (file, "", size % 2, error);
}

static int
compare_source_frames (gconstpointer a, gconstpointer b, gpointer series)
{
  return get_meta (series, *(const int *)a)->source_frame
         - get_meta (series, *(const int *)b)->source_frame;
}

/* The frames go back into the order of their source file, which its attributes describe. */
static gboolean
write_instance (const Export *export, int first, int n_frames, FscAtomicFile *file, GError **error)
{
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (int));
  g_autofree const FscMeta **metas = g_new (const FscMeta *, n_frames);
  const FscMeta *meta = get_meta (export->series, first);
  g_autoptr (FscDicom) dicom = fsc_dicom_new (meta->attributes, error);

  if (!dicom)
    return FALSE;
  for (int i = first; i < first + n_frames; i++)
    g_array_append_val (order, i);
  g_array_sort_with_data (order, compare_source_frames, export->series);
  for (int i = 0; i < n_frames; i++)
    metas[i] = get_meta (export->series, g_array_index (order, int, i));

  FscDataset *dataset = fsc_dicom_get_dataset (dicom);
  const FscShape *shape = fsc_series_get_shape (export->series);
  FscDicomInstance instance = {
    .shape = shape,
    .type = choose_sample_type (dataset, shape, meta),
    .metas = metas,
    .n_frames = n_frames,
    .instance_number = first + 1,
    .study_uid = export->study_uid,
    .series_uid = export->series_uid,
    .frame_of_reference_uid = export->frame_of_reference_uid,
  };

  if (meta->attributes)
    fsc_dicom_revise (dataset, &instance);
  else
    fsc_dicom_compose (dataset, &instance);
  describe_raster (dataset, &instance);

  g_autoptr (GBytes) header = fsc_dicom_serialise (dicom, error);

  return header
         && fsc_atomic_file_write (file, g_bytes_get_data (header, NULL), g_bytes_get_size (header),
                                   error)
         && write_pixels (export, &instance, (const int *)order->data, file, error);
}

gboolean
fsc_write_dicom (FscSeries *series, FscAtomicFile *file, const FscProgress *progress,
                 GError **error)
{
  g_auto (Export) export = export_make (series, progress);
  int n_frames = fsc_series_get_n_frames (series);

  if (count_frames_alike (series, 0) < n_frames)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "These %d slices each have their own attributes, which one DICOM file cannot "
                     "hold: give a folder as the output, or choose one frame",
                     n_frames);
  return write_instance (&export, 0, n_frames, file, error);
}

gboolean
fsc_write_dicom_folder (FscSeries *series, FscAtomicFile *folder, const FscProgress *progress,
                        GError **error)
{
  g_auto (Export) export = export_make (series, progress);

  for (int first = 0, count; first < fsc_series_get_n_frames (series); first += count)
    {
      g_autofree char *name = g_strdup_printf ("%05d.dcm", first + 1);
      g_autoptr (FscAtomicFile) file = fsc_atomic_file_new_in (folder, name, error);

      count = get_meta (series, first)->attributes ? count_frames_alike (series, first) : 1;
      if (!file || !write_instance (&export, first, count, file, error)
          || !fsc_atomic_file_commit (file, error))
        return FALSE;
    }
  return TRUE;
}
