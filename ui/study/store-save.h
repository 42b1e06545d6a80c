/* The store's other way to save. */
#pragma once

#include "ui/study/store.h"

G_BEGIN_DECLS

#define FSC_JOB_ARCHIVE "Archiving"

/* Writes an exact archive of `sources`, files or a folder, and tells its size by "noticed" or
 * "warned". `sources` ends with NULL. It replaces no file that is open. */
void fsc_store_archive_exactly (FscStore *self, const char *const *sources, const char *path);

G_END_DECLS
