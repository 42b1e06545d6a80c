#include "codec/base/coder.h"

#define RATE(seen) (65536 / (2 * (seen) + 3))
#define RATES_4(n) RATE (n), RATE ((n) + 1), RATE ((n) + 2), RATE ((n) + 3)
#define RATES_16(n) RATES_4 (n), RATES_4 ((n) + 4), RATES_4 ((n) + 8), RATES_4 ((n) + 12)
#define RATES_64(n) RATES_16 (n), RATES_16 ((n) + 16), RATES_16 ((n) + 32), RATES_16 ((n) + 48)

const guint16 fsc_model_rates[FSC_MODEL_MEMORY + 1]
    = { RATES_64 (0), RATES_64 (64), RATES_64 (128), RATES_64 (192) };

void
fsc_models_init (FscModel *models, gsize count)
{
  for (gsize i = 0; i < count; i++)
    models[i] = (FscModel){ .one = FSC_CERTAIN / 2 };
}

void
fsc_coder_init_writer (FscCoder *coder)
{
  *coder = (FscCoder){ .range = G_MAXUINT32 };
}

void
fsc_coder_init_reader (FscCoder *coder, const guint8 *data, gsize size)
{
  *coder = (FscCoder){ .reading = TRUE, .in = data, .size = size };
  for (int i = 0; i < 4; i++)
    fsc_coder_shift (coder);
  coder->range = G_MAXUINT32;
}

void
fsc_coder_shift (FscCoder *coder)
{
  coder->range <<= 8;
  if (coder->reading)
    {
      coder->value <<= 8;
      coder->value |= coder->position < coder->size ? coder->in[coder->position] : 0;
      coder->position++;
      return;
    }

  if (coder->low >> 32)
    for (gsize i = coder->position; i > 0 && ++coder->out[i - 1] == 0;)
      i--;
  if (coder->position == coder->size)
    {
      coder->size = MAX (2 * coder->size, 4096);
      coder->out = g_realloc (coder->out, coder->size);
    }
  coder->out[coder->position++] = coder->low >> 24;
  coder->low = (coder->low & 0xffffff) << 8;
}

GBytes *
fsc_coder_finish (FscCoder *coder)
{
  g_return_val_if_fail (!coder->reading, NULL);

  /* The range is at least 2^24, so the next multiple of 2^24 lies inside the interval. */
  coder->low += 0xffffff;
  fsc_coder_shift (coder);
  return g_bytes_new_take (g_realloc (g_steal_pointer (&coder->out), coder->position),
                           coder->position);
}

void
fsc_coder_clear (FscCoder *coder)
{
  g_clear_pointer (&coder->out, g_free);
}

guint32
fsc_coder_uniform (FscCoder *coder, guint32 count, guint32 value)
{
  if (count == 1)
    return 0;

  guint32 share = coder->range / count;

  if (coder->reading)
    {
      value = MIN (coder->value / share, count - 1);
      coder->value -= value * share;
    }
  else
    coder->low += (guint64)value * share;
  coder->range = share;
  while (coder->range < 1U << 24)
    fsc_coder_shift (coder);
  return value;
}

guint32
fsc_coder_bits (FscCoder *coder, int bits, guint32 value)
{
  if (bits <= 16)
    return fsc_coder_uniform (coder, 1U << bits, value & ((1U << bits) - 1));

  guint32 high = fsc_coder_bits (coder, bits - 16, value >> 16);

  return high << 16 | fsc_coder_uniform (coder, 1U << 16, value & 0xffff);
}
