/* What the two published searches share: Haque's equations 8 to 12, in floats. */
#pragma once

#include "codec/search/fit.h"
#include "gpu/runtime/runtime.cuh"
#include "gpu/search/baselines/baselines.h"

namespace published
{
constexpr int SIZE = FSC_BASELINE_SIZE, AREA = SIZE * SIZE;

/* A codebook element is a domain under an isometry, numbered domain * FSC_ISOMETRIES + isometry. */
struct Best
{
  float residual;
  int element;
};

struct Problem
{
  FscPlan plan;
  const gint32 *canvas;
  Best *best; /* of each range so far; the residual starts out huge */

  __host__ __device__ int count_ranges () const { return plan.x.ranges * plan.y.ranges; }

  __device__ int2 get_corner (int domain) const
  {
    return make_int2 (domain % plan.x.points * plan.pool.step,
                      domain / plan.x.points * plan.pool.step);
  }

  __device__ gint32 get_pixel (int x, int y) const { return canvas[y * plan.x.extent + x]; }

  __device__ void read_range (int range, float pixels[AREA]) const
  {
    int left = range % plan.x.ranges * SIZE, top = range / plan.x.ranges * SIZE;

    for (int i = 0; i < AREA; i++)
      pixels[i] = get_pixel (left + i % SIZE, top + i / SIZE);
  }
};

/* Shrinks and turns the domain whose pixels `read (x, y)` gives. */
template <typename Read>
__device__ void
make_element (Read read, int isometry, float element[AREA])
{
#pragma unroll
  for (int i = 0; i < AREA; i++)
    {
      int x = i % SIZE, y = i / SIZE;

      fsc_isometry_apply (isometry, SIZE, &x, &y);
      element[i] = 0.25F
                   * (read (2 * x, 2 * y) + read (2 * x + 1, 2 * y) + read (2 * x, 2 * y + 1)
                      + read (2 * x + 1, 2 * y + 1));
    }
}

static __device__ __forceinline__ void
read_element (const Problem &problem, int index, float element[AREA])
{
  int2 corner = problem.get_corner (index / FSC_ISOMETRIES);

  make_element ([&] (int x, int y) { return problem.get_pixel (corner.x + x, corner.y + y); },
                index % FSC_ISOMETRIES, element);
}

/* What is left of the range `b` after its least-squares fit by the element `a`. */
static __device__ __forceinline__ float
get_residual (const float a[AREA], const float b[AREA], float limit)
{
  float sum_a = 0, sum_b = 0, sum_aa = 0, sum_ab = 0, residual = 0;

  for (int i = 0; i < AREA; i++)
    {
      sum_a += a[i];
      sum_b += b[i];
      sum_aa += a[i] * a[i];
      sum_ab += a[i] * b[i];
    }

  float variance = AREA * sum_aa - sum_a * sum_a;
  float scale = variance > 0 ? __fdividef (AREA * sum_ab - sum_a * sum_b, variance) : 0;

  scale = fminf (fmaxf (scale, -limit), limit);

  float offset = (sum_b - scale * sum_a) / AREA;

  for (int i = 0; i < AREA; i++)
    {
      float difference = scale * a[i] + offset - b[i];

      residual += difference * difference;
    }
  return residual;
}

/* Each finds `best`, in launches short enough for a display, and may return before they end. */
bool search_by_thread (const Problem &problem, FscKernel kernel, int block_side,
                       FscStopwatch &watch, GError **error);
bool search_all_pairs (const Problem &problem, FscStopwatch &watch, GError **error);
}
