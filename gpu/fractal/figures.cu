/* The error and the checksum of decoded frames, so that they need not come down.
 *
 * A CRC is a remainder of polynomials, with x^0 in the highest bit. A thread takes that of a run of
 * samples, and multiplies it by x to the number of bits that follow; the frame's is their sum. */
#include "gpu/fractal/launchers.cuh"

#include <vector>

namespace
{
constexpr int THREADS = 256, RUN = 64;

struct Sums
{
  unsigned long long squared_error;
  unsigned largest_error, remainder;
};

constexpr __host__ __device__ guint32
multiply_by_x (guint32 value)
{
  return value >> 1 ^ (value & 1 ? 0xedb88320 : 0);
}

constexpr __host__ __device__ guint32
multiply (guint32 a, guint32 b)
{
  guint32 product = 0;

  for (; a; a <<= 1, b = multiply_by_x (b))
    product ^= a >> 31 ? b : 0;
  return product;
}

/* x to the bits of 2^n samples. */
struct Powers
{
  guint32 of[32] = { 1U << (31 - 16) };

  constexpr Powers ()
  {
    for (int n = 1; n < 32; n++)
      of[n] = multiply (of[n - 1], of[n - 1]);
  }
};

__device__ guint32
find_remainder (const guint16 *samples, guint32 first, guint32 length, const guint32 *table,
                const Powers &powers)
{
  guint32 end = min (first + RUN, length), remainder = first == 0 ? G_MAXUINT32 : 0;

  for (guint32 i = first; i < end; i++)
    {
      remainder ^= samples[i];
      remainder = remainder >> 8 ^ table[remainder & 255];
      remainder = remainder >> 8 ^ table[remainder & 255];
    }
  for (guint32 left = length - end; left; left &= left - 1)
    remainder = multiply (powers.of[__ffs (left) - 1], remainder);
  return remainder;
}

__global__ void
__launch_bounds__ (THREADS)
    figures_kernel (const __grid_constant__ FscFrames frames, const guint16 *originals,
                    guint32 length, const __grid_constant__ Powers powers, Sums *sums)
{
  __shared__ guint32 table[256];
  guint32 first = blockIdx.x * THREADS * RUN, entry = threadIdx.x;
  const guint16 *samples = frames.samples + (gsize)blockIdx.y * length;
  const guint8 *skip = frames.masks[blockIdx.y].skip;
  Sums own = {};

  originals += (gsize)blockIdx.y * length;
  for (int bit = 0; bit < 8; bit++)
    entry = multiply_by_x (entry);
  table[threadIdx.x] = entry;
  __syncthreads ();
  for (guint32 i = first + threadIdx.x; i < min (first + THREADS * RUN, length); i += THREADS)
    {
      unsigned gap = skip && skip[i] ? 0 : abs (samples[i] - originals[i]);

      own.squared_error += gap * gap;
      own.largest_error = max (own.largest_error, gap);
    }
  own.remainder = find_remainder (samples, first + threadIdx.x * RUN, length, table, powers);
  for (int gap = FSC_WARP_SIZE / 2; gap > 0; gap /= 2)
    own.remainder ^= __shfl_xor_sync (~0U, own.remainder, gap);
  own.squared_error = fsc_warp_sum ((long long)own.squared_error);
  own.largest_error = fsc_full_warp_max (own.largest_error);
  FSC_ONCE
  {
    atomicAdd (&sums[blockIdx.y].squared_error, own.squared_error);
    atomicMax (&sums[blockIdx.y].largest_error, own.largest_error);
    atomicXor (&sums[blockIdx.y].remainder, own.remainder);
  }
}
}

gboolean
fsc_fractal_cuda_measure (FscContext *context, const FscFrames *frames, const guint16 *originals,
                          FscFrameFigures *figures, GError **error)
{
  static constexpr Powers powers;
  gsize length = fsc_shape_get_n_samples (&frames->shape);
  std::vector<Sums> sums (frames->count);

  fsc_cuda_enter (context);

  FscDeviceArray<Sums> own;

  if (!own.upload (sums.data (), sums.size (), error))
    return FALSE;
  figures_kernel<<<dim3 (fsc_divide_up (length, THREADS * RUN), frames->count), THREADS, 0,
                   fsc_cuda_stream ()>>> (*frames, originals, length, powers, own.data);
  if (!own.download (sums.data (), sums.size (), error))
    return FALSE;
  for (const Sums &frame : sums)
    *figures++ = { { length, (double)frame.squared_error, (int)frame.largest_error,
                     fsc_shape_get_peak (&frames->shape) },
                   ~frame.remainder };
  return TRUE;
}
