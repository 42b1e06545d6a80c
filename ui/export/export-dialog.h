/* Asks for the place, the format and the options of an export. GTK_RESPONSE_ACCEPT says go on. */
#pragma once

#include "ui/export/request.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_EXPORT_DIALOG (fsc_export_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FscExportDialog, fsc_export_dialog, FSC, EXPORT_DIALOG, GtkFileChooserDialog)

GtkWidget *fsc_export_dialog_new (GtkWindow *parent, FscSubject subject, const FscSeries *series);

/* What the user chose, without the images; NULL where no file is named. */
FscExportRequest *fsc_export_dialog_make_request (FscExportDialog *self);

G_END_DECLS
