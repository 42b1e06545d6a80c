/* The full-screen window that plays the demonstration. Its commands are actions in the group
 * "demonstration": pause, forward, back, next-chapter, previous-chapter, export, full-screen,
 * close.
 */
#pragma once

#include "ui/demonstration/playhead.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_DEMONSTRATION_WINDOW (fsc_demonstration_window_get_type ())
G_DECLARE_FINAL_TYPE (FscDemonstrationWindow, fsc_demonstration_window, FSC, DEMONSTRATION_WINDOW,
                      GtkWindow)

/* Opens on the monitor of `parent` (or NULL), prepares `image` as `display` shows it, and plays. It
 * closes with its parent. */
FscDemonstrationWindow *fsc_demonstration_open (GtkWindow *parent, FscImage *image,
                                                const FscDisplay *display, FscContext *context);

/* NULL until the demonstration is prepared. */
const FscPlayhead *fsc_demonstration_window_get_playhead (FscDemonstrationWindow *self);

/* As fsc_slide_view_get_route (). */
const char *fsc_demonstration_window_get_route (FscDemonstrationWindow *self);

G_END_DECLS
