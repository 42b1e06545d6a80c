/* Encoding to files: one series, or every series of the inputs into a folder. */
#pragma once

#include "app/cli/invocation.h"
#include "codec/file/encode.h"

G_BEGIN_DECLS

/* Writes `path` atomically, and adds the figures to `row`. */
gboolean fsc_encode_to_file (const FscInvocation *invocation, FscSeries *series,
                             FscSources *sources, const FscEncodeOptions *options, const char *path,
                             const FscProgress *progress, JsonObject *row, GError **error);

/* With the folders above it; one that exists is left as it is. */
gboolean fsc_make_folder (const char *path, GError **error);

/* Does shard `shard` (from 1) of `shards`, and adds a row for each series to `rows`. A series that
 * fails is told at once and counted in `failed`; only an error that stops the whole batch is
 * returned. */
gboolean fsc_batch_run (FscInvocation *invocation, const FscEncodeOptions *options,
                        gboolean allow_incomplete, int shard, int shards, JsonArray *rows,
                        int *failed, GError **error);

G_END_DECLS
