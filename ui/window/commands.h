/* Tables of commands, from which the main menu, the accelerators and their help are all made. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* A row with only a group starts a section of that group's menu. A row of zeros ends the table. */
typedef struct
{
  const char *group;           /* a submenu of the main menu, and a heading of the help */
  const char *label;           /* with an underscore before its mnemonic */
  const char *action;          /* detailed, such as "win.comparison::wipe" */
  const char *accelerators[4]; /* ends with NULL; the first, if any, is the one to show */
} FscCommand;

/* The window's own. */
extern const FscCommand fsc_window_commands[];

/* Sets the accelerators. Adds each command to the submenu of its group in `submenus`, and those of
 * the group "General" to `general`. */
void fsc_commands_install (const FscCommand *commands, GtkApplication *application, GMenu *submenus,
                           GMenu *general);

/* Lends the submenu of a group, which it appends if there is none. */
GMenu *fsc_commands_get_submenu (GMenu *submenus, const char *group);

/* Lists the commands of `tables` that have accelerators. */
GtkWindow *fsc_shortcuts_window_new (const GPtrArray *tables);

G_END_DECLS
