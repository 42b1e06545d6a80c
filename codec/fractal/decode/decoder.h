/* The quadtrees of a group, decoded when they are asked for and kept in a back end's memory. For
 * one thread at a time; what it has decoded, any thread may read. */
#pragma once

#include "codec/base/code-info.h"
#include "codec/fractal/stages/batch.h"

G_BEGIN_DECLS

/* What stays of a plane's code. */
typedef struct
{
  FscBuffer memory; /* of those that were read together, the first holds all */
  FscRoot *roots;
  FscLeaf *leaves;
  float *contrasts; /* NULL without maps within the slice */
  FscRestoration *filter;
  gsize n_leaves, size_bytes; /* the latter from its roots to its last contrast */
} FscTree;

typedef struct
{
  const FscGroupHeader *header;
  FscContext *context;
  FscBuffer tables, restored;
  guint decoded; /* a bit for each slice */
  FscTree trees[FSC_GROUP_MAX_SLICES * 3];
  FscCodeSummary summaries[FSC_GROUP_MAX_SLICES]; /* of their quadtrees alone */
} FscDecoder;

/* Decodes the slices that `wanted` has a bit for, and those that they take maps from. Set `header`
 * and `context` of a zeroed decoder first. */
gboolean fsc_decoder_run (FscDecoder *decoder, guint wanted, const FscProgress *progress,
                          GError **error);

/* A decoded plane, without canvas or indices. */
FscPlane fsc_decoder_get_plane (const FscDecoder *decoder, int index);

void fsc_decoder_clear (FscDecoder *decoder);

G_END_DECLS
