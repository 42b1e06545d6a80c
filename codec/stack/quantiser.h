/* Quantises and writes one level of one stream, slice after slice, predicting from what a decoder
 * will have. Every choice is the one with the least squared error + lambda * bits. */
#pragma once

#include "codec/stack/payload.h"
#include "codec/stack/pyramid.h"
#include "codec/stack/train.h"

/* What all the streams of one pass share. */
typedef struct
{
  FscContext *context;
  const FscStackPyramid *source;
  FscStackPyramid *decoded; /* all but the finest level; a stream writes its own quadrant */
  FscStackHeader header;
  float lambdas[FSC_STACK_LEVELS][FSC_STACK_LAYERS]; /* in squared working values a bit */
  float entry_bits[FSC_STACK_LEVELS][FSC_STACK_MAX_ENTRIES];
  double eased_share; /* of each stream, at its end, in which a bit is dearer */
} FscStackQuantiser;

/* One stream, as it grows. */
typedef struct
{
  int index;
  FscCoder coder;
  double squared_error; /* of the level written last, in working values */
  GArray *examples;     /* of FscStackExample, to which that level's are added; or NULL */
} FscStackStream;

/* The levels before `level` are complete in every stream. */
gboolean fsc_stack_quantise (const FscStackQuantiser *quantiser, int level, FscStackStream *stream,
                             const FscProgress *progress, GError **error);
