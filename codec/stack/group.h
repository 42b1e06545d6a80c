/* The inside of a parsed group, for the decoders. */
#pragma once

#include "codec/stack/ops.h"

G_BEGIN_DECLS

struct FscStackGroup
{
  FscContext *context;
  guint serial; /* tells it from every other group of this process */
  FscStackLayout layout;
  FscPadding paddings[FSC_STACK_MAX_SLICES];
  guint32 *words;
  FscStackVector *vectors; /* the first is zero */
  gsize n_words, n_vectors;
};

FscStackSlice fsc_stack_group_get_slice (const FscStackGroup *group, int slice);

G_END_DECLS
