/* The reading room: what measures, explains and exports the image that a window shows. */
#pragma once

#include "ui/widgets/window.h"

G_BEGIN_DECLS

/* Once for each window, when it has its application. */
void fsc_tools_attach (FscWindow *window);

G_END_DECLS
