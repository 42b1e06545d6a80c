/* The places where a reconstruction is furthest from its original. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

#define FSC_WORST_PLACES 32

/* Two places of one frame are at least this many pixels apart, across or down. */
#define FSC_WORST_SEPARATION 16

typedef struct
{
  int frame, x, y;
  int error; /* the largest of any channel, in stored values; above 0 */
} FscPlace;

/* The worst first; of equal ones, the first in reading order. All zero is the empty list. */
typedef struct
{
  int count;
  FscPlace places[FSC_WORST_PLACES];
} FscWorst;

/* Merges in the places of one frame, of a pair that passes fsc_pair_check (). */
void fsc_worst_add_pair (FscWorst *worst, const FscImage *original, const FscImage *other,
                         int frame);

G_END_DECLS
