/* Adds series that are made from the one in view: other planes through its volume, and its grey. */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_DERIVER (fsc_deriver_get_type ())
G_DECLARE_FINAL_TYPE (FscDeriver, fsc_deriver, FSC, DERIVER, FscTool)

G_END_DECLS
