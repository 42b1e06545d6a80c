/* The decision below a root. */
#define FSC_LARGEST_LEAF (FSC_ROOT_SIZE / 2)
#include "gpu/fractal/decide.cuh"

namespace
{
/* As many as a multiprocessor's shared memory holds, which limits the registers to match. */
constexpr int RESIDENT_WARPS = 16;

__global__ void
__launch_bounds__ (FSC_WARP_SIZE, RESIDENT_WARPS)
    partition_kernel (const __grid_constant__ FscBatch batch, FscDecisionLaunch launch)
{
  fsc_decide_partition (fsc_decision_share_job (batch, launch), fsc_decision_get_whole (launch));
}
}

void
fsc_fractal_cuda_partition (const FscBatch *batch, FscDecisionLaunch launch)
{
  partition_kernel<<<launch.grid, FSC_WARP_SIZE, fsc_encoder_count_memory_bytes (batch),
                     fsc_cuda_stream ()>>> (*batch, launch);
}
