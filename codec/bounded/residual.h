/* From a prediction and a spread to a rank. The candidates are whole steps from the prediction, and
 * each has a place in the order 0, 1, -1, 2, -2 ... A place is coded in unary, with low bits where
 * the spread is wide. The odds of each decision are a sum of logits, one from each of five
 * contexts, learnt by gradient descent. A lane holds one decision. */
#pragma once

#include "codec/bounded/stream-coder.h"

#define FSC_UNARY_DECISIONS 12
#define FSC_CONTEXT_SETS 5

/* A model holds a logit, in bits with 14 fractional places, above 12 bits of experience. */
#define FSC_MODEL_LOGIT(logit) ((logit)*4096)
#define FSC_MAX_LOGIT ((15 << 14) - 1)

typedef struct
{
  int top, tolerance, step;
  guint64 inverse_step; /* 2^40 / step, rounded up: exact for dividends below 2^22 */

  /* Of the sample in hand. */
  int centre;
  int direction;     /* +1 or -1: the side that the prediction leans to */
  int ahead, behind; /* how many candidates there are on that side, and on the other */
} FscCandidates;

FSC_WARP_INLINE int
fsc_candidates_divide (const FscCandidates *candidates, int value)
{
  return (guint32)value * candidates->inverse_step >> 40;
}

FSC_WARP_INLINE void
fsc_candidates_centre (FscCandidates *candidates, int prediction)
{
  int centre = (prediction + 8) >> 4;
  int above = fsc_candidates_divide (candidates, candidates->top - centre + candidates->tolerance);
  int below = fsc_candidates_divide (candidates, centre + candidates->tolerance);
  gboolean rising = prediction >= 16 * centre;

  candidates->centre = centre;
  candidates->direction = rising ? 1 : -1;
  candidates->ahead = rising ? above : below;
  candidates->behind = rising ? below : above;
}

/* The place of the candidate within the tolerance of `rank`. Once one side is spent, the other
 * goes on alone. */
FSC_WARP_INLINE int
fsc_candidates_get_place (const FscCandidates *candidates, int rank)
{
  int distance = (rank - candidates->centre) * candidates->direction;
  int steps = fsc_candidates_divide (candidates, ABS (distance) + candidates->tolerance);
  int ahead = distance > candidates->tolerance;
  int opposite = ahead ? candidates->behind : candidates->ahead;

  return steps + MIN (steps - ahead, opposite);
}

/* In range for any place from 0 up. */
FSC_WARP_INLINE int
fsc_candidates_get_rank (const FscCandidates *candidates, int place)
{
  int paired = MIN (candidates->ahead, candidates->behind);
  int steps = place & 1 ? (place + 1) >> 1 : -(place >> 1);

  if (place > 2 * paired)
    steps = candidates->ahead > paired ? MIN (place - paired, candidates->ahead)
                                       : -MIN (place - paired, candidates->behind);
  return fsc_clamp (candidates->centre + steps * candidates->direction * candidates->step, 0,
                    candidates->top);
}

/* Four grades an octave. */
FSC_WARP_INLINE int
fsc_residual_grade (const FscCandidates *candidates, int size)
{
  int steps = fsc_candidates_divide (candidates, size) + 1;
  int octave = fsc_count_bits (steps) - 1;

  return 4 * (octave - 1) + (4 * steps >> octave);
}

/* The first logit of a unary decision in a context of the spread: a wider spread, or an earlier
 * decision, makes a 1 likelier. */
FSC_WARP_INLINE int
fsc_residual_first_model (int grade, int decision)
{
  int wide = grade < 20 ? grade : 16 + grade % 4;
  int quarters
      = decision == 0 ? (wide < 12 ? 2 * wide - 24 : wide - 12) : wide - 12 - MIN (decision, 4);

  return decision < FSC_UNARY_DECISIONS ? FSC_MODEL_LOGIT (quarters * 4096) : 0;
}

/* Near 65536 / (1 + 2^-logit), by polynomials. */
FSC_WARP_INLINE int
fsc_residual_squash (int logit)
{
  int size = MIN (ABS (logit), FSC_MAX_LOGIT);
  int odds = (32768 - (size & 16383)) >> (size >> 14);
  int rarer = odds * (32768 - (odds * (24576 - (odds >> 2)) >> 15)) >> 14;

  return logit > 0 ? 65536 - rarer : rarer;
}

/* A model that has met more surprises learns more slowly. */
FSC_WARP_INLINE int
fsc_residual_update (int model, int miss, int first_shift)
{
  int experience = model & 4095;
  int shift = first_shift + fsc_count_bits_in_vector (MIN (experience, 1984) + 64) - 7;
  int logit = fsc_clamp ((model >> 12) + (((miss >> (shift - 1)) + 1) >> 1), -FSC_MAX_LOGIT,
                         FSC_MAX_LOGIT);

  experience += (ABS (miss) + 8192) >> 14;
  return FSC_MODEL_LOGIT (logit) + MIN (experience, 4095);
}

/* Codes `place`, of which `shift` bits are low bits, with a row of models from each context. */
FSC_WARP_INLINE int
fsc_residual_code_place (FscStreamCoder *coder, gboolean reading, gint32 (*models)[FSC_DECISIONS],
                         const int *contexts, int shift, int place)
{
  gint32 held[FSC_CONTEXT_SETS][FSC_VECTOR_SLOTS], ones[FSC_VECTOR_SLOTS], misses[FSC_VECTOR_SLOTS];
  int high = 0, low = 0;

  FSC_UNROLLED
  for (int set = 0; set < FSC_CONTEXT_SETS; set++)
    FSC_FOR_HALF_VECTOR (j)
      FSC_AT (held[set], j) = models[contexts[set]][j];
  FSC_FOR_HALF_VECTOR (j)
    {
      int logit = 0;

      FSC_UNROLLED
      for (int set = 0; set < FSC_CONTEXT_SETS; set++)
        logit += FSC_AT (held[set], j) >> 12;
      FSC_AT (ones, j) = fsc_residual_squash (logit);
    }
  while (high < FSC_UNARY_DECISIONS
         && fsc_stream_code_bit (coder, reading, fsc_warp_read (ones, high), place >> shift > high))
    high++;

  int low_decision = shift ? FSC_UNARY_DECISIONS + MIN (high, 3) : -1;

  if (shift)
    low = fsc_stream_code_bit (coder, reading, fsc_warp_read (ones, low_decision),
                               place >> (shift - 1) & 1);

  int last = MIN (high, FSC_UNARY_DECISIONS - 1);

  FSC_FOR_HALF_VECTOR (j)
    {
      int is_low = j == low_decision, bit = (j < high && j <= last) | (is_low & low);

      FSC_AT (misses, j) = ((j <= last) | is_low) * (65536 * bit - FSC_AT (ones, j));
    }
  FSC_UNROLLED
  for (int set = 0; set < FSC_CONTEXT_SETS; set++)
    FSC_FOR_HALF_VECTOR (j)
      models[contexts[set]][j]
          = fsc_residual_update (FSC_AT (held[set], j), FSC_AT (misses, j), set ? 7 : 5);

  if (shift > 1)
    low = low << (shift - 1) | fsc_stream_code_bits (coder, reading, shift - 1, place);
  if (high == FSC_UNARY_DECISIONS)
    {
      int rest = reading ? 0 : (place >> shift) - high + 1, bits = 0;

      while (bits < 16 && fsc_stream_code_bits (coder, reading, 1, rest >> (bits + 1) != 0))
        bits++;
      high += (1 << bits) - 1 + fsc_stream_code_bits (coder, reading, bits, rest);
    }
  return MIN (high, 1 << 17 >> shift) << shift | low;
}

/* Codes `rank`, and returns what it decodes to. `here` is the sample's column of the rows. */
FSC_WARP_INLINE int
fsc_residual_code (FscStreamCoder *coder, gboolean reading, gint32 (*models)[FSC_DECISIONS],
                   FscCandidates *candidates, const gint32 *here, int prediction, int spread,
                   int activity, int rank)
{
  const gint32 *ranks = here + FSC_OFFSET (FSC_ROW_RANKS, 0, 0);
  const gint32 *errors = here + FSC_OFFSET (FSC_ROW_ERRORS, 0, 0);
  const int nearest[] = { errors[-1], errors[-FSC_ROW_STRIDE], errors[-FSC_ROW_STRIDE - 1],
                          errors[-FSC_ROW_STRIDE + 1] };

  fsc_candidates_centre (candidates, prediction);

  int full_grade = fsc_residual_grade (candidates, spread);
  int shift = MAX (full_grade - 16, 0) >> 2, width = MIN (shift, 3);
  int grade = full_grade - 4 * (shift - width);
  int lean = candidates->tolerance || shift ? 0 : ABS (prediction - 16 * candidates->centre) >> 1;
  int left = fsc_candidates_get_place (candidates, ranks[-1] >> 4) >> shift;
  int above = fsc_candidates_get_place (candidates, ranks[-FSC_ROW_STRIDE] >> 4) >> shift;
  int busier = fsc_residual_grade (candidates, activity) - full_grade;
  int signs = 0;

  FSC_UNROLLED
  for (int i = 0; i < 4; i++)
    signs = 3 * signs + 1 + (candidates->direction * nearest[i] > 8)
            - (candidates->direction * nearest[i] < -8);

  const int contexts[FSC_CONTEXT_SETS] = {
    FSC_CONTEXT_SPREAD + grade * FSC_LEANS + lean,
    FSC_CONTEXT_BRIGHTNESS + width * 32
        + (32 * candidates->centre >> fsc_count_bits (candidates->top | 1)),
    FSC_CONTEXT_REPEAT + (grade >> 2) * 25 + MIN (left, 4) * 5 + MIN (above, 4),
    FSC_CONTEXT_SIGNS + width * 81 + signs,
    FSC_CONTEXT_ACTIVITY + (grade >> 2) * 16 + fsc_clamp ((busier >> 1) + 8, 0, 15),
  };
  int place = reading ? 0 : fsc_candidates_get_place (candidates, rank);

  return fsc_candidates_get_rank (
      candidates, fsc_residual_code_place (coder, reading, models, contexts, shift, place));
}
