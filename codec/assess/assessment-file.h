/* An assessment as a file. */
#pragma once

#include "codec/assess/assessment.h"
#include "codec/io/atomic-file.h"

G_BEGIN_DECLS

/* Refuses a name that ends in neither .pdf nor .csv, with FSC_ERROR_REQUEST. */
gboolean fsc_assessment_check_name (const char *path, GError **error);

/* Writes the table as CSV, or a PDF of A4 pages: outcome, table, curves, the worst crops, the
 * method and its limits. Only a PDF `with_patient` has the patient's details. */
gboolean fsc_assessment_save (const FscAssessment *assessment, const char *path,
                              gboolean with_patient, FscOverwrite overwrite, GError **error);

G_END_DECLS
