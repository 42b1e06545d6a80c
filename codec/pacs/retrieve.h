/* C-GET, and C-MOVE for servers without it. */
#pragma once

#include "codec/base/progress.h"
#include "codec/io/atomic-file.h"
#include "codec/pacs/server.h"

G_BEGIN_DECLS

typedef struct
{
  int instances, series;
  guint64 bytes;
  gboolean moved; /* by C-MOVE */
  int refused;    /* instances that came without being asked for, and were not kept */
} FscRetrieval;

/* Fetches a study, or one series of it unless `series_uid` is NULL, into `folder`. The files appear
 * there only when all that the server has are here; else the error says how many came. */
gboolean fsc_pacs_retrieve (const FscPacsServer *server, const char *study_uid,
                            const char *series_uid, const char *folder, FscOverwrite overwrite,
                            FscRetrieval *retrieval, const FscProgress *progress, GError **error);

G_END_DECLS
