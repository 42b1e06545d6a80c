/* A group of lanes stands for a range, which it folds into shared memory. Each lane then scores
 * some of the candidates in floats, and together they fit the winner in doubles. */
#include "gpu/search/band.cuh"
#include "gpu/search/statistics.cuh"

namespace
{
constexpr int THREADS = 128;

/* A run whose error is this far above the best cannot owe that to the rounding of halves. */
constexpr float SHORTLIST_TOLERANCE = 0.004F;

constexpr double CYCLES_PER_QUAD = 0.7;

template <int SIZE> struct Matcher
{
  static constexpr int HALF = SIZE / 2, QUADS = HALF * HALF;
  static constexpr int LANES = MIN (QUADS, FSC_WARP), RANGES = THREADS / LANES;

  const FscSearchBand &band;
  const gint32 *pixels;
  double mean;
  int2 window;
  const ushort2 *list;
  float4 (*folded)[2]; /* each quad of the range, and of the transposed range */

  /* The best that this lane has seen. */
  float best_gain = 0;
  int best_position = 0;

  __device__ void fold_range ()
  {
    for (int quad = threadIdx.x % LANES; quad < QUADS; quad += LANES)
      for (int transposed = 0; transposed < 2; transposed++)
        {
          double parts[FSC_PARTS];

          fsc_range_fold (pixels, band.plan.x.extent, SIZE, mean, transposed, quad % HALF,
                          quad / HALF, parts);
          folded[quad][transposed] = make_float4 (parts[FSC_EVEN], parts[FSC_ODD_X],
                                                  parts[FSC_ODD_Y], parts[FSC_ODD_XY]);
        }
    fsc_get_threads<LANES> ().sync ();
  }

  __device__ const float *get_domain (ushort2 item) const
  {
    return fsc_lattice_get_domain (&band.lattice, window.x + item.x, window.y + item.y);
  }

  /* The largest |product| over the four mirrors. */
  static __device__ float mirror_best (float4 sums)
  {
    return fmaxf (fabsf (sums.x + sums.w) + fabsf (sums.y + sums.z),
                  fabsf (sums.x - sums.w) + fabsf (sums.y - sums.z));
  }

  /* Products, energies and gains here are all FSC_PARTS times too large. */
  __device__ void score (int position)
  {
    const float *domain = get_domain (list[position]);
    float4 sums[2] = {};
    float total = 0, squares = 0;

#pragma unroll(HALF <= 4 ? HALF : 1)
    for (int y = 0; y < HALF; y++)
#pragma unroll
      for (int x = 0; x < HALF; x++)
        {
          float parts[FSC_PARTS];

          fsc_domain_fold (&band.lattice, domain, SIZE, x, y, parts);
          total += parts[FSC_EVEN];
          for (float part : parts)
            squares += part * part;
          for (int transposed = 0; transposed < 2; transposed++)
            {
              float4 range = folded[y * HALF + x][transposed], &sum = sums[transposed];

              sum.x += range.x * parts[FSC_EVEN];
              sum.y += range.y * parts[FSC_ODD_X];
              sum.z += range.z * parts[FSC_ODD_Y];
              sum.w += range.w * parts[FSC_ODD_XY];
            }
        }

    float energy = squares - total * total * (1.0F / QUADS);
    float product = band.plan.pool.isometries == 1
                        ? fabsf (sums[0].x + sums[0].y + sums[0].z + sums[0].w)
                        : fmaxf (mirror_best (sums[0]), mirror_best (sums[1]));
    float contrast = fminf (__fdividef (product, energy), fsc_pool_get_limit (&band.plan.pool));
    float gain = contrast * (2 * product - contrast * energy);

    if (gain > best_gain || (gain == best_gain && position < best_position))
      {
        best_gain = gain;
        best_position = position;
      }
  }

  static __device__ float get_error (FscShortlistEntry entry)
  {
    return __half2float (__ushort_as_half (entry >> 32));
  }

  __device__ void score_list (int count)
  {
#pragma unroll(SIZE == 2 ? 8 : SIZE == 4 ? 2 : 1)
    for (int position = threadIdx.x % LANES; position < count; position += LANES)
      score (position);
  }

  /* Scores the runs that have a chance. */
  __device__ void score_shortlist (const FscShortlistEntry *shortlist)
  {
    constexpr int RUN = fsc_run_length (SIZE);
    FscShortlistEntry least = FSC_NO_ENTRY;

    for (int i = 0; i < FSC_SHORTLIST; i++)
      least = min (least, shortlist[i]);
#pragma unroll 1
    for (int i = threadIdx.x % LANES; i < FSC_SHORTLIST * RUN; i += LANES)
      if (get_error (shortlist[i / RUN]) <= get_error (least) + SHORTLIST_TOLERANCE)
        score ((int)shortlist[i / RUN] + i % RUN);
  }

  __device__ FscMatch fit_best () const
  {
    auto lanes = fsc_get_threads<LANES> ();
    float gain = cg::reduce (lanes, best_gain, cg::greater<float> ());
    int position
        = cg::reduce (lanes, best_gain == gain ? best_position : G_MAXINT, cg::less<int> ());

    if (gain == 0)
      return fsc_match_make_flat (mean);

    ushort2 item = list[position];
    const float *domain = get_domain (item);
    FscFit fit = {};

    for (int quad = threadIdx.x % LANES; quad < QUADS; quad += LANES)
      fsc_fit_add_quad (&fit, pixels, band.plan.x.extent, mean, &band.lattice, domain, SIZE,
                        quad % HALF, quad / HALF);
    for (auto &partials : fit.partials)
      for (double &partial : partials)
        partial = fsc_sum_across<LANES> (partial);
    fit.sum = fsc_sum_across<LANES> (fit.sum);
    fit.squares = fsc_sum_across<LANES> (fit.squares);
    return fsc_fit_finish (&fit, &band.plan.pool, SIZE, mean, domain,
                           item.y * band.plan.x.window + item.x);
  }
};

__device__ const FscShortlistEntry *
find_shortlist (const FscSearchBand &band, int tile, int2 range)
{
  int2 first = band.get_first_range (tile);
  int place = (range.y - first.y) * band.plan.x.tile + range.x - first.x;

  return band.shortlists + ((gsize)tile * band.tile_slots + place) * FSC_SHORTLIST;
}

template <int SIZE>
__global__ void
__launch_bounds__ (THREADS) match (FscSearchBand band, int first_block)
{
  using M = Matcher<SIZE>;
  __shared__ float4 folded[M::RANGES][M::QUADS][2];
  const FscPlan &plan = band.plan;
  int group = threadIdx.x / M::LANES, index = (first_block + blockIdx.x) * M::RANGES + group;
  int2 range = make_int2 (index % plan.x.ranges, band.first_row + index / plan.x.ranges);

  if (index >= band.rows * plan.x.ranges)
    return;

  const gint32 *pixels = band.get_range (range);
  FscMoments moments = fsc_measure_range<M::LANES, SIZE> (pixels, plan.x.extent);
  FscMatch best = fsc_match_make_flat (moments.mean);
  int tile = band.find_tile (range.x, range.y), count = band.get_count (tile);

  if (moments.energy > plan.flat_energy && count > 0)
    {
      M matcher
          = { band,         pixels, moments.mean, band.get_window (range), band.get_list (tile),
              folded[group] };

      matcher.fold_range ();
      if (SIZE > 2 && band.shortlists)
        matcher.score_shortlist (find_shortlist (band, tile, range));
      else
        matcher.score_list (count);
      best = matcher.fit_best ();
    }
  if (threadIdx.x % M::LANES == 0)
    band.matches[index] = best;
}
}

bool
fsc_band_match (const FscSearchBand &band, FscLaunchLimiter &limiter, GError **error)
{
  return fsc_with_size<2> (band.plan.pool.size, [&] (auto size) {
    using M = Matcher<size.value>;
    int candidates = band.shortlists ? FSC_WARP : MAX (band.plan.kept, FSC_WARP);

    return limiter.run (
        fsc_divide_up (band.rows * band.plan.x.ranges, M::RANGES),
        CYCLES_PER_QUAD * M::RANGES * M::QUADS * candidates, error, [&] (int first, int count) {
          match<size.value><<<count, THREADS, 0, fsc_cuda_stream ()>>> (band, first);
        });
  });
}
