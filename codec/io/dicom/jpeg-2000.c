/* JPEG 2000 and HTJ2K frames, through OpenJPEG, which refuses a cut stream by default. */
#include <openjpeg.h>

#include "codec/base/parallel.h"
#include "codec/io/dicom/pixels.h"

/* From this size on a frame is worth starting threads for. */
#define THREADED_PIXELS (1 << 20)

typedef struct
{
  const guint8 *data;
  gsize size, position;
} Source;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (opj_codec_t, opj_destroy_codec)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (opj_stream_t, opj_stream_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (opj_image_t, opj_image_destroy)

static OPJ_SIZE_T
on_read (void *buffer, OPJ_SIZE_T size, void *data)
{
  Source *source = data;

  size = MIN (size, source->size - source->position);
  memcpy (buffer, source->data + source->position, size);
  source->position += size;
  return size > 0 ? size : (OPJ_SIZE_T)-1;
}

static OPJ_BOOL
on_seek (OPJ_OFF_T position, void *data)
{
  Source *source = data;

  if (position < 0 || (gsize)position > source->size)
    return OPJ_FALSE;
  source->position = position;
  return OPJ_TRUE;
}

static OPJ_OFF_T
on_skip (OPJ_OFF_T count, void *data)
{
  const Source *source = data;

  return on_seek ((OPJ_OFF_T)source->position + count, data) ? count : -1;
}

static opj_stream_t *
open_stream (Source *source)
{
  opj_stream_t *stream = opj_stream_default_create (OPJ_TRUE);

  opj_stream_set_user_data (stream, source, NULL);
  opj_stream_set_user_data_length (stream, source->size);
  opj_stream_set_read_function (stream, on_read);
  opj_stream_set_seek_function (stream, on_seek);
  opj_stream_set_skip_function (stream, on_skip);
  return stream;
}

static opj_codec_t *
open_codec (const FscDicomPixels *pixels, const Source *source)
{
  /* DICOM forbids the JP2 wrapper, and some writers use it all the same. */
  gboolean is_wrapped = source->size >= 8 && memcmp (source->data + 4, "jP  ", 4) == 0;
  opj_codec_t *codec = opj_create_decompress (is_wrapped ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K);
  opj_dparameters_t parameters;

  opj_set_default_decoder_parameters (&parameters);
  opj_setup_decoder (codec, &parameters);
  if (pixels->width * pixels->height >= THREADED_PIXELS)
    opj_codec_set_threads (codec, fsc_count_cores ());
  return codec;
}

static gboolean
check_size (const FscDicomPixels *pixels, const opj_image_t *image, GError **error)
{
  const opj_image_comp_t *first = &image->comps[0];

  if ((int)first->w != pixels->width || (int)first->h != pixels->height
      || (int)image->numcomps != pixels->samples_per_pixel)
    return fsc_dicom_fail_other_size (pixels, first->w, first->h, image->numcomps, error);
  for (guint i = 0; i < image->numcomps; i++)
    if (image->comps[i].prec > 16 || image->comps[i].w == 0 || image->comps[i].h == 0)
      return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                       "JPEG 2000 samples of %u bits are not supported", image->comps[i].prec);
  return TRUE;
}

static gboolean
has_colour_transform (opj_codec_t *codec)
{
  opj_codestream_info_v2_t *info = opj_get_cstr_info (codec);
  gboolean has = info && info->m_default_tile_info.mct;

  opj_destroy_cstr_info (&info);
  return has;
}

gboolean
fsc_dicom_jpeg_2000_has_transform (const FscDicomPixels *pixels, GBytes *coded)
{
  Source source = { g_bytes_get_data (coded, NULL), g_bytes_get_size (coded) };
  g_autoptr (opj_stream_t) stream = open_stream (&source);
  g_autoptr (opj_codec_t) codec = open_codec (pixels, &source);
  g_autoptr (opj_image_t) image = NULL;

  return opj_read_header (stream, codec, &image) && has_colour_transform (codec);
}

/* Where the stream and the header disagree about the sign, the header is right about the bits. */
static void
copy_component (const FscDicomPixels *pixels, const opj_image_comp_t *component, gint32 *plane)
{
  gboolean is_signed = pixels->kind == FSC_SAMPLE_SIGNED;
  FscShape range = fsc_shape_make (1, 1, 1, pixels->bits_stored, is_signed);
  int bits = MIN ((int)component->prec, pixels->bits_stored);
  int sign = is_signed ? 1 << (bits - 1) : 0;

  for (gsize y = 0; y < (gsize)pixels->height; y++)
    {
      const OPJ_INT32 *row
          = component->data + MIN (y / component->dy, component->h - 1) * component->w;

      for (guint x = 0; x < (guint)pixels->width; x++)
        {
          int value = row[MIN (x / component->dx, component->w - 1)];

          if (!component->sgnd != !is_signed)
            value = ((value & ((1 << bits) - 1)) ^ sign) - sign;
          *plane++ = CLAMP (value, range.lowest, range.highest);
        }
    }
}

static gboolean
fail_damaged (GError **error)
{
  return fsc_fail (error, FSC_ERROR_DAMAGED,
                   "The JPEG 2000 data of a frame is cut short, damaged or of a kind that "
                   "OpenJPEG %s cannot decode",
                   opj_version ());
}

gboolean
fsc_dicom_decode_jpeg_2000 (const FscDicomPixels *pixels, GBytes *coded, gint32 *planes,
                            FscColourModel *model, GError **error)
{
  Source source = { g_bytes_get_data (coded, NULL), g_bytes_get_size (coded) };
  g_autoptr (opj_stream_t) stream = open_stream (&source);
  g_autoptr (opj_codec_t) codec = open_codec (pixels, &source);
  g_autoptr (opj_image_t) image = NULL;

  if (!opj_read_header (stream, codec, &image))
    return fail_damaged (error);
  if (!check_size (pixels, image, error))
    return FALSE;
  if (image->numcomps == 3 && has_colour_transform (codec))
    *model = FSC_MODEL_RGB;
  if (!opj_decode (codec, stream, image) || !opj_end_decompress (codec, stream))
    return fail_damaged (error);

  /* The palette of a JP2 wrapper changes the components. */
  if (!check_size (pixels, image, error))
    return FALSE;
  for (gsize i = 0; i < image->numcomps; i++)
    {
      if (!image->comps[i].data)
        return fail_damaged (error);
      copy_component (pixels, &image->comps[i], planes + i * pixels->width * pixels->height);
    }
  return TRUE;
}
