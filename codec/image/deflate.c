#include "codec/image/deflate.h"

#include <gio/gio.h>

/* Takes `converter`. */
static GBytes *
convert (gpointer converter, const void *data, gsize size, gsize limit)
{
  g_autoptr (GInputStream) source = g_memory_input_stream_new_from_data (data, size, NULL);
  g_autoptr (GInputStream) stream = g_converter_input_stream_new (source, converter);
  g_autoptr (GByteArray) result = g_byte_array_new ();
  guint8 block[1 << 14];
  gssize count;

  g_object_unref (converter);
  while ((count = g_input_stream_read (stream, block, sizeof block, NULL, NULL)) > 0
         && result->len + (gsize)count <= limit)
    g_byte_array_append (result, block, count);
  return count == 0 ? g_byte_array_free_to_bytes (g_steal_pointer (&result)) : NULL;
}

GBytes *
fsc_meta_deflate (const void *data, gsize size)
{
  return convert (g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_RAW, -1), data, size, G_MAXUINT);
}

GBytes *
fsc_meta_inflate (GBytes *stream, gsize limit)
{
  return convert (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_RAW),
                  g_bytes_get_data (stream, NULL), g_bytes_get_size (stream), limit);
}
