/* The packed metadata of two frames. The input is what lies under the compression. */
#include "codec/image/meta-pack.h"
#include "codec/io/tags.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/support.h"

/* One last, stored deflate block. */
static GBytes *
wrap (const guint8 *data, guint16 size)
{
  guint8 head[] = { 1, size, size >> 8, ~size, ~size >> 8 };
  GByteArray *stream = g_byte_array_append (g_byte_array_new (), head, sizeof head);

  return g_byte_array_free_to_bytes (g_byte_array_append (stream, data, size));
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GBytes) bytes = wrap (data, size);
  g_autoptr (GPtrArray) metas = fsc_meta_unpack (bytes, 2, NULL);

  for (guint i = 0; metas && i < metas->len; i++)
    {
      g_autoptr (FscImage) image = fsc_test_noise_image (fsc_shape_make (3, 3, 1, 6, TRUE), 1);

      fsc_image_set_meta (image, metas->pdata[i]);
      fsc_fuzz_show (image);
      g_ptr_array_unref (fsc_tags_list (image->meta));
    }
  return 0;
}
