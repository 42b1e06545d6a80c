/* Says what sending the series in view would store, and where, and asks. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_SEND_DIALOG (fsc_send_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FscSendDialog, fsc_send_dialog, FSC, SEND_DIALOG, GtkDialog)

/* The workspace must show a series. The dialog destroys itself. */
GtkWidget *fsc_send_dialog_new (FscWorkspace *workspace);

G_END_DECLS
