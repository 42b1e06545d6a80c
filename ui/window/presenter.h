/* Presentation mode: full screen, looping from the start image through the convergence into a zoom.
 */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_PRESENTER (fsc_presenter_get_type ())
G_DECLARE_FINAL_TYPE (FscPresenter, fsc_presenter, FSC, PRESENTER, FscTool)

G_END_DECLS
