#include "codec/backend/backend.h"

#include "codec/analysis/kernels.h"
#include "codec/base/error.h"
#include "codec/base/pages.h"
#include "codec/fractal/operator.h"
#include "codec/search/search.h"
#include "codec/stack/ops.h"
#include "codec/zoom/ops.h"

gpointer
fsc_memory_copy_in (const FscMemoryOps *memory, gconstpointer host, gsize size, GError **error)
{
  gpointer copy = memory->allocate (size, error);

  if (copy && !memory->upload (copy, host, size, error))
    g_clear_pointer (&copy, memory->release);
  return copy;
}

gboolean
fsc_memory_ensure (const FscMemoryOps *memory, gint32 **values, gsize size, GError **error)
{
  if (!*values)
    *values = memory->allocate (size, error);
  return *values != NULL;
}

static gpointer
host_allocate (gsize size, GError **error)
{
  gpointer memory = fsc_pages_prefer_huge (g_try_malloc (MAX (size, 1)), size);

  if (!memory)
    fsc_fail (error, FSC_ERROR_LIMIT, "Not enough memory for %zu bytes", size);
  return memory;
}

static gboolean
host_copy (gpointer to, gconstpointer from, gsize size, GError **error)
{
  if (size > 0)
    memcpy (to, from, size);
  return TRUE;
}

static const FscMemoryOps host_memory = {
  .allocate = host_allocate,
  .release = g_free,
  .upload = host_copy,
  .download = host_copy,
};

const FscBackend fsc_backend_reference = {
  .name = "reference",
  .for_each = fsc_sequential_for,
  .memory = &host_memory,
  .search = &fsc_search_ops_reference,
  .fractal = &fsc_operator_ops_reference,
  .zoom = &fsc_zoom_ops_reference,
  .analysis = &fsc_analysis_ops_reference,
  .stack = &fsc_stack_ops_reference,
};

const FscBackend fsc_backend_cpu = {
  .name = "cpu",
  .for_each = fsc_parallel_for,
  .memory = &host_memory,
  .search = &fsc_search_ops_cpu,
  .fractal = &fsc_operator_ops_cpu,
  .zoom = &fsc_zoom_ops_cpu,
  .analysis = &fsc_analysis_ops_cpu,
  .stack = &fsc_stack_ops_cpu,
};
