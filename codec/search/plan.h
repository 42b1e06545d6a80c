/* The geometry of one query on one canvas, as every back end needs it. */
#pragma once

#include "codec/search/search.h"

G_BEGIN_DECLS

#define FSC_MAX_RANGE_SIZE 32

typedef struct
{
  int extent; /* of the canvas, in pixels */
  int ranges;
  int points; /* of the domain lattice */
  int window; /* points in each window */
  int tile;   /* ranges that share a window: all of them, where it holds every point */
  int tiles;
} FscAxis;

typedef struct
{
  FscPool pool;
  FscAxis x, y;
  int domains; /* in each window */
  int kept;    /* how many of them pruning keeps; those that tie with the last stay too */
  float flat_energy;
} FscPlan;

FscPlan fsc_plan_make (const FscSearch *search, const FscQuery *query);

/* What the plan costs, in multiplications, to weigh progress by. */
double fsc_plan_get_work (const FscPlan *plan);

/* The `kept`-th largest of a window's `energies`, which are not negative. */
float fsc_plan_find_least_kept (const FscPlan *plan, const float *energies);

/* The part of `progress` that belongs to the query at `index`. */
FscProgress fsc_search_get_progress (const FscSearch *search, int index,
                                     const FscProgress *progress);

/* The first lattice point in the window of the range at `index` along `axis`. */
FSC_INLINE int
fsc_plan_get_first_point (const FscPlan *plan, const FscAxis *axis, int index)
{
  return fsc_pool_get_span (&plan->pool, axis->extent, index * plan->pool.size).first;
}

/* The largest |contrast|. */
FSC_INLINE float
fsc_pool_get_limit (const FscPool *pool)
{
  return (float)pool->contrast_limit / (float)(1 << pool->contrast_bits);
}

G_END_DECLS
