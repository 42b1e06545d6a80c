/* NIfTI-1 in one file. Frames that came from NIfTI go back as their file had them. */
#include "codec/io/format.h"

#include <math.h>
/* After GLib: it defines DT_UNKNOWN, which dirent.h declares. */
#include <nifti2_io.h>

#define EXTENSION_FLAG_BYTES 4
#define GZIP_LEVEL 3

/* How far a slice may lie from where even gaps would put it, as a share of one gap. */
#define GAP_TOLERANCE 0.05

/* The least cosine between the slice step and the normal that counts as square. */
#define UNSHEARED_COSINE 0.99999

typedef struct
{
  FscSeries *series;
  const FscShape *shape;
  const FscMeta *first;
  int n_slices, n_volumes;
  FscSampleType type;
  gboolean is_rescaled; /* one slope and intercept cannot serve, so rescaled values are written */
  FscAtomicFile *file;
  GConverter *gzip; /* or NULL */
} Writer;

static const FscMeta *
get_meta (const Writer *writer, int index)
{
  return fsc_meta_or_default (fsc_series_get_meta (writer->series, index));
}

static gboolean
has_one_rescale (const Writer *writer)
{
  for (int i = 0; i < fsc_series_get_n_frames (writer->series); i++)
    {
      const FscMeta *meta = get_meta (writer, i);

      if (meta->modality_lut.entries || meta->slope != writer->first->slope
          || meta->intercept != writer->first->intercept)
        return FALSE;
    }
  return TRUE;
}

static int
get_data_type (const Writer *writer)
{
  static const int codes[][sizeof (double) + 1] = {
    [FSC_SAMPLE_UNSIGNED] = { [1] = DT_UINT8, [2] = DT_UINT16, [4] = DT_UINT32 },
    [FSC_SAMPLE_SIGNED] = { [1] = DT_INT8, [2] = DT_INT16, [4] = DT_INT32 },
    [FSC_SAMPLE_FLOAT] = { [4] = DT_FLOAT32, [8] = DT_FLOAT64 },
  };

  return writer->shape->channels == 3 ? DT_RGB24 : codes[writer->type.kind][writer->type.bytes];
}

/* The mean step from slice to slice. Returns whether every slice lies where that puts it. */
static gboolean
find_slice_step (const Writer *writer, double step[3])
{
  const FscGeometry *first = &writer->first->geometry;
  const FscGeometry *last = &get_meta (writer, writer->n_slices - 1)->geometry;
  gboolean is_even = TRUE;

  for (int axis = 0; axis < 3; axis++)
    step[axis] = (last->position[axis] - first->position[axis]) / MAX (writer->n_slices - 1, 1);
  for (int i = 0; i < writer->n_slices; i++)
    for (int axis = 0; axis < 3; axis++)
      is_even &= fabs (get_meta (writer, i)->geometry.position[axis] - first->position[axis]
                       - i * step[axis])
                 <= GAP_TOLERANCE * fsc_vector_get_length (step);
  if (fsc_vector_get_length (step) == 0)
    {
      fsc_geometry_get_normal (first, step);
      for (int axis = 0; axis < 3; axis++)
        step[axis] *= first->thickness > 0 ? first->thickness : 1;
    }
  return is_even;
}

static mat44
make_affine (const Writer *writer, const double slice_step[3])
{
  const FscGeometry *geometry = &writer->first->geometry;
  const FscNiftiLayout *nifti = &writer->first->nifti;
  mat44 affine = { .m[3][3] = 1 };

  for (int axis = 0; axis < 3; axis++)
    {
      /* NIfTI's x and y point right and forward, DICOM's left and back. */
      double sign = axis < 2 ? -1 : 1;
      double across = geometry->along_row[axis] * geometry->spacing_x;
      double down = geometry->along_column[axis] * geometry->spacing_y;
      double origin = geometry->position[axis]
                      + (nifti->flipped_x ? across * (writer->shape->width - 1) : 0)
                      + (nifti->flipped_y ? down * (writer->shape->height - 1) : 0);

      affine.m[axis][0] = sign * (nifti->flipped_x ? -across : across);
      affine.m[axis][1] = sign * (nifti->flipped_y ? -down : down);
      affine.m[axis][2] = sign * slice_step[axis];
      affine.m[axis][3] = sign * origin;
    }
  return affine;
}

/* Returns whether the slices are evenly spaced, as the header must claim. */
static gboolean
describe_placement (const Writer *writer, nifti_1_header *header)
{
  const FscGeometry *geometry = &writer->first->geometry;
  double step[3], normal[3];

  if (!geometry->has_position || !geometry->has_orientation)
    return TRUE;

  gboolean is_even = find_slice_step (writer, step);
  mat44 affine = make_affine (writer, step);

  memcpy (header->srow_x, affine.m[0], sizeof header->srow_x);
  memcpy (header->srow_y, affine.m[1], sizeof header->srow_y);
  memcpy (header->srow_z, affine.m[2], sizeof header->srow_z);
  header->sform_code
      = writer->first->nifti.space > 0 ? writer->first->nifti.space : NIFTI_XFORM_SCANNER_ANAT;
  nifti_mat44_to_quatern (affine, &header->quatern_b, &header->quatern_c, &header->quatern_d,
                          &header->qoffset_x, &header->qoffset_y, &header->qoffset_z,
                          &header->pixdim[1], &header->pixdim[2], &header->pixdim[3],
                          &header->pixdim[0]);

  /* A quaternion cannot hold the shear of a tilted gantry. */
  fsc_geometry_get_normal (geometry, normal);
  if (fabs (fsc_vector_dot (normal, step)) > UNSHEARED_COSINE * fsc_vector_get_length (step))
    header->qform_code = header->sform_code;
  return is_even;
}

static nifti_1_header
make_header (const Writer *writer)
{
  const FscMeta *meta = writer->first;
  const FscGeometry *geometry = &meta->geometry;
  nifti_1_header header = {
    .sizeof_hdr = sizeof header,
    .dim = { writer->n_volumes > 1 ? 4 : 3, writer->shape->width, writer->shape->height,
             writer->n_slices, writer->n_volumes, 1, 1, 1 },
    .datatype = get_data_type (writer),
    .bitpix = 8 * writer->type.bytes * writer->shape->channels,
    .pixdim = { 1, geometry->spacing_x, geometry->spacing_y,
                geometry->thickness > 0 ? geometry->thickness : 1, meta->nifti.volume_interval_s },
    .vox_offset = sizeof header + EXTENSION_FLAG_BYTES,
    .scl_slope = writer->is_rescaled ? 1 : meta->slope,
    .scl_inter = writer->is_rescaled ? 0 : meta->intercept,
    .xyzt_units
    = NIFTI_UNITS_SEC | (geometry->spacing_kind >= FSC_SPACING_DETECTOR ? NIFTI_UNITS_MM : 0),
    .magic = "n+1",
  };

  if (meta->windows->len > 0)
    {
      const FscVoi *window = &g_array_index (meta->windows, FscVoi, 0);

      header.cal_min = window->centre - window->width / 2;
      header.cal_max = window->centre + window->width / 2;
    }

  gboolean is_even = describe_placement (writer, &header);
  const char *derivation = meta->texts[FSC_TEXT_DERIVATION];
  const char *description = derivation ? derivation : meta->texts[FSC_TEXT_SERIES_DESCRIPTION];

  g_snprintf (header.descrip, sizeof header.descrip, "%s%s",
              is_even ? "" : "Uneven slice gaps, mean given. ", description ? description : "");
  return header;
}

/* A size of 0 ends the file. */
static gboolean
put (Writer *writer, const void *data, gsize size, GError **error)
{
  GConverterFlags flags = size == 0 ? G_CONVERTER_INPUT_AT_END : G_CONVERTER_NO_FLAGS;
  GConverterResult result;

  if (!writer->gzip)
    return fsc_atomic_file_write (writer->file, data, size, error);
  do
    {
      guint8 packed[1 << 15];
      gsize used, made;

      result = g_converter_convert (writer->gzip, data, size, packed, sizeof packed, flags, &used,
                                    &made, error);
      if (result == G_CONVERTER_ERROR || !fsc_atomic_file_write (writer->file, packed, made, error))
        return FALSE;
      data = (const guint8 *)data + used;
      size -= used;
    }
  while (flags == G_CONVERTER_INPUT_AT_END ? result != G_CONVERTER_FINISHED : size > 0);
  return TRUE;
}

static void
pack_rescaled_row (const FscImage *image, int y, float *row)
{
  for (int x = 0; x < image->shape.width; x++)
    row[x] = fsc_meta_rescale (image->meta,
                               fsc_image_get_stored (image, (gsize)y * image->shape.width + x));
}

static gboolean
put_frame (Writer *writer, FscImage *upright, GError **error)
{
  FscOrientation turn = { writer->first->nifti.flipped_x, writer->first->nifti.flipped_y };
  g_autoptr (FscImage) image = fsc_orientation_apply (turn, upright, error);
  gsize row_bytes = (gsize)writer->shape->width * writer->shape->channels * writer->type.bytes;
  g_autofree guint8 *raw = image ? fsc_allocate (row_bytes * writer->shape->height, error) : NULL;

  if (!raw)
    return FALSE;
  for (int y = 0; y < writer->shape->height; y++)
    if (writer->is_rescaled)
      pack_rescaled_row (image, y, (float *)(raw + y * row_bytes));
    else
      fsc_samples_pack_row (writer->type, image, y, raw + y * row_bytes);
  return put (writer, raw, row_bytes * writer->shape->height, error);
}

static gboolean
plan (Writer *writer, GError **error)
{
  const FscShape *shape = writer->shape = fsc_series_get_shape (writer->series);
  int n_frames = fsc_series_get_n_frames (writer->series);

  writer->first = get_meta (writer, 0);

  int per_volume = writer->first->nifti.slices_per_volume;

  writer->n_slices = per_volume > 0 && n_frames % per_volume == 0 ? per_volume : n_frames;
  writer->n_volumes = n_frames / writer->n_slices;
  writer->is_rescaled = shape->channels == 1 && !has_one_rescale (writer);
  writer->type = writer->is_rescaled ? (FscSampleType){ FSC_SAMPLE_FLOAT, sizeof (float) }
                                     : fsc_sample_type_choose (shape, writer->first);
  if (shape->channels == 3 && (writer->type.bytes > 1 || shape->lowest < 0))
    return fsc_fail (error, FSC_ERROR_REQUEST, "NIfTI holds colour of 8 bits only; use .tif");
  if (MAX (shape->width, shape->height) > G_MAXINT16
      || MAX (writer->n_slices, writer->n_volumes) > G_MAXINT16)
    return fsc_fail (error, FSC_ERROR_REQUEST, "NIfTI holds at most %d voxels a side; use .tif",
                     G_MAXINT16);
  return TRUE;
}

static gboolean
write_volume (Writer *writer, const FscProgress *progress, GError **error)
{
  static const guint8 no_extensions[EXTENSION_FLAG_BYTES];

  if (!plan (writer, error))
    return FALSE;

  nifti_1_header header = make_header (writer);

  if (!put (writer, &header, sizeof header, error)
      || !put (writer, no_extensions, sizeof no_extensions, error))
    return FALSE;
  for (int i = 0; i < fsc_series_get_n_frames (writer->series); i++)
    {
      g_autoptr (FscImage) image = fsc_read_for_export (writer->series, i, progress, error);

      if (!image || !put_frame (writer, image, error))
        return FALSE;
    }
  return put (writer, "", 0, error);
}

gboolean
fsc_write_nifti (FscSeries *series, FscAtomicFile *file, const FscProgress *progress,
                 GError **error)
{
  return write_volume (&(Writer){ .series = series, .file = file }, progress, error);
}

gboolean
fsc_write_nifti_gzip (FscSeries *series, FscAtomicFile *file, const FscProgress *progress,
                      GError **error)
{
  g_autoptr (GZlibCompressor) gzip
      = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, GZIP_LEVEL);

  return write_volume (&(Writer){ .series = series, .file = file, .gzip = G_CONVERTER (gzip) },
                       progress, error);
}
