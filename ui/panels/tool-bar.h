/* The bar above the image: the comparisons that the series allows, the tools and the magnifier. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_TOOL_BAR (fsc_tool_bar_get_type ())
G_DECLARE_FINAL_TYPE (FscToolBar, fsc_tool_bar, FSC, TOOL_BAR, GtkFlowBox)

void fsc_tool_bar_bind (FscToolBar *self, FscWorkspace *workspace);
G_END_DECLS
