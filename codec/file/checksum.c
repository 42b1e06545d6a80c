#include "codec/file/checksum.h"

#include <zlib.h>

guint32
fsc_checksum_add (guint32 checksum, const void *data, gsize size)
{
  /* zlib takes a null pointer as a request to start again. */
  return size > 0 ? crc32_z (checksum, data, size) : checksum;
}

guint32
fsc_checksum_pixels (const FscImage *image)
{
  gsize count = fsc_shape_get_n_samples (&image->shape);
  guint16 words[4096];
  guint32 checksum = 0;

  for (gsize start = 0; start < count; start += G_N_ELEMENTS (words))
    {
      gsize length = MIN (count - start, G_N_ELEMENTS (words));

      for (gsize i = 0; i < length; i++)
        words[i] = GUINT16_TO_LE (image->samples[start + i] - image->shape.lowest);
      checksum = fsc_checksum_add (checksum, words, length * sizeof *words);
    }
  return checksum;
}
