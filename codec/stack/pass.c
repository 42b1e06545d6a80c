#include "codec/stack/pass.h"

#include <math.h>

#define SAMPLE_BLOCKS (1 << 18) /* of the finest level */
#define MOST_EXAMPLES (1 << 17)

#define LAMBDA 0.11 /* in squared steps a bit */

/* A slice that others are predicted from repays a finer step: this much finer for each layer. */
#define LAYER_RATIO 1.02

/* A coarse level takes a wider step than its share of the error suggests: the next can mend it. */
#define COARSE_RATIO 1.35

/* An error of 1 in luma or in a chroma is a squared error of 8 / 3 on average in the primaries. */
#define COLOUR_GAIN (8.0 / 3)

/* Where each level ends within a pass's time. */
static const double LEVEL_ENDS[FSC_STACK_LEVELS] = { 0, 0.01, 0.1, 1 };

typedef struct
{
  const FscStackQuantiser *quantiser;
  int level;
  FscStackStream **streams;
  int count;
  const FscProgress *progress;
  gint steps_done;
  GError *error;
} Sweep;

static int
count_finest_blocks (const FscStackLayout *layout)
{
  return layout->first_padding_word - layout->levels[FSC_STACK_FINEST].first_word;
}

gboolean
fsc_stack_pass_is_sampled (const FscStackLayout *layout)
{
  return count_finest_blocks (layout) > 2 * SAMPLE_BLOCKS;
}

/* The golden ratio spreads the sample evenly, whatever the number of quadrants in a row. */
static gboolean
is_in_sample (const FscStackLayout *layout, int stream)
{
  int quadrant = stream / layout->shape.channels;

  return fmod (quadrant * (sqrt (5) - 1) / 2, 1)
         < (double)SAMPLE_BLOCKS / count_finest_blocks (layout);
}

static void
set_steps (FscStackQuantiser *quantiser, double step, gboolean of_codebooks)
{
  FscStackHeader *header = &quantiser->header;
  int last_layer = fsc_stack_count_layers (header->layout.slices) - 1;

  for (int level = 1; level < FSC_STACK_LEVELS; level++)
    {
      /* An error in a coarse pixel spreads over all the fine ones. */
      double own = ldexp (step, header->layout.precision - 1 - fsc_stack_get_shift (level))
                   * (level < FSC_STACK_FINEST ? COARSE_RATIO : 1);

      for (int layer = 0; layer <= last_layer; layer++)
        {
          double layer_step = own * pow (LAYER_RATIO, layer - last_layer);

          header->step_codes[level][layer] = fsc_stack_step_to_code (layer_step);
          quantiser->lambdas[level][layer] = LAMBDA * layer_step * layer_step;
        }
      if (of_codebooks)
        header->codebooks[level] = (FscStackCodebook){ .step_code = fsc_stack_step_to_code (
                                                           own / FSC_STACK_CODEBOOK_FINENESS) };
    }
}

/* Each stream reports once a slice. */
static void
count_step (double fraction, gpointer data)
{
  Sweep *sweep = data;
  double steps = sweep->count * sweep->quantiser->header.layout.slices;

  fsc_progress_report (sweep->progress, g_atomic_int_add (&sweep->steps_done, 1) / steps, NULL);
}

static void
sweep_stream (int index, gpointer data)
{
  Sweep *sweep = data;
  FscProgress counter = fsc_progress_make (sweep->progress->cancellable, count_step, sweep);
  GError *error = NULL;

  if (!g_atomic_pointer_get (&sweep->error)
      && !fsc_stack_quantise (sweep->quantiser, sweep->level, sweep->streams[index], &counter,
                              &error))
    fsc_stack_keep_first_error (&sweep->error, error);
}

/* Evenly spaced examples from all the streams, each of which stands for `weight` blocks. */
static gboolean
train_level (FscStackQuantiser *quantiser, const Sweep *sweep, double weight,
             const FscProgress *progress, GError **error)
{
  g_autoptr (GArray) chosen = g_array_new (FALSE, FALSE, sizeof (FscStackExample));
  int total = 0;

  for (int i = 0; i < sweep->count; i++)
    total += sweep->streams[i]->examples->len;

  int stride = 1 + total / MOST_EXAMPLES;

  for (int i = 0; i < sweep->count; i++)
    {
      GArray *examples = sweep->streams[i]->examples;

      for (guint k = 0; k < examples->len; k += stride)
        g_array_append_val (chosen, g_array_index (examples, FscStackExample, k));
      g_array_set_size (examples, 0);
    }
  return fsc_stack_train ((FscStackExample *)chosen->data, chosen->len, weight * stride,
                          &quantiser->header.codebooks[sweep->level],
                          quantiser->entry_bits[sweep->level], quantiser->context, progress, error);
}

/* Lists the streams that take part, and returns how many blocks each of theirs stands for. */
static double
choose_streams (Sweep *sweep, FscStackStream *streams, FscStackPassKind kind)
{
  const FscStackLayout *layout = &sweep->quantiser->header.layout;
  gboolean whole = kind == FSC_STACK_PASS_WHOLE || sweep->level < FSC_STACK_FINEST
                   || !fsc_stack_pass_is_sampled (layout);
  double all = 0, chosen = 0;

  for (int i = 0; i < fsc_stack_count_streams (layout); i++)
    {
      FscRect blocks = fsc_stack_get_stream_blocks (layout, i, sweep->level);

      all += blocks.width * blocks.height;
      if (whole || is_in_sample (layout, i))
        {
          chosen += blocks.width * blocks.height;
          sweep->streams[sweep->count++] = &streams[i];
        }
    }
  return all / chosen;
}

static double
count_bytes (const Sweep *sweep)
{
  double bytes = 0;

  for (int i = 0; i < sweep->count; i++)
    bytes += sweep->streams[i]->coder.position;
  return bytes;
}

static double
estimate_error (const Sweep *sweep, double weight)
{
  const FscStackLayout *layout = &sweep->quantiser->header.layout;
  double sum = 0;

  for (int i = 0; i < sweep->count; i++)
    sum += sweep->streams[i]->squared_error;
  return ldexp (sum * weight / count_finest_blocks (layout) / FSC_STACK_DIMENSION,
                2 * (1 - layout->precision))
         * (layout->shape.channels == 3 ? COLOUR_GAIN : 1);
}

static gboolean
run_level (FscStackPass *pass, FscStackQuantiser *quantiser, FscStackPassKind kind, int level,
           FscStackStream *streams, const FscProgress *progress, GError **error)
{
  g_autofree FscStackStream **chosen
      = g_new (FscStackStream *, fsc_stack_count_streams (&quantiser->header.layout));
  gboolean trains = kind == FSC_STACK_PASS_TRAIN && level > 0;
  FscProgress sweeping = fsc_progress_part (progress, 0, trains ? 0.3 : 1);
  FscProgress training = fsc_progress_part (progress, 0.3, 1);
  Sweep sweep = { quantiser, level, chosen, .progress = &sweeping };
  double weight = choose_streams (&sweep, streams, kind), bytes_before = count_bytes (&sweep);

  fsc_context_for_each (quantiser->context, sweep.count, sweep_stream, &sweep);
  if (sweep.error)
    {
      g_propagate_error (error, sweep.error);
      return FALSE;
    }
  pass->unwritten_bytes += (weight - 1) * (count_bytes (&sweep) - bytes_before);
  pass->mean_squared_error = estimate_error (&sweep, weight);
  return !trains || train_level (quantiser, &sweep, weight, &training, error);
}

gboolean
fsc_stack_pass_run (FscStackPass *pass, FscStackQuantiser *quantiser, FscStackPassKind kind,
                    double step, const FscProgress *progress, GError **error)
{
  int count = fsc_stack_count_streams (&quantiser->header.layout);
  g_autofree FscStackStream *streams = g_new0 (FscStackStream, count);
  gboolean done = TRUE;

  *pass = (FscStackPass){ g_ptr_array_new_full (count, (GDestroyNotify)g_bytes_unref) };
  set_steps (quantiser, step, kind == FSC_STACK_PASS_TRAIN);
  for (int i = 0; i < count; i++)
    {
      streams[i].index = i;
      fsc_coder_init_writer (&streams[i].coder);
      if (kind == FSC_STACK_PASS_TRAIN)
        streams[i].examples = g_array_new (FALSE, FALSE, sizeof (FscStackExample));
    }
  for (int level = 0; done && level < FSC_STACK_LEVELS; level++)
    {
      FscProgress part
          = fsc_progress_part (progress, LEVEL_ENDS[MAX (level - 1, 0)], LEVEL_ENDS[level]);

      done = run_level (pass, quantiser, kind, level, streams, &part, error);
    }
  for (int i = 0; i < count; i++)
    {
      g_ptr_array_add (pass->streams, fsc_coder_finish (&streams[i].coder));
      g_clear_pointer (&streams[i].examples, g_array_unref);
    }
  return done;
}
