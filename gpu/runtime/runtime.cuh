/* What every kernel's launcher needs. Each host thread works on a stream of its own, so that jobs
 * overlap, and waits for that stream before it hands a result to another thread. */
#pragma once

#include "codec/base/portable.h"
#include "gpu/runtime/device.h"

#include <cuda_runtime.h>

/* Turns a failed call into FSC_ERROR_DEVICE or FSC_ERROR_DEVICE_MEMORY, and clears it. */
gboolean fsc_cuda_check (cudaError_t status, GError **error);

/* The calling thread's stream; also makes the chosen device current on this thread. */
cudaStream_t fsc_cuda_stream (void);

/* Checks the launches so far, and waits for the calling thread's stream. */
gboolean fsc_cuda_finish (GError **error);

/* The copies of fsc_memory_ops_cuda. */
gboolean fsc_cuda_upload (gpointer memory, gconstpointer host, gsize size, GError **error);
gboolean fsc_cuda_download (gpointer host, gconstpointer memory, gsize size, GError **error);

int fsc_cuda_count_multiprocessors (void);

/* The next multiple of `unit`, for a value that is not negative. */
FSC_INLINE int
fsc_round_up (int value, int unit)
{
  return fsc_divide_up (value, unit) * unit;
}

/* Times work in the calling thread's stream by the device's own clock. */
class FscStopwatch
{
public:
  FscStopwatch ();
  FscStopwatch (const FscStopwatch &) = delete;
  ~FscStopwatch ();

  void start ();

  /* Waits for the work since the start. */
  bool stop (double *milliseconds, GError **error);

private:
  cudaEvent_t started = nullptr, stopped = nullptr;
};

/* Device memory for the length of a scope, from a pool, in the order of this thread's stream. */
template <typename T> class FscDeviceArray
{
public:
  FscDeviceArray () = default;
  FscDeviceArray (const FscDeviceArray &) = delete;
  FscDeviceArray &operator= (const FscDeviceArray &) = delete;
  ~FscDeviceArray () { fsc_memory_ops_cuda.release (data); }

  bool allocate (gsize count, GError **error)
  {
    fsc_memory_ops_cuda.release (data);
    data = static_cast<T *> (fsc_memory_ops_cuda.allocate (count * sizeof (T), error));
    return data != nullptr;
  }

  /* Allocates, and fills from the host. */
  bool upload (const T *host, gsize count, GError **error)
  {
    return allocate (count, error)
           && fsc_memory_ops_cuda.upload (data, host, count * sizeof (T), error);
  }

  bool download (T *host, gsize count, GError **error) const
  {
    return fsc_memory_ops_cuda.download (host, data, count * sizeof (T), error);
  }

  T *data = nullptr;
};
