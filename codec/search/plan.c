#include "codec/search/plan.h"

/* What it costs to fit a range, counted in domains tried. */
#define FIT_WORK 16

static FscAxis
make_axis (const FscPool *pool, int extent)
{
  int side = pool->size * pool->shrink;
  FscAxis axis = {
    .extent = extent,
    .ranges = extent / pool->size,
    .points = extent < side ? 0 : (extent - side) / pool->step + 1,
    .window = fsc_pool_get_span (pool, extent, 0).count,
  };

  axis.tile = axis.window == axis.points ? MAX (axis.ranges, 1) : pool->tile / pool->size;
  axis.tiles = fsc_divide_up (axis.ranges, axis.tile);
  return axis;
}

FscPlan
fsc_plan_make (const FscSearch *search, const FscQuery *query)
{
  FscPlan plan = {
    .pool = query->pool,
    .x = make_axis (&query->pool, search->width),
    .y = make_axis (&query->pool, search->height),
    .flat_energy = MAX (query->flat_energy, 0),
  };

  plan.domains = plan.x.window * plan.y.window;
  plan.kept = (int)(((gint64)plan.domains * query->keep_percent + 99) / 100);
  return plan;
}

double
fsc_plan_get_work (const FscPlan *plan)
{
  double pixels = (double)plan->x.ranges * plan->y.ranges * plan->pool.size * plan->pool.size;

  return pixels * (plan->kept + FIT_WORK) * FSC_ISOMETRIES;
}

/* Floats that are not negative sort as their bits do, so the answer is found bit by bit. */
FSC_VECTORISED float
fsc_plan_find_least_kept (const FscPlan *plan, const float *energies)
{
  union
  {
    guint32 bits;
    float value;
  } least = { 0 };

  for (guint32 bit = 1U << 30; bit > 0; bit >>= 1)
    {
      int count = 0;

      least.bits |= bit;
      for (int i = 0; i < plan->domains; i++)
        count += energies[i] >= least.value;
      if (count < plan->kept)
        least.bits &= ~bit;
    }
  return least.value;
}

FscProgress
fsc_search_get_progress (const FscSearch *search, int index, const FscProgress *progress)
{
  double before = 0, own = 0, total = 0;

  for (int i = 0; i < search->n_queries; i++)
    {
      FscPlan plan = fsc_plan_make (search, &search->queries[i]);
      double work = fsc_plan_get_work (&plan) + 1;

      if (i == index)
        {
          before = total;
          own = work;
        }
      total += work;
    }
  return fsc_progress_part (progress, before / total, (before + own) / total);
}
