/* The search on all cores: each query is cut into patches of ranges, which scan.c matches. */
#include "codec/search/lanes.h"
#include "codec/search/scan.h"

/* Large ranges come in smaller patches, so that a small canvas still has one for each core. */
#define PATCH_MOST_PIXELS 128

typedef struct
{
  FscScan scan;
  const FscScanOps *ops;
  float *least_kept;
  int side, columns, count; /* of the patches */
  int finished;
} Job;

static void
prune_tile_row (int row, gpointer data)
{
  Job *job = data;
  const FscPlan *plan = &job->scan.plan;
  g_autofree float *energies = g_new0 (float, plan->domains);

  for (int column = 0; column < plan->x.tiles; column++)
    {
      if (fsc_progress_is_cancelled (job->scan.progress))
        return;
      job->ops->measure (&job->scan, column, row, energies);
      job->least_kept[row * plan->x.tiles + column] = fsc_plan_find_least_kept (plan, energies);
    }
}

static void
match_patch (int index, gpointer data)
{
  Job *job = data;
  const FscPlan *plan = &job->scan.plan;
  FscRect patch = { index % job->columns * job->side, index / job->columns * job->side };

  if (fsc_progress_is_cancelled (job->scan.progress))
    return;
  patch.width = MIN (job->side, plan->x.ranges - patch.x);
  patch.height = MIN (job->side, plan->y.ranges - patch.y);
  job->ops->match (&job->scan, patch);
  fsc_progress_report (job->scan.progress,
                       (g_atomic_int_add (&job->finished, 1) + 1.0) / job->count, NULL);
}

static gboolean
answer (FscContext *context, const FscScanOps *ops, const FscSearch *search, const FscQuery *query,
        const FscProgress *progress, GError **error)
{
  FscPlan plan = fsc_plan_make (search, query);
  Job job = {
    .scan = { search->canvas, plan, .matches = query->matches, .progress = progress },
    .ops = ops,
    .side = MIN (FSC_PATCH_SIDE, PATCH_MOST_PIXELS / plan.pool.size),
  };

  if (!fsc_lattice_build (&job.scan.lattice, search, &plan, context, error))
    return FALSE;
  if (plan.kept < plan.domains)
    {
      job.scan.least_kept = job.least_kept = g_new (float, (gsize)plan.x.tiles *plan.y.tiles);
      fsc_context_for_each (context, plan.y.tiles, prune_tile_row, &job);
    }
  job.columns = fsc_divide_up (plan.x.ranges, job.side);
  job.count = job.columns * fsc_divide_up (plan.y.ranges, job.side);
  fsc_context_for_each (context, job.count, match_patch, &job);
  g_free (job.least_kept);
  g_free (job.scan.lattice.values);
  return fsc_progress_report (progress, (double)job.finished / MAX (job.count, 1), error);
}

gboolean
fsc_search_scan (FscContext *context, const FscScanOps *ops, const FscSearch *search,
                 const FscProgress *progress, GError **error)
{
  for (int i = 0; i < search->n_queries; i++)
    {
      FscProgress part = fsc_search_get_progress (search, i, progress);

      if (!answer (context, ops, search, &search->queries[i], &part, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
search_cpu (FscContext *context, const FscSearch *search, const FscProgress *progress,
            GError **error)
{
  return fsc_search_scan (context, FSC_LANES_CHOOSE (fsc_scan_ops), search, progress, error);
}

const FscSearchOps fsc_search_ops_cpu = { search_cpu };
