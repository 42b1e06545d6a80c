/* The colours and the range of the difference map, which its shader and its legend share. */
#pragma once

#include "codec/analysis/difference.h"

G_BEGIN_DECLS

#define FSC_N_DIFFERENCE_COLOURS 5

/* Red, green and blue at even steps from the most negative difference to the most positive. They
 * run from blue through black to orange, which every kind of colour blindness tells apart. */
extern const float fsc_difference_colours[FSC_N_DIFFERENCE_COLOURS][3];

/* The difference at the ends of the scale, in stored values: 1, 2 or 5 times a power of ten. */
int fsc_difference_get_range (const FscDifference *difference);

G_END_DECLS
