/* The main window's way to the demonstration. */
#pragma once

#include "ui/window/window.h"

G_BEGIN_DECLS

/* Adds the action "win.demonstrate" and its command. It shows the slice in view, under the current
 * window; with nothing open, it opens the sample first. It asks before it shows burnt-in text. */
void fsc_demonstration_attach (FscWindow *window);

G_END_DECLS
