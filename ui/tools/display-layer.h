/* What a file asks to have drawn over its grey levels: overlay planes, shutters and colours. */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_DISPLAY_LAYER (fsc_display_layer_get_type ())
G_DECLARE_FINAL_TYPE (FscDisplayLayer, fsc_display_layer, FSC, DISPLAY_LAYER, FscTool)

G_END_DECLS
