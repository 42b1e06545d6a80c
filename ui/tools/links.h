/* Keeps the other viewports in step with the active one. Each link is an action of the window:
 * "link-scroll", "link-zoom", "link-pan" and "link-window". Series that share no space scroll
 * together while the action "line-up" is on, from the slices that were in view when it was set. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

void fsc_links_attach (FscWorkspace *workspace);

G_END_DECLS
