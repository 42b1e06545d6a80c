/* The bar above the image: the comparisons that the series allows, the tools and the magnifier. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_TOOL_BAR (fsc_tool_bar_get_type ())
G_DECLARE_FINAL_TYPE (FscToolBar, fsc_tool_bar, FSC, TOOL_BAR, GtkBox)

void fsc_tool_bar_bind (FscToolBar *self, FscWorkspace *workspace);
void fsc_tool_bar_add (FscToolBar *self, GtkWidget *tool);

G_END_DECLS
