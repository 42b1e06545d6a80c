#include "codec/assess/recommendation.h"

#include "codec/assess/round-trip.h"
#include "codec/file/ratio-limits.h"

/* A ratio as a target is the least, and the file may be up to a tenth smaller. */
#define MARGIN 0.9

static FscRecommendation
recommend_lossless (const char *why)
{
  FscRecommendation recommendation = { .options.bounded = TRUE };

  g_snprintf (recommendation.reason, sizeof recommendation.reason, "Lossless: %s.", why);
  return recommendation;
}

FscRecommendation
fsc_recommendation_make (const FscMeta *meta)
{
  const char *name = NULL;
  int limit = fsc_ratio_limit_find (meta, &name);

  meta = fsc_meta_or_default (meta);
  if (meta->quantiser.present && !meta->quantiser.exact)
    return (FscRecommendation){
      .options = { .target = { FSC_TARGET_RATIO, 1 }, .detail = TRUE },
      .reason = "Detail at its finest: these values are scaled to 16 bits to be encoded, so no "
                "setting keeps them exactly.",
    };
  if (g_strcmp0 (meta->texts[FSC_TEXT_MODALITY], "MG") == 0)
    return recommend_lossless ("the FDA allows no lossy mammogram for final reading or storage");
  if (meta->lossy_steps->len > 0)
    return recommend_lossless ("these pixels have been through lossy compression already");
  if (limit == 0)
    return recommend_lossless ("no ratio is published for this kind of image");

  FscRecommendation recommendation
      = { { .target = { FSC_TARGET_RATIO, MARGIN * limit }, .detail = TRUE }, limit };

  g_snprintf (recommendation.reason, sizeof recommendation.reason,
              "Detail within %d:1, the limit for %s (German Roentgen Society, 2009; drawn up for "
              "JPEG and JPEG 2000).",
              limit, name);
  return recommendation;
}

gboolean
fsc_recommendation_try_lossless (FscRecommendation *recommendation, FscSeries *series,
                                 FscContext *context, const FscProgress *progress, GError **error)
{
  if (recommendation->limit == 0)
    return TRUE;

  FscRecommendation lossless
      = recommend_lossless ("on this series it is about as small as the published ratio allows");
  g_autoptr (FscExcerpt) middle = fsc_excerpt_new (series, 1, context, NULL, error);
  g_auto (FscRoundTrip) trip = { 0 };

  if (!middle
      || !fsc_round_trip_run (&trip, middle, &(FscSetting){ .options = lossless.options }, context,
                              progress, error))
    return FALSE;
  if (trip.ratio >= MARGIN * recommendation->options.target.value)
    *recommendation = lossless;
  return TRUE;
}

gboolean
fsc_recommendation_revise (FscRecommendation *recommendation, const FscArchiveInfo *info)
{
  if (recommendation->limit == 0
      || (info && (info->largest_error == 0 || info->ratio <= recommendation->limit)))
    return FALSE;
  *recommendation
      = recommend_lossless (info ? "Detail would pass the published ratio on this series"
                                 : "Detail cannot reach the published ratio on this series");
  return TRUE;
}
