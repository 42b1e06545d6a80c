#include "codec/file/checksum.h"

#include <libdeflate.h>

guint32
fsc_checksum_add (guint32 checksum, const void *data, gsize size)
{
  /* libdeflate takes a null pointer as a request to start again. */
  return size > 0 ? libdeflate_crc32 (checksum, data, size) : checksum;
}

FSC_VECTORISED static void
narrow (guint16 *words, const gint32 *samples, gsize count, int lowest)
{
  for (gsize i = 0; i < count; i++)
    words[i] = GUINT16_TO_LE (samples[i] - lowest);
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

      narrow (words, image->samples + start, length, image->shape.lowest);
      checksum = fsc_checksum_add (checksum, words, length * sizeof *words);
    }
  return checksum;
}
