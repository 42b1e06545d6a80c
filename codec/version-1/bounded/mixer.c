#include "codec/version-1/bounded/mixer.h"

#define FIXED_ONE (G_GUINT64_CONSTANT (1) << 32)

/* exp (-1/256), of FIXED_ONE. */
#define ODDS_STEP G_GUINT64_CONSTANT (4278222805)

static gpointer
fill_tables (gpointer data)
{
  FscV1Logistic *logistic = data;
  guint16 *squash = logistic->squash + FSC_LOG_ODDS_LIMIT;
  guint64 odds_against = FIXED_ONE;

  for (int i = 0; i <= FSC_LOG_ODDS_LIMIT; i++)
    {
      squash[i] = FSC_CERTAIN * FIXED_ONE / (FIXED_ONE + odds_against);
      squash[-i] = FSC_CERTAIN - squash[i];
      odds_against = odds_against * ODDS_STEP / FIXED_ONE;
    }

  int log_odds = -FSC_LOG_ODDS_LIMIT;

  for (int i = 0; i < (int)G_N_ELEMENTS (logistic->stretch); i++)
    {
      while (squash[log_odds] < (2 * i + 1) << (FSC_STRETCH_SHIFT - 1))
        log_odds++;
      logistic->stretch[i] = log_odds;
    }
  return logistic;
}

const FscV1Logistic *
fsc_v1_logistic_get (void)
{
  static GOnce once = G_ONCE_INIT;
  static FscV1Logistic logistic;

  return g_once (&once, fill_tables, &logistic);
}

void
fsc_v1_mixers_init (FscV1Mixer *mixers, gsize count)
{
  for (gsize i = 0; i < count; i++)
    for (int k = 0; k < FSC_MIXER_INPUTS; k++)
      mixers[i].weights[k] = FSC_MIXER_UNIT / FSC_MIXER_INPUTS;
}
