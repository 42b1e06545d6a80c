/* Giving a survey's blocks their maps. `lambda` is the squared work units that a bit is worth. */
#pragma once

#include "codec/fractal/costs.h"
#include "codec/fractal/plane.h"
#include "codec/fractal/survey.h"
#include "codec/search/search.h"

G_BEGIN_DECLS

/* Where the windows of a pool lie, and what a map from it costs. */
typedef struct
{
  guint16 *lefts, *tops; /* for each column and each row of ranges */
  guint columns;
  float bits; /* of the tier, and of a domain and isometry unless the place is modelled */
  float place_bits[1 << FSC_PLACE_SYMBOL_BITS];
  float contrast_bits[2 * FSC_CONTRAST_LEVELS + 1]; /* infinite for none, which is no map */
} FscWindows;

/* Each block's best match in each pool. */
typedef struct
{
  FscSurvey *survey;
  FscMatch *matches[FSC_LEVELS][FSC_TIERS];
  FscWindows windows[FSC_LEVELS][FSC_TIERS];
} FscMaps;

/* Searches every pool, among the `keep_percent` of domains with most contrast, and gives each block
 * the match that best trades error against bits. Clear `maps` after a failure too. */
gboolean fsc_maps_search (FscMaps *maps, FscSurvey *survey, double lambda, int keep_percent,
                          const FscProgress *progress, GError **error);

/* Chooses among the matches again. */
void fsc_maps_choose (const FscMaps *maps, double lambda);

/* A decoder copies its domains from the attractor, not from the original that the search saw. This
 * chooses and fits the maps again on `decoded`, the attractor of `plane`, for the blocks that are
 * likely at a nearby step: its leaves, their parents and their quarters. */
void fsc_maps_refit (const FscMaps *maps, const FscPlane *plane, const gint32 *decoded,
                     double lambda);

void fsc_maps_clear (FscMaps *maps);

G_END_DECLS
