/* Large copies pass through page-locked buffers of our own, in parts: the host moves one part while
 * the bus moves the next. Left to the driver, the copies of all threads would queue for its buffer.
 */
#include "gpu/runtime/runtime.cuh"

namespace
{
constexpr gsize PART_BYTES = 512 << 10;
constexpr gsize LEAST_STAGED_BYTES = 64 << 10;

struct Stage
{
  guint8 *parts; /* two */
  cudaEvent_t moved[2];
};

/* Locking pages is slow, so stages are kept for whichever thread copies next. */
GAsyncQueue *
get_idle_stages ()
{
  return fsc_cuda_get_context ()->device->idle_stages;
}

Stage *
take_stage (GError **error)
{
  Stage stage = {};

  if (gpointer idle = g_async_queue_try_pop (get_idle_stages ()))
    return static_cast<Stage *> (idle);
  if (!fsc_cuda_check (cudaMallocHost (&stage.parts, 2 * PART_BYTES), error)
      || !fsc_cuda_check (cudaEventCreateWithFlags (&stage.moved[0], cudaEventDisableTiming), error)
      || !fsc_cuda_check (cudaEventCreateWithFlags (&stage.moved[1], cudaEventDisableTiming),
                          error))
    return nullptr;
  return new Stage (stage);
}

class Copy
{
public:
  Copy (gpointer destination, gconstpointer source, gsize bytes, Stage *own, GError **failure)
      : to (static_cast<guint8 *> (destination)), from (static_cast<const guint8 *> (source)),
        size (bytes), stage (own), error (failure)
  {
  }

  bool upload ()
  {
    for (gsize at = 0; at < size; at += PART_BYTES)
      {
        if (at >= 2 * PART_BYTES && !wait (at))
          return false;
        memcpy (get_part (at), from + at, get_length (at));
        if (!send (to + at, get_part (at), at))
          return false;
      }
    return true;
  }

  bool download ()
  {
    if (!send (get_part (0), from, 0))
      return false;
    for (gsize at = 0, next = PART_BYTES; at < size; at = next, next += PART_BYTES)
      {
        if ((next < size && !send (get_part (next), from + next, next)) || !wait (at))
          return false;
        memcpy (to + at, get_part (at), get_length (at));
      }
    return true;
  }

private:
  static int get_turn (gsize at) { return at / PART_BYTES % 2; }
  guint8 *get_part (gsize at) const { return stage->parts + get_turn (at) * PART_BYTES; }
  gsize get_length (gsize at) const { return MIN (PART_BYTES, size - at); }

  bool send (gpointer destination, gconstpointer source, gsize at)
  {
    return fsc_cuda_check (cudaMemcpyAsync (destination, source, get_length (at), cudaMemcpyDefault,
                                            fsc_cuda_stream ()),
                           error)
           && fsc_cuda_check (cudaEventRecord (stage->moved[get_turn (at)], fsc_cuda_stream ()),
                              error);
  }

  bool wait (gsize at)
  {
    return fsc_cuda_check (cudaEventSynchronize (stage->moved[get_turn (at)]), error);
  }

  guint8 *to;
  const guint8 *from;
  gsize size;
  Stage *stage;
  GError **error;
};

gboolean
copy (gpointer to, gconstpointer from, gsize size, bool (Copy::*direction) (), GError **error)
{
  cudaStream_t stream = fsc_cuda_stream ();

  if (size < LEAST_STAGED_BYTES)
    return fsc_cuda_check (cudaMemcpyAsync (to, from, size, cudaMemcpyDefault, stream), error)
           && fsc_cuda_finish (error);

  Stage *stage = take_stage (error);

  if (!stage)
    return FALSE;

  Copy job (to, from, size, stage, error);
  bool copied = (job.*direction) ();

  /* Even after a failure, nothing may be under way when the stage is handed on. */
  copied = fsc_cuda_finish (copied ? error : nullptr) && copied;
  g_async_queue_push_front (get_idle_stages (), stage);
  return copied;
}
}

void
fsc_cuda_free_stage (gpointer data)
{
  Stage *stage = static_cast<Stage *> (data);

  cudaFreeHost (stage->parts);
  cudaEventDestroy (stage->moved[0]);
  cudaEventDestroy (stage->moved[1]);
  delete stage;
}

gboolean
fsc_cuda_upload (gpointer memory, gconstpointer host, gsize size, GError **error)
{
  return copy (memory, host, size, &Copy::upload, error);
}

gboolean
fsc_cuda_download (gpointer host, gconstpointer memory, gsize size, GError **error)
{
  return copy (host, memory, size, &Copy::download, error);
}
