/* The order in which a draft's stages run to meet a goal. */
#include "codec/fractal/encoder.h"

#include "codec/analysis/difference.h"
#include "codec/backend/picture.h"
#include "codec/fractal/colour.h"
#include "codec/fractal/draft.h"
#include "codec/fractal/rate.h"

#include <math.h>

#define AUTO_RATIO 10
#define AUTO_MIN_BYTES 256

/* Under a bound the attractor is only a guide, and its bytes are seldom won back. */
#define BOUNDED_BITS_PER_PIXEL 0.02
#define BOUNDED_MIN_BYTES 24

/* In grey levels. The finest step is all but lossless in Detail; with no goal, finer than the
 * second is not worth its bytes. */
#define MIN_STEP 0.25
#define AUTO_MIN_STEP 1.5

/* The presets' offsets come in steps of a grey level, or of this share of the range if larger. */
#define OFFSET_LEVELS 1024

/* The presets search in full, unless they are to be fast: then this share, of most contrast. */
#define FAST_KEEP_PERCENT 25

/* The coder adapts to the frame, and so needs fewer bits than its priors predict; refitting then
 * spends most of those. */
#define ADAPTED_SHARE 0.99

#define ROUGH_TOLERANCE 0.08
#define ROUGH_TRIALS 4
#define EXACT_TRIALS 14
#define PROTECT_TRIALS 5

/* What is left free for the smoothing filter. */
#define FILTER_SHARE 0.012
#define FILTER_MAX_BYTES 300

/* The search's share of the progress bar, and that of the bounded layer where there is one. */
#define SEARCH_SHARE 0.75
#define LAYER_SHARE 0.5

/* A measure is accepted between `least` and `most`, and the search aims between the two. */
typedef struct
{
  FscTargetKind kind;
  double least, most;
  double max_size; /* with the filter */
  double min_step;
} Target;

typedef struct
{
  FscDraft draft;
  const FscEncodeOptions *settings;
  FscProgress progress;
  double level; /* a grey level in work units */
  double slope; /* of the goal's measure against the step, as last seen */
  FscImage *decoded;
} Encoder;

static void
encoder_clear (Encoder *encoder)
{
  fsc_draft_clear (&encoder->draft);
  g_clear_pointer (&encoder->decoded, fsc_image_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Encoder, encoder_clear)

static Target
aim_at_size (const Encoder *encoder, double bytes)
{
  double most = bytes - MIN (FILTER_SHARE * bytes, FILTER_MAX_BYTES);

  return (Target){ FSC_TARGET_BYTES, 0.97 * most, most, bytes, MIN_STEP * encoder->level };
}

static Target
get_target (const Encoder *encoder)
{
  const FscShape *shape = &encoder->draft.code->shape;
  FscTarget goal = encoder->settings->target;
  double samples = (double)fsc_shape_get_n_samples (shape);
  double min_step = MIN_STEP * encoder->level;

  if (goal.kind == FSC_TARGET_BYTES)
    return aim_at_size (encoder, goal.value);
  if (goal.kind == FSC_TARGET_ERROR)
    return (Target){ goal.kind, 0.96 * goal.value * samples, goal.value * samples, INFINITY,
                     min_step };
  if (goal.kind == FSC_TARGET_STEP)
    return (Target){ goal.kind, .max_size = INFINITY, .min_step = min_step };

  double bytes = encoder->settings->bounded
                     ? MAX (samples * BOUNDED_BITS_PER_PIXEL / 8, BOUNDED_MIN_BYTES)
                     : MAX (samples * fsc_shape_get_bits (shape) / 8 / AUTO_RATIO, AUTO_MIN_BYTES);

  return (Target){ FSC_TARGET_BYTES, 0.9 * bytes, 1.05 * bytes, INFINITY,
                   AUTO_MIN_STEP * encoder->level };
}

static double
get_aim (const Target *target)
{
  return (target->least + target->most) / 2;
}

/* Squared work units of all planes for each squared grey level of all samples. */
static double
get_error_unit (const Encoder *encoder)
{
  return encoder->level * encoder->level / encoder->draft.code->shape.channels;
}

static gboolean
search_maps (Encoder *encoder, double step, GError **error)
{
  FscDraft *draft = &encoder->draft;
  FscProgress part = fsc_progress_part (&encoder->progress, 0, SEARCH_SHARE);

  return encoder->settings->without_maps
         || fsc_draft_search (draft, fsc_step_get_lambda (step), 100, &part, error);
}

/* Brings `*step` near the target by the partition's own estimates, which need no coding. */
static gboolean
estimate_step (Encoder *encoder, const Target *target, double *step, GError **error)
{
  FscStepSearch search = fsc_step_search_make (target->min_step, encoder->slope);
  GBytes *padding = encoder->draft.code->padding_bytes;

  for (int trial = 0; trial < ROUGH_TRIALS; trial++)
    {
      FscEstimate estimate;

      if (!fsc_draft_choose (&encoder->draft, *step, &estimate, error))
        return FALSE;
      if (target->kind == FSC_TARGET_STEP)
        break;

      double measure
          = target->kind == FSC_TARGET_ERROR
                ? estimate.error / get_error_unit (encoder)
                : estimate.bits * ADAPTED_SHARE / 8 + (padding ? g_bytes_get_size (padding) : 0);
      double tried = *step;

      *step = fsc_step_search_next (&search, tried, measure, get_aim (target));
      encoder->slope = search.slope;
      if (*step == tried || fabs (measure / get_aim (target) - 1) < ROUGH_TOLERANCE)
        break;
    }
  return TRUE;
}

static gboolean
decode_draft (Encoder *encoder, const Target *target, GError **error)
{
  if (!encoder->decoded)
    encoder->decoded = fsc_draft_decode (&encoder->draft, target->max_size, error);
  return encoder->decoded != NULL;
}

/* Codes the frame at `step`, and measures what the target is about. */
static gboolean
try_step (Encoder *encoder, const Target *target, double step, double *measure, GError **error)
{
  FscDraft *draft = &encoder->draft;
  FscEstimate estimate;

  g_clear_pointer (&encoder->decoded, fsc_image_unref);
  if (!fsc_draft_choose (draft, step, &estimate, error))
    return FALSE;
  fsc_draft_write (draft);
  *measure = fsc_draft_get_size (draft);
  if (target->kind != FSC_TARGET_ERROR)
    return TRUE;
  if (!decode_draft (encoder, target, error))
    return FALSE;
  *measure = fsc_difference_measure (draft->image, encoder->decoded, NULL).squared_error;
  return TRUE;
}

/* Leaves the draft written at the best step that it finds, starting from `step`. */
static gboolean
meet_target (Encoder *encoder, const Target *target, double step, GError **error)
{
  FscStepSearch search = fsc_step_search_make (target->min_step, encoder->slope);
  double best_step = 0, best = -1, measure;

  for (int trial = 0; trial < EXACT_TRIALS; trial++)
    {
      if (!try_step (encoder, target, step, &measure, error)
          || !fsc_progress_report (&encoder->progress, 1 - (1 - SEARCH_SHARE) / (trial + 2), error))
        return FALSE;
      if (target->kind == FSC_TARGET_STEP || (measure >= target->least && measure <= target->most))
        return TRUE;
      if (measure <= target->most && measure > best)
        {
          best = measure;
          best_step = step;
        }

      double tried = step;

      step = fsc_step_search_next (&search, tried, measure, get_aim (target));
      if (step == tried)
        break;
    }
  if (best < 0)
    best_step = target->kind == FSC_TARGET_BYTES ? FSC_MAX_STEP : search.min_step;
  return best_step == encoder->draft.step || try_step (encoder, target, best_step, &measure, error);
}

static gboolean
encode_quadtree (Encoder *encoder, const Target *target, GError **error)
{
  FscDraft *draft = &encoder->draft;
  FscTarget goal = { target->kind, get_aim (target) };
  /* Cosine terms correct a map against the original, and leave nothing to refit. */
  gboolean refits = !encoder->settings->without_maps && !encoder->settings->detail;

  if (goal.kind == FSC_TARGET_ERROR)
    goal.value *= get_error_unit (encoder);

  double step
      = goal.kind == FSC_TARGET_STEP
            ? encoder->settings->target.value * encoder->level
            : fsc_step_guess (draft->surveys, draft->code->shape.channels, goal, &encoder->slope);

  step = CLAMP (step, target->min_step, FSC_MAX_STEP);
  if (!search_maps (encoder, step, error))
    return FALSE;
  if (refits
      && !(estimate_step (encoder, target, &step, error)
           && fsc_draft_refit (draft, fsc_step_get_lambda (step), error)))
    return FALSE;
  return meet_target (encoder, target, step, error) && decode_draft (encoder, target, error);
}

static gboolean
encode_classic (Encoder *encoder, GError **error)
{
  int keep_percent = encoder->settings->effort == FSC_EFFORT_FAST ? FAST_KEEP_PERCENT : 100;
  FscDraft *draft = &encoder->draft;
  double offset_step
      = MAX (encoder->level, (double)(draft->surveys->high - draft->surveys->low) / OFFSET_LEVELS);

  if (!encoder->settings->without_maps
      && !fsc_draft_search (draft, 0, keep_percent, &encoder->progress, error))
    return FALSE;
  fsc_draft_take_matches (draft, lround (offset_step) << draft->code->layout.root_level);
  fsc_draft_write (draft);
  encoder->decoded = fsc_draft_decode (draft, INFINITY, error);
  return encoder->decoded != NULL;
}

static gboolean
add_layer (Encoder *encoder, const FscProgress *progress, GError **error)
{
  FscCode *code = encoder->draft.code;

  code->summary.max_error = encoder->settings->bounded ? encoder->settings->max_error : -1;
  code->summary.protect = encoder->settings->protect;

  FscV1Bound bound = fsc_code_get_bound (code);

  code->bounded_bytes = fsc_v1_bounded_encode (encoder->draft.image, encoder->decoded, &bound,
                                               encoder->draft.context, progress, error);
  return code->bounded_bytes != NULL;
}

/* A protected region's bytes count towards a size, but are known only once the rest is coded. */
static gboolean
make_room_for_layer (Encoder *encoder, GError **error)
{
  FscDraft *draft = &encoder->draft;
  double bytes = encoder->settings->target.value;
  double room = bytes;

  for (int trial = 0; trial < PROTECT_TRIALS && room > 0; trial++)
    {
      double size = fsc_draft_get_size (draft);

      if (size <= bytes)
        break;
      g_clear_pointer (&draft->code->bounded_bytes, g_bytes_unref);
      room = fsc_draft_get_size (draft) - (size - bytes) - 0.01 * bytes * (1 << trial);

      Target target = aim_at_size (encoder, MAX (room, 0));

      if (!meet_target (encoder, &target, draft->step, error)
          || !decode_draft (encoder, &target, error) || !add_layer (encoder, NULL, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
encode (Encoder *encoder, const FscProgress *progress, GError **error)
{
  const FscEncodeOptions *settings = encoder->settings;
  double share = settings->bounded ? 1 - LAYER_SHARE : 1;
  FscProgress rest = fsc_progress_part (progress, share, 1);
  Target target = get_target (encoder);

  encoder->progress = fsc_progress_part (progress, 0, share);
  if (settings->preset != FSC_PRESET_NONE ? !encode_classic (encoder, error)
                                          : !encode_quadtree (encoder, &target, error))
    return FALSE;
  if (!settings->bounded && settings->protect.width == 0)
    return TRUE;
  return add_layer (encoder, &rest, error)
         && (settings->target.kind != FSC_TARGET_BYTES || make_room_for_layer (encoder, error));
}

FscEncoded *
fsc_fractal_encode (const FscImage *image, const FscEncodeOptions *settings, FscContext *context,
                    const FscProgress *progress, GError **error)
{
  g_auto (Encoder) encoder = { .settings = settings };

  encoder.level = 1 << fsc_colour_get_fraction_bits (&image->shape);
  if (!fsc_settings_check (settings, error)
      || (settings->protect.width != 0
          && !fsc_region_check (&settings->protect, &image->shape, error))
      || !fsc_draft_init (&encoder.draft, image, settings, context, progress, error)
      || !encode (&encoder, progress, error) || !fsc_progress_report (progress, 1, error))
    return NULL;

  FscCode *code = encoder.draft.code;
  FscEncoded *encoded = g_new (FscEncoded, 1);

  encoded->bytes = fsc_code_to_bytes (code);
  fsc_code_summarise (code, g_bytes_get_size (encoded->bytes));
  encoded->decoded = g_steal_pointer (&encoder.decoded);
  encoded->step = encoder.draft.step / encoder.level;
  encoded->summary = code->summary;
  return encoded;
}

void
fsc_encoded_free (FscEncoded *encoded)
{
  g_bytes_unref (encoded->bytes);
  fsc_image_unref (encoded->decoded);
  g_free (encoded);
}
