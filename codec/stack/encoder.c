/* The search for the step that meets a goal. Cheap passes without codebooks come near it; the
 * codebooks are trained there, once; passes with them then close in. Until then a large group is
 * only sampled. A whole pass is judged by its real size and by the error of its real decode. */
#include "codec/analysis/difference.h"
#include "codec/bounded/padding.h"
#include "codec/stack/pass.h"

#include <math.h>

#define DEFAULT_RATIO 10
#define DEFAULT_LEAST_BYTES 256

/* In stored values. The first leaves no error, and the second no correction. */
#define FINEST_STEP 0.125
#define COARSEST_STEP 131072.0

#define LARGEST_JUMP 4 /* of the step, from one pass to the next */

/* After so many passes, two on either side of the aim are enough, if the logarithms of their steps
 * are this near. */
#define PATIENCE 3
#define NARROW 0.15

/* A payload that leaves more than this share of its bytes unused is worth some more passes. */
#define MOST_UNUSED 0.06
#define EASING_PASSES 8

/* One stage of the search. It ends within `tolerance` of the aim, as a share of the goal. The aim
 * lies below the goal by the last stage's tolerance. */
typedef struct
{
  FscStackPassKind kind;
  double tolerance;
  int most_passes;
  double start, end; /* within the whole job's progress */
  double share;      /* of what is left of that, for each pass: their number is not known */
} Stage;

/* Both end with the whole passes. */
static const Stage SMALL_GROUP[] = {
  { FSC_STACK_PASS_SAMPLE, 0.3, 8, 0, 0.15, 0.5 },
  { FSC_STACK_PASS_TRAIN, 0, 1, 0.15, 0.45, 1 },
  { FSC_STACK_PASS_WHOLE, 0.01, 16, 0.45, 1, 0.4 },
};

static const Stage LARGE_GROUP[] = {
  { FSC_STACK_PASS_SAMPLE, 0.3, 8, 0, 0.1, 0.5 },
  { FSC_STACK_PASS_TRAIN, 0, 1, 0.1, 0.25, 1 },
  { FSC_STACK_PASS_SAMPLE, 0.06, 6, 0.25, 0.4, 0.5 },
  { FSC_STACK_PASS_WHOLE, 0.03, 16, 0.4, 1, 0.8 },
};

typedef struct
{
  FscImage *const *frames;
  FscTarget goal;
  double aim;
  FscStackQuantiser quantiser;
  GPtrArray *masks; /* of GBytes, one for each slice */
  double step;      /* to try next */
  double slope;     /* of the excess, as last measured */
  double too_fine;  /* the largest step that gave too many bytes in a whole pass, or 0 */
  GBytes *best;
  double best_step, best_value;
} Encoder;

/* A pass on the logarithmic scales of the search. */
typedef struct
{
  double step;
  double excess; /* over the aim; the sign is such that it grows with the step */
} Trial;

static void
encoder_free (Encoder *encoder)
{
  g_clear_pointer (&encoder->quantiser.decoded, fsc_stack_pyramid_free);
  g_clear_pointer (&encoder->masks, g_ptr_array_unref);
  g_clear_pointer (&encoder->best, g_bytes_unref);
  g_free (encoder);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Encoder, encoder_free)

static double
count_samples (const FscStackLayout *layout)
{
  return (double)fsc_shape_get_n_samples (&layout->shape) * layout->slices;
}

static void
encode_mask (int slice, gpointer data)
{
  const Encoder *encoder = data;
  g_autoptr (FscPaddingMask) mask = fsc_padding_mask_new (encoder->frames[slice]);

  encoder->masks->pdata[slice] = mask ? fsc_padding_mask_encode (mask) : g_bytes_new (NULL, 0);
}

static gboolean
measure_error (const Encoder *encoder, GBytes *payload, double *mean, const FscProgress *progress,
               GError **error)
{
  const FscStackLayout *layout = &encoder->quantiser.header.layout;
  g_autoptr (FscStackGroup) group = fsc_stack_group_parse (payload, &layout->shape, layout->slices,
                                                           encoder->quantiser.context, error);

  *mean = 0;
  for (int slice = 0; slice < layout->slices; slice++)
    {
      g_autoptr (FscImage) decoded = group ? fsc_stack_group_decode (group, slice, error) : NULL;

      if (!decoded || !fsc_progress_report (progress, 1, error))
        return FALSE;
      *mean += fsc_difference_measure (encoder->frames[slice], decoded, NULL).squared_error
               / count_samples (layout);
    }
  return TRUE;
}

/* Among those that meet the goal the payload nearest to a size wins, or for an error the smallest.
 */
static gboolean
beats_best (const Encoder *encoder, GBytes *payload, double value)
{
  if (!encoder->best)
    return TRUE;
  if (value > encoder->goal.value || encoder->best_value > encoder->goal.value)
    return value < encoder->best_value;
  return encoder->goal.kind == FSC_TARGET_BYTES
             ? value > encoder->best_value
             : g_bytes_get_size (payload) < g_bytes_get_size (encoder->best);
}

/* Sets `value` to the bytes or the error, whichever the goal counts. */
static gboolean
try_step (Encoder *encoder, FscStackPassKind kind, double *value, const FscProgress *progress,
          GError **error)
{
  FscStackPass pass;
  gboolean done
      = fsc_stack_pass_run (&pass, &encoder->quantiser, kind, encoder->step, progress, error);
  g_autoptr (GPtrArray) streams = pass.streams;

  if (!done)
    return FALSE;

  g_autoptr (GBytes) payload
      = fsc_stack_payload_join (&encoder->quantiser.header, encoder->masks, streams);

  *value = g_bytes_get_size (payload) + pass.unwritten_bytes;
  if (encoder->goal.kind == FSC_TARGET_ERROR)
    *value = pass.mean_squared_error;
  if (kind != FSC_STACK_PASS_WHOLE)
    return TRUE;
  if (encoder->goal.kind == FSC_TARGET_ERROR
      && !measure_error (encoder, payload, value, progress, error))
    return FALSE;
  if (encoder->goal.kind == FSC_TARGET_BYTES && *value > encoder->goal.value)
    encoder->too_fine = MAX (encoder->too_fine, encoder->step);
  if (beats_best (encoder, payload, *value))
    {
      g_clear_pointer (&encoder->best, g_bytes_unref);
      encoder->best = g_steal_pointer (&payload);
      encoder->best_step = encoder->step;
      encoder->best_value = *value;
    }
  return TRUE;
}

/* How fast the excess grows with the step. At high rates halving the step costs a bit a sample and
 * quarters the error; at low rates both change about as the step to the power of 1.6. */
static double
expect_slope (const Encoder *encoder, double value)
{
  double bits = 8 * value / count_samples (&encoder->quantiser.header.layout);

  return encoder->goal.kind == FSC_TARGET_ERROR ? 1.5 : 1 / fmax (0.6, G_LN2 * bits);
}

/* A secant step, which stays between the nearest trials on either side of the aim. */
static double
choose_step (Trial trial, const Trial sides[2], double slope)
{
  double jump = -trial.excess / slope;
  double step = trial.step + CLAMP (jump, -log (LARGEST_JUMP), log (LARGEST_JUMP));

  if (step <= sides[0].step || step >= sides[1].step)
    step = (sides[0].step + sides[1].step) / 2;
  return CLAMP (exp (step), FINEST_STEP, COARSEST_STEP);
}

/* Leaves the step at the best guess for the aim. */
static gboolean
run_stage (Encoder *encoder, Stage stage, const FscProgress *progress, GError **error)
{
  double aim = encoder->aim, sign = encoder->goal.kind == FSC_TARGET_ERROR ? 1 : -1;
  Trial last = { 0 }, sides[2] = { { -INFINITY }, { INFINITY } };

  for (int i = 0; i < stage.most_passes; i++)
    {
      double end = stage.start + stage.share * (stage.end - stage.start);
      FscProgress part = fsc_progress_part (progress, stage.start, end);
      double step = encoder->step, value;

      stage.start = end;
      if (!try_step (encoder, stage.kind, &value, &part, error))
        return FALSE;
      if (encoder->goal.kind == FSC_TARGET_STEP)
        break;

      Trial trial = { log (step), sign * log ((value + G_MINFLOAT) / (aim + G_MINFLOAT)) };

      sides[trial.excess > 0] = trial;
      if (i > 0)
        encoder->slope = (trial.excess - last.excess) / (trial.step - last.step);
      encoder->step = choose_step (
          trial, sides, fmax (encoder->slope, expect_slope (encoder, value) / (i > 0 ? 4 : 1)));
      last = trial;
      if (encoder->step == step || fabs (value - aim) <= stage.tolerance * encoder->goal.value
          || (i >= PATIENCE && sides[1].step - sides[0].step < NARROW))
        break;
    }
  return TRUE;
}

/* Where noise dominates, the size leaps about with the step, because a choice made often gets cheap
 * and is then made more often. Easing the end of a pass that was too large leaves all before that
 * end as it was, so the size follows the eased share smoothly. */
static gboolean
ease_into_size (Encoder *encoder, const FscProgress *progress, GError **error)
{
  FscProgress at_end = fsc_progress_part (progress, 1, 1);
  double goal = encoder->goal.value, shares[2] = { 0, 1 }, value;

  encoder->step = encoder->too_fine;
  for (int i = 0;
       i < EASING_PASSES && encoder->too_fine > 0 && encoder->best_value < goal * (1 - MOST_UNUSED);
       i++)
    {
      encoder->quantiser.eased_share = (shares[0] + shares[1]) / 2;
      if (!try_step (encoder, FSC_STACK_PASS_WHOLE, &value, &at_end, error))
        return FALSE;
      shares[value <= goal] = encoder->quantiser.eased_share;
    }
  return TRUE;
}

static void
set_goal (Encoder *encoder, FscTarget goal)
{
  const FscStackLayout *layout = &encoder->quantiser.header.layout;
  double raw_bytes = count_samples (layout) * fsc_shape_get_bits (&layout->shape) / 8;
  double step = goal.value;

  if (goal.kind == FSC_TARGET_NONE)
    goal = (FscTarget){ FSC_TARGET_BYTES, MAX (raw_bytes / DEFAULT_RATIO, DEFAULT_LEAST_BYTES) };
  goal.value = MAX (goal.value, 0);

  /* First guesses: about a uniform quantiser's error, and a typical scan's rate. */
  if (goal.kind == FSC_TARGET_ERROR)
    step = sqrt (14 * goal.value);
  else if (goal.kind == FSC_TARGET_BYTES)
    step = (layout->highest - layout->lowest) / 10.0
           / exp2 (8 * goal.value / count_samples (layout));
  encoder->goal = goal;
  encoder->step = CLAMP (step, FINEST_STEP, COARSEST_STEP);
}

static gboolean
search_step (Encoder *encoder, const FscProgress *progress, GError **error)
{
  gboolean large = fsc_stack_pass_is_sampled (&encoder->quantiser.header.layout);
  const Stage *stages = large ? LARGE_GROUP : SMALL_GROUP;
  int count = large ? G_N_ELEMENTS (LARGE_GROUP) : G_N_ELEMENTS (SMALL_GROUP);

  encoder->aim = encoder->goal.value * (1 - stages[count - 1].tolerance);
  for (int i = 0; i < count; i++)
    {
      if (encoder->goal.kind == FSC_TARGET_STEP && stages[i].kind == FSC_STACK_PASS_SAMPLE)
        continue;
      if (!run_stage (encoder, stages[i], progress, error))
        return FALSE;
    }
  return ease_into_size (encoder, progress, error) && fsc_progress_report (progress, 1, error);
}

GBytes *
fsc_stack_encode (FscImage *const *frames, int count, FscTarget goal, FscContext *context,
                  double *step, const FscProgress *progress, GError **error)
{
  g_return_val_if_fail (count >= 1 && count <= fsc_stack_get_group_length (&frames[0]->shape),
                        NULL);
  for (int i = 1; i < count; i++)
    g_return_val_if_fail (fsc_shape_equal (&frames[i]->shape, &frames[0]->shape), NULL);

  g_autoptr (FscStackPyramid) source = fsc_stack_pyramid_analyse (frames, count, context, error);
  g_autoptr (Encoder) encoder = g_new0 (Encoder, 1);
  FscStackQuantiser *quantiser = &encoder->quantiser;

  if (!source)
    return NULL;
  quantiser->context = context;
  quantiser->source = source;
  quantiser->header.layout = source->layout;
  quantiser->decoded = fsc_stack_pyramid_new (&source->layout, FSC_STACK_FINEST, error);
  if (!quantiser->decoded)
    return NULL;
  encoder->frames = frames;
  encoder->masks = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  g_ptr_array_set_size (encoder->masks, count);
  fsc_context_for_each (context, count, encode_mask, encoder);
  set_goal (encoder, goal);
  if (!search_step (encoder, progress, error))
    return NULL;
  if (step)
    *step = encoder->best_step;
  return g_steal_pointer (&encoder->best);
}
