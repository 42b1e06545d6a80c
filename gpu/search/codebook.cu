/* Four neighbouring lanes make the entry of one slot or of one lattice point. */
#include "gpu/search/codebook.cuh"
#include "gpu/search/statistics.cuh"

namespace
{
constexpr int THREADS = 128;
constexpr int ENTRIES = THREADS / FSC_STEP_QUADS;

/* Lengths are kept in units of this many grey levels a pixel, to stay within a half's range. */
constexpr float LENGTH_UNIT = 4;
constexpr float LARGEST_HALF = 65504;

template <typename T>
__device__ uint2
pack_quad (const T parts[FSC_PARTS], float scale)
{
  auto pack = [&] (int low, int high) {
    return fsc_halves_to_word (
        __floats2half2_rn ((float)parts[low] * scale, (float)parts[high] * scale));
  };

  return make_uint2 (pack (FSC_EVEN, FSC_ODD_XY), pack (FSC_ODD_X, FSC_ODD_Y));
}

/* The range in a slot, or null. */
__device__ const gint32 *
find_range (const FscSearchBand &band, int slot)
{
  const FscPlan &plan = band.plan;
  int tile = slot / band.tile_slots, place = slot % band.tile_slots;
  int2 first = band.get_first_range (tile);
  int2 range = make_int2 (first.x + place % plan.x.tile, first.y + place / plan.x.tile);
  bool exists = range.x < plan.x.ranges && range.y < band.first_row + band.rows
                && band.find_tile (range.x, range.y) == tile;

  return exists ? band.get_range (range) : nullptr;
}

template <int SIZE>
__device__ void
fill_range (const FscCodebook &codebook, const FscSearchBand &band, int slot)
{
  int stride = band.plan.x.extent;
  const gint32 *range = find_range (band, slot);
  FscMoments moments
      = range ? fsc_measure_range<FSC_STEP_QUADS, SIZE> (range, stride) : FscMoments{};
  float scale = moments.energy > band.plan.flat_energy ? rsqrtf (moments.energy) : 0;

  if (threadIdx.x % FSC_STEP_QUADS == 0)
    codebook.per_length[slot] = __float2half (scale * SIZE * LENGTH_UNIT);
#pragma unroll 4
  for (int step = 0; step < fsc_count_steps (SIZE); step++)
    {
      int quad = step * FSC_STEP_QUADS + threadIdx.x % FSC_STEP_QUADS;
      uint2 words[2] = {};
      double parts[FSC_PARTS];

      for (int transposed = 0; scale > 0 && transposed < 2; transposed++)
        {
          fsc_range_fold (range, stride, SIZE, moments.mean, transposed, quad % (SIZE / 2),
                          quad / (SIZE / 2), parts);
          words[transposed] = pack_quad (parts, scale / 2);
        }
      codebook.ranges[((gsize)step * codebook.slots + slot) * FSC_STEP_QUADS
                      + threadIdx.x % FSC_STEP_QUADS]
          = make_uint4 (words[0].x, words[0].y, words[1].x, words[1].y);
    }
}

template <int SIZE>
__device__ void
fill_domain (const FscCodebook &codebook, const FscSearchBand &band, int point)
{
  const float *domain = band.get_domain (point);
  float even_mean,
      length = sqrtf (fsc_measure_domain<FSC_STEP_QUADS> (band.lattice, domain, SIZE, even_mean));
  float reach = length * fsc_pool_get_limit (&band.plan.pool) / (SIZE * LENGTH_UNIT);
  float scale = length > 0 ? 0.5F / length : 0;

  if (threadIdx.x % FSC_STEP_QUADS == 0)
    codebook.reach[point] = __float2half (fminf (reach, LARGEST_HALF));
#pragma unroll 4
  for (int step = 0; step < fsc_count_steps (SIZE); step++)
    {
      int quad = step * FSC_STEP_QUADS + threadIdx.x % FSC_STEP_QUADS;
      float parts[FSC_PARTS];

      fsc_domain_fold (&band.lattice, domain, SIZE, quad % (SIZE / 2), quad / (SIZE / 2), parts);
      parts[FSC_EVEN] -= even_mean;
      codebook.domains[((gsize)step * codebook.points + point) * FSC_STEP_QUADS
                       + threadIdx.x % FSC_STEP_QUADS]
          = pack_quad (parts, scale);
    }
}

template <int SIZE>
__global__ void
fill (FscCodebook codebook, FscSearchBand band, FscShortlistEntry *shortlists)
{
  int entry = blockIdx.x * ENTRIES + threadIdx.x / FSC_STEP_QUADS;

  if (entry < codebook.slots)
    {
      fill_range<SIZE> (codebook, band, entry);
      for (int i = threadIdx.x % FSC_STEP_QUADS; i < FSC_SHORTLIST; i += FSC_STEP_QUADS)
        shortlists[(gsize)entry * FSC_SHORTLIST + i] = FSC_NO_ENTRY;
    }
  else if (entry - codebook.slots < codebook.points)
    fill_domain<SIZE> (codebook, band, entry - codebook.slots);
}
}

void
fsc_codebook_fill (const FscCodebook &codebook, const FscSearchBand &band,
                   FscShortlistEntry *shortlists)
{
  int blocks = fsc_divide_up (codebook.slots + codebook.points, ENTRIES);

  fsc_with_size<4> (band.plan.pool.size, [&] (auto size) {
    fill<size.value><<<blocks, THREADS, 0, fsc_cuda_stream ()>>> (codebook, band, shortlists);
    return true;
  });
}
