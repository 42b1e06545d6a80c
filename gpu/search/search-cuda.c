#include "codec/search/search.h"

static gboolean
search_on_host (const FscSearch *search, const FscProgress *progress, GError **error)
{
  return fsc_search_ops_cpu.search (search, progress, error);
}

const FscSearchOps fsc_search_ops_cuda = { search_on_host };
