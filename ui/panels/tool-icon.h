/* The icon of a tool or a layout, which no icon theme has. The property "tool" takes its name. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_TOOL_ICON (fsc_tool_icon_get_type ())
G_DECLARE_FINAL_TYPE (FscToolIcon, fsc_tool_icon, FSC, TOOL_ICON, GtkDrawingArea)

G_END_DECLS
