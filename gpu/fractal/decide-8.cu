/* The decision for blocks of 8x8: a warp takes the quarters of one parent. */
#define FSC_LARGEST_LEAF 8
#define FSC_WARP_SIZE 8
#include "gpu/fractal/decide.cuh"

void
fsc_fractal_cuda_decide_8 (const FscBatch *batch, FscDecisionLaunch launch)
{
  launch_level<3, 16> (batch, launch);
}
