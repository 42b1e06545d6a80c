/* From the strips of some planes to their code in the back end's memory. */
#pragma once

#include "codec/fractal/decode/decoder.h"

G_BEGIN_DECLS

/* What is needed only until the planes are reconstructed. */
typedef struct
{
  FscBuffer memory;
  gint32 *of[FSC_GROUP_MAX_SLICES * 3]; /* each of the planes, as they were listed */
} FscTreeIndices;

/* Fills in the decoder's trees and summaries for `count` planes, which make up whole slices. Its
 * tables must be loaded. Safe on any bytes. */
gboolean fsc_trees_read (FscDecoder *decoder, const int *planes, int count, FscTreeIndices *indices,
                         const FscProgress *progress, GError **error);

G_END_DECLS
