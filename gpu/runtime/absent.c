/* Stands for the device in a build without CUDA. */
#include "gpu/runtime/device.h"

#include "codec/base/error.h"

FscContext *
fsc_context_new_cuda (int ordinal, GError **error)
{
  fsc_fail (error, FSC_ERROR_DEVICE, "This build has no CUDA");
  return NULL;
}

const char *
fsc_cuda_get_device_name (FscContext *context)
{
  g_return_val_if_reached (NULL);
}

gsize
fsc_cuda_get_used_bytes (FscContext *context)
{
  g_return_val_if_reached (0);
}

gsize
fsc_cuda_take_peak_bytes (FscContext *context)
{
  g_return_val_if_reached (0);
}

void
fsc_cuda_limit_memory (FscContext *context, gsize bytes)
{
  g_return_if_reached ();
}

gboolean
fsc_cuda_measure_ceilings (FscContext *context, FscCeilings *ceilings, GError **error)
{
  g_return_val_if_reached (FALSE);
}
