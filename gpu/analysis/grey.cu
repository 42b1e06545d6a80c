/* Colour to grey. A plane is one long row; a thread makes 16 bytes of it at a time, and in the
 * palette kernel shared memory holds the grey palette. */
#include "gpu/analysis/launchers.h"
#include "gpu/analysis/pack.cuh"
#include "gpu/runtime/runtime.cuh"

constexpr int THREADS = FSC_PALETTE_SIZE;

/* Loads that a thread of the palette kernel has in flight while its block waits for the palette. */
constexpr int LOOK_UP_PACKS = 4;

template <typename Sample>
static __global__ void
luma_kernel (const FscPack<Sample> *__restrict__ colour, FscPack<Sample> *__restrict__ grey,
             int packs)
{
  int i = blockIdx.x * THREADS + threadIdx.x;

  if (i >= packs)
    return;

  FscPack<Sample> red = colour[i], green = colour[i + packs], blue = colour[i + 2 * packs], out;

#pragma unroll
  for (int k = 0; k < out.size; k++)
    out.at[k] = fsc_luma (red.at[k], green.at[k], blue.at[k]);
  grey[i] = out;
}

using Bytes = FscPack<guint8>;

static __global__ void
look_up_kernel (const Bytes *__restrict__ indices, const guint8 *__restrict__ table,
                Bytes *__restrict__ grey, int packs)
{
  __shared__ guint8 palette[FSC_PALETTE_SIZE];
  int first = blockIdx.x * THREADS * LOOK_UP_PACKS + threadIdx.x;
  Bytes in[LOOK_UP_PACKS];

#pragma unroll
  for (int n = 0; n < LOOK_UP_PACKS; n++)
    in[n] = indices[min (first + n * THREADS, packs - 1)];
  palette[threadIdx.x] = table[threadIdx.x];
  __syncthreads ();

#pragma unroll
  for (int n = 0; n < LOOK_UP_PACKS; n++)
    {
      Bytes out;

#pragma unroll
      for (int k = 0; k < out.size; k++)
        out.at[k] = palette[in[n].at[k]];
      if (first + n * THREADS < packs)
        grey[first + n * THREADS] = out;
    }
}

template <typename Sample>
static void
launch_luma (const FscSamples *colour, FscSamples *grey)
{
  int packs = fsc_sample_layout_get_plane (&grey->layout) / FscPack<Sample>::size;

  luma_kernel<<<fsc_divide_up (packs, THREADS), THREADS, 0, fsc_cuda_stream ()>>> (
      (const FscPack<Sample> *)colour->data, (FscPack<Sample> *)grey->data, packs);
}

gboolean
fsc_luma_cuda (FscContext *context, const FscSamples *colour, FscSamples *grey, GError **error)
{
  fsc_cuda_enter (context);
  (grey->layout.bytes == 1 ? launch_luma<guint8> : launch_luma<guint16>)(colour, grey);
  return fsc_cuda_check (cudaGetLastError (), error);
}

gboolean
fsc_look_up_cuda (FscContext *context, const FscSamples *indices, const FscSamples *table,
                  FscSamples *grey, GError **error)
{
  fsc_cuda_enter (context);
  int packs = fsc_sample_layout_get_plane (&grey->layout) / Bytes::size;
  int blocks = fsc_divide_up (packs, THREADS * LOOK_UP_PACKS);

  look_up_kernel<<<blocks, THREADS, 0, fsc_cuda_stream ()>>> (
      (const Bytes *)indices->data, table->data, (Bytes *)grey->data, packs);
  return fsc_cuda_check (cudaGetLastError (), error);
}
