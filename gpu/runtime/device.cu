#include "gpu/runtime/runtime.cuh"

#include "codec/base/error.h"

#include <atomic>

namespace
{
/* Freed memory that the pool keeps for the next job. */
constexpr guint64 POOL_RESERVE_BYTES = 512 << 20;

int chosen_device = -1;
cudaDeviceProp properties;
cudaMemPool_t pool;
std::atomic<gsize> limit_bytes;

gboolean
open_device (int device, GError **error)
{
  int driver = 0, count = 0;
  guint64 reserve = POOL_RESERVE_BYTES;

  if (cudaDriverGetVersion (&driver) != cudaSuccess || driver == 0)
    return fsc_fail (error, FSC_ERROR_DEVICE, "No NVIDIA driver is installed");
  if (!fsc_cuda_check (cudaGetDeviceCount (&count), error))
    return FALSE;
  if (device < 0 || device >= count)
    return fsc_fail (error, FSC_ERROR_DEVICE, "There is no CUDA device %d: this machine has %d",
                     device, count);
  if (!fsc_cuda_check (cudaGetDeviceProperties (&properties, device), error))
    return FALSE;
  if (properties.major * 10 + properties.minor < 75)
    return fsc_fail (error, FSC_ERROR_DEVICE, "The %s is older than compute capability 7.5",
                     properties.name);
  return fsc_cuda_check (cudaSetDevice (device), error)
         && fsc_cuda_check (cudaDeviceGetDefaultMemPool (&pool, device), error)
         && fsc_cuda_check (
             cudaMemPoolSetAttribute (pool, cudaMemPoolAttrReleaseThreshold, &reserve), error);
}

gsize
read_pool (cudaMemPoolAttr attribute)
{
  guint64 bytes = 0;

  cudaMemPoolGetAttribute (pool, attribute, &bytes);
  return bytes;
}

gpointer
allocate (gsize size, GError **error)
{
  void *memory = nullptr;
  cudaError_t status = limit_bytes > 0 && fsc_cuda_get_used_bytes () + size > limit_bytes
                           ? cudaErrorMemoryAllocation
                           : cudaMallocAsync (&memory, MAX (size, 1), fsc_cuda_stream ());

  return fsc_cuda_check (status, error) ? memory : nullptr;
}

void
release (gpointer memory)
{
  if (memory)
    fsc_cuda_check (cudaFreeAsync (memory, fsc_cuda_stream ()), nullptr);
}
}

const FscMemoryOps fsc_memory_ops_cuda
    = { TRUE, allocate, release, fsc_cuda_upload, fsc_cuda_download };

gboolean
fsc_cuda_check (cudaError_t status, GError **error)
{
  if (status == cudaSuccess)
    return TRUE;
  cudaGetLastError ();
  return fsc_fail (error,
                   status == cudaErrorMemoryAllocation ? FSC_ERROR_DEVICE_MEMORY : FSC_ERROR_DEVICE,
                   "CUDA: %s", cudaGetErrorString (status));
}

cudaStream_t
fsc_cuda_stream (void)
{
  thread_local bool bound = false;

  if (!bound)
    bound = cudaSetDevice (chosen_device) == cudaSuccess;
  return cudaStreamPerThread;
}

gboolean
fsc_cuda_finish (GError **error)
{
  return fsc_cuda_check (cudaGetLastError (), error)
         && fsc_cuda_check (cudaStreamSynchronize (fsc_cuda_stream ()), error);
}

const FscBackend *
fsc_cuda_start (int device, GError **error)
{
  static GMutex mutex;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  if (chosen_device < 0 && open_device (device, error))
    chosen_device = device;
  return chosen_device < 0 ? nullptr : &fsc_backend_cuda;
}

const char *
fsc_cuda_get_device_name (void)
{
  return properties.name;
}

int
fsc_cuda_count_multiprocessors (void)
{
  return properties.multiProcessorCount;
}

gsize
fsc_cuda_get_used_bytes (void)
{
  fsc_cuda_stream ();
  cudaDeviceSynchronize ();
  return read_pool (cudaMemPoolAttrUsedMemCurrent);
}

gsize
fsc_cuda_take_peak_bytes (void)
{
  guint64 peak = read_pool (cudaMemPoolAttrUsedMemHigh), none = 0;

  cudaMemPoolSetAttribute (pool, cudaMemPoolAttrUsedMemHigh, &none);
  return peak;
}

void
fsc_cuda_limit_memory (gsize bytes)
{
  limit_bytes = bytes;
}

/* A failure here shows in stop (). */
FscStopwatch::FscStopwatch ()
{
  fsc_cuda_stream ();
  cudaEventCreate (&started);
  cudaEventCreate (&stopped);
}

FscStopwatch::~FscStopwatch ()
{
  cudaEventDestroy (started);
  cudaEventDestroy (stopped);
}

void
FscStopwatch::start ()
{
  cudaEventRecord (started, fsc_cuda_stream ());
}

bool
FscStopwatch::stop (double *milliseconds, GError **error)
{
  float elapsed = 0;
  bool timed = fsc_cuda_check (cudaEventRecord (stopped, fsc_cuda_stream ()), error)
               && fsc_cuda_finish (error)
               && fsc_cuda_check (cudaEventElapsedTime (&elapsed, started, stopped), error);

  *milliseconds = elapsed;
  return timed;
}
