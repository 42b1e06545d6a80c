/* LNDP and LBP. A thread makes a tile of codes, one 16-byte load wide, and walks down it with three
 * rows in registers; no memory is shared. A pixel at a time, the comparisons would take longer
 * than the memory, so they are done on four pixels at once, in the bytes of a word. */
#include "gpu/analysis/launchers.h"
#include "gpu/analysis/pack.cuh"
#include "gpu/runtime/runtime.cuh"

constexpr int THREADS = 128;
constexpr int TILE_ROWS = 8;
constexpr int QUAD = 4;
constexpr guint32 TOP_BITS = 0x80808080;

/* Four neighbouring samples. */
template <typename Sample> struct Quad
{
  guint32 words[sizeof (Sample)];
};

/* The top bit of each lane says a >= b; the other bits mean nothing. The low bits are subtracted
 * under a guard bit, so that no lane borrows from the next, and decide where the top bits agree. */
static __device__ guint32
lanes_at_least (guint32 a, guint32 b, guint32 tops)
{
  guint32 low = (a & ~tops) - (b & ~tops) + tops;

  return (a & ~b) | (~(a ^ b) & low);
}

/* The top bit of byte i says that sample i of `a` is at least that of `b`. */
static __device__ guint32
at_least (Quad<guint8> a, Quad<guint8> b)
{
  return lanes_at_least (a.words[0], b.words[0], TOP_BITS);
}

static __device__ guint32
at_least (Quad<guint16> a, Quad<guint16> b)
{
  constexpr guint32 tops = 0x80008000, odd_bytes = 0x7531;

  return __byte_perm (lanes_at_least (a.words[0], b.words[0], tops),
                      lanes_at_least (a.words[1], b.words[1], tops), odd_bytes);
}

template <typename Sample>
static __device__ guint32
is_extreme (Quad<Sample> before, Quad<Sample> neighbour, Quad<Sample> after)
{
  return ~(at_least (before, neighbour) ^ at_least (after, neighbour));
}

/* 16 bytes of a row, and the word after them, which holds the last codes' eastern neighbours. */
template <typename Sample> struct Row
{
  guint32 words[5];

  __device__ void load (const Sample *start)
  {
    uint4 body = *(const uint4 *)start;

    words[0] = body.x, words[1] = body.y, words[2] = body.z, words[3] = body.w;
    words[4] = ((const guint32 *)start)[4];
  }

  __device__ Quad<Sample> get (int column) const
  {
    int byte = column * sizeof (Sample);
    Quad<Sample> quad;

#pragma unroll
    for (int i = 0, word = byte / 4; i < (int)sizeof (Sample); i++, word++)
      quad.words[i]
          = byte % 4 ? __funnelshift_r (words[word], words[word + 1], byte % 4 * 8) : words[word];
    return quad;
  }
};

/* The four codes whose western neighbours start at `column`. */
template <FscPattern pattern, typename Sample>
static __device__ guint32
find_codes (const Row<Sample> &above, const Row<Sample> &level, const Row<Sample> &below,
            int column)
{
  constexpr int RING = 8;
  Quad<Sample> centre = level.get (column + 1);
  Quad<Sample> ring[RING] = {
    level.get (column + 2), below.get (column + 2), below.get (column + 1), below.get (column),
    level.get (column),     above.get (column),     above.get (column + 1), above.get (column + 2),
  };
  guint32 codes = 0;

#pragma unroll
  for (int n = 0; n < RING; n++)
    {
      guint32 bits = pattern == FSC_PATTERN_LBP
                         ? at_least (ring[n], centre)
                         : is_extreme (ring[(n + RING - 1) % RING], ring[n], ring[(n + 1) % RING]);

      /* Each bit enters at the top of its byte, and has sunk to its place after the last. */
      codes = (bits & TOP_BITS) | (codes >> 1 & ~TOP_BITS);
    }
  return codes;
}

template <FscPattern pattern, typename Sample>
static __global__ void
pattern_kernel (const Sample *__restrict__ grey, guint8 *__restrict__ codes, int stride, int height)
{
  constexpr int tile_width = FscPack<Sample>::size;
  int tile = blockIdx.x * THREADS + threadIdx.x, columns = stride / tile_width;
  int x = tile % columns * tile_width, top = tile / columns * TILE_ROWS;
  Row<Sample> rows[TILE_ROWS + 2];

  if (top >= height)
    return;

#pragma unroll
  for (int y = 0; y < TILE_ROWS + 2; y++)
    rows[y].load (grey + min (top + y, height + 1) * stride + x);

#pragma unroll
  for (int y = 0; y < TILE_ROWS; y++)
    {
      FscPack<guint32, tile_width / QUAD> out;

#pragma unroll
      for (int quad = 0; quad < out.size; quad++)
        out.at[quad] = find_codes<pattern> (rows[y], rows[y + 1], rows[y + 2], quad * QUAD);
      if (top + y < height)
        *(decltype (out) *)(codes + (top + y) * stride + x) = out;
    }
}

template <typename Sample>
static void
launch (const FscSamples *grey, FscPattern pattern, FscSamples *codes)
{
  int stride = codes->layout.stride, height = codes->layout.height;
  int tiles = stride / FscPack<Sample>::size * fsc_divide_up (height, TILE_ROWS);
  auto kernel = pattern == FSC_PATTERN_LBP ? pattern_kernel<FSC_PATTERN_LBP, Sample>
                                           : pattern_kernel<FSC_PATTERN_LNDP, Sample>;

  kernel<<<fsc_divide_up (tiles, THREADS), THREADS, 0, fsc_cuda_stream ()>>> (
      (const Sample *)grey->data, codes->data, stride, height);
}

gboolean
fsc_pattern_cuda (FscContext *context, const FscSamples *grey, FscPattern pattern,
                  FscSamples *codes, GError **error)
{
  fsc_cuda_enter (context);
  (grey->layout.bytes == 1 ? launch<guint8> : launch<guint16>)(grey, pattern, codes);
  return fsc_cuda_check (cudaGetLastError (), error);
}
