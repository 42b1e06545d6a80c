/* The Recommended setting: Detail within the ratio that is published for the modality, and lossless
 * for a mammogram, for pixels that are lossy already, and where no ratio is published. */
#pragma once

#include "codec/base/options.h"
#include "codec/file/archive.h"

G_BEGIN_DECLS

typedef struct
{
  FscEncodeOptions options;
  int limit;        /* the ratio that the file must not pass; 0 where there is none to keep */
  char reason[200]; /* sentences for the user */
} FscRecommendation;

/* `meta` is that of the series' first frame, or NULL. */
FscRecommendation fsc_recommendation_make (const FscMeta *meta);

/* Codes the middle frame without loss, and recommends that where loss would save little. */
gboolean fsc_recommendation_try_lossless (FscRecommendation *recommendation, FscSeries *series,
                                          FscContext *context, const FscProgress *progress,
                                          GError **error);

/* Call it with the file that the recommendation gave, or with NULL if the encoder refused it. A
 * series that is mostly blank may pass the limit at Detail's finest step, and a tiny one cannot
 * reach it: then this changes the recommendation to lossless and returns TRUE, and the caller
 * encodes again. */
gboolean fsc_recommendation_revise (FscRecommendation *recommendation, const FscArchiveInfo *info);

G_END_DECLS
