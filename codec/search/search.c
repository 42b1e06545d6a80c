#include "codec/search/search.h"

#include "codec/base/limits.h"
#include "codec/search/plan.h"

static gboolean
is_power_of_two (int value, int least, int most)
{
  return value >= least && value <= most && (value & (value - 1)) == 0;
}

static gboolean
query_is_valid (const FscQuery *query)
{
  const FscPool *pool = &query->pool;

  return is_power_of_two (pool->size, 2, FSC_MAX_RANGE_SIZE)
         && is_power_of_two (pool->shrink, 2, FSC_MAX_SIDE) && pool->step >= 1
         && pool->tile >= pool->size && pool->tile % pool->size == 0 && pool->span >= 1
         && (pool->isometries == 1 || pool->isometries == FSC_ISOMETRIES)
         && pool->contrast_bits >= 0 && pool->contrast_limit >= 0
         && pool->contrast_limit <= G_MAXINT8 && query->keep_percent >= 1
         && query->keep_percent <= 100;
}

gboolean
fsc_search_run (FscContext *context, const FscSearch *search, const FscProgress *progress,
                GError **error)
{
  for (int i = 0; i < search->n_queries; i++)
    g_return_val_if_fail (query_is_valid (&search->queries[i]), FALSE);

  return fsc_progress_report (progress, 0, error)
         && context->backend->search->search (context, search, progress, error)
         && fsc_progress_report (progress, 1, error);
}
