/* A Golomb code whose every decision is modelled: the place's high part in unary, at mixed odds,
 * and then its low bits. */
#include "codec/version-1/bounded/residual.h"

#include "codec/bounded/gamma.h"
#include "codec/version-1/bounded/mixer.h"

#define UNARY_LIMIT 12 /* beyond it, an Elias gamma code takes over */
#define SHIFTS 16
#define SHIFT_CLASSES 4

/* Spreads are graded in quarters of an octave. */
#define GRADES_PER_OCTAVE 4
#define FIRST_SHIFTED_GRADE 20
#define GRADES (FIRST_SHIFTED_GRADE + (SHIFT_CLASSES - 1) * GRADES_PER_OCTAVE)

#define REPEAT_PLACES 5

typedef FscModel Unary[UNARY_LIMIT];

struct FscV1ResidualModels
{
  struct
  {
    Unary by_spread[GRADES][FSC_LEANS];
    Unary by_brightness[SHIFTS][FSC_BRIGHTNESSES];
    Unary by_repeat[GRADES / GRADES_PER_OCTAVE][REPEAT_PLACES][REPEAT_PLACES];
    Unary by_signs[SHIFT_CLASSES][FSC_SIGN_PATTERNS];
    Unary first_low_bit[GRADES];
    FscModel gamma[FSC_GAMMA_OCTAVES];
  } bits;
  FscV1Mixer mixers[SHIFT_CLASSES][UNARY_LIMIT];
  const FscV1Logistic *logistic;
};

FscV1ResidualModels *
fsc_v1_residual_models_new (void)
{
  FscV1ResidualModels *models = g_new (FscV1ResidualModels, 1);

  fsc_models_init ((FscModel *)&models->bits, sizeof models->bits / sizeof (FscModel));
  fsc_v1_mixers_init (models->mixers[0], sizeof models->mixers / sizeof (FscV1Mixer));
  models->logistic = fsc_v1_logistic_get ();
  return models;
}

/* About four times the base-2 logarithm of spread + 1. */
static inline int
get_grade (int spread)
{
  int octave = g_bit_storage (spread + 1) - 1;

  return GRADES_PER_OCTAVE * (octave - 1) + (GRADES_PER_OCTAVE * (spread + 1) >> octave);
}

int
fsc_v1_residual_code (FscV1ResidualModels *models, FscCoder *coder,
                      const FscV1ResidualContext *context)
{
  int grade = get_grade (context->spread);
  int shift = MAX (grade - FIRST_SHIFTED_GRADE + GRADES_PER_OCTAVE, 0) / GRADES_PER_OCTAVE;
  int class = MIN (shift, SHIFT_CLASSES - 1);

  /* Large spreads share their models, since they differ only by the shift. */
  grade -= (shift - class) * GRADES_PER_OCTAVE;

  FscModel *const inputs[FSC_MIXER_INPUTS] = {
    models->bits.by_spread[grade][shift ? 0 : context->lean],
    models->bits.by_brightness[shift][context->brightness],
    models->bits
        .by_repeat[grade / GRADES_PER_OCTAVE][MIN (context->left_place >> shift, REPEAT_PLACES - 1)]
                  [MIN (context->above_place >> shift, REPEAT_PLACES - 1)],
    models->bits.by_signs[class][context->signs],
  };
  int high = 0, low = 0;

  while (high < UNARY_LIMIT
         && fsc_v1_mixer_code (&models->mixers[class][high], models->logistic, coder, inputs, high))
    high++;
  if (shift > 0)
    {
      FscModel *model = &models->bits.first_low_bit[grade][MIN (high, UNARY_LIMIT - 1)];

      low = fsc_coder_bit (coder, model, 0) << (shift - 1);
    }
  if (shift > 1)
    low |= fsc_coder_bits (coder, shift - 1, 0);
  if (high == UNARY_LIMIT)
    high += fsc_gamma_code (coder, models->bits.gamma, 0);
  return MIN ((gint64)high << shift | low, G_MAXUINT16);
}
