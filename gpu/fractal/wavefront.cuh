/* Roots that need their neighbours. A warp takes a row of roots, and stays two roots behind the row
 * above. Rows are handed out by ticket, from the top, so a warp only ever waits for one that has
 * started. */
#pragma once

#include "codec/fractal/decode/root.h"
#include "gpu/fractal/launchers.cuh"

/* A launch takes no more rows than this, so that it ends soon. */
constexpr int FSC_WAVEFRONT_ROWS = 192;

struct FscWavefront
{
  int first_row;
  int *counters; /* the next ticket, and then how many roots each ticket's row has done */
};

template <typename MakeRoot>
__device__ __forceinline__ void
fsc_wavefront_run (const FscBatch &batch, FscWavefront wavefront, MakeRoot make_root)
{
  int ticket = fsc_warp_reserve (reinterpret_cast<guint32 *> (wavefront.counters), 1);
  int row = wavefront.first_row + ticket / batch.count;
  volatile int *done = wavefront.counters + 1 + ticket;

#pragma unroll 1
  for (int column = 0; column < batch.columns; column++)
    {
      FscRootJob job
          = fsc_root_job_make (&batch, ticket % batch.count, row * batch.columns + column, nullptr);

      while (ticket >= batch.count && done[-batch.count] < MIN (column + 2, batch.columns))
        __nanosleep (1000);
      __syncwarp ();
      __threadfence ();
      make_root (&job);
      __threadfence ();
      __syncwarp ();
      FSC_ONCE *done = column + 1;
    }
}

inline gboolean
fsc_wavefront_launch (void (*kernel) (FscBatch, FscWavefront), const FscBatch *batch,
                      gsize shared_bytes, const FscProgress *progress, GError **error)
{
  for (int row = 0; row < batch->rows; row += FSC_WAVEFRONT_ROWS)
    {
      int blocks = MIN (batch->rows - row, FSC_WAVEFRONT_ROWS) * batch->count;
      FscDeviceArray<int> counters;

      if (!counters.allocate (1 + blocks, error)
          || !fsc_cuda_check (
              cudaMemsetAsync (counters.data, 0, (1 + blocks) * sizeof (int), fsc_cuda_stream ()),
              error))
        return FALSE;
      kernel<<<blocks, FSC_WARP_SIZE, shared_bytes, fsc_cuda_stream ()>>> (*batch,
                                                                           { row, counters.data });
      if (!fsc_cuda_check (cudaGetLastError (), error) || !fsc_progress_check (progress, error))
        return FALSE;
    }
  return TRUE;
}
