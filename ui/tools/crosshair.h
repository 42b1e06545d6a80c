/* Reference lines, where the other viewports' slices cut this one, while the window's action
 * "reference-lines" is on. Dragging the point where two cross, or anywhere with the tool
 * "crosshair", brings every viewport of the same space to that point. */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_CROSSHAIR (fsc_crosshair_get_type ())
G_DECLARE_FINAL_TYPE (FscCrosshair, fsc_crosshair, FSC, CROSSHAIR, FscTool)

G_END_DECLS
