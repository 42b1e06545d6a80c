/* The expansion of a whole rectangle, an axis at a time, for the CPU decoder and the encoder. */
#pragma once

#include "codec/stack/pixel.h"

#define FSC_STACK_EXPAND_SIDE 256

/* Writes fsc_stack_expand_pixel () of every pixel of `area`, rows without gaps. The area starts on
 * a block and is whole blocks wide, with sides of at most FSC_STACK_EXPAND_SIDE. */
void fsc_stack_expand (const FscStackPatch *coarse, int level, FscRect area, gint32 *values);
