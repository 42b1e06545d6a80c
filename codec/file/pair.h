/* An original with its reconstruction. */
#pragma once

#include "codec/image/series.h"

G_BEGIN_DECLS

/* Either may be NULL. Where both are there, they have the same size and number of frames. */
typedef struct
{
  FscSeries *original, *reconstruction;
} FscSeriesPair;

/* A pair with references of its own. */
FscSeriesPair fsc_series_pair_ref (const FscSeriesPair *pair);

void fsc_series_pair_clear (FscSeriesPair *pair);

/* Frame `index` of each, or NULL where there is no such series. A failure gives neither. */
gboolean fsc_series_pair_read (const FscSeriesPair *pair, int index, FscImage **original,
                               FscImage **reconstruction, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscSeriesPair, fsc_series_pair_clear)

G_END_DECLS
