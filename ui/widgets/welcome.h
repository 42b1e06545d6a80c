/* What the window shows while nothing is open. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_WELCOME (fsc_welcome_get_type ())
G_DECLARE_FINAL_TYPE (FscWelcome, fsc_welcome, FSC, WELCOME, GtkBox)

G_END_DECLS
