#include "codec/assess/jpeg-2000.h"

#include "codec/assess/excerpt.h"
#include "codec/base/error.h"
#include "codec/io/dicom/pixels.h"

#include <openjpeg.h>

#define MOST_RESOLUTIONS 6

G_DEFINE_AUTOPTR_CLEANUP_FUNC (opj_codec_t, opj_destroy_codec)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (opj_stream_t, opj_stream_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (opj_image_t, opj_image_destroy)

typedef struct
{
  FscShape shape;
  int frames;
  GBytes **streams; /* of samples counted from the shape's lowest */
  FscMeta **metas;

  /* Only while coding. */
  FscSeries *source;
  double ratio;
} Coded;

static OPJ_SIZE_T
on_write (void *buffer, OPJ_SIZE_T size, void *bytes)
{
  g_byte_array_append (bytes, buffer, size);
  return size;
}

static opj_image_t *
convert_image (const FscImage *image)
{
  const FscShape *shape = &image->shape;
  opj_image_cmptparm_t plane = {
    .dx = 1, .dy = 1, .w = shape->width, .h = shape->height, .prec = fsc_shape_get_bits (shape)
  };
  opj_image_cmptparm_t planes[] = { plane, plane, plane };
  opj_image_t *converted = opj_image_create (
      shape->channels, planes, shape->channels == 3 ? OPJ_CLRSPC_SRGB : OPJ_CLRSPC_GRAY);

  if (!converted)
    return NULL;
  converted->x1 = shape->width;
  converted->y1 = shape->height;
  for (int channel = 0; channel < shape->channels; channel++)
    for (gsize i = 0; i < fsc_shape_get_area (shape); i++)
      converted->comps[channel].data[i] = fsc_image_get_plane (image, channel)[i] - shape->lowest;
  return converted;
}

static gboolean
code_frame (int frame, gpointer data, GError **error)
{
  Coded *coded = data;
  g_autoptr (FscImage) image = fsc_series_read (coded->source, frame, error);

  if (!image)
    return FALSE;

  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autoptr (opj_image_t) converted = convert_image (image);
  g_autoptr (opj_codec_t) codec = opj_create_compress (OPJ_CODEC_J2K);
  g_autoptr (opj_stream_t) stream = opj_stream_default_create (OPJ_FALSE);
  opj_cparameters_t parameters;

  opj_set_default_encoder_parameters (&parameters);
  parameters.irreversible = 1;
  parameters.tcp_mct = (char)(coded->shape.channels == 3);
  parameters.tcp_numlayers = 1;
  parameters.tcp_rates[0] = coded->ratio;
  parameters.cp_disto_alloc = 1;
  parameters.cp_comment = "";
  parameters.numresolution
      = MIN (g_bit_storage (MIN (coded->shape.width, coded->shape.height)), MOST_RESOLUTIONS);
  opj_stream_set_user_data (stream, bytes, NULL);
  opj_stream_set_write_function (stream, on_write);
  if (!converted || !opj_setup_encoder (codec, &parameters, converted)
      || !opj_start_compress (codec, converted, stream) || !opj_encode (codec, stream)
      || !opj_end_compress (codec, stream))
    return fsc_fail (error, FSC_ERROR_REQUEST, "OpenJPEG %s cannot code frame %d at %g:1",
                     opj_version (), frame + 1, coded->ratio);
  coded->streams[frame] = g_byte_array_free_to_bytes (g_steal_pointer (&bytes));
  return TRUE;
}

static FscImage *
coded_read (gpointer data, int index, GError **error)
{
  const Coded *coded = data;
  const FscShape *shape = &coded->shape;
  FscDicomPixels pixels = {
    .width = shape->width,
    .height = shape->height,
    .samples_per_pixel = shape->channels,
    .bits_stored = fsc_shape_get_bits (shape),
    .kind = FSC_SAMPLE_UNSIGNED,
  };
  g_autoptr (FscImage) image = fsc_image_new (shape, error);

  if (!image
      || !fsc_dicom_decode_jpeg_2000 (&pixels, coded->streams[index], image->samples, &pixels.model,
                                      error))
    return NULL;
  for (gsize i = 0; i < fsc_shape_get_n_samples (shape); i++)
    image->samples[i] = MIN (image->samples[i] + shape->lowest, shape->highest);
  fsc_image_set_meta (image, coded->metas[index]);
  return g_steal_pointer (&image);
}

static FscMeta *
coded_get_meta (gpointer data, int index)
{
  return ((Coded *)data)->metas[index];
}

static void
coded_free (gpointer data)
{
  Coded *coded = data;

  for (int i = 0; i < coded->frames; i++)
    {
      g_clear_pointer (&coded->streams[i], g_bytes_unref);
      fsc_meta_unref (coded->metas[i]);
    }
  g_free (coded->streams);
  g_free (coded->metas);
  g_free (coded);
}

FscSeries *
fsc_jpeg_2000_code_series (FscSeries *series, double ratio, double *reached, FscContext *context,
                           const FscProgress *progress, GError **error)
{
  static const FscSeriesSource source
      = { .read = coded_read, .get_meta = coded_get_meta, .free = coded_free };
  const FscShape *shape = fsc_series_get_shape (series);
  int frames = fsc_series_get_n_frames (series);
  Coded *coded = g_new (Coded, 1);
  double bytes = 0;

  *coded = (Coded){ *shape, frames, g_new0 (GBytes *, frames), g_new0 (FscMeta *, frames),
                    series, ratio };

  g_autoptr (FscSeries) result = fsc_series_new (&source, coded, shape, frames);

  if (!fsc_frames_for_each (frames, code_frame, coded, context, progress, error))
    return NULL;
  for (int i = 0; i < frames; i++)
    bytes += g_bytes_get_size (coded->streams[i]);
  ratio = (double)fsc_shape_get_n_samples (shape) * frames * fsc_shape_get_bits (shape) / 8 / bytes;
  for (int i = 0; i < frames; i++)
    coded->metas[i]
        = fsc_meta_new_lossy (fsc_series_get_meta (series, i), ratio, FSC_LOSSY_METHOD_JPEG_2000);
  if (reached)
    *reached = ratio;
  return g_steal_pointer (&result);
}
