/* The iterates of a slice and of those that it takes maps from, in a back end's memory. */
#pragma once

#include "codec/fractal/decode/decoder.h"

G_BEGIN_DECLS

typedef struct
{
  const FscDecoder *decoder; /* which has decoded the slice */
  int length, lineage[FSC_MAX_LINEAGE];
  FscBuffer start;      /* the canvases of the start image; the caller fills it */
  FscBuffer deviations; /* of two iterates, by turns */
  int iteration;        /* -1 before the first seek */
} FscIterator;

void fsc_iterator_init (FscIterator *iterator, const FscDecoder *decoder, int slice);
void fsc_iterator_clear (FscIterator *iterator);

/* Goes to an iteration, from the start again where it is already past it. */
gboolean fsc_iterator_seek (FscIterator *iterator, int iteration, const FscProgress *progress,
                            GError **error);

/* Gives a drawing its lineage: that of the current iterate, or else of the fixed point. */
void fsc_iterator_describe (const FscIterator *iterator, gboolean iterate, FscDrawing *drawing);

G_END_DECLS
