/* The commands for looking: slices, cine, iterations, zoom, orientation and comparison. */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_VIEW_ACTIONS (fsc_view_actions_get_type ())
G_DECLARE_FINAL_TYPE (FscViewActions, fsc_view_actions, FSC, VIEW_ACTIONS, FscTool)

G_END_DECLS
