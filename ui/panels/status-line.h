/* Says which back end works and why, and by which path its pictures reach the screen. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_STATUS_LINE (fsc_status_line_get_type ())
G_DECLARE_FINAL_TYPE (FscStatusLine, fsc_status_line, FSC, STATUS_LINE, GtkBox)

void fsc_status_line_bind (FscStatusLine *self, FscWorkspace *workspace);

G_END_DECLS
