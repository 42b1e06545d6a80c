/* The weights that take one axis of a level to one axis of a picture. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  FSC_FILTER_AREA,
  FSC_FILTER_LANCZOS,
  FSC_FILTER_NEAREST,
} FscFilter;

/* Picture pixel i is the sum of weights[i * span + k] times level pixel first[i] + k. */
typedef struct
{
  int count, span;
  int *first; /* never falls; first[i] + span stays inside the level */
  float *weights;
} FscTaps;

/* Picture pixel i, for `count` from `start` on, covers the level from origin + i * pitch to
 * origin + (i + 1) * pitch. The level has `size` pixels. */
void fsc_taps_init (FscTaps *taps, FscFilter filter, double origin, double pitch, int start,
                    int count, int size);

void fsc_taps_clear (FscTaps *taps);

/* How many level pixels the taps read, from first[0] on. */
static inline int
fsc_taps_get_reach (const FscTaps *taps)
{
  return taps->first[taps->count - 1] + taps->span - taps->first[0];
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscTaps, fsc_taps_clear)

G_END_DECLS
