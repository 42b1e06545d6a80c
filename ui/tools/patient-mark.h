/* While the layout shows several patients, frames each image and says whose it is. No setting hides
 * it, and it names nobody. */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_PATIENT_MARK (fsc_patient_mark_get_type ())
G_DECLARE_FINAL_TYPE (FscPatientMark, fsc_patient_mark, FSC, PATIENT_MARK, FscTool)

G_END_DECLS
