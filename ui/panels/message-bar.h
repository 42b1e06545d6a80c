/* One message at a time, floating over the image. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_MESSAGE_BAR (fsc_message_bar_get_type ())
G_DECLARE_FINAL_TYPE (FscMessageBar, fsc_message_bar, FSC, MESSAGE_BAR, GtkBox)

/* Plain text. An error stays until it is dismissed, and the others go by themselves. */
void fsc_message_bar_show (FscMessageBar *self, GtkMessageType type, const char *text);

void fsc_message_bar_dismiss (FscMessageBar *self);

G_END_DECLS
