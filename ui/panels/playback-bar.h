/* The controls of the decode animation, with the plot of its convergence. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_PLAYBACK_BAR (fsc_playback_bar_get_type ())
G_DECLARE_FINAL_TYPE (FscPlaybackBar, fsc_playback_bar, FSC, PLAYBACK_BAR, GtkBox)

void fsc_playback_bar_bind (FscPlaybackBar *self, FscWorkspace *workspace);

G_END_DECLS
