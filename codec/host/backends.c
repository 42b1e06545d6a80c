#include "codec/host/backends.h"

#include "codec/analysis/kernels.h"
#include "codec/bounded/job.h"
#include "codec/fractal/operator.h"
#include "codec/search/search.h"
#include "codec/stack/ops.h"
#include "codec/zoom/ops.h"

const FscBackend fsc_backend_reference = {
  .name = "reference",
  .memory = &fsc_memory_ops_host,
  .search = &fsc_search_ops_reference,
  .fractal = &fsc_operator_ops_host,
  .zoom = &fsc_zoom_ops_reference,
  .analysis = &fsc_analysis_ops_reference,
  .stack = &fsc_stack_ops_reference,
  .bounded = &fsc_bounded_ops_host,
};

const FscBackend fsc_backend_cpu = {
  .name = "cpu",
  .memory = &fsc_memory_ops_host,
  .search = &fsc_search_ops_cpu,
  .fractal = &fsc_operator_ops_host,
  .zoom = &fsc_zoom_ops_cpu,
  .analysis = &fsc_analysis_ops_cpu,
  .stack = &fsc_stack_ops_cpu,
  .bounded = &fsc_bounded_ops_host,
};

FscContext *
fsc_context_new_reference (void)
{
  return fsc_context_new (&fsc_backend_reference, 1);
}

FscContext *
fsc_context_new_cpu (void)
{
  return fsc_context_new (&fsc_backend_cpu, 0);
}
