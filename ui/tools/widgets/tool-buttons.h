/* The buttons that choose what a left drag does. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_TOOL_BUTTONS (fsc_tool_buttons_get_type ())
G_DECLARE_FINAL_TYPE (FscToolButtons, fsc_tool_buttons, FSC, TOOL_BUTTONS, GtkBox)

G_END_DECLS
