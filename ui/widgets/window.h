/* The main window, and the places where tools attach to it. */
#pragma once

#include "ui/model/playback.h"
#include "ui/model/view-state.h"
#include "ui/widgets/viewport.h"

G_BEGIN_DECLS

#define FSC_TYPE_WINDOW (fsc_window_get_type ())
G_DECLARE_FINAL_TYPE (FscWindow, fsc_window, FSC, WINDOW, GtkApplicationWindow)

FscWindow *fsc_window_new (GtkApplication *application, FscEngine *engine, GSettings *settings);

/* As fsc_document_open (), with a message for a file that has no path. */
void fsc_window_open (FscWindow *self, GFile **files, int n_files);

/* All the same from before the tools attach until the window is finalised. */
FscDocument *fsc_window_get_document (FscWindow *self);
FscViewState *fsc_window_get_view_state (FscWindow *self);
FscPlayback *fsc_window_get_playback (FscWindow *self);
FscViewport *fsc_window_get_viewport (FscWindow *self);
GSettings *fsc_window_get_settings (FscWindow *self);

/* A section of the main menu to append to: "export", "view" or "tools". */
GMenu *fsc_window_get_menu_section (FscWindow *self, const char *name);

/* Adds a button, or a linked box of them, to the bar above the image. At 1280 pixels the bar has
 * about 330 to spare. */
void fsc_window_add_tool (FscWindow *self, GtkWidget *tool);

/* Adds a page to the side panel, which is 300 pixels wide and has room for four short titles. A
 * page is mapped only while it shows. The action "win.page" takes its name and shows it. */
void fsc_window_add_page (FscWindow *self, const char *name, const char *title, GtkWidget *page);

/* Plain text above the image. An error stays until it is dismissed; the others go by themselves. */
void fsc_window_show_message (FscWindow *self, GtkMessageType type, const char *text);

/* Full screen with nothing but the image, or back. Escape activates "win.reset". */
void fsc_window_set_bare (FscWindow *self, gboolean bare);

G_END_DECLS
