/* Shows the protected region, and draws it while the action "tool" is "protect". */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_PROTECTOR (fsc_protector_get_type ())
G_DECLARE_FINAL_TYPE (FscProtector, fsc_protector, FSC, PROTECTOR, FscTool)

G_END_DECLS
