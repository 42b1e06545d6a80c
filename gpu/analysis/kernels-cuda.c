#include "gpu/analysis/launchers.h"

const FscAnalysisOps fsc_analysis_ops_cuda = {
  .luma = fsc_luma_cuda,
  .look_up = fsc_look_up_cuda,
  .pattern = fsc_pattern_cuda,
  .count = fsc_count_cuda,
  .map_loss = fsc_map_loss_cuda,
};
