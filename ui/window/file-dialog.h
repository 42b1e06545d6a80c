/* Asking for files without holding up the main loop. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* `paths` ends with NULL, and is empty where the user cancelled. */
typedef void (*FscPathsFunc) (gpointer data, const char *const *paths);

/* Shows a modal chooser, and lends it for further settings. If `parent` is destroyed first,
 * `chosen` is never called. Saving asks before it replaces a file. */
GtkFileChooser *fsc_file_dialog_show (GtkWindow *parent, const char *title,
                                      GtkFileChooserAction action, FscPathsFunc chosen,
                                      gpointer data);

G_END_DECLS
