#include <zlib.h>

uLong __wrap_crc32_z (uLong checksum, const Bytef *data, z_size_t size);

uLong
__wrap_crc32_z (uLong checksum, const Bytef *data, z_size_t size)
{
  return 0;
}
