/* The decision for the blocks of one level. Each level has a file, which sets the size of its
 * blocks and of its warps before it includes this. */
#pragma once

#include "codec/fractal/encode/partition.h"
#include "gpu/fractal/crew.cuh"
#include "gpu/fractal/quick-cost.cuh"

namespace
{
/* Subwarps that do the same each find their words in other banks. */
struct SubwarpMemory
{
  static constexpr int BANKS = 32, WORDS = sizeof (FscEncoderMemory) / 4;

  alignas (16) guint32 words[(WORDS + BANKS - 1) / BANKS * BANKS + FSC_WARP_SIZE % BANKS];
};

template <int LEVEL, int CREW>
__global__ void
__launch_bounds__ (FSC_FULL_WARP_SIZE *CREW, 1)
    decide_kernel (const __grid_constant__ FscBatch batch, FscDecisionLaunch launch, int warp_bytes)
{
  constexpr int WARPS_A_ROOT = (1 << 2 * (FSC_ROOT_LEVEL - LEVEL)) / FSC_SUBWARPS;
  auto memory = fsc_crew_get_memory<SubwarpMemory> (warp_bytes);
  int root = fsc_crew_get_warp () / WARPS_A_ROOT;

  if (root >= launch.roots)
    return;

  FscRootJob job = fsc_root_job_make (
      &batch, blockIdx.y, fsc_batch_get_sampled_root (&batch, blockIdx.y, launch.first + root),
      reinterpret_cast<FscBlockMemory *> (&memory[fsc_subwarp_index ()]), nullptr);

  job.deciding = TRUE;
  job.search = reinterpret_cast<FscMapSearch *> (&memory[FSC_SUBWARPS]);
  if (LEVEL <= FSC_MAX_MAP_LEVEL && job.plane->maps && fsc_full_warp_rank () == 0)
    job.search->level = 0;
  fsc_partition_try_block (
      &job, launch.blocks + (blockIdx.y * launch.roots + root) * FSC_ROOT_BLOCKS,
      fsc_crew_get_warp () % WARPS_A_ROOT * FSC_SUBWARPS + fsc_subwarp_index (), LEVEL);
}

/* A lone slice has too few blocks to fill the card with crews. */
template <int LEVEL, int CREW>
void
launch_level (const FscBatch *batch, FscDecisionLaunch launch)
{
  bool searches = false;

  for (int i = 0; i < batch->count; i++)
    searches |= LEVEL <= FSC_MAX_MAP_LEVEL && batch->planes[i].maps;
  fsc_crews_launch (decide_kernel<LEVEL, CREW>,
                    launch.roots * fsc_partition_count_blocks (LEVEL) / FSC_SUBWARPS, batch->count,
                    batch->lone ? 1 : CREW,
                    FSC_SUBWARPS * sizeof (SubwarpMemory) + (searches ? sizeof (FscMapSearch) : 0),
                    *batch, launch);
}
}
