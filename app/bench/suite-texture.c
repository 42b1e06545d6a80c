/* LNDP at the three sizes of Goyal's paper, and both patterns at a size that fills the device. */
#include "app/bench/trial.h"

static gboolean
lndp (FscContext *context, const FscSamples *input, const FscSamples *table, FscSamples *output,
      GError **error)
{
  return context->backend->analysis->pattern (context, input, FSC_PATTERN_LNDP, output, error);
}

static gboolean
lbp (FscContext *context, const FscSamples *input, const FscSamples *table, FscSamples *output,
     GError **error)
{
  return context->backend->analysis->pattern (context, input, FSC_PATTERN_LBP, output, error);
}

static gboolean
measure (FscBench *bench, int side, int bits, gboolean with_lbp, GError **error)
{
  g_autoptr (FscSamples) input = fsc_trial_make_input (bench, side, side, bits, error);

  if (!input)
    return FALSE;

  FscSampleLayout codes = { side - 2, side - 2, 1, input->layout.stride, 1 };
  g_autofree char *lndp_name = g_strdup_printf ("LNDP, %d bits", bits);
  g_autofree char *lbp_name = g_strdup_printf ("LBP, %d bits", bits);

  return fsc_trial_add_rows (bench, &(FscTrial){ lndp_name, input, codes, NULL, lndp }, error)
         && (!with_lbp
             || fsc_trial_add_rows (bench, &(FscTrial){ lbp_name, input, codes, NULL, lbp },
                                    error));
}

gboolean
fsc_bench_texture (FscBench *bench, GError **error)
{
  return measure (bench, 256, 16, FALSE, error) && measure (bench, 512, 16, FALSE, error)
         && measure (bench, 1024, 16, FALSE, error) && measure (bench, 8192, 16, TRUE, error)
         && measure (bench, 8192, 8, TRUE, error);
}
