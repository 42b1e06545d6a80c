/* The keyboard shortcuts, as tables from which both the accelerators and their help are made. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

typedef struct
{
  const char *group, *title;
  const char *action;          /* detailed, such as "win.comparison::wipe" */
  const char *accelerators[4]; /* ends with NULL; the first is the one to show */
} FscCommand;

/* The window's own. Like every such table, it ends with a row that has no action. */
extern const FscCommand fsc_window_commands[];

void fsc_commands_install (const FscCommand *commands, GtkApplication *application);

G_END_DECLS
