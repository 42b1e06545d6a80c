/* An Elias gamma code whose length is modelled. */
#pragma once

#include "codec/base/coder.h"

#define FSC_GAMMA_OCTAVES 16

/* `value` is from 0 to 65535. From any bytes the result is below 2^17. */
static inline int
fsc_gamma_code (FscCoder *coder, FscModel octaves[FSC_GAMMA_OCTAVES], int value)
{
  int octave = 0;

  while (octave < FSC_GAMMA_OCTAVES
         && fsc_coder_bit (coder, &octaves[octave], (value + 1) >> (octave + 1) != 0))
    octave++;
  return (1 << octave) - 1 + fsc_coder_bits (coder, octave, value + 1);
}
