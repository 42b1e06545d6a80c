/* The decision has two kernels, because the blocks below a root need half the shared memory. */
#pragma once

#include "codec/fractal/encode/decide.h"
#include "gpu/fractal/launchers.cuh"

/* A launch's sampled roots, from `first` on, and each as one leaf. */
struct FscDecisionLaunch
{
  dim3 grid;
  int first;
  FscChoice *wholes;
};

static __device__ __forceinline__ const FscRootJob *
fsc_decision_share_job (const FscBatch &batch, FscDecisionLaunch launch)
{
  return fsc_fractal_cuda_share_job (
      batch, blockIdx.y,
      fsc_batch_get_sampled_root (&batch, blockIdx.y, launch.first + blockIdx.x));
}

static __device__ __forceinline__ FscChoice *
fsc_decision_get_whole (FscDecisionLaunch launch)
{
  return launch.wholes + blockIdx.y * gridDim.x + blockIdx.x;
}

void fsc_fractal_cuda_partition (const FscBatch *batch, FscDecisionLaunch launch);
