/* The inside of a group and of a code, for the rest of codec/fractal. */
#pragma once

#include "codec/bounded/layer.h"
#include "codec/fractal/decode/decoder.h"
#include "codec/fractal/group.h"
#include "codec/version-1/fractal/code.h"

G_BEGIN_DECLS

struct FscGroup
{
  FscGroupHeader header;
  gsize size;
  FscV1Code *classic;

  GMutex lock; /* of the rest */
  FscDecoder decoder;
  FscPaddingMask *masks[FSC_GROUP_MAX_SLICES];
  FscBoundedDecoder *bounded;
  FscImage *bounded_frames[FSC_GROUP_MAX_SLICES];
};

/* A slice of a group, or a frame of version 1; in the classic form, both. */
struct FscCode
{
  FscGroup *group;
  int slice;
  FscV1Code *version_1;
  FscCodeSummary summary;

  /* A copy of the first plane's tree on the host. */
  guint8 *tree;
  const FscRoot *roots;
  const FscLeaf *leaves;
  const float *contrasts;
};

/* Takes a slice whose quadtrees are decoded. */
FscCode *fsc_code_new_for_slice (FscGroup *group, int slice, GError **error);

/* Lends the slice's padding mask; `*mask` is NULL where it has none. */
gboolean fsc_group_get_mask (FscGroup *group, int slice, const FscPaddingMask **mask,
                             GError **error);

/* Completes a summary of the quadtrees of `slices` slices with their share of the rest. */
void fsc_group_header_summarise (const FscGroupHeader *header, gsize size, int slices,
                                 FscCodeSummary *summary);

G_END_DECLS
