/* A pool of threads for parallel loops. */
#pragma once

#include "codec/base/portable.h"

G_BEGIN_DECLS

typedef struct FscThreadPool FscThreadPool;
typedef void (*FscWorkFunc) (int index, gpointer data);

/* The number of cores that this process may run on. */
int fsc_count_cores (void);

/* `width` counts the caller's thread; 0 is one for each core. Threads start with the first loop. */
FscThreadPool *fsc_thread_pool_new (int width);

/* No loop may be running. */
void fsc_thread_pool_free (FscThreadPool *pool);

int fsc_thread_pool_get_width (const FscThreadPool *pool);

/* Calls `work` once for each index below `count`, starting them in rising order, and returns when
 * all are done. The caller takes part, so calls may nest and may come from several threads. */
void fsc_thread_pool_for_each (FscThreadPool *pool, int count, FscWorkFunc work, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscThreadPool, fsc_thread_pool_free)

G_END_DECLS
