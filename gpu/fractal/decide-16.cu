/* The decision for blocks of 16x16: a warp takes one. */
#define FSC_LARGEST_LEAF 16
#define FSC_WARP_SIZE 32
#include "gpu/fractal/decide.cuh"

void
fsc_fractal_cuda_decide_16 (const FscBatch *batch, FscDecisionLaunch launch)
{
  launch_level<4, 16> (batch, launch);
}
