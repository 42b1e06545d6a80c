/* Runs the lesion test on a viewport's series with the settings of the encode in view, and marks
 * where the lesions were. The images on screen never hold them. Emits "changed" (). */
#pragma once

#include "codec/assess/lesion-test.h"
#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_LESION_TOOL (fsc_lesion_tool_get_type ())
G_DECLARE_FINAL_TYPE (FscLesionTool, fsc_lesion_tool, FSC, LESION_TOOL, FscTool)

gboolean fsc_lesion_tool_can_run (FscLesionTool *self);
void fsc_lesion_tool_run (FscLesionTool *self, const FscLesionOptions *options);

/* NULL until a test has ended, and again once another encode is in view. `scope` is lent a sentence
 * on what was tested. */
const FscLesionResult *fsc_lesion_tool_get_result (FscLesionTool *self, const char **scope);

G_END_DECLS
