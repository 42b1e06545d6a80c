/* The pointer habits of a reading room, as the lowest tool of a viewport: left drag for the window,
 * middle drag to pan, right drag and Ctrl+wheel to zoom, and the wheel for slices. */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_NAVIGATOR (fsc_navigator_get_type ())
G_DECLARE_FINAL_TYPE (FscNavigator, fsc_navigator, FSC, NAVIGATOR, FscTool)

G_END_DECLS
