/* The decision for blocks of 32x32: a warp takes one. */
#define FSC_LARGEST_LEAF 32
#define FSC_WARP_SIZE 32
#include "gpu/fractal/decide.cuh"

void
fsc_fractal_cuda_decide_32 (const FscBatch *batch, FscDecisionLaunch launch)
{
  launch_level<5, 11> (batch, launch);
}
