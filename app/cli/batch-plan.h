/* What a batch has to do. A plan depends on the inputs alone, so every shard makes the same one. */
#pragma once

#include "codec/io/open.h"

G_BEGIN_DECLS

/* A series to encode, or an input that could not be read. */
typedef struct
{
  char *input; /* the file, or the folder of a series of files */
  char *name;  /* of the output, relative to the output folder; NULL after a failure */
  FscSeries *series;
  GError *failure;
} FscTask;

/* The FscTasks of shard `shard` (from 1) of `shards`. Outputs mirror the input tree, and are named
 * for files and folders, never for what a file says. */
GPtrArray *fsc_batch_plan (const FscCatalogue *catalogue, const char *const *inputs, int shard,
                           int shards);

G_END_DECLS
