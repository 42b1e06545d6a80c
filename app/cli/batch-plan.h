/* What a batch has to do. A series' shard, and the name that it was once given, never change when
 * other series come or go. */
#pragma once

#include "codec/io/open.h"

G_BEGIN_DECLS

/* A series to encode, or an input that could not be read. */
typedef struct
{
  char *input;        /* the file, or the folder of a series of files */
  char *stem;         /* of the output, relative to the output folder; NULL after a failure */
  int key;            /* of the series' place and UID, which its output records; never 0 */
  int shard_key;      /* the same, even where another series had that key first */
  gboolean is_senior; /* of the series that have this stem, it was there first */
  FscSeries *series;
  GError *failure;
} FscTask;

/* The FscTasks of shard `shard` (from 1) of `shards`. */
GPtrArray *fsc_batch_plan (const FscCatalogue *catalogue, const char *const *inputs, int shard,
                           int shards);

/* The output of a series in `folder`, which mirrors the input tree. It is named for files and
 * folders, never for what a file says. Where the name is another series', the key is added. */
char *fsc_task_get_output (const FscTask *task, const char *folder);

G_END_DECLS
