/* Shows the LNDP or LBP codes in place of the image, or the loss of texture as a heat map on it. */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_TEXTURE_VIEW (fsc_texture_view_get_type ())
G_DECLARE_FINAL_TYPE (FscTextureView, fsc_texture_view, FSC, TEXTURE_VIEW, FscTool)

G_END_DECLS
