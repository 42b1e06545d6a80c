/* Roots that need their neighbours. A warp takes a row of a tile's roots, and stays two roots
 * behind the row above. Rows are handed out by ticket, the top ones of all tiles first, so a warp
 * only ever waits for one that has started. It takes tickets until its launch has none left. */
#pragma once

#include "gpu/fractal/crew.cuh"

/* A launch takes no more roots than this, so that it ends soon. */
constexpr int FSC_WAVEFRONT_ROOTS = 32768;

/* The tickets of one launch. */
struct FscWavefront
{
  int first, end;
  int *counters; /* the tickets taken, and then how many roots each ticket's row has done */
};

/* How a kernel is launched. */
struct FscWavefrontWarps
{
  int crew;
  int tickets; /* for each: 2 delay nothing, as half of a tile is done before the rest can start */
  gsize bytes;
};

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

template <typename MakeRoot>
__device__ __forceinline__ void
fsc_wavefront_run (const FscBatch &batch, FscWavefront front, MakeRoot make_root)
{
  guint32 *taken = reinterpret_cast<guint32 *> (front.counters);

#pragma unroll 1
  for (int ticket; (ticket = front.first + fsc_warp_reserve (taken, 1)) < front.end;)
    fsc_wavefront_run_row (batch, front.counters, ticket, make_root);
}

inline gboolean
fsc_wavefront_launch (void (*kernel) (FscBatch, FscWavefront, int), const FscBatch *batch,
                      FscWavefrontWarps warps, const FscProgress *progress, GError **error)
{
  int tickets = fsc_wavefront_count_tickets (batch);
  int at_once = FSC_WAVEFRONT_ROOTS / batch->tile;
  FscDeviceArray<int> counters;

  if (!counters.allocate (1 + tickets, error))
    return FALSE;
  for (int first = 0; first < tickets; first += at_once)
    {
      FscWavefront front = { first, MIN (first + at_once, tickets), counters.data };

      if (!fsc_cuda_check (cudaMemsetAsync (counters.data, 0,
                                            (first ? 1 : 1 + tickets) * sizeof (int),
                                            fsc_cuda_stream ()),
                           error)
          || (progress && !(fsc_cuda_finish (error) && fsc_progress_check (progress, error))))
        return FALSE;
      fsc_crews_launch (kernel, fsc_divide_up (front.end - first, warps.tickets), 1, warps.crew,
                        warps.bytes, *batch, front);
    }
  return fsc_cuda_check (cudaGetLastError (), error);
}
