/* The fractal codec's rows of the table. In version 1 a group is one frame. */
#include "codec/file/codecs.h"

#include "codec/fractal/encoder.h"
#include "codec/image/meta.h"

static int
get_one (const FscShape *shape, const FscEncodeOptions *options)
{
  return 1;
}

static gpointer
parse_frame (GBytes *bytes, const FscShape *shape, int count, FscContext *context, GError **error)
{
  return fsc_code_parse (bytes, shape, context, error);
}

static FscImage *
decode_frame (gpointer code, int slice, FscContext *context, const FscProgress *progress,
              GError **error)
{
  return fsc_code_decode (code, context, progress, error);
}

static FscCode *
get_frame_code (gpointer code, int slice, GError **error)
{
  return fsc_code_ref (code);
}

static const FscCodecOps version_1 = {
  .codec = FSC_CODEC_FRACTAL,
  .version = 1,
  .lossy_method = FSC_LOSSY_METHOD_FRACTAL,
  .get_group_length = get_one,
  .parse = parse_frame,
  .ref = (GBoxedCopyFunc)fsc_code_ref,
  .unref = (GDestroyNotify)fsc_code_unref,
  .decode = decode_frame,
  .get_code = get_frame_code,
};

static gpointer
parse (GBytes *bytes, const FscShape *shape, int count, FscContext *context, GError **error)
{
  return fsc_group_parse (bytes, shape, count, context, error);
}

static FscImage *
decode (gpointer group, int slice, FscContext *context, const FscProgress *progress, GError **error)
{
  return fsc_group_decode (group, slice, progress, error);
}

static gboolean
decode_all (gpointer group, FscImage **frames, const FscProgress *progress, GError **error)
{
  return fsc_group_decode_all (group, frames, progress, error);
}

static FscCode *
get_code (gpointer group, int slice, GError **error)
{
  return fsc_group_get_code (group, slice, error);
}

static gsize
get_resident_bytes (gpointer group)
{
  return fsc_group_get_bounded_size_bytes (group);
}

static gpointer
encoder_new (FscImage *const *frames, int count, const FscEncodeOptions *options,
             FscContext *context, GError **error)
{
  FscEncoder *encoder = fsc_encoder_new (frames, count, options, context, error);

  if (encoder)
    fsc_encoder_accept_figures (encoder);
  return encoder;
}

static gboolean
estimate (gpointer encoder, double step, FscGroupCost *cost, const FscProgress *progress,
          GError **error)
{
  FscEstimate found = { 0 };
  gboolean done = fsc_encoder_estimate (encoder, step, &found, progress, error);

  *cost = (FscGroupCost){ found.bytes, found.squared_error };
  return done;
}

static gboolean
encode (gpointer encoder, double step, FscCodedGroup *coded, const FscProgress *progress,
        GError **error)
{
  g_autoptr (FscEncoded) encoded = fsc_encoder_encode (encoder, step, progress, error);

  if (!encoded)
    return FALSE;
  coded->bytes = g_steal_pointer (&encoded->bytes);
  coded->summary = encoded->summary;
  memcpy (coded->figures, encoded->figures, sizeof encoded->figures);
  for (int i = 0; i < FSC_GROUP_MAX_SLICES; i++)
    coded->decoded[i] = g_steal_pointer (&encoded->decoded[i]);
  return TRUE;
}

static const FscCodecOps version_2 = {
  .codec = FSC_CODEC_FRACTAL,
  .version = 2,
  .lossy_method = FSC_LOSSY_METHOD_FRACTAL,
  .get_group_length = fsc_fractal_get_group_length,
  .parse = parse,
  .ref = (GBoxedCopyFunc)fsc_group_ref,
  .unref = (GDestroyNotify)fsc_group_unref,
  .decode = decode,
  .decode_all = decode_all,
  .get_code = get_code,
  .get_resident_bytes = get_resident_bytes,
  .keeps_frames = TRUE,
  .check_options = fsc_fractal_check_options,
  .encoder_new = encoder_new,
  .encoder_free = (GDestroyNotify)fsc_encoder_free,
  .estimate = estimate,
  .encode = encode,
};

const FscCodecOps *const fsc_fractal_versions[] = { &version_1, &version_2, NULL };
