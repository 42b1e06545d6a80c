/* NIfTI-1 and NIfTI-2 in one file, plain or gzipped. A frame is a plane of the first two axes.
 *
 * nifticlib gives the header's layout and its quaternions. Its loader is not used: it goes by the
 * file's name, reads whole volumes, and fills a cut file with zeros. */
#include <math.h>

#include "codec/base/limits.h"
#include "codec/io/gzip-index.h"
#include "codec/io/nifti.h"

#define GZIP_MAGIC "\x1f\x8b"
#define MAX_MARKS 512
#define MIN_MARK_INTERVAL (1 << 17)
#define MAX_KEPT_HEADER_BYTES (64 << 20)

typedef struct
{
  FscSampleType type;
  int samples_per_pixel;
  gboolean is_swapped;
  guint64 data_offset;
  gsize frame_bytes;
  FscGzipIndex *gzip; /* NULL for a plain file */
} Volume;

static const struct
{
  int code;
  FscSampleType type;
  int samples_per_pixel;
} data_types[] = {
  { DT_UINT8, { FSC_SAMPLE_UNSIGNED, 1 }, 1 },  { DT_INT8, { FSC_SAMPLE_SIGNED, 1 }, 1 },
  { DT_UINT16, { FSC_SAMPLE_UNSIGNED, 2 }, 1 }, { DT_INT16, { FSC_SAMPLE_SIGNED, 2 }, 1 },
  { DT_UINT32, { FSC_SAMPLE_UNSIGNED, 4 }, 1 }, { DT_INT32, { FSC_SAMPLE_SIGNED, 4 }, 1 },
  { DT_UINT64, { FSC_SAMPLE_UNSIGNED, 8 }, 1 }, { DT_INT64, { FSC_SAMPLE_SIGNED, 8 }, 1 },
  { DT_FLOAT32, { FSC_SAMPLE_FLOAT, 4 }, 1 },   { DT_FLOAT64, { FSC_SAMPLE_FLOAT, 8 }, 1 },
  { DT_RGB24, { FSC_SAMPLE_UNSIGNED, 1 }, 3 },  { DT_RGBA32, { FSC_SAMPLE_UNSIGNED, 1 }, 4 },
};

/* A header begins with its own size, in either byte order. */
static gboolean
has_size (const void *header, guint32 size)
{
  return fsc_load_le32 (header) == size || fsc_load_le32 (header) == GUINT32_SWAP_LE_BE (size);
}

static gboolean
sniff (const guint8 *head, gsize size)
{
  return size >= 4
         && (memcmp (head, GZIP_MAGIC, 2) == 0 || has_size (head, sizeof (nifti_1_header))
             || has_size (head, sizeof (nifti_2_header)));
}

static void
volume_free (gpointer data)
{
  Volume *volume = data;

  g_clear_pointer (&volume->gzip, fsc_gzip_index_free);
  g_free (volume);
}

static gboolean
read_bytes (FscInput *input, FscGzipIndex *gzip, guint64 offset, void *data, gsize size,
            FscGzipExtent extent, GError **error)
{
  if (gzip)
    return fsc_gzip_index_read (gzip, input, offset, data, size, extent, error);
  return fsc_input_read_at (input, offset, data, size, error);
}

nifti_2_header
fsc_nifti_widen_header (const nifti_1_header *one)
{
  nifti_2_header two = {
    .sizeof_hdr = one->sizeof_hdr,
    .datatype = one->datatype,
    .vox_offset = (gint64)fmin (fmax (one->vox_offset, 0), G_MAXINT),
    .scl_slope = one->scl_slope,
    .scl_inter = one->scl_inter,
    .cal_max = one->cal_max,
    .cal_min = one->cal_min,
    .qform_code = one->qform_code,
    .sform_code = one->sform_code,
    .quatern_b = one->quatern_b,
    .quatern_c = one->quatern_c,
    .quatern_d = one->quatern_d,
    .qoffset_x = one->qoffset_x,
    .qoffset_y = one->qoffset_y,
    .qoffset_z = one->qoffset_z,
    .xyzt_units = (guint8)one->xyzt_units,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (one->dim); i++)
    {
      two.dim[i] = one->dim[i];
      two.pixdim[i] = one->pixdim[i];
    }
  for (gsize i = 0; i < G_N_ELEMENTS (one->srow_x); i++)
    {
      two.srow_x[i] = one->srow_x[i];
      two.srow_y[i] = one->srow_y[i];
      two.srow_z[i] = one->srow_z[i];
    }
  memcpy (two.magic, one->magic, sizeof one->magic);
  memcpy (two.descrip, one->descrip, sizeof one->descrip);
  return two;
}

/* Gives either version as a NIfTI-2 header in this machine's byte order. */
static gboolean
load_header (FscInput *input, FscGzipIndex *gzip, nifti_2_header *header, gboolean *is_swapped,
             GError **error)
{
  FscNiftiHeader any = { 0 };

  if (!read_bytes (input, gzip, 0, &any, sizeof any.one.sizeof_hdr, FSC_GZIP_PART, NULL)
      || !(has_size (&any, sizeof any.one) || has_size (&any, sizeof any.two)))
    return fsc_fail (error, FSC_ERROR_NO_IMAGE, "This gzip file does not hold a NIfTI image");

  int version = has_size (&any, sizeof any.one) ? 1 : 2;
  int size = version == 1 ? sizeof any.one : sizeof any.two;

  if (!read_bytes (input, gzip, 0, &any, size, FSC_GZIP_PART, error))
    return FALSE;
  *is_swapped = any.one.sizeof_hdr != size;
  if (*is_swapped)
    swap_nifti_header (&any, version);
  *header = version == 1 ? fsc_nifti_widen_header (&any.one) : any.two;
  if (memcmp (header->magic, "n+", 2) != 0)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                     "A header whose voxels are in a separate .img file is not supported; "
                     "convert the pair to one .nii file");
  return TRUE;
}

gint64
fsc_nifti_get_extent (const nifti_2_header *header, int axis)
{
  return axis <= header->dim[0] ? CLAMP (header->dim[axis], 0, G_MAXINT) : 1;
}

int
fsc_nifti_find_type (int code, FscSampleType *type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (data_types); i++)
    if (data_types[i].code == code)
      {
        *type = data_types[i].type;
        return data_types[i].samples_per_pixel;
      }
  return 0;
}

static gboolean
describe_samples (const nifti_2_header *header, Volume *volume, FscFileLayout *layout,
                  GError **error)
{
  volume->samples_per_pixel = fsc_nifti_find_type (header->datatype, &volume->type);
  if (volume->samples_per_pixel == 0)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED, "NIfTI data of type %s is not supported",
                     nifti_datatype_string (header->datatype));
  if (header->dim[0] < 1 || header->dim[0] >= (int)G_N_ELEMENTS (header->dim))
    return fsc_fail (error, FSC_ERROR_DAMAGED, "The NIfTI header has no valid number of axes");
  fsc_file_layout_set_shape (layout, fsc_nifti_get_extent (header, 1),
                             fsc_nifti_get_extent (header, 2), MIN (volume->samples_per_pixel, 3),
                             volume->type);
  for (int axis = 3; axis <= header->dim[0]; axis++)
    layout->n_frames
        = MIN (layout->n_frames * fsc_nifti_get_extent (header, axis), FSC_MAX_FRAMES + 1);
  if (!fsc_file_layout_check (layout, error))
    return FALSE;
  volume->frame_bytes
      = fsc_shape_get_area (&layout->shape) * volume->samples_per_pixel * volume->type.bytes;
  volume->data_offset
      = CLAMP (header->vox_offset, header->sizeof_hdr + FSC_NIFTI_EXTENSION_FLAG_BYTES, G_MAXINT);
  return TRUE;
}

/* A gzip file ends with its plain size. Only where that disagrees must it be read through. */
static gboolean
check_size (FscInput *input, const Volume *volume, guint64 needed, GError **error)
{
  guint8 trailer[4];

  if (needed / (volume->gzip ? FSC_MAX_DEFLATE_RATIO : 1) > input->size)
    return fsc_fail_cut_short (error);
  if (!volume->gzip)
    return TRUE;
  if (!fsc_input_read_at (input, input->size - sizeof trailer, trailer, sizeof trailer, error))
    return FALSE;
  return fsc_load_le32 (trailer) == (guint32)needed
         || fsc_gzip_index_read (volume->gzip, input, needed, NULL, 0, FSC_GZIP_TO_END, error);
}

static double
get_unit_mm (const nifti_2_header *header)
{
  int unit = XYZT_TO_SPACE (header->xyzt_units);

  return unit == NIFTI_UNITS_METER ? 1e3 : unit == NIFTI_UNITS_MICRON ? 1e-3 : 1;
}

static double
get_unit_s (const nifti_2_header *header)
{
  int unit = XYZT_TO_TIME (header->xyzt_units);

  return unit == NIFTI_UNITS_MSEC ? 1e-3 : unit == NIFTI_UNITS_USEC ? 1e-6 : 1;
}

/* The step along each of the three axes, then the first voxel, in DICOM's patient space. FALSE
 * where the file does not place the volume. */
static gboolean
get_placement (const nifti_2_header *header, double vectors[4][3])
{
  nifti_dmat44 matrix = nifti_quatern_to_dmat44 (
      header->quatern_b, header->quatern_c, header->quatern_d, header->qoffset_x, header->qoffset_y,
      header->qoffset_z, header->pixdim[1], header->pixdim[2], header->pixdim[3],
      header->pixdim[0]);
  gboolean is_placed = header->sform_code > 0 || header->qform_code > 0;

  for (int column = 0; column < 4; column++)
    {
      double sform[] = { header->srow_x[column], header->srow_y[column], header->srow_z[column] };

      for (int axis = 0; axis < 3; axis++)
        {
          double value = header->sform_code > 0 ? sform[axis] : matrix.m[axis][column];

          /* NIfTI's x and y point right and forward, DICOM's left and back. */
          vectors[column][axis] = (axis < 2 ? -value : value) * get_unit_mm (header);
          is_placed &= fabs (value) <= G_MAXFLOAT;
        }
    }
  return is_placed;
}

/* Radiologists expect rows to run to the patient's left or back, and columns to the back or the
 * feet. `expected` has that sense for each axis. */
static gboolean
runs_backward (const double step[3], const int expected[3])
{
  int main_axis = 0;

  for (int axis = 1; axis < 3; axis++)
    if (fabs (step[axis]) > fabs (step[main_axis]))
      main_axis = axis;
  return step[main_axis] * expected[main_axis] < 0;
}

static void
mirror (double step[3], double origin[3], int extent)
{
  for (int axis = 0; axis < 3; axis++)
    {
      origin[axis] += (extent - 1) * step[axis];
      step[axis] = -step[axis];
    }
}

/* Stands the frames upright, and gives each its own position. */
static void
place_frames (const nifti_2_header *header, FscFileLayout *layout)
{
  FscMeta *first = fsc_file_layout_get_meta (layout);
  FscGeometry *geometry = &first->geometry;
  double vectors[4][3];

  if (!get_placement (header, vectors))
    return;
  first->nifti.space
      = MIN (header->sform_code > 0 ? header->sform_code : header->qform_code, G_MAXINT16);
  first->nifti.flipped_x = layout->turn.mirror_x = runs_backward (vectors[0], (int[]){ 1, 1, 0 });
  first->nifti.flipped_y = layout->turn.mirror_y = runs_backward (vectors[1], (int[]){ 0, 1, -1 });
  if (layout->turn.mirror_x)
    mirror (vectors[0], vectors[3], layout->shape.width);
  if (layout->turn.mirror_y)
    mirror (vectors[1], vectors[3], layout->shape.height);
  fsc_geometry_set_spacing (geometry, FSC_SPACING_PATIENT, fsc_vector_get_length (vectors[0]),
                            fsc_vector_get_length (vectors[1]));
  fsc_geometry_set_orientation (geometry, vectors[0], vectors[1]);
  geometry->thickness = fsc_vector_get_length (vectors[2]);
  geometry->has_position = TRUE;

  int n_slices = first->nifti.slices_per_volume;

  for (int i = 0; i < layout->n_frames; i++)
    {
      FscMeta *const *metas = (FscMeta *const *)layout->metas->pdata;

      if (i > 0)
        g_ptr_array_add (layout->metas,
                         i < n_slices ? fsc_meta_copy (first) : fsc_meta_ref (metas[i % n_slices]));

      FscMeta *meta = layout->metas->pdata[i];

      for (int axis = 0; axis < 3; axis++)
        meta->geometry.position[axis] = vectors[3][axis] + i % n_slices * vectors[2][axis];
    }
}

static double
get_pixdim (const nifti_2_header *header, int axis)
{
  return isfinite (header->pixdim[axis]) ? fabs (header->pixdim[axis]) : 0;
}

static void
describe_volume (const nifti_2_header *header, FscFileLayout *layout)
{
  FscMeta *meta = fsc_file_layout_get_meta (layout);
  g_autofree char *description = g_strndup (header->descrip, sizeof header->descrip);
  double unit_mm = get_unit_mm (header);

  fsc_meta_set_text (meta, FSC_TEXT_SERIES_DESCRIPTION, description);
  if (strstr (description, "Lossy "))
    fsc_meta_parse_lossy (meta, strstr (description, "Lossy "));
  if (header->datatype == DT_RGBA32)
    fsc_meta_add_notice (meta, FSC_ALPHA_NOTICE);
  if (layout->shape.channels == 1 && isnormal (header->scl_slope))
    {
      meta->slope = header->scl_slope;
      meta->intercept = isfinite (header->scl_inter) ? header->scl_inter : 0;
    }
  fsc_meta_add_window (meta, (FscVoi){ (header->cal_min + header->cal_max) / 2,
                                       header->cal_max - header->cal_min, FSC_VOI_LINEAR_EXACT });
  fsc_geometry_set_spacing (&meta->geometry, FSC_SPACING_PATIENT, get_pixdim (header, 1) * unit_mm,
                            get_pixdim (header, 2) * unit_mm);
  meta->geometry.thickness = get_pixdim (header, 3) * unit_mm;
  meta->nifti.slices_per_volume = fsc_nifti_get_extent (header, 3);
  meta->dimensions.slices = meta->nifti.slices_per_volume;
  meta->dimensions.volumes = layout->n_frames / meta->dimensions.slices;
  meta->dimensions.channels = meta->dimensions.volumes / fsc_nifti_get_extent (header, 4);
  if (fsc_nifti_get_extent (header, 4) > 1)
    meta->nifti.volume_interval_s = get_pixdim (header, 4) * get_unit_s (header);
  place_frames (header, layout);
}

/* Each extension begins with its size and its code. */
static void
swap_extensions (guint8 *data, gsize size)
{
  for (gsize at = FSC_NIFTI_EXTENSION_FLAG_BYTES; data[0] && at + 8 <= size;
       at += MAX (fsc_load_le32 (data + at), 8))
    fsc_samples_swap (data + at, 4, 2);
}

static gboolean
keep_header (FscInput *input, const Volume *volume, int header_bytes, FscMeta *meta, GError **error)
{
  gsize size = volume->data_offset;

  if (size > MAX_KEPT_HEADER_BYTES)
    {
      fsc_meta_add_notice (
          meta, "The header's extensions are too large, and only encode --exact keeps them.");
      return TRUE;
    }

  g_autofree guint8 *data = fsc_allocate (size, error);

  if (!data || !read_bytes (input, volume->gzip, 0, data, size, FSC_GZIP_PART, error))
    return FALSE;
  if (volume->is_swapped)
    {
      swap_nifti_header (data, header_bytes == sizeof (nifti_1_header) ? 1 : 2);
      swap_extensions (data + header_bytes, size - header_bytes);
    }
  meta->header_format = FSC_HEADER_NIFTI;
  meta->header = g_bytes_new_take (g_steal_pointer (&data), size);
  return TRUE;
}

static gboolean
read_header (FscInput *input, FscFileLayout *layout, GError **error)
{
  gboolean is_gzipped
      = getc (input->stream) == GZIP_MAGIC[0] && getc (input->stream) == (guint8)GZIP_MAGIC[1];
  g_autoptr (FscGzipIndex) start = is_gzipped ? fsc_gzip_index_new (MIN_MARK_INTERVAL) : NULL;
  Volume *volume = layout->details = g_new0 (Volume, 1);
  nifti_2_header header = { 0 };

  layout->free_details = volume_free;
  if (!load_header (input, start, &header, &volume->is_swapped, error)
      || !describe_samples (&header, volume, layout, error))
    return FALSE;

  guint64 size = volume->data_offset + (guint64)volume->frame_bytes * layout->n_frames;

  if (is_gzipped)
    volume->gzip = fsc_gzip_index_new (MAX (size / MAX_MARKS, MIN_MARK_INTERVAL));
  if (!check_size (input, volume, size, error)
      || !keep_header (input, volume, header.sizeof_hdr, fsc_file_layout_get_meta (layout), error))
    return FALSE;
  describe_volume (&header, layout);
  return TRUE;
}

static gboolean
read_frame (FscInput *input, const FscFileLayout *layout, int index, FscImage *image,
            GError **error)
{
  const Volume *volume = layout->details;
  g_autofree guint8 *raw = fsc_allocate (volume->frame_bytes, error);
  gsize row_bytes = volume->frame_bytes / image->shape.height;

  if (!raw
      || !read_bytes (input, volume->gzip, volume->data_offset + index * volume->frame_bytes, raw,
                      volume->frame_bytes,
                      index == layout->n_frames - 1 ? FSC_GZIP_TO_END : FSC_GZIP_PART, error))
    return FALSE;
  if (volume->is_swapped)
    fsc_samples_swap (raw, volume->type.bytes, volume->frame_bytes / volume->type.bytes);
  for (int y = 0; y < image->shape.height; y++)
    fsc_samples_unpack_row (volume->type, raw + y * row_bytes, volume->samples_per_pixel, image, y);
  return TRUE;
}

const FscFormat fsc_format_nifti = { sniff, read_header, read_frame };
