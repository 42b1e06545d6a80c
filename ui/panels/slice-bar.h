/* The slice slider, with the error of each slice beside it and marks where one is damaged. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_SLICE_BAR (fsc_slice_bar_get_type ())
G_DECLARE_FINAL_TYPE (FscSliceBar, fsc_slice_bar, FSC, SLICE_BAR, GtkBox)

void fsc_slice_bar_bind (FscSliceBar *self, FscWorkspace *workspace);

G_END_DECLS
