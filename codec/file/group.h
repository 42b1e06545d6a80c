/* Encoding one group of frames, with either codec, and measuring what a decoder will get. */
#pragma once

#include "codec/file/encode.h"

G_BEGIN_DECLS

typedef struct
{
  GBytes *chunk; /* the checksum of each frame's pixels, and then the code */
  int frames;
  FscDifference differences[FSC_STACK_MAX_SLICES];
  FscCodeSummary summary;
  double step; /* as FSC_TARGET_STEP takes it */
} FscGroup;

/* Encodes `count` frames from `first` on. `goal` is that of the whole group's code. An error bound
 * or a protected region is checked on a fresh decode of the bytes. */
FscGroup *fsc_group_encode (FscSeries *series, int first, int count,
                            const FscEncodeOptions *options, FscTarget goal, FscContext *context,
                            const FscProgress *progress, GError **error);

void fsc_group_free (FscGroup *group);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscGroup, fsc_group_free)

G_END_DECLS
