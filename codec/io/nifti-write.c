/* NIfTI in one file. Frames that came from NIfTI go back as their file had them, under its own
 * header where that is still true; any other header is NIfTI-1. */
#include <math.h>

#include "codec/image/spacing.h"
#include "codec/io/nifti.h"

#define GZIP_LEVEL 3

/* The least cosine between the slice step and the normal that counts as square. */
#define UNSHEARED_COSINE 0.99999

typedef struct
{
  FscSeries *series;
  const FscShape *shape;
  const FscMeta *first;
  FscDimensions dimensions;
  FscSampleType type;
  gboolean is_rescaled; /* one slope and intercept cannot serve, so rescaled values are written */
  FscAtomicFile *file;
  GConverter *gzip; /* or NULL */
} Writer;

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
  FscSliceSpacing spacing;
  double normal[3];

  if (!fsc_series_measure_spacing (writer->series, &spacing))
    return TRUE;

  const double *step = spacing.step;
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
  return spacing.is_even;
}

/* The lossy label comes first, where a short field keeps it and our reader looks for it. */
static void
describe_history (const FscMeta *meta, gboolean is_even, char *field, gsize size)
{
  const char *derivation = meta->texts[FSC_TEXT_DERIVATION];
  const char *rest = derivation ? derivation : meta->texts[FSC_TEXT_SERIES_DESCRIPTION];
  g_auto (GStrv) clauses = g_strsplit (rest ? rest : "", "; ", -1);
  g_autofree char *label = fsc_meta_describe_lossy (meta);
  g_autoptr (GString) text = g_string_new (label);

  if (!is_even)
    g_string_append_printf (text, "%sUneven slice gaps, mean given", text->len > 0 ? ". " : "");
  for (char **clause = clauses; *clause; clause++)
    if (!label || !g_str_has_prefix (*clause, "Lossy "))
      g_string_append_printf (text, "%s%s",
                              text->len == 0               ? ""
                              : clause == clauses || label ? ". "
                                                           : "; ",
                              *clause);
  memset (field, 0, size);
  g_strlcpy (field, text->str, size);
}

static nifti_1_header
make_header (const Writer *writer)
{
  const FscMeta *meta = writer->first;
  const FscGeometry *geometry = &meta->geometry;
  FscDimensions extent = writer->dimensions;
  int channels = extent.channels < extent.volumes ? extent.channels
                                                  : 1; /* alone they take the fourth axis */
  nifti_1_header header = {
    .sizeof_hdr = sizeof header,
    .dim = { 3 + (extent.volumes > 1) + (channels > 1), writer->shape->width, writer->shape->height,
             extent.slices, extent.volumes / channels, channels, 1, 1 },
    .datatype = get_data_type (writer),
    .bitpix = 8 * writer->type.bytes * writer->shape->channels,
    .pixdim = { 1, geometry->spacing_x, geometry->spacing_y,
                geometry->thickness > 0 ? geometry->thickness : 1, meta->nifti.volume_interval_s },
    .vox_offset = sizeof header + FSC_NIFTI_EXTENSION_FLAG_BYTES,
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
  describe_history (meta, describe_placement (writer, &header), header.descrip,
                    sizeof header.descrip);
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
      fsc_samples_pack_rescaled_row (writer->type, image, y, raw + y * row_bytes);
    else
      fsc_samples_pack_row (writer->type, image, y, raw + y * row_bytes);
  return put (writer, raw, row_bytes * writer->shape->height, error);
}

static gboolean
plan (Writer *writer, GError **error)
{
  const FscShape *shape = writer->shape = fsc_series_get_shape (writer->series);
  const FscMeta *first = writer->first
      = fsc_meta_or_default (fsc_series_get_meta (writer->series, 0));

  writer->dimensions = fsc_series_get_dimensions (writer->series);
  writer->is_rescaled = first->modality_lut.entries || fsc_export_needs_rescaled (writer->series);
  writer->type = (writer->is_rescaled ? fsc_sample_type_choose_rescaled
                                      : fsc_sample_type_choose) (shape, first);
  if (shape->channels == 3 && (writer->type.bytes > 1 || shape->lowest < 0))
    return fsc_fail (error, FSC_ERROR_REQUEST, "NIfTI holds colour of 8 bits only; use .tif");
  return TRUE;
}

static gboolean
put_new_header (Writer *writer, GError **error)
{
  static const guint8 no_extensions[FSC_NIFTI_EXTENSION_FLAG_BYTES];

  if (MAX (writer->shape->width, writer->shape->height) > G_MAXINT16
      || MAX (writer->dimensions.slices, writer->dimensions.volumes) > G_MAXINT16)
    return fsc_fail (error, FSC_ERROR_REQUEST, "NIfTI holds at most %d voxels a side; use .tif",
                     G_MAXINT16);

  nifti_1_header header = make_header (writer);

  return put (writer, &header, sizeof header, error)
         && put (writer, no_extensions, sizeof no_extensions, error);
}

/* Copies the source's header if it describes these frames, and takes its data type. Returns its
 * size without the extensions, or 0. */
static gsize
take_source_header (Writer *writer, FscNiftiHeader *source)
{
  const FscMeta *meta = writer->first;
  gsize size = meta->header_format == FSC_HEADER_NIFTI ? g_bytes_get_size (meta->header) : 0;

  if (size < sizeof source->one || writer->is_rescaled)
    return 0;
  memcpy (source, g_bytes_get_data (meta->header, NULL), MIN (size, sizeof *source));

  gsize own_size
      = source->one.sizeof_hdr == sizeof source->one ? sizeof source->one : sizeof source->two;
  nifti_2_header header
      = own_size == sizeof source->one ? fsc_nifti_widen_header (&source->one) : source->two;
  FscSampleType type = writer->type;
  double n_frames = 1;

  for (int axis = 3; axis < (int)G_N_ELEMENTS (header.dim); axis++)
    n_frames *= fsc_nifti_get_extent (&header, axis);
  if (size <= own_size || fsc_nifti_find_type (header.datatype, &type) != writer->shape->channels
      || fsc_sample_type_is_wide (type) != fsc_sample_type_is_wide (writer->type)
      || fsc_nifti_get_extent (&header, 1) != writer->shape->width
      || fsc_nifti_get_extent (&header, 2) != writer->shape->height
      || n_frames != fsc_series_get_n_frames (writer->series))
    return 0;
  writer->type = type;
  return own_size;
}

static gboolean
put_header (Writer *writer, GError **error)
{
  FscNiftiHeader source = { 0 };
  gsize size, own_size = take_source_header (writer, &source);

  if (own_size == 0)
    return put_new_header (writer, error);

  const guint8 *whole = g_bytes_get_data (writer->first->header, &size);
  gboolean is_first_version = own_size == sizeof source.one;

  if (is_first_version)
    source.one.vox_offset = size;
  else
    source.two.vox_offset = size;
  if (writer->first->texts[FSC_TEXT_DERIVATION])
    describe_history (writer->first, TRUE,
                      is_first_version ? source.one.descrip : source.two.descrip,
                      sizeof source.one.descrip);
  return put (writer, &source, own_size, error)
         && put (writer, whole + own_size, size - own_size, error);
}

static gboolean
write_volume (Writer *writer, const FscProgress *progress, GError **error)
{
  if (!plan (writer, error) || !put_header (writer, error))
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
