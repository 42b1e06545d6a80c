/* One pass of the quantiser over a group, at one step. */
#pragma once

#include "codec/stack/quantiser.h"

typedef enum
{
  FSC_STACK_PASS_WHOLE,
  FSC_STACK_PASS_SAMPLE, /* the finest level of a large group in a few of its quadrants only */
  FSC_STACK_PASS_TRAIN,  /* a sample without codebooks, on which they are then trained */
} FscStackPassKind;

typedef struct
{
  GPtrArray *streams;        /* of GBytes; the caller frees it */
  double unwritten_bytes;    /* what a sample leaves out, as estimated from it */
  double mean_squared_error; /* in stored values, before they are rounded and clamped */
} FscStackPass;

/* Whether a sample is less than the whole. */
gboolean fsc_stack_pass_is_sampled (const FscStackLayout *layout);

/* `step` is in stored values. Leaves the steps and the codebooks in the quantiser's header. */
gboolean fsc_stack_pass_run (FscStackPass *pass, FscStackQuantiser *quantiser,
                             FscStackPassKind kind, double step, const FscProgress *progress,
                             GError **error);
