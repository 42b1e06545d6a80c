/* The graphical program: its options, its look, and its windows. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_APPLICATION (fsc_application_get_type ())
G_DECLARE_FINAL_TYPE (FscApplication, fsc_application, FSC, APPLICATION, GtkApplication)

/* Each activation opens a window, with the files that it brings. */
GApplication *fsc_application_new (void);

G_END_DECLS
