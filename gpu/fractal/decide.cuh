/* The decision for the blocks of one level. Each level has a file, which sets the size of its
 * blocks and of its warps before it includes this. */
#pragma once

#include "codec/fractal/encode/partition.h"
#include "gpu/fractal/launchers.cuh"

namespace
{
/* Subwarps that do the same each find their words in other banks. */
struct SubwarpMemory
{
  static constexpr int BANKS = 32, WORDS = sizeof (FscEncoderMemory) / 4;

  alignas (16) guint32 words[(WORDS + BANKS - 1) / BANKS * BANKS + FSC_WARP_SIZE % BANKS];
};

template <int LEVEL, int RESIDENT_WARPS>
__global__ void
__launch_bounds__ (FSC_FULL_WARP_SIZE, RESIDENT_WARPS)
    decide_kernel (const __grid_constant__ FscBatch batch, FscDecisionLaunch launch)
{
  __shared__ SubwarpMemory memory[FSC_SUBWARPS];
  FscRootJob job = fsc_root_job_make (
      &batch, blockIdx.z,
      fsc_batch_get_sampled_root (&batch, blockIdx.z, launch.first + blockIdx.y),
      reinterpret_cast<FscBlockMemory *> (&memory[fsc_subwarp_index ()]), nullptr);

  job.deciding = TRUE;
  job.search = fsc_fractal_cuda_get_search ();
  if (LEVEL <= FSC_MAX_MAP_LEVEL && job.plane->maps && fsc_full_warp_rank () == 0)
    job.search->level = 0;
  fsc_partition_try_block (
      &job, launch.blocks + (blockIdx.z * launch.roots + blockIdx.y) * FSC_ROOT_BLOCKS,
      blockIdx.x * FSC_SUBWARPS + fsc_subwarp_index (), LEVEL);
}

/* RESIDENT_WARPS on a multiprocessor limits the registers. */
template <int LEVEL, int RESIDENT_WARPS>
void
launch_level (const FscBatch *batch, FscDecisionLaunch launch)
{
  dim3 grid (fsc_partition_count_blocks (LEVEL) / FSC_SUBWARPS, launch.roots, batch->count);
  bool searches = false;

  for (int i = 0; i < batch->count; i++)
    searches |= LEVEL <= FSC_MAX_MAP_LEVEL && batch->planes[i].maps;
  decide_kernel<LEVEL, RESIDENT_WARPS>
      <<<grid, FSC_FULL_WARP_SIZE, searches ? sizeof (FscMapSearch) : 0, fsc_cuda_stream ()>>> (
          *batch, launch);
}
}
