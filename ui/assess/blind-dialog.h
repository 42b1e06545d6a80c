/* The blind test of codec/assess/blind-test.h, on the two series that the active viewport
 * compares: its visible region of random slices, in its window. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_BLIND_DIALOG (fsc_blind_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FscBlindDialog, fsc_blind_dialog, FSC, BLIND_DIALOG, GtkWindow)

GtkWidget *fsc_blind_dialog_new (FscWorkspace *workspace, int trials);

G_END_DECLS
