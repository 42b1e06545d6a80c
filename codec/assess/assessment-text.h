/* An assessment in words and cells, which the terminal, the window and the PDF share. All of it is
 * plain text, never markup, and none of it names the patient unless it says so. */
#pragma once

#include "codec/assess/assessment.h"

G_BEGIN_DECLS

#define FSC_ASSESSMENT_COLUMNS 8

/* What the figures cannot show. */
extern const char fsc_assessment_limits[];

char *fsc_assessment_format_heading (const FscAssessment *assessment, int column);
char *fsc_assessment_format_cell (const FscAssessmentRow *row, int column);

/* "W 80 / L 40 HU". */
char *fsc_display_describe (const FscDisplay *display, const FscMeta *meta);

/* What was assessed, in which window, over which area and with which lesions. */
char *fsc_assessment_describe_scope (const FscAssessment *assessment);

/* How far each method keeps the lesions, and the published limit. */
char *fsc_assessment_describe_outcome (const FscAssessment *assessment);

/* Name, number, study and series, as far as they are known; else NULL. */
char *fsc_assessment_describe_patient (const FscAssessment *assessment);

/* Scope, table, outcome and notices, for a terminal. */
char *fsc_assessment_format_table (const FscAssessment *assessment);

/* A line for each row, the same in every locale. */
char *fsc_assessment_format_csv (const FscAssessment *assessment);

/* The numbers of a row, for CSV and JSON. One that the row lacks is NaN. */
#define FSC_ASSESSMENT_FIELDS 11
const char *fsc_assessment_get_field_key (int field);
double fsc_assessment_row_get_field (const FscAssessmentRow *row, int field);

G_END_DECLS
