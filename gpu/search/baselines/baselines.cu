/* Times one search or another on the same pixels. The published ones end in a kernel that rounds
 * each range's best element to a match, with a thread a range. */
#include "gpu/search/band.cuh"
#include "gpu/search/baselines/published.cuh"

namespace
{
using namespace published;

constexpr int THREADS = 256;

/* As every byte of a float, a residual above any real one. */
constexpr int HUGE_BYTE = 0x7f;

__global__ void
round_matches (Problem problem, FscMatch *matches)
{
  int index = blockIdx.x * THREADS + threadIdx.x;
  float range[AREA], element[AREA];
  double range_sum = 0, range_squares = 0, sum = 0, squares = 0, product = 0;

  if (index >= problem.count_ranges ())
    return;

  int best = problem.best[index].element;

  problem.read_range (index, range);
  read_element (problem, best, element);
  for (int i = 0; i < AREA; i++)
    {
      range_sum += range[i];
      range_squares += (double)range[i] * range[i];
      sum += element[i];
      squares += (double)element[i] * element[i];
      product += (double)range[i] * element[i];
    }

  FscMoments moments = fsc_moments_make (0, range_sum, range_squares, AREA);

  matches[index] = moments.energy <= problem.plan.flat_energy
                       ? fsc_match_make_flat (moments.mean)
                       : fsc_match_make (&problem.plan.pool, moments.mean,
                                         fsc_moments_make (0, sum, squares, AREA),
                                         product - moments.mean * sum, best / FSC_ISOMETRIES,
                                         best % FSC_ISOMETRIES);
}

bool
run_published (FscKernel kernel, int block_side, const FscSearchBand &band, FscStopwatch &watch,
               GError **error)
{
  Problem problem = { band.plan, band.ranges };
  int ranges = problem.count_ranges ();
  FscDeviceArray<Best> best;

  if (!best.allocate (ranges, error)
      || !fsc_cuda_check (
          cudaMemsetAsync (best.data, HUGE_BYTE, ranges * sizeof (Best), fsc_cuda_stream ()),
          error))
    return false;
  problem.best = best.data;
  if (kernel == FSC_KERNEL_ALL_PAIRS
          ? !search_all_pairs (problem, watch, error)
          : !search_by_thread (problem, kernel, block_side, watch, error))
    return false;
  round_matches<<<fsc_divide_up (ranges, THREADS), THREADS, 0, fsc_cuda_stream ()>>> (problem,
                                                                                      band.matches);
  return true;
}

bool
run_own (FscKernel kernel, const FscSearchBand &band, FscStopwatch &watch, GError **error)
{
  FscLaunchLimiter limiter (nullptr);

  watch.start ();
  return fsc_band_search (band, band.ranges, kernel == FSC_KERNEL_FUSED, limiter, error);
}
}

gboolean
fsc_kernel_time (FscContext *context, FscKernel kernel, int block_side, const FscSearch *search,
                 double *milliseconds, GError **error)
{
  fsc_cuda_enter (context);

  FscPlan plan = fsc_plan_make (search, search->queries);
  FscSearchBand band = fsc_band_make (plan, 0, search->height);
  gsize ranges = (gsize)plan.x.ranges * plan.y.ranges;
  FscDeviceArray<gint32> canvas;
  FscDeviceArray<FscMatch> matches;
  FscStopwatch watch;

  g_return_val_if_fail (search->n_queries == 1 && !search->domains && plan.pool.size == SIZE
                            && plan.pool.shrink == 2,
                        FALSE);
  g_return_val_if_fail (plan.kept > 0 && plan.kept == plan.x.points * plan.y.points, FALSE);

  if (!canvas.upload (search->canvas, (gsize)search->width * search->height, error)
      || !matches.allocate (ranges, error))
    return FALSE;
  band.ranges = canvas.data;
  band.matches = matches.data;
  return (kernel >= FSC_KERNEL_FOLDED ? run_own (kernel, band, watch, error)
                                      : run_published (kernel, block_side, band, watch, error))
         && watch.stop (milliseconds, error)
         && matches.download (search->queries->matches, ranges, error);
}
