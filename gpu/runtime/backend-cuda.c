#include "gpu/runtime/device.h"

#define PART __attribute__ ((weak))
extern PART const FscSearchOps fsc_search_ops_cuda;
extern PART const FscOperatorOps fsc_operator_ops_cuda;
extern PART const FscZoomOps fsc_zoom_ops_cuda;
extern PART const FscAnalysisOps fsc_analysis_ops_cuda;
extern PART const FscStackOps fsc_stack_ops_cuda;

const FscBackend fsc_backend_cuda = {
  .name = "cuda",
  .for_each = fsc_parallel_for,
  .memory = &fsc_memory_ops_cuda,
  .search = &fsc_search_ops_cuda,
  .fractal = &fsc_operator_ops_cuda,
  .zoom = &fsc_zoom_ops_cuda,
  .analysis = &fsc_analysis_ops_cuda,
  .stack = &fsc_stack_ops_cuda,
};
