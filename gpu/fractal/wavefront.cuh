/* Roots that need their neighbours. A warp takes a row of a tile's roots, and stays two roots
 * behind the row above. Rows are handed out by ticket, the top ones of all tiles first, so a warp
 * only ever waits for one that has started. The upper half of a tile is done by the time that its
 * lower half can start, so each warp takes two tickets. */
#pragma once

#include "gpu/fractal/launchers.cuh"

/* A launch takes no more roots than this, so that it ends soon. */
constexpr int FSC_WAVEFRONT_ROOTS = 32768;

constexpr int FSC_WAVEFRONT_TICKETS = 2;

FSC_INLINE int
fsc_wavefront_count_tickets (const FscBatch *batch)
{
  return batch->count * fsc_batch_count_tiles (batch) * MIN (batch->rows, batch->tile);
}

template <typename MakeRoot>
__device__ __forceinline__ void
fsc_wavefront_run_row (const FscBatch &batch, int *counters, int ticket, MakeRoot make_root)
{
  int tiles = batch.count * fsc_batch_count_tiles (&batch), tile = ticket % tiles / batch.count;
  volatile int *done = counters + 1 + ticket;

#pragma unroll 1
  for (int column = 0; column < batch.tile; column++)
    {
      int root = fsc_batch_get_tiled_root (&batch, tile, column, ticket / tiles);

      if (root < 0)
        break;
      while (ticket >= tiles && done[-tiles] < MIN (column + 2, batch.tile))
        __nanosleep (500);
      __syncwarp ();
      __threadfence ();
      make_root (ticket % batch.count, root);
      __threadfence ();
      __syncwarp ();
      FSC_ONCE *done = column + 1;
    }
  FSC_ONCE *done = batch.tile;
}

/* `counters` holds the next ticket, and then how many roots each ticket's row has done. */
template <typename MakeRoot>
__device__ __forceinline__ void
fsc_wavefront_run (const FscBatch &batch, int *counters, MakeRoot make_root)
{
#pragma unroll 1
  for (int i = 0; i < FSC_WAVEFRONT_TICKETS; i++)
    {
      int ticket = fsc_warp_reserve (reinterpret_cast<guint32 *> (counters), 1);

      if (ticket < fsc_wavefront_count_tickets (&batch))
        fsc_wavefront_run_row (batch, counters, ticket, make_root);
    }
}

inline gboolean
fsc_wavefront_launch (void (*kernel) (FscBatch, int *), const FscBatch *batch, gsize shared_bytes,
                      const FscProgress *progress, GError **error)
{
  int tickets = fsc_wavefront_count_tickets (batch);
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
      kernel<<<fsc_divide_up (MIN (tickets - first, at_once), FSC_WAVEFRONT_TICKETS), FSC_WARP_SIZE,
               shared_bytes, fsc_cuda_stream ()>>> (*batch, counters.data);
    }
  return fsc_cuda_check (cudaGetLastError (), error);
}
