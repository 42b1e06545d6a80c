/* A coefficient's magnitude and sign in one step of the arithmetic coder. Their bits are as good as
 * random, so nothing here branches on them. */
#pragma once

#include "codec/base/coder.h"

#if defined(__SSE2__) && !defined(__CUDACC__) && !defined(FSC_WITHOUT_AVX2)
#define FSC_MAGNITUDE_SSE2
#include <emmintrin.h>
#endif

G_BEGIN_DECLS

/* The last symbol stands for that magnitude or more. */
#define FSC_MAGNITUDE_SYMBOLS 7
#define FSC_MAGNITUDE_BITS 15
#define FSC_MAGNITUDE_TOTAL ((1 << FSC_MAGNITUDE_BITS) - 1)
#define FSC_MAGNITUDE_MARGIN 4 /* the least share of a symbol */

/* An adaptive distribution: for each symbol the share of those below it, and then the total. */
typedef struct
{
  gint16 below[FSC_MAGNITUDE_SYMBOLS + 1];
  guint16 seen;
} FscMagnitudeModel;

/* What a model tends to after each symbol. */
#define FSC_MAGNITUDE_GOAL(symbol, i)                                                              \
  ((i) <= (symbol) ? (i)*FSC_MAGNITUDE_MARGIN                                                      \
                   : FSC_MAGNITUDE_TOTAL - (FSC_MAGNITUDE_SYMBOLS - (i)) * FSC_MAGNITUDE_MARGIN)
extern const gint16 fsc_magnitude_goals[FSC_MAGNITUDE_SYMBOLS][FSC_MAGNITUDE_SYMBOLS + 1];

/* A model's share below symbol `i`, after `symbol`. */
FSC_INLINE int
fsc_magnitude_move (int below, int i, int symbol, int rate)
{
  return below + (((FSC_MAGNITUDE_GOAL (symbol, i) - below) * rate + (1 << 14)) >> 15);
}

#ifdef __CUDACC__

/* As below, for a warp that reads. Each of the model's numbers belongs to one thread, `seen` to
 * the ninth. */
static __device__ __forceinline__ int
fsc_magnitude_code (FscCoder *coder, FscMagnitudeModel *model, guint symbol, int *negative)
{
  const int numbers = sizeof *model / sizeof (gint16);
  gint16 *own = reinterpret_cast<gint16 *> (model) + threadIdx.x;
  int rank = threadIdx.x, below = rank < numbers ? *own : 0;
  guint32 bound = (coder->range >> FSC_MAGNITUDE_BITS) * below;
  int rate = fsc_card_model_get_rate (__shfl_sync (~0U, below, numbers - 1));

  symbol = __popc (
      __ballot_sync (~0U, bound <= coder->value && rank > 0 && rank < FSC_MAGNITUDE_SYMBOLS));

  guint32 start = __shfl_sync (~0U, bound, symbol);
  int moved = rank < numbers - 1 ? fsc_magnitude_move (below, rank, symbol, rate)
                                 : min (below + 1, FSC_MODEL_MEMORY);

  coder->range = (__shfl_sync (~0U, bound, symbol + 1) - start) >> (symbol > 0);
  *negative = -(coder->value - start >= coder->range);
  coder->value -= start + (coder->range & *negative);
  fsc_card_coder_widen (coder);
  if (rank < numbers)
    *own = moved;
  return symbol;
}

#else

/* The symbol whose interval holds `share`. */
FSC_INLINE int
fsc_magnitude_find (const FscMagnitudeModel *model, int share)
{
#ifdef FSC_MAGNITUDE_SSE2
  __m128i beyond = _mm_cmpgt_epi16 (_mm_loadu_si128 ((const __m128i *)model->below),
                                    _mm_set1_epi16 ((gint16)share));

  return (guint)__builtin_ctz (_mm_movemask_epi8 (beyond)) / 2 - 1;
#else
  int symbol = 0;

  for (int i = 1; i < FSC_MAGNITUDE_SYMBOLS; i++)
    symbol += model->below[i] <= share;
  return symbol;
#endif
}

FSC_INLINE void
fsc_magnitude_update (FscMagnitudeModel *model, gsize symbol)
{
  gint16 rate = (gint16)fsc_model_rates[model->seen];

#ifdef FSC_MAGNITUDE_SSE2
  __m128i below = _mm_loadu_si128 ((const __m128i *)model->below), rates = _mm_set1_epi16 (rate);
  __m128i gaps
      = _mm_sub_epi16 (_mm_loadu_si128 ((const __m128i *)fsc_magnitude_goals[symbol]), below);
  __m128i halves = _mm_mulhi_epi16 (gaps, rates), low = _mm_mullo_epi16 (gaps, rates);
  __m128i fraction = _mm_avg_epu16 (_mm_srli_epi16 (low, 14), _mm_setzero_si128 ());

  _mm_storeu_si128 ((__m128i *)model->below, _mm_add_epi16 (_mm_add_epi16 (below, fraction),
                                                            _mm_add_epi16 (halves, halves)));
#else
  for (int i = 1; i < FSC_MAGNITUDE_SYMBOLS; i++)
    model->below[i] = fsc_magnitude_move (model->below[i], i, symbol, rate);
#endif
  model->seen += model->seen < FSC_MODEL_MEMORY;
}

/* Codes a symbol, and unless that is 0 its sign: `negative` is -1 or 0. */
FSC_INLINE int
fsc_magnitude_code (FscCoder *coder, FscMagnitudeModel *model, guint symbol, int *negative)
{
  guint32 unit = coder->range >> FSC_MAGNITUDE_BITS;

  if (coder->reading)
    symbol = fsc_magnitude_find (model, MIN (coder->value / unit, FSC_MAGNITUDE_TOTAL - 1));

  guint32 start = unit * model->below[symbol], has_sign = (symbol + 7) / 8;

  coder->range = (unit * model->below[(gsize)symbol + 1] - start) >> has_sign;
  if (coder->reading)
    *negative = -(coder->value - start >= coder->range);
  start += coder->range & *negative;
  if (coder->reading)
    coder->value -= start;
  else
    coder->low += start;
  fsc_coder_widen (coder);
  fsc_magnitude_update (model, symbol);
  return symbol;
}

#endif

G_END_DECLS
