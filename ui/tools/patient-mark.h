/* While the layout shows several patients, frames each image by whose it is. No setting hides it.
 */
#pragma once

#include "ui/tools/tool.h"

G_BEGIN_DECLS

#define FSC_TYPE_PATIENT_MARK (fsc_patient_mark_get_type ())
G_DECLARE_FINAL_TYPE (FscPatientMark, fsc_patient_mark, FSC, PATIENT_MARK, FscTool)

/* "PATIENT 2 OF 2", which names nobody, for the corner text; NULL while there is only one. */
char *fsc_patient_mark_describe (const FscTool *tool);

G_END_DECLS
