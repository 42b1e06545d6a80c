/* A team of lanes stands for a range, which it folds into shared memory. Each lane then scores some
 * of the candidates in floats, and together they fit the winner in doubles. */
#include "gpu/search/piece.cuh"
#include "gpu/search/team.cuh"

namespace
{
constexpr int THREADS = 128;

/* A run whose error is this far above the best cannot owe that to the rounding of halves. */
constexpr float SHORTLIST_TOLERANCE = 0.004F;

constexpr double CYCLES_PER_QUAD = 0.7;

template <int SIZE> struct Matcher
{
  static constexpr int HALF = SIZE / 2, QUADS = HALF * HALF;
  static constexpr int LANES = MIN (QUADS, FSC_WARP), TEAMS = THREADS / LANES;
  using Team = FscTeam<LANES>;

  const FscPiece &piece;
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
    for (int quad = Team::lane (); quad < QUADS; quad += LANES)
      for (int transposed = 0; transposed < 2; transposed++)
        {
          double parts[FSC_PARTS];

          fsc_range_fold (pixels, piece.plan.x.extent, SIZE, mean, transposed, quad % HALF,
                          quad / HALF, parts);
          folded[quad][transposed] = make_float4 (parts[FSC_EVEN], parts[FSC_ODD_X],
                                                  parts[FSC_ODD_Y], parts[FSC_ODD_XY]);
        }
    __syncwarp (Team::mask ());
  }

  __device__ const float *get_domain (ushort2 item) const
  {
    return fsc_lattice_get_domain (&piece.lattice, window.x + item.x, window.y + item.y);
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

          fsc_domain_fold (&piece.lattice, domain, SIZE, x, y, parts);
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
    float product = piece.plan.pool.isometries == 1
                        ? fabsf (sums[0].x + sums[0].y + sums[0].z + sums[0].w)
                        : fmaxf (mirror_best (sums[0]), mirror_best (sums[1]));
    float contrast = fminf (__fdividef (product, energy), fsc_pool_get_limit (&piece.plan.pool));
    float gain = contrast * (2 * product - contrast * energy);

    if (gain > best_gain || (gain == best_gain && position < best_position))
      {
        best_gain = gain;
        best_position = position;
      }
  }

  static __device__ float get_error (FscEntry entry)
  {
    return __half2float (__ushort_as_half (entry >> 32));
  }

  __device__ void score_list (int count)
  {
#pragma unroll(SIZE == 2 ? 8 : SIZE == 4 ? 2 : 1)
    for (int position = Team::lane (); position < count; position += LANES)
      score (position);
  }

  /* Scores the runs that have a chance. */
  __device__ void score_shortlist (const FscEntry *shortlist)
  {
    constexpr int RUN = fsc_run_length (SIZE);
    FscEntry least = FSC_NO_ENTRY;

    for (int i = 0; i < FSC_SHORTLIST; i++)
      least = min (least, shortlist[i]);
#pragma unroll 1
    for (int i = Team::lane (); i < FSC_SHORTLIST * RUN; i += LANES)
      if (get_error (shortlist[i / RUN]) <= get_error (least) + SHORTLIST_TOLERANCE)
        score ((int)shortlist[i / RUN] + i % RUN);
  }

  __device__ FscMatch fit_best () const
  {
    float gain = Team::reduce (best_gain, [] (float a, float b) { return fmaxf (a, b); });
    int position = Team::reduce (best_gain == gain ? best_position : G_MAXINT,
                                 [] (int a, int b) { return min (a, b); });

    if (gain == 0)
      return fsc_match_make_flat (mean);

    ushort2 item = list[position];
    const float *domain = get_domain (item);
    FscFit fit = {};

    for (int quad = Team::lane (); quad < QUADS; quad += LANES)
      fsc_fit_add_quad (&fit, pixels, piece.plan.x.extent, mean, &piece.lattice, domain, SIZE,
                        quad % HALF, quad / HALF);
    for (auto &partials : fit.partials)
      for (double &partial : partials)
        partial = Team::sum (partial);
    fit.sum = Team::sum (fit.sum);
    fit.squares = Team::sum (fit.squares);
    return fsc_fit_finish (&fit, &piece.plan.pool, SIZE, mean, domain,
                           item.y * piece.plan.x.window + item.x);
  }
};

__device__ const FscEntry *
find_shortlist (const FscPiece &piece, int tile, int2 range)
{
  int2 first = piece.get_first_range (tile);
  int place = (range.y - first.y) * piece.plan.x.tile + range.x - first.x;

  return piece.shortlists + ((gsize)tile * piece.tile_slots + place) * FSC_SHORTLIST;
}

template <int SIZE>
__global__ void
__launch_bounds__ (THREADS) match (FscPiece piece, int first_block)
{
  using M = Matcher<SIZE>;
  __shared__ float4 folded[M::TEAMS][M::QUADS][2];
  const FscPlan &plan = piece.plan;
  int team = threadIdx.x / M::LANES, index = (first_block + blockIdx.x) * M::TEAMS + team;
  int2 range = make_int2 (index % plan.x.ranges, piece.first_row + index / plan.x.ranges);

  if (index >= piece.rows * plan.x.ranges)
    return;

  const gint32 *pixels = piece.get_range (range);
  FscMoments moments = M::Team::template measure_range<SIZE> (pixels, plan.x.extent);
  FscMatch best = fsc_match_make_flat (moments.mean);
  int tile = piece.find_tile (range.x, range.y), count = piece.get_count (tile);

  if (moments.energy > plan.flat_energy && count > 0)
    {
      M matcher
          = { piece,       pixels, moments.mean, piece.get_window (range), piece.get_list (tile),
              folded[team] };

      matcher.fold_range ();
      if (SIZE > 2 && piece.shortlists)
        matcher.score_shortlist (find_shortlist (piece, tile, range));
      else
        matcher.score_list (count);
      best = matcher.fit_best ();
    }
  if (M::Team::lane () == 0)
    piece.matches[index] = best;
}
}

bool
fsc_piece_match (const FscPiece &piece, FscPacer &pacer, GError **error)
{
  return fsc_with_size<2> (piece.plan.pool.size, [&] (auto size) {
    using M = Matcher<size.value>;
    int candidates = piece.shortlists ? FSC_WARP : MAX (piece.plan.kept, FSC_WARP);

    return pacer.run (fsc_divide_up (piece.rows * piece.plan.x.ranges, M::TEAMS),
                      CYCLES_PER_QUAD * M::TEAMS * M::QUADS * candidates, error,
                      [&] (int first, int count) {
                        match<size.value><<<count, THREADS, 0, fsc_cuda_stream ()>>> (piece, first);
                      });
  });
}
