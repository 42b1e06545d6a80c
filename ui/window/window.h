/* The main window, and the places where other parts attach to it. */
#pragma once

#include "ui/viewport/workspace.h"
#include "ui/window/commands.h"

G_BEGIN_DECLS

#define FSC_TYPE_WINDOW (fsc_window_get_type ())
G_DECLARE_FINAL_TYPE (FscWindow, fsc_window, FSC, WINDOW, GtkApplicationWindow)

FscWindow *fsc_window_new (GtkApplication *application, FscBackendLoader *loader,
                           GSettings *settings);

/* As fsc_store_open (), with a message for a file that has no path. */
void fsc_window_open (FscWindow *self, GFile **files, int n_files);

/* Its viewports, with the store and the settings. The same until the window is finalised. */
FscWorkspace *fsc_window_get_workspace (FscWindow *self);

/* Adds a constant table to the main menu, the accelerators and the list of shortcuts. */
void fsc_window_add_commands (FscWindow *self, const FscCommand *commands);

/* Adds a page to the side panel, whose tabs set its width: keep the title short. A
 * page is mapped only while it shows. The action "win.page" takes its name and shows it. */
void fsc_window_add_page (FscWindow *self, const char *name, const char *title, GtkWidget *page);

G_END_DECLS
