/* An assessment codes one series by every method at several ratios, and measures each result. */
#pragma once

#include "codec/analysis/contrast-loss.h"
#include "codec/analysis/fidelity.h"
#include "codec/assess/lesion-test.h"

G_BEGIN_DECLS

#define FSC_MOST_RATIOS 12

typedef enum
{
  FSC_ASSESS_FRACTAL,
  FSC_ASSESS_DETAIL,
  FSC_ASSESS_BOUNDED,
  FSC_ASSESS_JPEG_2000,
  FSC_N_ASSESS_METHODS,
} FscAssessMethod;

/* "jpeg2000" for programs, and "JPEG 2000" for people. */
const char *fsc_assess_method_get_key (FscAssessMethod method);
const char *fsc_assess_method_get_name (FscAssessMethod method);

/* All zero asks for the defaults. */
typedef struct
{
  int n_ratios;
  double ratios[FSC_MOST_RATIOS]; /* rising; by default 5, 10, 20 and 40 */
  FscDisplay display;             /* with a width of 0, as the middle frame is first shown */
  FscLesionOptions lesion;        /* what is 0 comes from fsc_lesion_options_default () */
  int most_frames;                /* as fsc_excerpt_new () takes it */
} FscAssessOptions;

/* Reads "5, 10,20": numbers above 1, which it sorts. FSC_ERROR_REQUEST otherwise. */
gboolean fsc_assess_options_parse_ratios (FscAssessOptions *options, const char *text,
                                          GError **error);

typedef struct
{
  FscAssessMethod method;
  double asked_ratio, ratio;
  int error_bound; /* of Bounded, in stored values */
  FscHeadline headline;
  FscLesionResult lesions;

  /* The place that lost most contrast, with its frame counted in the whole series, and the same
   * square around it before and after, as the window shows it. NULL where no place lost any. */
  FscContrastLoss worst;
  FscRect crop;
  FscImage *crops[2];
} FscAssessmentRow;

typedef struct
{
  FscAssessOptions options; /* with the defaults filled in */
  FscShape shape;
  FscMeta *meta;      /* of the middle frame, or NULL */
  char *frames;       /* see fsc_excerpt_describe () */
  GArray *rows;       /* FscAssessmentRow, by method and then ratio; at least one */
  GPtrArray *notices; /* sentences: rows that are out of reach, and why */
} FscAssessment;

FscAssessment *fsc_assessment_new (FscSeries *series, const FscAssessOptions *options,
                                   FscContext *context, const FscProgress *progress,
                                   GError **error);
void fsc_assessment_free (FscAssessment *assessment);

static inline const FscAssessmentRow *
fsc_assessment_get_row (const FscAssessment *assessment, guint index)
{
  return &g_array_index (assessment->rows, FscAssessmentRow, index);
}

/* The row of `method` with the highest ratio up to which no lesion was lost or leaked; NULL where
 * its first row fails so, or none was planted. */
const FscAssessmentRow *fsc_assessment_find_last_intact (const FscAssessment *assessment,
                                                         FscAssessMethod method);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscAssessment, fsc_assessment_free)

G_END_DECLS
