/* What an encode gave: its size, its error, its time, and where its bytes went. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_REPORT_VIEW (fsc_report_view_get_type ())
G_DECLARE_FINAL_TYPE (FscReportView, fsc_report_view, FSC, REPORT_VIEW, GtkBox)

void fsc_report_view_bind (FscReportView *self, FscWorkspace *workspace);

G_END_DECLS
