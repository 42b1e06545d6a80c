/* One pool of threads, as many as there are cores, for the whole process. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef void (*FscWorkFunc) (int index, gpointer data);

/* Calls `work` once for each index below `count`, starting them in rising order, and returns when
 * all are done. The caller takes part, so calls may nest and may come from several threads. */
void fsc_parallel_for (int count, FscWorkFunc work, gpointer data);

/* The same on the calling thread alone. */
void fsc_sequential_for (int count, FscWorkFunc work, gpointer data);

/* The number of cores that this process may run on. */
int fsc_parallel_get_width (void);

G_END_DECLS
