/* Histograms of codes. A block counts a band of rows, or the window of one cell of the loss map,
 * in shared memory; at the end each thread stands for one code. */
#include "gpu/analysis/launchers.h"
#include "gpu/runtime/runtime.cuh"

constexpr int THREADS = FSC_PATTERN_CODES;
constexpr int BAND_ROWS = 8;

static __global__ void
count_kernel (const guint8 *codes, FscSampleLayout layout, unsigned long long *histogram)
{
  __shared__ guint counts[FSC_PATTERN_CODES];
  int top = blockIdx.x * BAND_ROWS;

  counts[threadIdx.x] = 0;
  __syncthreads ();
  for (int y = top; y < min (top + BAND_ROWS, layout.height); y++)
    for (int x = threadIdx.x; x < layout.width; x += THREADS)
      atomicAdd (&counts[codes[y * layout.stride + x]], 1);
  __syncthreads ();
  if (counts[threadIdx.x])
    atomicAdd (&histogram[threadIdx.x], counts[threadIdx.x]);
}

gboolean
fsc_count_cuda (FscContext *context, const FscSamples *codes, FscCodeHistogram *histogram,
                GError **error)
{
  fsc_cuda_enter (context);
  FscDeviceArray<FscCodeHistogram> sums;

  if (!sums.upload (histogram, 1, error))
    return FALSE;
  count_kernel<<<fsc_divide_up (codes->layout.height, BAND_ROWS), THREADS, 0,
                 fsc_cuda_stream ()>>> (codes->data, codes->layout,
                                        (unsigned long long *)sums.data);
  return fsc_cuda_check (cudaGetLastError (), error) && sums.download (histogram, 1, error);
}

struct CodePair
{
  const guint8 *original[FSC_N_PATTERNS], *other[FSC_N_PATTERNS];
  FscSampleLayout layout;
};

static __global__ void
loss_kernel (CodePair pair, guint8 *loss, int loss_stride)
{
  __shared__ int surplus[FSC_N_PATTERNS][FSC_PATTERN_CODES], all_gaps;
  int column = blockIdx.x, row = blockIdx.y, gaps = 0;
  int left = fsc_loss_window_start (column), top = fsc_loss_window_start (row);
  int width = fsc_loss_window_end (column, pair.layout.width) - left;
  int area = width * (fsc_loss_window_end (row, pair.layout.height) - top);

  if (threadIdx.x == 0)
    all_gaps = 0;
  for (int pattern = 0; pattern < FSC_N_PATTERNS; pattern++)
    surplus[pattern][threadIdx.x] = 0;
  __syncthreads ();

  for (int i = threadIdx.x; i < area; i += THREADS)
    for (int pattern = 0; pattern < FSC_N_PATTERNS; pattern++)
      {
        int at = (top + i / width) * pair.layout.stride + left + i % width;

        atomicAdd (&surplus[pattern][pair.original[pattern][at]], 1);
        atomicSub (&surplus[pattern][pair.other[pattern][at]], 1);
      }
  __syncthreads ();

  for (int pattern = 0; pattern < FSC_N_PATTERNS; pattern++)
    gaps += abs (surplus[pattern][threadIdx.x]);
  atomicAdd (&all_gaps, gaps);
  __syncthreads ();
  if (threadIdx.x == 0)
    loss[row * loss_stride + column] = fsc_loss_from_gaps (all_gaps, area);
}

gboolean
fsc_map_loss_cuda (FscContext *context, FscSamples *const original[FSC_N_PATTERNS],
                   FscSamples *const other[FSC_N_PATTERNS], FscSamples *loss, GError **error)
{
  fsc_cuda_enter (context);
  CodePair pair = {};

  pair.layout = original[0]->layout;
  for (int pattern = 0; pattern < FSC_N_PATTERNS; pattern++)
    {
      pair.original[pattern] = original[pattern]->data;
      pair.other[pattern] = other[pattern]->data;
    }
  loss_kernel<<<dim3 (loss->layout.width, loss->layout.height), THREADS, 0, fsc_cuda_stream ()>>> (
      pair, loss->data, loss->layout.stride);
  return fsc_cuda_check (cudaGetLastError (), error);
}
