/* Searches a PACS, and retrieves the study or series that the user picks. Closing only hides it, so
 * that its results stay. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_QUERY_DIALOG (fsc_query_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FscQueryDialog, fsc_query_dialog, FSC, QUERY_DIALOG, GtkDialog)

GtkWidget *fsc_query_dialog_new (FscWorkspace *workspace);

G_END_DECLS
