#include <libdeflate.h>

uint32_t __wrap_libdeflate_crc32 (uint32_t checksum, const void *data, size_t size);

uint32_t
__wrap_libdeflate_crc32 (uint32_t checksum, const void *data, size_t size)
{
  return 0;
}
