/* The search that defines the answer: every range against every domain under every isometry. */
#include "codec/search/fit.h"
#include "codec/search/lattice.h"

#define MAX_AREA (FSC_MAX_RANGE_SIZE * FSC_MAX_RANGE_SIZE)

typedef struct
{
  const FscSearch *search;
  FscPlan plan;
  FscLattice lattice;
  /* The window that was measured last. */
  int first_column, first_row;
  float *energies;
  float least_kept;
} Job;

/* Copies a domain of the window, less its mean, into `pixels`. */
static FscMoments
read_domain (const Job *job, int index, double *pixels)
{
  int size = job->plan.pool.size;
  const float *domain
      = fsc_lattice_get_domain (&job->lattice, job->first_column + index % job->plan.x.window,
                                job->first_row + index / job->plan.x.window);
  FscMoments moments = { 0, 0 };

  for (int y = 0; y < size; y++)
    for (int x = 0; x < size; x++)
      moments.mean += pixels[y * size + x] = domain[fsc_lattice_get_offset (&job->lattice, x, y)];
  moments.mean /= size * size;
  for (int y = 0; y < size; y++)
    for (int x = 0; x < size; x++)
      {
        double value = pixels[y * size + x] -= moments.mean;

        moments.energy += value * value;
      }
  return moments;
}

/* Moves to the window of a range, and finds what pruning keeps of it. */
static void
enter_window (Job *job, int column, int row)
{
  const FscPlan *plan = &job->plan;
  int first_column = fsc_plan_get_first_point (plan, &plan->x, column);
  int first_row = fsc_plan_get_first_point (plan, &plan->y, row);
  double pixels[MAX_AREA];

  if (first_column == job->first_column && first_row == job->first_row)
    return;
  job->first_column = first_column;
  job->first_row = first_row;
  for (int index = 0; index < plan->domains; index++)
    job->energies[index] = (float)read_domain (job, index, pixels).energy;
  job->least_kept = fsc_plan_find_least_kept (plan, job->energies);
}

/* Puts each pixel of the range, less `mean`, where each isometry takes it from. */
static void
turn_range (const gint32 *range, int stride, int size, double mean, double turned[][FSC_ISOMETRIES])
{
  for (int isometry = 0; isometry < FSC_ISOMETRIES; isometry++)
    for (int y = 0; y < size; y++)
      for (int x = 0; x < size; x++)
        {
          int u = x, v = y;

          fsc_isometry_apply (isometry, size, &u, &v);
          turned[v * size + u][isometry] = range[y * stride + x] - mean;
        }
}

static FscMatch
match_range (Job *job, int column, int row)
{
  const FscPool *pool = &job->plan.pool;
  int size = pool->size, stride = job->search->width;
  const gint32 *range = job->search->canvas + ((gsize)row * stride + column) * size;
  FscMoments moments = fsc_range_measure (range, stride, size);
  FscMatch match = fsc_match_make_flat (moments.mean);
  double limit = fsc_pool_get_limit (pool), best_gain = 0;
  double turned[MAX_AREA][FSC_ISOMETRIES], pixels[MAX_AREA];

  if (moments.energy <= job->plan.flat_energy || job->plan.domains == 0)
    return match;
  enter_window (job, column, row);
  turn_range (range, stride, size, moments.mean, turned);
  for (int index = 0; index < job->plan.domains; index++)
    {
      if (job->energies[index] < job->least_kept || job->energies[index] == 0)
        continue;

      FscMoments domain = read_domain (job, index, pixels);

      for (int isometry = 0; isometry < pool->isometries; isometry++)
        {
          double product = 0;

          for (int y = 0; y < size; y++)
            for (int x = 0; x < size; x++)
              product += turned[y * size + x][isometry] * pixels[y * size + x];

          double contrast = CLAMP (product / domain.energy, -limit, limit);
          double gain = fsc_fit_get_gain (contrast, product, domain.energy);

          if (gain > best_gain)
            {
              best_gain = gain;
              match = fsc_match_make (pool, moments.mean, domain, product, index, isometry);
            }
        }
    }
  return match;
}

static gboolean
answer (FscContext *context, const FscSearch *search, const FscQuery *query,
        const FscProgress *progress, GError **error)
{
  Job job = { .search = search, .plan = fsc_plan_make (search, query), .first_column = -1 };
  int columns = job.plan.x.ranges, count = columns * job.plan.y.ranges;

  if (!fsc_lattice_build (&job.lattice, search, &job.plan, context, error))
    return FALSE;

  gboolean going = TRUE;

  job.energies = g_new0 (float, job.plan.domains);
  for (int i = 0; going && i < count; i++)
    {
      query->matches[i] = match_range (&job, i % columns, i / columns);
      going = fsc_progress_report (progress, (i + 1.0) / count, error);
    }
  g_free (job.energies);
  g_free (job.lattice.values);
  return going;
}

static gboolean
search_reference (FscContext *context, const FscSearch *search, const FscProgress *progress,
                  GError **error)
{
  for (int i = 0; i < search->n_queries; i++)
    {
      FscProgress part = fsc_search_get_progress (search, i, progress);

      if (!answer (context, search, &search->queries[i], &part, error))
        return FALSE;
    }
  return TRUE;
}

const FscSearchOps fsc_search_ops_reference = { search_reference };
