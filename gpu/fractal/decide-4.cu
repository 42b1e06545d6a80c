/* The decision for blocks of 4x4: a warp takes the quarters of two parents. */
#define FSC_LARGEST_LEAF 4
#define FSC_WARP_SIZE 4
#include "gpu/fractal/decide.cuh"

void
fsc_fractal_cuda_decide_4 (const FscBatch *batch, FscDecisionLaunch launch)
{
  launch_level<2, 16> (batch, launch);
}
