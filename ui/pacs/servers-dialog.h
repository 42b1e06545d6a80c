/* Edits the settings of the servers and of our own side. Every change applies at once. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_SERVERS_DIALOG (fsc_servers_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FscServersDialog, fsc_servers_dialog, FSC, SERVERS_DIALOG, GtkDialog)

/* The dialog destroys itself. */
GtkWidget *fsc_servers_dialog_new (FscWorkspace *workspace);

G_END_DECLS
