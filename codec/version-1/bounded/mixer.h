/* Codes a bit at the odds that several models agree on: a weighted sum of their log-odds, with
 * weights that learn. Integer arithmetic throughout. */
#pragma once

#include "codec/base/coder.h"

G_BEGIN_DECLS

#define FSC_MIXER_INPUTS 4
#define FSC_MIXER_UNIT 65536 /* a weight of 1 */
#define FSC_MIXER_WEIGHT_LIMIT (8 * FSC_MIXER_UNIT)
#define FSC_MIXER_RATE_SHIFT 15

/* Log-odds are natural logarithms in steps of 1/256. */
#define FSC_LOG_ODDS_LIMIT 2559
#define FSC_STRETCH_SHIFT 4

typedef struct
{
  gint16 stretch[FSC_CERTAIN >> FSC_STRETCH_SHIFT]; /* probability to log-odds */
  guint16 squash[2 * FSC_LOG_ODDS_LIMIT + 1];       /* and back */
} FscV1Logistic;

typedef struct
{
  gint32 weights[FSC_MIXER_INPUTS];
} FscV1Mixer;

const FscV1Logistic *fsc_v1_logistic_get (void);

void fsc_v1_mixers_init (FscV1Mixer *mixers, gsize count);

/* Reads a bit with models[i][index], and teaches them and the mixer. */
FSC_INLINE int
fsc_v1_mixer_code (FscV1Mixer *mixer, const FscV1Logistic *logistic, FscCoder *coder,
                   FscModel *const models[FSC_MIXER_INPUTS], int index)
{
  int inputs[FSC_MIXER_INPUTS];
  gint64 sum = 0;

  for (int i = 0; i < FSC_MIXER_INPUTS; i++)
    {
      inputs[i] = logistic->stretch[models[i][index].one >> FSC_STRETCH_SHIFT];
      sum += (gint64)inputs[i] * mixer->weights[i];
    }

  int log_odds = fsc_clamp (sum >> 16, -FSC_LOG_ODDS_LIMIT, FSC_LOG_ODDS_LIMIT);
  int one = logistic->squash[FSC_LOG_ODDS_LIMIT + log_odds];

  int bit = fsc_coder_bit_at (coder, one, 0);

  int miss = bit * FSC_CERTAIN - one;

  for (int i = 0; i < FSC_MIXER_INPUTS; i++)
    {
      int change = (miss * inputs[i] + (1 << (FSC_MIXER_RATE_SHIFT - 1))) >> FSC_MIXER_RATE_SHIFT;

      mixer->weights[i]
          = fsc_clamp (mixer->weights[i] + change, -FSC_MIXER_WEIGHT_LIMIT, FSC_MIXER_WEIGHT_LIMIT);
      fsc_model_update (&models[i][index], bit);
    }
  return bit;
}

G_END_DECLS
