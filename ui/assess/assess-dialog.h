/* An assessment of the active viewport's original, in its window: table, curves, PDF and CSV. */
#pragma once

#include "codec/assess/lesion-sites.h"
#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_ASSESS_DIALOG (fsc_assess_dialog_get_type ())
G_DECLARE_FINAL_TYPE (FscAssessDialog, fsc_assess_dialog, FSC, ASSESS_DIALOG, GtkWindow)

GtkWidget *fsc_assess_dialog_new (FscWorkspace *workspace, const FscLesionOptions *lesion);

G_END_DECLS
