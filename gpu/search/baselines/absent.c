/* Stands for the baselines in a build without CUDA, where there is no device to ask them of. */
#include "gpu/search/baselines/baselines.h"

gboolean
fsc_kernel_time (FscContext *context, FscKernel kernel, int block_side, const FscSearch *search,
                 double *milliseconds, GError **error)
{
  g_return_val_if_reached (FALSE);
}
