/* Encoding a group at a step. Codebooks serve a range of steps, so they are trained when the first
 * is tried, and again only for one far from it. */
#include "codec/bounded/padding.h"
#include "codec/stack/pass.h"

#include <math.h>

/* In stored values. The first leaves no error, and the second no correction. */
#define FINEST_STEP 0.125
#define COARSEST_STEP 131072.0

/* Ratios of steps. Once a group is encoded its codebooks hold further, so that the size of another
 * try can be foreseen. */
#define CODEBOOK_REACH 1.25
#define ENCODED_REACH 4.0

#define TRAINING_SHARE 0.4 /* of a call's time */

struct FscStackEncoder
{
  FscImage *const *frames;
  FscStackPyramid *source;
  FscStackQuantiser quantiser;
  GPtrArray *masks;    /* of GBytes, one for each slice */
  double trained_step; /* or 0 */
  gboolean encoded;
};

static void
encode_mask (int slice, gpointer data)
{
  const FscStackEncoder *encoder = data;
  g_autoptr (FscPaddingMask) mask = fsc_padding_mask_new (encoder->frames[slice]);

  encoder->masks->pdata[slice] = mask ? fsc_padding_mask_encode (mask) : g_bytes_new (NULL, 0);
}

FscStackEncoder *
fsc_stack_encoder_new (FscImage *const *frames, int count, FscContext *context, GError **error)
{
  g_return_val_if_fail (count >= 1 && count <= fsc_stack_get_group_length (&frames[0]->shape),
                        NULL);
  for (int i = 1; i < count; i++)
    g_return_val_if_fail (fsc_shape_equal (&frames[i]->shape, &frames[0]->shape), NULL);

  g_autoptr (FscStackEncoder) encoder = g_new0 (FscStackEncoder, 1);
  FscStackQuantiser *quantiser = &encoder->quantiser;

  encoder->source = fsc_stack_pyramid_analyse (frames, count, context, error);
  if (!encoder->source)
    return NULL;
  quantiser->context = context;
  quantiser->source = encoder->source;
  quantiser->header.layout = encoder->source->layout;
  quantiser->decoded = fsc_stack_pyramid_new (&encoder->source->layout, FSC_STACK_FINEST, error);
  if (!quantiser->decoded)
    return NULL;
  encoder->frames = frames;
  encoder->masks = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  g_ptr_array_set_size (encoder->masks, count);
  fsc_context_for_each (context, count, encode_mask, encoder);
  return g_steal_pointer (&encoder);
}

void
fsc_stack_encoder_free (FscStackEncoder *encoder)
{
  g_clear_pointer (&encoder->source, fsc_stack_pyramid_free);
  g_clear_pointer (&encoder->quantiser.decoded, fsc_stack_pyramid_free);
  g_clear_pointer (&encoder->masks, g_ptr_array_unref);
  g_free (encoder);
}

static GBytes *
run_pass (FscStackEncoder *encoder, FscStackPassKind kind, double step, FscStackPass *pass,
          const FscProgress *progress, GError **error)
{
  gboolean done = fsc_stack_pass_run (pass, &encoder->quantiser, kind, step, progress, error);
  g_autoptr (GPtrArray) streams = pass->streams;

  return done ? fsc_stack_payload_join (&encoder->quantiser.header, encoder->masks, streams) : NULL;
}

static GBytes *
train_and_run (FscStackEncoder *encoder, FscStackPassKind kind, double step, FscStackPass *pass,
               const FscProgress *progress, GError **error)
{
  FscProgress training = fsc_progress_part (progress, 0, TRAINING_SHARE);
  FscProgress rest = fsc_progress_part (progress, TRAINING_SHARE, 1);
  double reach = encoder->encoded ? ENCODED_REACH : CODEBOOK_REACH;

  encoder->encoded |= kind == FSC_STACK_PASS_WHOLE;
  step = CLAMP (step, FINEST_STEP, COARSEST_STEP);
  if (step > encoder->trained_step * reach || step < encoder->trained_step / reach)
    {
      g_autoptr (GBytes) unused
          = run_pass (encoder, FSC_STACK_PASS_TRAIN, step, pass, &training, error);

      encoder->trained_step = unused ? step : 0;
      if (!unused)
        return NULL;
    }
  return run_pass (encoder, kind, step, pass, &rest, error);
}

gboolean
fsc_stack_encoder_estimate (FscStackEncoder *encoder, double step, double *bytes,
                            double *squared_error, const FscProgress *progress, GError **error)
{
  const FscStackLayout *layout = &encoder->source->layout;
  FscStackPass pass;
  g_autoptr (GBytes) payload
      = train_and_run (encoder, FSC_STACK_PASS_SAMPLE, step, &pass, progress, error);

  if (!payload)
    return FALSE;
  *bytes = g_bytes_get_size (payload) + pass.unwritten_bytes;
  *squared_error
      = pass.mean_squared_error * fsc_shape_get_n_samples (&layout->shape) * layout->slices;
  return TRUE;
}

GBytes *
fsc_stack_encoder_encode (FscStackEncoder *encoder, double step, const FscProgress *progress,
                          GError **error)
{
  FscStackPass pass;

  return train_and_run (encoder, FSC_STACK_PASS_WHOLE, step, &pass, progress, error);
}

GBytes *
fsc_stack_encode (FscImage *const *frames, int count, FscTarget goal, FscContext *context,
                  double *step, const FscProgress *progress, GError **error)
{
  g_return_val_if_fail (goal.kind == FSC_TARGET_STEP, NULL);

  g_autoptr (FscStackEncoder) encoder = fsc_stack_encoder_new (frames, count, context, error);

  if (step)
    *step = goal.value;
  return encoder ? fsc_stack_encoder_encode (encoder, goal.value, progress, error) : NULL;
}

void
fsc_stack_encoder_ease (FscStackEncoder *encoder, double share)
{
  encoder->quantiser.eased_share = share;
}
