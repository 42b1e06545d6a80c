/* The fractal codec's rows of the table. In version 1 a group is one frame. */
#include "codec/file/codecs.h"

#include "codec/analysis/difference.h"
#include "codec/fractal/encoder.h"
#include "codec/image/meta.h"

typedef struct
{
  const FscImage *frame;
  FscEncodeOptions options;
  FscContext *context;
} FrameEncoder;

static int
get_group_length (const FscShape *shape, const FscEncodeOptions *options)
{
  return 1;
}

static gpointer
parse (GBytes *bytes, const FscShape *shape, int count, FscContext *context, GError **error)
{
  return fsc_code_parse (bytes, shape, context, error);
}

static FscImage *
decode (gpointer group, int slice, FscContext *context, const FscProgress *progress, GError **error)
{
  return fsc_code_decode (group, context, progress, error);
}

static FscCode *
get_code (gpointer group, int slice, GError **error)
{
  return fsc_code_ref (group);
}

static gpointer
encoder_new (FscImage *const *frames, int count, const FscEncodeOptions *options,
             FscContext *context, GError **error)
{
  return g_memdup2 (&(FrameEncoder){ frames[0], *options, context }, sizeof (FrameEncoder));
}

static gboolean
encode (gpointer data, double step, FscCodedGroup *coded, const FscProgress *progress,
        GError **error)
{
  FrameEncoder *encoder = data;

  encoder->options.target = (FscTarget){ step > 0 ? FSC_TARGET_STEP : FSC_TARGET_NONE, step };

  g_autoptr (FscEncoded) encoded
      = fsc_fractal_encode (encoder->frame, &encoder->options, encoder->context, progress, error);

  if (!encoded)
    return FALSE;
  coded->bytes = g_bytes_ref (encoded->bytes);
  coded->summary = encoded->summary;
  if (!encoder->options.bounded && encoder->options.protect.width == 0)
    {
      coded->decoded[0] = fsc_image_ref (encoded->decoded);
      return TRUE;
    }

  /* A promise is checked on what a decoder gets, and not on what the encoder remembers. */
  g_autoptr (FscCode) code
      = parse (coded->bytes, &encoder->frame->shape, 1, encoder->context, error);

  coded->decoded[0] = code ? fsc_code_decode (code, encoder->context, NULL, error) : NULL;
  return coded->decoded[0] != NULL;
}

static gboolean
estimate (gpointer data, double step, FscGroupCost *cost, const FscProgress *progress,
          GError **error)
{
  const FrameEncoder *encoder = data;
  g_auto (FscCodedGroup) coded = { 0 };

  if (!encode (data, step, &coded, progress, error))
    return FALSE;
  cost->bytes = g_bytes_get_size (coded.bytes);
  cost->squared_error
      = fsc_difference_measure (encoder->frame, coded.decoded[0], NULL).squared_error;
  return TRUE;
}

static const FscCodecOps version_1 = {
  .codec = FSC_CODEC_FRACTAL,
  .version = 1,
  .lossy_method = FSC_LOSSY_METHOD_FRACTAL,
  .get_group_length = get_group_length,
  .parse = parse,
  .ref = (GBoxedCopyFunc)fsc_code_ref,
  .unref = (GDestroyNotify)fsc_code_unref,
  .decode = decode,
  .get_code = get_code,
  .check_options = fsc_settings_check,
  .encoder_new = encoder_new,
  .encoder_free = g_free,
  .estimate = estimate,
  .encode = encode,
};

const FscCodecOps *const fsc_fractal_versions[] = { &version_1, NULL };
