/* The slider of time points or echoes, and the choice of a channel. It shows for a series that has
 * either. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_VOLUME_BAR (fsc_volume_bar_get_type ())
G_DECLARE_FINAL_TYPE (FscVolumeBar, fsc_volume_bar, FSC, VOLUME_BAR, GtkBox)

void fsc_volume_bar_bind (FscVolumeBar *self, FscWorkspace *workspace);

G_END_DECLS
