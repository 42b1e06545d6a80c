/* The arithmetic that defines a decoded pixel, for C and CUDA. The GLSL decoder repeats it. */
#pragma once

#include "codec/stack/layout.h"

#define FSC_STACK_TAPS 4
#define FSC_STACK_TAP_BITS 7

/* What decoding one slice reads. */
typedef struct
{
  FscStackLayout layout;
  FscStackChain chain;
  FscPadding padding;
  const guint32 *words;
  const FscStackVector *vectors;
} FscStackSlice;

/* A rectangle of one plane of a level, in working values, rows without gaps. */
typedef struct
{
  FscRect area;
  gint16 *values;
} FscStackPatch;

/* The coarser pixels that a pixel is expanded from, along one axis. */
typedef struct
{
  int first; /* may lie outside the level, whose edge repeats */
  int weights[FSC_STACK_TAPS];
} FscStackTaps;

FSC_INLINE int
fsc_stack_saturate (int value)
{
  return fsc_clamp (value, G_MININT16, G_MAXINT16);
}

/* Level 0: the top and bottom slices' values, the halves of a word, interpolated in 256ths. */
FSC_INLINE int
fsc_stack_interpolate_ends (guint32 word, int slices, int slice)
{
  int depth = slices > 1 ? slice * 256 / (slices - 1) : 0;

  return ((gint16)(word & 0xffff) * (256 - depth) + (gint16)(word >> 16) * depth + 128) >> 8;
}

/* The Catmull-Rom cubic for pixel `position` of `level`, at a distance t / 32 from its second tap.
 */
FSC_INLINE FscStackTaps
fsc_stack_get_taps (int level, int position)
{
  int shift = fsc_stack_get_shift (level - 1) - fsc_stack_get_shift (level);
  int centre = ((2 * position + 1) * 16 >> shift) - 16;
  int t = centre & 31, u = 32 - t;
  int head = (t * u * u + 256) >> 9, tail = (t * t * u + 256) >> 9;
  FscStackTaps taps
      = { (centre >> 5) - 1, { -head, 4 * u + 2 * head - tail, 4 * t + 2 * tail - head, -tail } };

  return taps;
}

/* The pixels of the level before that `area` of `level` is expanded from. */
FSC_INLINE FscRect
fsc_stack_get_support (const FscStackLayout *layout, int level, FscRect area)
{
  const FscStackLevel *coarse = &layout->levels[level - 1];
  int left = fsc_stack_get_taps (level, area.x).first;
  int top = fsc_stack_get_taps (level, area.y).first;
  int right = fsc_stack_get_taps (level, area.x + area.width - 1).first + FSC_STACK_TAPS;
  int bottom = fsc_stack_get_taps (level, area.y + area.height - 1).first + FSC_STACK_TAPS;
  FscRect support = { MAX (left, 0), MAX (top, 0), 0, 0 };

  support.width = MIN (right, coarse->width) - support.x;
  support.height = MIN (bottom, coarse->height) - support.y;
  return support;
}

/* The weights' magnitudes add up to 160 at most, so both axes' sum stays below 2^30. */
FSC_INLINE int
fsc_stack_round_expansion (int sum)
{
  return (sum + (1 << (2 * FSC_STACK_TAP_BITS - 1))) >> (2 * FSC_STACK_TAP_BITS);
}

/* `coarse` holds the support of the pixel, and ends where the level ends or beyond the taps. */
FSC_INLINE int
fsc_stack_expand_pixel (const FscStackPatch *coarse, int level, int x, int y)
{
  FscStackTaps across = fsc_stack_get_taps (level, x), down = fsc_stack_get_taps (level, y);
  FscRect area = coarse->area;
  int sum = 0;

  for (int j = 0; j < FSC_STACK_TAPS; j++)
    for (int i = 0; i < FSC_STACK_TAPS; i++)
      {
        int row = fsc_clamp (down.first + j - area.y, 0, area.height - 1);
        int column = fsc_clamp (across.first + i - area.x, 0, area.width - 1);

        sum += down.weights[j] * across.weights[i] * coarse->values[row * area.width + column];
      }
  return fsc_stack_round_expansion (sum);
}

/* Predicts a difference from those of the slices before and after. Hexadecimal digit `blend` of
 * each constant, from the right, is that slice's weight in eighths. */
FSC_INLINE int
fsc_stack_blend (int blend, int before, int after)
{
  int weight_before = 0x07262034 >> (4 * blend) & 15;
  int weight_after = 0x70622034 >> (4 * blend) & 15;

  return (weight_before * before + weight_after * after + 4) >> 3;
}

/* What `level` adds to the expansion of the level before it. */
FSC_INLINE int
fsc_stack_get_difference (const FscStackSlice *slice, int level, int channel, int x, int y)
{
  int within = fsc_stack_locate_in_block (x, y);
  int before = 0, after = 0, difference = 0;

  /* A fixed count lets a kernel start all the loads at once. */
  for (int layer = 0; layer < FSC_STACK_LAYERS; layer++)
    {
      int link = slice->chain.slices[layer];
      guint32 word = slice->words[fsc_stack_locate_word (&slice->layout, level, link, channel,
                                                         x / FSC_STACK_BLOCK, y / FSC_STACK_BLOCK)];
      int value = fsc_stack_saturate (fsc_stack_blend (word % FSC_STACK_BLENDS, before, after)
                                      + slice->vectors[word / FSC_STACK_BLENDS].values[within]);

      difference = layer < slice->chain.length ? value : difference;
      before = link < slice->chain.slice ? value : before;
      after = link < slice->chain.slice ? after : value;
    }
  return difference;
}

/* A working value. Level 0 does not read `coarse`. */
FSC_INLINE int
fsc_stack_decode_pixel (const FscStackSlice *slice, const FscStackPatch *coarse, int level,
                        int channel, int x, int y)
{
  if (level == 0)
    return fsc_stack_interpolate_ends (
        slice->words[fsc_stack_locate_word (&slice->layout, 0, 0, channel, x, y)],
        slice->layout.slices, slice->chain.slice);
  return fsc_stack_saturate (fsc_stack_expand_pixel (coarse, level, x, y)
                             + fsc_stack_get_difference (slice, level, channel, x, y));
}

/* Red, green or blue from luma, orange and green chroma. */
FSC_INLINE int
fsc_stack_mix_colour (int channel, int luma, int orange, int green)
{
  return channel == 1 ? luma + green : luma - green + (channel == 0 ? orange : -orange);
}

FSC_INLINE int
fsc_stack_to_sample (const FscStackLayout *layout, int value)
{
  int sample = (2 * value + (1 << layout->precision >> 1)) >> layout->precision;

  return fsc_clamp (layout->lowest + sample, layout->lowest, layout->highest);
}

/* In a slice with padding, a block's padding word indexes a vector that is 0 outside the padding
 * and counts its values from 1. A coarse pixel is padding where the pixel at its centre is. Any
 * other pixel moves off the padding values, to the nearer side that is within the range. */
FSC_INLINE int
fsc_stack_apply_padding (const FscStackSlice *slice, int level, int x, int y, int sample)
{
  const FscPadding *padding = &slice->padding;
  int shift = fsc_stack_get_shift (level);
  int u = MIN ((2 * x + 1) << shift >> 1, slice->layout.shape.width - 1);
  int v = MIN ((2 * y + 1) << shift >> 1, slice->layout.shape.height - 1);
  guint32 word = slice->words[fsc_stack_locate_padding_word (
      &slice->layout, slice->chain.slice, u / FSC_STACK_BLOCK, v / FSC_STACK_BLOCK)];
  guint16 mark = slice->vectors[word].values[fsc_stack_locate_in_block (u, v)];

  if (mark > 0)
    return padding->lowest + mark - 1;
  if (sample < padding->lowest || sample > padding->highest)
    return sample;
  if (padding->lowest <= slice->layout.lowest)
    return MIN (padding->highest + 1, slice->layout.highest);
  return padding->highest >= slice->layout.highest
                 || sample - padding->lowest < padding->highest - sample
             ? padding->lowest - 1
             : padding->highest + 1;
}

/* The stored value in `channel` of a pixel, from the working values of all its channels. */
FSC_INLINE int
fsc_stack_finish_pixel (const FscStackSlice *slice, int level, int channel, int x, int y,
                        const int values[3])
{
  int value = slice->layout.shape.channels == 1
                  ? values[0]
                  : fsc_stack_mix_colour (channel, values[0], values[1], values[2]);
  int sample = fsc_stack_to_sample (&slice->layout, value);

  return slice->padding.present ? fsc_stack_apply_padding (slice, level, x, y, sample) : sample;
}
