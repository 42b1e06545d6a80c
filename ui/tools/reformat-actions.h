/* The commands that show the series in another plane or as a slab, and that make a grey one of it.
 */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_REFORMAT_ACTIONS (fsc_reformat_actions_get_type ())
G_DECLARE_FINAL_TYPE (FscReformatActions, fsc_reformat_actions, FSC, REFORMAT_ACTIONS, FscTool)

G_END_DECLS
