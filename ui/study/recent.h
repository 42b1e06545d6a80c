/* The files and folders that were opened or saved last. They are kept in the program's own
 * settings and not in the desktop's list, because their names may identify patients. */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

void fsc_recent_add (GSettings *settings, const char *path);

/* Refills `menu` with an item for each, which activates `action` with the path as a byte string. */
void fsc_recent_fill_menu (GSettings *settings, GMenu *menu, const char *action);

G_END_DECLS
