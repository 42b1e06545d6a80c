/* The arithmetic code of codec/base/coder.h, for a warp and a buffer of fixed size. */
#pragma once

#include "codec/bounded/stream.h"
#include "codec/bounded/warp.h"

FSC_WARP_INLINE void
fsc_stream_shift (FscStreamCoder *coder, gboolean reading)
{
  gboolean inside = coder->position < coder->size;

  if (!reading && inside && FSC_IS_FIRST_LANE)
    coder->bytes[coder->position] = coder->low >> 24;
  coder->low
      = coder->low << 8 | (reading && inside ? fsc_load_fixed (coder->bytes + coder->position) : 0);
  coder->range <<= 8;
  coder->position++;
}

/* Moves the start of the interval up. */
FSC_WARP_INLINE void
fsc_stream_advance (FscStreamCoder *coder, gboolean reading, guint32 distance)
{
  coder->low += reading ? 0 - distance : distance;
  if (!reading && G_UNLIKELY (coder->low < distance) && FSC_IS_FIRST_LANE)
    for (guint32 i = MIN (coder->position, coder->size); i > 0 && ++coder->bytes[i - 1] == 0;)
      i--;
}

FSC_WARP_INLINE void
fsc_stream_start (FscStreamCoder *coder, gboolean reading)
{
  for (int i = 0; reading && i < 4; i++)
    fsc_stream_shift (coder, TRUE);
  coder->range = G_MAXUINT32;
}

/* The range is at least 2^24, so the next multiple of 2^24 lies inside the interval. */
FSC_WARP_INLINE void
fsc_stream_flush (FscStreamCoder *coder)
{
  fsc_stream_advance (coder, FALSE, 0xffffff);
  fsc_stream_shift (coder, FALSE);
}

/* `one` is the probability of a 1, from 1 to 65535. */
FSC_WARP_INLINE int
fsc_stream_code_bit (FscStreamCoder *coder, gboolean reading, guint32 one, int bit)
{
  guint32 split = (coder->range >> 16) * one;

  if (reading)
    bit = coder->low < split;
  fsc_stream_advance (coder, reading, bit ? 0 : split);
  coder->range = bit ? split : coder->range - split;
  while (coder->range < 1U << 24)
    fsc_stream_shift (coder, reading);
  return bit;
}

/* At most 16 equally likely bits. */
FSC_WARP_INLINE int
fsc_stream_code_bits (FscStreamCoder *coder, gboolean reading, int bits, int value)
{
  guint32 mask = (1U << bits) - 1;

  coder->range >>= bits;

  guint32 coded = reading ? coder->low / coder->range : value & mask;

  coded = MIN (coded, mask);
  fsc_stream_advance (coder, reading, coded * coder->range);
  while (coder->range < 1U << 24)
    fsc_stream_shift (coder, reading);
  return coded;
}

/* A flag's model holds a probability of 22 bits above a count of 9. */
#define FSC_FLAG_MODEL_FRESH (1 << 30)

FSC_WARP_INLINE int
fsc_stream_code_flag (FscStreamCoder *coder, gboolean reading, gint32 *model, int bit)
{
  int one = *model >> 9, seen = *model & 511;

  bit = fsc_stream_code_bit (coder, reading, MAX (one >> 6, 1), bit);
  one += ((bit ? (1 << 22) - 1 : 0) - one) >> fsc_count_bits (seen + 1);
  fsc_warp_sync ();
  if (FSC_IS_FIRST_LANE)
    *model = one << 9 | MIN (seen + 1, 255);
  fsc_warp_sync ();
  return bit;
}
