/* The window's commands for a PACS: Query, Send and the servers' settings. */
#pragma once

#include "ui/window/window.h"

G_BEGIN_DECLS

void fsc_pacs_attach (FscWindow *window);

G_END_DECLS
