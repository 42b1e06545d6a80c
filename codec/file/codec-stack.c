/* The stack codec's row of the table. */
#include "codec/file/codecs.h"

#include "codec/base/error.h"
#include "codec/image/meta.h"
#include "codec/stack/stack.h"

typedef struct
{
  FscStackEncoder *encoder;
  const FscShape *shape;
  int count;
  FscContext *context;
} GroupEncoder;

static int
get_group_length (const FscShape *shape, const FscEncodeOptions *options)
{
  return fsc_stack_get_group_length (shape);
}

static gpointer
parse (GBytes *bytes, const FscShape *shape, int count, FscContext *context, GError **error)
{
  return fsc_stack_group_parse (bytes, shape, count, context, error);
}

static FscImage *
decode (gpointer group, int slice, FscContext *context, const FscProgress *progress, GError **error)
{
  return fsc_progress_check (progress, error) ? fsc_stack_group_decode (group, slice, error) : NULL;
}

static gsize
get_resident_bytes (gpointer group)
{
  return fsc_stack_group_get_size_bytes (group);
}

static gboolean
check_options (const FscEncodeOptions *options, GError **error)
{
  if (options->bounded || options->grey_bounded || options->protect.width > 0)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "The stack codec keeps no error bound and no protected region");
  if (options->detail || options->without_maps || options->preset != FSC_PRESET_NONE
      || options->range || options->domain || options->step)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "The stack codec has no maps, DCT coefficients or presets");
  return TRUE;
}

static gpointer
encoder_new (FscImage *const *frames, int count, const FscEncodeOptions *options,
             FscContext *context, GError **error)
{
  GroupEncoder group = { fsc_stack_encoder_new (frames, count, context, error), &frames[0]->shape,
                         count, context };

  return group.encoder ? g_memdup2 (&group, sizeof group) : NULL;
}

static void
encoder_free (gpointer data)
{
  fsc_stack_encoder_free (((GroupEncoder *)data)->encoder);
  g_free (data);
}

static gboolean
estimate (gpointer data, double step, FscGroupCost *cost, const FscProgress *progress,
          GError **error)
{
  return fsc_stack_encoder_estimate (((GroupEncoder *)data)->encoder, step, &cost->bytes,
                                     &cost->squared_error, progress, error);
}

static gboolean
encode (gpointer data, double step, FscCodedGroup *coded, const FscProgress *progress,
        GError **error)
{
  const GroupEncoder *group = data;

  coded->bytes = fsc_stack_encoder_encode (group->encoder, step, progress, error);

  g_autoptr (FscStackGroup) parsed
      = coded->bytes ? parse (coded->bytes, group->shape, group->count, group->context, error)
                     : NULL;

  return parsed
         && fsc_codec_decode_all (fsc_stack_versions[0], parsed, group->count, coded->decoded,
                                  group->context, progress, error);
}

static void
ease (gpointer data, double share)
{
  fsc_stack_encoder_ease (((GroupEncoder *)data)->encoder, share);
}

static const FscCodecOps version_1 = {
  .codec = FSC_CODEC_STACK,
  .version = 1,
  .lossy_method = FSC_LOSSY_METHOD_STACK,
  .get_group_length = get_group_length,
  .parse = parse,
  .ref = (GBoxedCopyFunc)fsc_stack_group_ref,
  .unref = (GDestroyNotify)fsc_stack_group_unref,
  .decode = decode,
  .get_resident_bytes = get_resident_bytes,
  .check_options = check_options,
  .encoder_new = encoder_new,
  .encoder_free = encoder_free,
  .estimate = estimate,
  .encode = encode,
  .ease = ease,
};

const FscCodecOps *const fsc_stack_versions[] = { &version_1, NULL };
