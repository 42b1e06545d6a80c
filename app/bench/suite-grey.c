/* A 256-colour image to grey through its palette, at the sizes of the paper on that method. */
#include "app/bench/trial.h"

static const int sizes[][2] = {
  { 120, 85 },    { 397, 398 },   { 1280, 720 },  { 1600, 1200 },
  { 2730, 4095 }, { 3286, 5000 }, { 3744, 5616 }, { 6990, 5574 },
};

static gboolean
look_up (FscContext *context, const FscSamples *input, const FscSamples *table, FscSamples *output,
         GError **error)
{
  return context->backend->analysis->look_up (context, input, table, output, error);
}

gboolean
fsc_bench_grey (FscBench *bench, GError **error)
{
  g_autoptr (FscSamples) table = fsc_trial_make_input (bench, FSC_PALETTE_SIZE, 1, 8, error);

  if (!table)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (FscSamples) indices
          = fsc_trial_make_input (bench, sizes[i][0], sizes[i][1], 8, error);

      if (!indices
          || !fsc_trial_add_rows (
              bench, &(FscTrial){ "palette", indices, indices->layout, table, look_up }, error))
        return FALSE;
    }
  return TRUE;
}
