/* What every kernel's launcher needs. Each host thread works on a stream of its own, so that jobs
 * overlap, and waits for that stream before it hands a result to another thread. */
#pragma once

#include "codec/base/portable.h"
#include "gpu/runtime/device.h"

#include <atomic>
#include <cuda_runtime.h>

/* Turns a failed call into FSC_ERROR_DEVICE or FSC_ERROR_DEVICE_MEMORY, and clears it. */
gboolean fsc_cuda_check (cudaError_t status, GError **error);

/* Jobs of several threads that share their launches. */
struct FscLaunchQueue
{
  GMutex lock;
  GCond turn_ended;
  GQueue jobs;
  bool busy; /* a thread is launching for them */
};

struct FscDevice
{
  int ordinal;
  cudaDeviceProp properties;
  cudaMemPool_t pool;
  std::atomic<gsize> limit_bytes;
  GAsyncQueue *idle_stages; /* page-locked buffers for copies */
  FscLaunchQueue bounded_jobs;
};

/* Every entry from C starts with this. CUDA keeps a current device for each thread, and the calls
 * below work on that device's context. */
void fsc_cuda_enter (FscContext *context);
FscContext *fsc_cuda_get_context (void);

/* The calling thread's stream. */
cudaStream_t fsc_cuda_stream (void);

/* Checks the launches so far, and waits for the calling thread's stream. */
gboolean fsc_cuda_finish (GError **error);

/* Copies that are complete when they return. */
gboolean fsc_cuda_upload (gpointer memory, gconstpointer host, gsize size, GError **error);
gboolean fsc_cuda_download (gpointer host, gconstpointer memory, gsize size, GError **error);

void fsc_cuda_free_stage (gpointer stage);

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
  ~FscDeviceArray () { fsc_context_release (fsc_cuda_get_context (), data); }

  bool allocate (gsize count, GError **error)
  {
    fsc_context_release (fsc_cuda_get_context (), data);
    data = static_cast<T *> (
        fsc_context_allocate (fsc_cuda_get_context (), count * sizeof (T), error));
    return data != nullptr;
  }

  /* Allocates, and fills from the host. */
  bool upload (const T *host, gsize count, GError **error)
  {
    return allocate (count, error) && fsc_cuda_upload (data, host, count * sizeof (T), error);
  }

  bool download (T *host, gsize count, GError **error) const
  {
    return fsc_cuda_download (host, data, count * sizeof (T), error);
  }

  T *data = nullptr;
};
