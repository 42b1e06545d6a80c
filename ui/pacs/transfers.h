/* Retrieving and sending, as jobs of the window, which shows their progress and their failures. */
#pragma once

#include "codec/pacs/server.h"
#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_JOB_RETRIEVE "Retrieving"
#define FSC_JOB_SEND "Sending"

/* Where retrievals go unless the settings name a folder. */
char *fsc_transfer_get_default_folder (void);

/* Takes `server`. Fetches into a new folder, and opens that. `series_uid` may be NULL. */
void fsc_transfer_retrieve (FscWorkspace *workspace, FscPacsServer *server, const char *study_uid,
                            const char *series_uid);

/* Takes `server`. */
void fsc_transfer_send (FscWorkspace *workspace, FscPacsServer *server, FscSeries *series);

G_END_DECLS
