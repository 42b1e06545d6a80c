/* The keys of the tools, and the window that lists them with all the others. */
#pragma once

#include "ui/widgets/commands.h"

G_BEGIN_DECLS

extern const FscCommand fsc_tool_commands[];

/* Of fsc_window_commands and fsc_tool_commands. */
GtkShortcutsWindow *fsc_shortcuts_window_new (void);

G_END_DECLS
