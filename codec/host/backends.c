#include "codec/host/backends.h"

#include "codec/analysis/kernels.h"
#include "codec/bounded/job.h"
#include "codec/fractal/stages/batch.h"
#include "codec/search/lanes.h"
#include "codec/search/search.h"
#include "codec/stack/ops.h"
#include "codec/version-1/fractal/operator.h"
#include "codec/zoom/ops.h"

static const FscFractalOps *
get_portable_fractal_ops (void)
{
  return &fsc_fractal_ops_portable;
}

static const FscFractalOps *
choose_fractal_ops (void)
{
  return FSC_LANES_CHOOSE (fsc_fractal_ops);
}

const FscBackend fsc_backend_reference = {
  .name = "reference",
  .memory = &fsc_memory_ops_host,
  .search = &fsc_search_ops_reference,
  .get_fractal = get_portable_fractal_ops,
  .version_1 = &fsc_v1_operator_ops_host,
  .zoom = &fsc_zoom_ops_reference,
  .analysis = &fsc_analysis_ops_reference,
  .stack = &fsc_stack_ops_reference,
  .bounded = &fsc_bounded_ops_host,
};

const FscBackend fsc_backend_cpu = {
  .name = "cpu",
  .memory = &fsc_memory_ops_host,
  .search = &fsc_search_ops_cpu,
  .get_fractal = choose_fractal_ops,
  .version_1 = &fsc_v1_operator_ops_host,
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
