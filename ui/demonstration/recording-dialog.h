/* Asks how and where to export the demonstration, and then writes it. Closing the dialog cancels.
 */
#pragma once

#include "codec/backend/context.h"
#include "codec/image/display.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_RECORDING_DIALOG (fsc_recording_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FscRecordingDialog, fsc_recording_dialog, FSC, RECORDING_DIALOG, GtkDialog)

FscRecordingDialog *fsc_recording_dialog_show (GtkWindow *parent, FscImage *image,
                                               const FscDisplay *display, FscContext *context);

/* What the file chooser calls: writes `path` as the dialog's controls say. */
void fsc_recording_dialog_write (FscRecordingDialog *self, const char *path);

G_END_DECLS
