#include "codec/file/pair.h"

FscSeriesPair
fsc_series_pair_ref (const FscSeriesPair *pair)
{
  return (FscSeriesPair){ pair->original ? fsc_series_ref (pair->original) : NULL,
                          pair->reconstruction ? fsc_series_ref (pair->reconstruction) : NULL };
}

void
fsc_series_pair_clear (FscSeriesPair *pair)
{
  g_clear_pointer (&pair->original, fsc_series_unref);
  g_clear_pointer (&pair->reconstruction, fsc_series_unref);
}

gboolean
fsc_series_pair_read (const FscSeriesPair *pair, int index, FscImage **original,
                      FscImage **reconstruction, GError **error)
{
  *reconstruction = NULL;
  *original = pair->original ? fsc_series_read (pair->original, index, error) : NULL;
  if (!pair->reconstruction || (pair->original && !*original))
    return *original != NULL;
  *reconstruction = fsc_series_read (pair->reconstruction, index, error);
  if (!*reconstruction)
    g_clear_pointer (original, fsc_image_unref);
  return *reconstruction != NULL;
}
