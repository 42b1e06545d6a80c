/* Roots that need their neighbours. A warp takes a row of a tile's roots, and stays two roots
 * behind the row above. Rows are handed out by ticket, the top ones of all tiles first, so a warp
 * only ever waits for one that has started. */
#pragma once

#include "gpu/fractal/launchers.cuh"

/* A launch takes no more roots than this, so that it ends soon. */
constexpr int FSC_WAVEFRONT_ROOTS = 32768;

/* `counters` holds the next ticket, and then how many roots each ticket's row has done. */
template <typename MakeRoot>
__device__ __forceinline__ void
fsc_wavefront_run (const FscBatch &batch, int *counters, MakeRoot make_root)
{
  int ticket = fsc_warp_reserve (reinterpret_cast<guint32 *> (counters), 1);
  int tiles = batch.count * fsc_batch_count_tiles (&batch), tile = ticket % tiles / batch.count;
  volatile int *done = counters + 1 + ticket;

#pragma unroll 1
  for (int column = 0; column < batch.tile; column++)
    {
      int root = fsc_batch_get_tiled_root (&batch, tile, column, ticket / tiles);

      if (root < 0)
        break;

      const FscRootJob *job = fsc_fractal_cuda_share_job (batch, ticket % batch.count, root);

      while (ticket >= tiles && done[-tiles] < MIN (column + 2, batch.tile))
        __nanosleep (1000);
      __syncwarp ();
      __threadfence ();
      make_root (job);
      __threadfence ();
      __syncwarp ();
      FSC_ONCE *done = column + 1;
    }
  FSC_ONCE *done = batch.tile;
}

inline gboolean
fsc_wavefront_launch (void (*kernel) (FscBatch, int *), const FscBatch *batch, gsize shared_bytes,
                      const FscProgress *progress, GError **error)
{
  int tickets = batch->count * fsc_batch_count_tiles (batch) * MIN (batch->rows, batch->tile);
  int at_once = FSC_WAVEFRONT_ROOTS / batch->tile;
  FscDeviceArray<int> counters;

  if (!counters.allocate (1 + tickets, error)
      || !fsc_cuda_check (
          cudaMemsetAsync (counters.data, 0, (1 + tickets) * sizeof (int), fsc_cuda_stream ()),
          error))
    return FALSE;
  for (int first = 0; first < tickets; first += at_once)
    {
      if (progress && !(fsc_cuda_finish (error) && fsc_progress_check (progress, error)))
        return FALSE;
      kernel<<<MIN (tickets - first, at_once), FSC_WARP_SIZE, shared_bytes, fsc_cuda_stream ()>>> (
          *batch, counters.data);
    }
  return fsc_cuda_check (cudaGetLastError (), error);
}
