#include "gpu/runtime/device.h"

const FscFractalOps *fsc_fractal_get_ops_cuda (void);

extern const FscSearchOps fsc_search_ops_cuda;
extern const FscV1OperatorOps fsc_v1_operator_ops_cuda;
extern const FscZoomOps fsc_zoom_ops_cuda;
extern const FscAnalysisOps fsc_analysis_ops_cuda;
extern const FscBoundedOps fsc_bounded_ops_cuda;
extern const FscStackOps fsc_stack_ops_cuda;

const FscBackend fsc_backend_cuda = {
  .name = "cuda",
  .memory = &fsc_memory_ops_cuda,
  .search = &fsc_search_ops_cuda,
  .get_fractal = fsc_fractal_get_ops_cuda,
  .version_1 = &fsc_v1_operator_ops_cuda,
  .zoom = &fsc_zoom_ops_cuda,
  .analysis = &fsc_analysis_ops_cuda,
  .stack = &fsc_stack_ops_cuda,
  .bounded = &fsc_bounded_ops_cuda,
};
