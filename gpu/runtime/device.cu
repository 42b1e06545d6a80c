#include "gpu/runtime/runtime.cuh"

#include "codec/base/error.h"
#include "codec/host/backends.h"

namespace
{
/* Freed memory that the pool keeps for the next job. */
constexpr guint64 POOL_RESERVE_BYTES = 3ULL << 30;

thread_local FscContext *current;

gboolean
open_device (FscDevice *device, GError **error)
{
  cudaDeviceProp &properties = device->properties;
  cudaMemPoolProps pool = {};
  int driver = 0, count = 0;
  guint64 reserve = POOL_RESERVE_BYTES;

  if (cudaDriverGetVersion (&driver) != cudaSuccess || driver == 0)
    return fsc_fail (error, FSC_ERROR_DEVICE, "No NVIDIA driver is installed");
  if (!fsc_cuda_check (cudaGetDeviceCount (&count), error))
    return FALSE;
  if (device->ordinal < 0 || device->ordinal >= count)
    return fsc_fail (error, FSC_ERROR_DEVICE, "There is no CUDA device %d: this machine has %d",
                     device->ordinal, count);
  if (!fsc_cuda_check (cudaGetDeviceProperties (&properties, device->ordinal), error))
    return FALSE;
  if (properties.major * 10 + properties.minor < 75)
    return fsc_fail (error, FSC_ERROR_DEVICE, "The %s is older than compute capability 7.5",
                     properties.name);
  pool.allocType = cudaMemAllocationTypePinned;
  pool.location = { cudaMemLocationTypeDevice, device->ordinal };

  /* More threads may wait for the card than there are cores. */
  return fsc_cuda_check (cudaSetDevice (device->ordinal), error)
         && fsc_cuda_check (cudaSetDeviceFlags (cudaDeviceScheduleYield), error)
         && fsc_cuda_check (cudaFree (nullptr), error)
         && fsc_cuda_check (cudaMemPoolCreate (&device->pool, &pool), error)
         && fsc_cuda_check (
             cudaMemPoolSetAttribute (device->pool, cudaMemPoolAttrReleaseThreshold, &reserve),
             error);
}

void
close_device (gpointer data)
{
  FscDevice *device = static_cast<FscDevice *> (data);

  g_async_queue_unref (device->idle_stages);
  if (device->pool)
    cudaMemPoolDestroy (device->pool);
  delete device;
}

gsize
read_pool (FscContext *context, cudaMemPoolAttr attribute)
{
  guint64 bytes = 0;

  cudaMemPoolGetAttribute (context->device->pool, attribute, &bytes);
  return bytes;
}

gpointer
allocate (FscContext *context, gsize size, GError **error)
{
  FscDevice *device = context->device;
  void *memory = nullptr;

  fsc_cuda_enter (context);

  cudaError_t status
      = device->limit_bytes > 0 && fsc_cuda_get_used_bytes (context) + size > device->limit_bytes
            ? cudaErrorMemoryAllocation
            : cudaMallocFromPoolAsync (&memory, MAX (size, 1), device->pool, fsc_cuda_stream ());

  return fsc_cuda_check (status, error) ? memory : nullptr;
}

void
release (FscContext *context, gpointer memory)
{
  fsc_cuda_enter (context);
  fsc_cuda_check (cudaFreeAsync (memory, fsc_cuda_stream ()), nullptr);
}

gboolean
upload (FscContext *context, gpointer memory, gconstpointer host, gsize size, GError **error)
{
  fsc_cuda_enter (context);
  return fsc_cuda_upload (memory, host, size, error);
}

gboolean
download (FscContext *context, gpointer host, gconstpointer memory, gsize size, GError **error)
{
  fsc_cuda_enter (context);
  return fsc_cuda_download (host, memory, size, error);
}
}

const FscMemoryOps fsc_memory_ops_cuda = { allocate, release, upload, download };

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

void
fsc_cuda_enter (FscContext *context)
{
  current = context;
  cudaSetDevice (context->device->ordinal);
}

FscContext *
fsc_cuda_get_context (void)
{
  return current;
}

cudaStream_t
fsc_cuda_stream (void)
{
  return cudaStreamPerThread;
}

gboolean
fsc_cuda_finish (GError **error)
{
  return fsc_cuda_check (cudaGetLastError (), error)
         && fsc_cuda_check (cudaStreamSynchronize (fsc_cuda_stream ()), error);
}

FscContext *
fsc_context_new_cuda (int ordinal, GError **error)
{
  FscDevice *device = new FscDevice ();

  device->ordinal = ordinal;
  device->idle_stages = g_async_queue_new_full (fsc_cuda_free_stage);
  if (open_device (device, error))
    return fsc_context_new_on_device (&fsc_backend_cuda, fsc_context_new_cpu (), device,
                                      close_device);
  close_device (device);
  return nullptr;
}

const char *
fsc_cuda_get_device_name (FscContext *context)
{
  return context->device->properties.name;
}

int
fsc_cuda_count_multiprocessors (void)
{
  return current->device->properties.multiProcessorCount;
}

gsize
fsc_cuda_get_used_bytes (FscContext *context)
{
  fsc_cuda_enter (context);
  cudaDeviceSynchronize ();
  return read_pool (context, cudaMemPoolAttrUsedMemCurrent);
}

gsize
fsc_cuda_take_peak_bytes (FscContext *context)
{
  guint64 peak = read_pool (context, cudaMemPoolAttrUsedMemHigh), none = 0;

  cudaMemPoolSetAttribute (context->device->pool, cudaMemPoolAttrUsedMemHigh, &none);
  return peak;
}

void
fsc_cuda_limit_memory (FscContext *context, gsize bytes)
{
  context->device->limit_bytes = bytes;
}

/* A failure here shows in stop (). */
FscStopwatch::FscStopwatch ()
{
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
