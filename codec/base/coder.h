/* The binary arithmetic coder. One set of calls both writes and reads: each takes the value to
 * write, which a reader ignores, and returns the value coded. A syntax is therefore spelt once. */
#pragma once

#include "codec/base/portable.h"

G_BEGIN_DECLS

/* Probabilities are those of a 1, from 1 to FSC_CERTAIN - 1. */
#define FSC_CERTAIN 65536

/* An adaptive probability. It learns at 1 / (seen + 1.5), down to 1 / (FSC_MODEL_MEMORY + 1.5). */
typedef struct
{
  guint16 one;
  guint16 seen;
} FscModel;

#define FSC_MODEL_MEMORY 255
#define FSC_MODEL_MARGIN 48 /* how close to 0 and to certainty a model's probability may come */

typedef struct
{
  gboolean reading;
  guint32 range;
  guint64 low;   /* writing: the start of the interval, with a carry in bit 32 */
  guint32 value; /* reading: the stream's offset from the start of the interval */
  union
  {
    guint8 *out;
    unsigned long long *words; /* on a card; see coder-card.cuh */
  };
  const guint8 *in;
  gsize position, size;
} FscCoder;

extern const guint16 fsc_model_rates[FSC_MODEL_MEMORY + 1];

void fsc_coder_init_writer (FscCoder *coder);

/* Lends `data`. Past its end a reader sees zeros, and no input makes it fail. */
void fsc_coder_init_reader (FscCoder *coder, const guint8 *data, gsize size);

/* Ends a writer and gives its bytes; the coder is clear afterwards. */
GBytes *fsc_coder_finish (FscCoder *coder);

void fsc_coder_clear (FscCoder *coder);

/* Moves one byte out or in; for the inline functions below. */
void fsc_coder_shift (FscCoder *coder);

/* Even odds, nothing seen. */
void fsc_models_init (FscModel *models, gsize count);

/* Whether a reader has gone further past the end than any written stream would take it. A writer
 * leaves out the last three of the four bytes that a reader holds: they are zero. */
FSC_INLINE gboolean
fsc_coder_has_overrun (const FscCoder *coder)
{
  return coder->reading && coder->position > coder->size + 3;
}

#ifdef __CUDACC__
#include "codec/base/coder-card.cuh"
#endif

/* Codes a bit, and may leave the range too narrow for the next. */
FSC_INLINE int
fsc_coder_split (FscCoder *coder, guint32 one, int bit)
{
  guint32 split = (coder->range >> 16) * one;

  if (coder->reading)
    {
      bit = coder->value < split;
      coder->value -= bit ? 0 : split;
    }
  else
    coder->low += bit ? 0 : split;
  coder->range = bit ? split : coder->range - split;
  return bit;
}

FSC_INLINE void
fsc_coder_renormalise (FscCoder *coder)
{
#ifdef __CUDA_ARCH__
  if (coder->range < 1U << 24)
    fsc_card_coder_widen (coder);
#else
  while (G_UNLIKELY (coder->range < 1U << 24))
    fsc_coder_shift (coder);
#endif
}

FSC_INLINE int
fsc_coder_bit_at (FscCoder *coder, guint32 one, int bit)
{
  bit = fsc_coder_split (coder, one, bit);
  fsc_coder_renormalise (coder);
  return bit;
}

#ifndef __CUDACC__

/* Moves the up to two bytes that a range of at least 2^8 calls for, without a branch on how many.
 * Only near the ends of the bytes does the coder's address leave the caller. */
FSC_INLINE void
fsc_coder_widen (FscCoder *coder)
{
  guint bits = __builtin_clz (coder->range) & ~7U, bytes = bits / 8;

  if (G_UNLIKELY (coder->position + 2 > coder->size
                  || (!coder->reading
                      && (coder->position == 0 || coder->out[coder->position - 1] == G_MAXUINT8))))
    {
      FscCoder copy = *coder;

      while (copy.range < 1U << 24)
        fsc_coder_shift (&copy);
      copy.reading = coder->reading;
      *coder = copy;
      return;
    }
  if (coder->reading)
    {
      const guint8 *in = coder->in + coder->position;

      coder->value = ((guint64)coder->value << 16 | in[0] << 8 | in[1]) << bits >> 16;
    }
  else
    {
      guint8 *out = coder->out + coder->position;

      out[-1] += coder->low >> 32;
      out[0] = coder->low >> 24;
      out[1] = coder->low >> 16;
      coder->low = (guint32)(coder->low << bits);
    }
  coder->range <<= bits;
  coder->position += bytes;
}

#endif

FSC_INLINE int
fsc_model_get_goal (int bit)
{
  return bit ? FSC_CERTAIN - FSC_MODEL_MARGIN : FSC_MODEL_MARGIN;
}

static inline void
fsc_model_update (FscModel *model, int bit)
{
  model->one += (fsc_model_get_goal (bit) - model->one) * fsc_model_rates[model->seen] / 32768;
  model->seen += model->seen < FSC_MODEL_MEMORY;
}

/* The model learns before the branch that renormalises, so that a card overlaps the two sums. */
FSC_INLINE int
fsc_coder_bit (FscCoder *coder, FscModel *model, int bit)
{
#ifdef __CUDA_ARCH__
  guint32 before = *reinterpret_cast<const guint32 *> (model);

  bit = fsc_coder_split (coder, before & 0xffff, bit);
  fsc_card_model_move (model, before, fsc_model_get_goal (bit));
#else
  bit = fsc_coder_split (coder, model->one, bit);
  fsc_model_update (model, bit);
#endif
  fsc_coder_renormalise (coder);
  return bit;
}

/* One of `count` equally likely values; 1 <= count <= 65536. */
guint32 fsc_coder_uniform (FscCoder *coder, guint32 count, guint32 value);

/* `bits` equally likely bits, at most 32. */
guint32 fsc_coder_bits (FscCoder *coder, int bits, guint32 value);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscCoder, fsc_coder_clear)

G_END_DECLS
