/* Random access into a gzip file. The decompressor's state is remembered at intervals on the way
 * through, so that no later read goes back further than one interval. Private to codec/io. */
#pragma once

#include "codec/io/format.h"

G_BEGIN_DECLS

typedef struct FscGzipIndex FscGzipIndex;

/* Each mark costs about 40 kB. */
FscGzipIndex *fsc_gzip_index_new (guint64 interval_bytes);

void fsc_gzip_index_free (FscGzipIndex *index);

typedef enum
{
  FSC_GZIP_PART,
  FSC_GZIP_TO_END, /* goes on to the end of the stream, which proves its checksum */
} FscGzipExtent;

/* Reads exactly `size` decompressed bytes at `offset`. Safe on several threads at once. */
gboolean fsc_gzip_index_read (FscGzipIndex *index, FscInput *input, guint64 offset, void *data,
                              gsize size, FscGzipExtent extent, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscGzipIndex, fsc_gzip_index_free)

G_END_DECLS
