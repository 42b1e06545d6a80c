/* The fused search on the matrix units. A warp takes some ranges of one tile through a slice of the
 * tile's list, 16 domains at a time. Domains are the rows of a product and ranges its columns. No
 * product is stored, and no memory is shared.
 *
 * Under a half turn, a product S + T becomes S - T, where S comes from the first words of the
 * codebook and T from the second. So |S| + |T| is the better of two isometries, and eight of them
 * cost eight products of half the depth: S and T, of the range and of its transpose, with the
 * domain and with its mirror image, whose words differ by the sign of their upper halves.
 *
 * The best correlation p leaves 1 - p^2 of the range's energy, and (p - m)^2 more where the
 * contrast limit stops the domain at length m. A lane keeps the least of that for each of its
 * ranges, and the run in which it fell. Halves make it uncertain by about 1e-3, so the choice
 * among the eight lanes' runs, and within them, is left to the next stage. */
#include "gpu/search/codebook.cuh"

namespace
{
constexpr int WARPS = 4;
constexpr int ROWS = 16, COLUMNS = 8; /* of one product */

/* What to flip in a domain's words to mirror it, and to leave it be. The latter negates both
 * halves, which changes no size, and lands the words in the registers where a product wants them.
 */
constexpr unsigned MIRRORED = 0x80000000, UNMIRRORED = 0x80008000;

/* Slices are short enough to give each multiprocessor this many warps, where they may be. */
constexpr int WARPS_PER_MULTIPROCESSOR = 128;
constexpr int LEAST_SLICE_CHUNKS = 4, LONGEST_SLICE = 8192;

/* Below these the codebook costs more than the matrix units save. */
constexpr int LEAST_DOMAINS = 128, LEAST_SHARERS = 4;
constexpr gsize MOST_CODEBOOK_BYTES = 512 << 20;

constexpr double CYCLES_PER_PRODUCT = 1.25;

template <int SIZE> struct Shape
{
  static constexpr int STEPS = fsc_count_steps (SIZE);
  static constexpr int GROUPS = SIZE == 4 ? 8 : SIZE == 8 ? 2 : 1; /* of 8 ranges, in a warp */
  static constexpr int RUN = fsc_run_length (SIZE);
  static constexpr int CHUNK = FSC_SHORTLIST * RUN;
  /* Rounding after every step would add up. */
  using Sums = std::conditional_t<STEPS == 1, uint2, float4>;
};

/* Two domains, for the lane's two rows. */
struct Rows
{
  int points[2];
  uint2 words[2]; /* of the first step */
  __half reach[2];
};

/* |S| + |T| of the lane's two columns in one of its rows. */
__device__ __half2
add_sizes (uint2 s, uint2 t, int row)
{
  return __hadd2 (__habs2 (fsc_word_to_halves (row ? s.y : s.x)),
                  __habs2 (fsc_word_to_halves (row ? t.y : t.x)));
}

__device__ __half2
add_sizes (float4 s, float4 t, int row)
{
  return row ? __floats2half2_rn (fabsf (s.z) + fabsf (t.z), fabsf (s.w) + fabsf (t.w))
             : __floats2half2_rn (fabsf (s.x) + fabsf (t.x), fabsf (s.y) + fabsf (t.y));
}

/* The products of 16 domains with 8 ranges under all isometries. */
template <typename Sums> struct Products
{
  Sums s[4] = {}, t[4] = {};

  __device__ void add (const uint2 domains[2], uint4 range)
  {
#pragma unroll
    for (int turn = 0; turn < 4; turn++)
      {
        unsigned mirror = turn & 1 ? MIRRORED : UNMIRRORED;

        fsc_mma_k8 (s[turn], make_uint2 (domains[0].x ^ mirror, domains[1].x ^ mirror),
                    turn & 2 ? range.z : range.x);
        fsc_mma_k8 (t[turn], make_uint2 (domains[0].y ^ mirror, domains[1].y ^ mirror),
                    turn & 2 ? range.w : range.y);
      }
  }

  /* The share of each range's energy that the best isometry of a domain leaves. */
  __device__ __half2 get_error (int row, __half reach, __half2 per_length) const
  {
    __half2 p = __hmax2 (__hmax2 (add_sizes (s[0], t[0], row), add_sizes (s[1], t[1], row)),
                         __hmax2 (add_sizes (s[2], t[2], row), add_sizes (s[3], t[3], row)));
    __half2 beyond = __hfma2_sat (__hneg2 (__half2half2 (reach)), per_length, p);

    return __hfma2_sat (beyond, beyond, __hfma2 (__hneg2 (p), p, __float2half2_rn (1)));
  }
};

/* A warp's ranges. */
template <int SIZE> struct Scanner : Shape<SIZE>
{
  using Shape<SIZE>::GROUPS, Shape<SIZE>::STEPS;

  const FscCodebook &codebook;
  int quad = threadIdx.x % FSC_STEP_QUADS, line = threadIdx.x % FSC_WARP / FSC_STEP_QUADS;
  int first_slot;
  uint4 words[GROUPS]; /* of the first step */
  __half2 per_length[GROUPS];
  __half2 errors[GROUPS];   /* the least in this run */
  unsigned best[GROUPS][2]; /* the least so far, above the number of its chunk */

  __device__ Scanner (const FscCodebook &book, int slot) : codebook (book), first_slot (slot)
  {
#pragma unroll
    for (int group = 0; group < GROUPS; group++)
      {
        words[group] = load_range (group, 0);
        per_length[group]
            = *reinterpret_cast<const __half2 *> (&codebook.per_length[get_slot (group)]);
        best[group][0] = best[group][1] = ~0U;
      }
  }

  /* Of the first of the two columns whose sums this lane holds. */
  __device__ int get_slot (int group) const { return first_slot + group * COLUMNS + 2 * quad; }

  __device__ bool is_flat () const
  {
    unsigned any = 0;

    for (__half2 pair : per_length)
      any |= fsc_halves_to_word (pair);
    return !__any_sync (FSC_WHOLE_WARP, any);
  }

  __device__ uint4 load_range (int group, int step) const
  {
    int slot = first_slot + group * COLUMNS + line;

    return __ldg (&codebook.ranges[((gsize)step * codebook.slots + slot) * FSC_STEP_QUADS + quad]);
  }

  __device__ uint2 load_domain (int point, int step) const
  {
    return __ldg (&codebook.domains[(step * codebook.points + point) * FSC_STEP_QUADS + quad]);
  }

  __device__ Rows load_rows (ushort4 items, int first_point, int row_points) const
  {
    Rows rows = { { first_point + items.y * row_points + items.x,
                    first_point + items.w * row_points + items.z } };

    for (int row = 0; row < 2; row++)
      {
        rows.words[row] = load_domain (rows.points[row], 0);
        rows.reach[row] = __ldg (&codebook.reach[rows.points[row]]);
      }
    return rows;
  }

  __device__ void compare (const Rows &rows, bool starts_run)
  {
#pragma unroll
    for (int group = 0; group < GROUPS; group++)
      {
        Products<typename Shape<SIZE>::Sums> products;

        products.add (rows.words, words[group]);
#pragma unroll 8
        for (int step = 1; step < STEPS; step++)
          {
            uint2 domains[2]
                = { load_domain (rows.points[0], step), load_domain (rows.points[1], step) };

            products.add (domains, load_range (group, step));
          }

        __half2 error = __hmin2 (products.get_error (0, rows.reach[0], per_length[group]),
                                 products.get_error (1, rows.reach[1], per_length[group]));

        errors[group] = starts_run ? error : __hmin2 (errors[group], error);
      }
  }

  /* Errors are not negative, so they sort as their bits do. */
  __device__ void end_run (unsigned chunk)
  {
#pragma unroll
    for (int group = 0; group < GROUPS; group++)
      {
        unsigned pair = fsc_halves_to_word (errors[group]);

        best[group][0] = min (best[group][0], __byte_perm (chunk, pair, 0x5410));
        best[group][1] = min (best[group][1], __byte_perm (chunk, pair, 0x7610));
      }
  }

  /* `position` is where the lane's run in the first chunk starts. */
  __device__ void submit (FscShortlistEntry *shortlists, int position) const
  {
#pragma unroll
    for (int group = 0; group < GROUPS; group++)
      for (int column = 0; column < 2; column++)
        {
          unsigned error = best[group][column] >> 16, chunk = best[group][column] & 0xffff;

          atomicMin (&shortlists[(gsize)(get_slot (group) + column) * FSC_SHORTLIST + line],
                     (FscShortlistEntry)error << 32 | (position + chunk * this->CHUNK));
        }
  }
};

/* Blocks are numbered by slice, then by slot, so that those that run together read the same
 * domains. */
template <int SIZE>
__global__ void
__launch_bounds__ (WARPS *FSC_WARP)
    scan (FscSearchBand band, FscCodebook codebook, FscShortlistEntry *shortlists, int slice_length,
          int slice_blocks, int first_block)
{
  constexpr int RUN = Shape<SIZE>::RUN, CHUNK = Shape<SIZE>::CHUNK;
  int block = first_block + blockIdx.x;
  int warp = block % slice_blocks * WARPS + threadIdx.x / FSC_WARP;
  int slot = warp * Shape<SIZE>::GROUPS * COLUMNS;

  if (slot >= codebook.slots)
    return;

  int tile = slot / band.tile_slots, start = block / slice_blocks * slice_length;
  int chunks = fsc_divide_up (min (band.get_count (tile) - start, slice_length), CHUNK);
  Scanner<SIZE> scanner (codebook, slot);

  if (chunks <= 0 || scanner.is_flat ())
    return;

  int position = start + scanner.line * RUN;
  int first_point = band.find_point (band.get_window (band.get_first_range (tile)));
  const ushort4 *items = reinterpret_cast<const ushort4 *> (band.get_list (tile) + position);
  Rows next = scanner.load_rows (__ldg (items), first_point, band.plan.x.points);

  for (int chunk = 0; chunk < chunks; chunk++)
    {
      const ushort4 *following = chunk + 1 < chunks ? items + CHUNK / 2 : items;

#pragma unroll
      for (int pair = 1; pair <= RUN / 2; pair++)
        {
          Rows rows = next;

          next = scanner.load_rows (__ldg (pair < RUN / 2 ? items + pair : following), first_point,
                                    band.plan.x.points);
          scanner.compare (rows, pair == 1);
        }
      scanner.end_run (chunk);
      items = following;
    }
  scanner.submit (shortlists, position);
}

int
count_sharers (const FscSearchBand &band)
{
  return band.plan.x.tile * MIN (band.plan.y.tile, band.rows);
}

gsize
count_entries (const FscSearchBand &band, int blocks)
{
  return (gsize)blocks * fsc_count_steps (band.plan.pool.size) * FSC_STEP_QUADS;
}

template <int SIZE>
bool
launch_scan (const FscSearchBand &band, const FscCodebook &codebook, FscShortlistEntry *shortlists,
             FscLaunchLimiter &limiter, GError **error)
{
  using S = Shape<SIZE>;
  int warps = codebook.slots / (S::GROUPS * COLUMNS);
  int wanted = fsc_divide_up (fsc_cuda_count_multiprocessors () * WARPS_PER_MULTIPROCESSOR, warps);
  int length = fsc_clamp (fsc_round_up (band.plan.kept / wanted, S::CHUNK),
                          LEAST_SLICE_CHUNKS * S::CHUNK, LONGEST_SLICE);
  int slice_blocks = fsc_divide_up (warps, WARPS);
  double products = (double)WARPS * S::GROUPS * S::STEPS * FSC_ISOMETRIES * length / ROWS;

  return limiter.run (slice_blocks * fsc_divide_up (band.plan.domains, length),
                      products * CYCLES_PER_PRODUCT, error, [&] (int first, int count) {
                        scan<SIZE><<<count, WARPS * FSC_WARP, 0, fsc_cuda_stream ()>>> (
                            band, codebook, shortlists, length, slice_blocks, first);
                      });
}
}

bool
fsc_band_wants_shortlist (const FscSearchBand &band)
{
  const FscPlan &plan = band.plan;

  return plan.pool.size >= 4 && plan.pool.isometries == FSC_ISOMETRIES && plan.kept >= LEAST_DOMAINS
         && plan.x.tile * plan.y.tile >= LEAST_SHARERS
         && count_entries (band, band.count_points ()) * sizeof (uint2) <= MOST_CODEBOOK_BYTES;
}

bool
fsc_band_shortlist (FscSearchBand &band, FscDeviceArray<FscShortlistEntry> &shortlists,
                    FscLaunchLimiter &limiter, GError **error)
{
  return fsc_with_size<4> (band.plan.pool.size, [&] (auto size) {
    band.tile_slots = fsc_round_up (count_sharers (band), Shape<size.value>::GROUPS * COLUMNS);

    int slots = band.count_tiles () * band.tile_slots, points = band.count_points ();
    FscDeviceArray<uint4> ranges;
    FscDeviceArray<uint2> domains;
    FscDeviceArray<__half> lengths;

    if (!shortlists.allocate ((gsize)slots * FSC_SHORTLIST, error)
        || !ranges.allocate (count_entries (band, slots), error)
        || !domains.allocate (count_entries (band, points), error)
        || !lengths.allocate (slots + points, error))
      return false;

    FscCodebook codebook
        = { slots, points, ranges.data, domains.data, lengths.data, lengths.data + slots };

    band.shortlists = shortlists.data;
    fsc_codebook_fill (codebook, band, shortlists.data);
    return launch_scan<size.value> (band, codebook, shortlists.data, limiter, error);
  });
}
