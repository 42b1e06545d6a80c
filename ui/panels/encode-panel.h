/* The choices for an encode, its progress and its result. Every change of a choice shows on the
 * current slice, and then encodes the series. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_ENCODE_PANEL (fsc_encode_panel_get_type ())
G_DECLARE_FINAL_TYPE (FscEncodePanel, fsc_encode_panel, FSC, ENCODE_PANEL, GtkBox)

void fsc_encode_panel_bind (FscEncodePanel *self, FscWorkspace *workspace);

/* Encodes the original in view with the choices as they stand. */
void fsc_encode_panel_encode (FscEncodePanel *self);

G_END_DECLS
