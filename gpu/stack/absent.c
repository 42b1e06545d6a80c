/* Stands in for the kernels in a build without CUDA. */
#include "codec/base/error.h"
#include "gpu/stack/kernels.h"

gboolean
fsc_stack_cuda_time_decode (const FscStackGroup *group, int slice, int side, FscPicture *picture,
                            double *milliseconds, GError **error)
{
  return fsc_fail (error, FSC_ERROR_DEVICE, "This build has no CUDA");
}
