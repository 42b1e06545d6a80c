#include "codec/base/pages.h"

#include <sys/mman.h>

#define HUGE_PAGE_BYTES ((gsize)2 << 20)
#define LEAST_BYTES (4 * HUGE_PAGE_BYTES)

gpointer
fsc_pages_prefer_huge (gpointer memory, gsize size)
{
  gsize head = -(guintptr)memory % HUGE_PAGE_BYTES;

  if (memory && size >= LEAST_BYTES)
    madvise ((guint8 *)memory + head, (size - head) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
             MADV_HUGEPAGE);
  return memory;
}
