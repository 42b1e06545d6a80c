/* The animations are read back by gdk-pixbuf, which shares no code with their writers. */
#include "ui/export/animation.h"
#include "ui/viewport/paint.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

static cairo_surface_t *
make_noise (int width, int height, guint32 mask, guint32 spread)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);

  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      fsc_paint_get_row (surface, y)[x] = (g_test_rand_int () & mask) * spread;
  cairo_surface_mark_dirty (surface);
  return surface;
}

static void
assert_shows (GBytes *file, cairo_surface_t *expected, int tolerance)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (file);
  g_autoptr (GdkPixbuf) pixbuf = gdk_pixbuf_new_from_stream (stream, NULL, &error);

  g_assert_no_error (error);
  for (int y = 0; y < cairo_image_surface_get_height (expected); y++)
    for (int x = 0; x < cairo_image_surface_get_width (expected) * 3; x++)
      {
        int at = y * gdk_pixbuf_get_rowstride (pixbuf) + x / 3 * gdk_pixbuf_get_n_channels (pixbuf);
        int level = fsc_paint_get_row (expected, y)[x / 3] >> (16 - x % 3 * 8) & 255;

        g_assert_cmpint (abs (gdk_pixbuf_read_pixels (pixbuf)[at + x % 3] - level), <=, tolerance);
      }
}

static void
test_gif_reads_back (void)
{
  for (int round = 0; round < 40; round++)
    {
      gboolean colour = round % 4 == 3;
      int side = round < 30 ? 1 + round : g_test_rand_int_range (60, 200);
      FscAnimationFrame frame
          = { colour ? make_noise (side, 23, 0xffffff, 1)
                     : make_noise (side, side, round % 2 ? 0xff : 0x81, 0x010101),
              0, 1, 100 };
      g_autoptr (GBytes) gif = fsc_animation_encode_gif (&frame, 1);

      assert_shows (gif, frame.surface, colour ? 255 / 5 : 0);
      cairo_surface_destroy (frame.surface);
    }
}

static guint32
read_word (const guint8 *bytes)
{
  return (guint32)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static void
test_png_numbers_its_frames (void)
{
  cairo_surface_t *surface = make_noise (90, 70, 0xffffff, 1);
  g_autoptr (GByteArray) png = g_byte_array_new ();
  guint32 sequence = 0, expected = 0, frames = 0;

  for (int index = 0; index < 3; index++)
    {
      g_autoptr (GBytes) part
          = fsc_animation_encode_png (&(FscAnimationFrame){ surface, index, 3, 100 }, &sequence);

      g_byte_array_append (png, g_bytes_get_data (part, NULL), g_bytes_get_size (part));
    }
  for (const guint8 *chunk = png->data + 8; chunk < png->data + png->len;
       chunk += 12 + read_word (chunk))
    {
      if (memcmp (chunk + 4, "acTL", 4) == 0)
        g_assert_cmpuint (read_word (chunk + 8), ==, 3);
      if (chunk[4] == 'f')
        {
          g_assert_cmpuint (read_word (chunk + 8), ==, expected);
          expected++;
        }
      frames += memcmp (chunk + 4, "fcTL", 4) == 0;
    }
  g_assert_cmpuint (frames, ==, 3);

  g_autoptr (GBytes) file = g_bytes_new (png->data, png->len);

  assert_shows (file, surface, 0);
  cairo_surface_destroy (surface);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/animation/gif-reads-back", test_gif_reads_back);
  g_test_add_func ("/animation/png-numbers-its-frames", test_png_numbers_its_frames);
  return g_test_run ();
}
