/* The restoration filter of one plane: a Wiener filter for each class of cell, whose last two taps
 * remove the edges of blocks. */
#pragma once

#include "codec/base/portable.h"

#define FSC_FILTER_DIRECTIONS 5
#define FSC_FILTER_CLASSES 25 /* five activities, each with five kinds of direction */
#define FSC_FILTER_TAPS 15
#define FSC_FILTER_WEIGHT_BITS 7
#define FSC_FILTER_MAX_WEIGHT 127

typedef struct
{
  gint8 weights[FSC_FILTER_CLASSES][FSC_FILTER_TAPS];
} FscRestoration;
