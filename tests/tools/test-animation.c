/* The animations are read back by gdk-pixbuf and ffmpeg, which share no code with their writers. */
#include "tests/support/support.h"
#include "ui/export/animation.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gstdio.h>
#include <signal.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_surface_t, cairo_surface_destroy)

static cairo_surface_t *
make_noise (int width, int height, guint32 mask, guint32 spread)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);

  for (int i = 0; i < width * height; i++)
    fsc_animation_get_pixels (surface)[i] = (g_test_rand_int () & mask) * spread;
  cairo_surface_mark_dirty (surface);
  return surface;
}

/* Image i lasts i + 1 frames. */
static gboolean
write_images (const FscAnimationFormat *format, const char *path, cairo_surface_t *const *images,
              int count, gboolean colour, GError **error)
{
  g_autoptr (FscAtomicFile) file
      = fsc_animation_create_file (format, path, FSC_OVERWRITE_ALLOWED, NULL);
  FscAnimation animation = { file,
                             cairo_image_surface_get_width (images[0]),
                             cairo_image_surface_get_height (images[0]),
                             10,
                             4,
                             colour };
  gpointer writer = format->open (&animation, error);
  gboolean written = writer != NULL;

  for (int i = 0; written && i < count; i++)
    written = format->add (writer, images[i], i + 1, error);
  written = written && format->finish (writer, error);
  if (writer)
    format->free (writer);
  return written && fsc_atomic_file_commit (file, error);
}

static void
assert_shows (const char *path, cairo_surface_t *expected, int tolerance)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GdkPixbuf) pixbuf = gdk_pixbuf_new_from_file (path, &error);
  int width = cairo_image_surface_get_width (expected);

  g_assert_no_error (error);
  for (int y = 0; y < cairo_image_surface_get_height (expected); y++)
    for (int x = 0; x < width * 3; x++)
      {
        int at = y * gdk_pixbuf_get_rowstride (pixbuf) + x / 3 * gdk_pixbuf_get_n_channels (pixbuf);
        int level
            = fsc_animation_get_pixels (expected)[y * width + x / 3] >> (16 - x % 3 * 8) & 255;

        g_assert_cmpint (abs (gdk_pixbuf_read_pixels (pixbuf)[at + x % 3] - level), <=, tolerance);
      }
}

static void
test_gif_reads_back (void)
{
  const char *path = fsc_test_get_path ("a.gif");

  for (int round = 0; round < 12; round++)
    {
      gboolean colour = round % 4 == 3;
      int side = round < 8 ? 1 + round : g_test_rand_int_range (60, 200);
      g_autoptr (cairo_surface_t) image
          = colour ? make_noise (side, 23, 0xffffff, 1)
                   : make_noise (side, side, round % 2 ? 0xff : 0x81, 0x010101);

      g_assert_true (write_images (&fsc_animation_gif, path, &image, 1, colour, NULL));
      assert_shows (path, image, colour ? 255 / 3 : 0);
    }
}

static guint32
read_word (const guint8 *bytes)
{
  return (guint32)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

/* The second image differs in two pixels, and the third in none. */
static void
test_png_holds_what_changes (void)
{
  static const guint32 controls[3][5] = {
    { 90, 70, 0, 0, 1 << 16 | 10 },
    { 21, 3, 10, 5, 2 << 16 | 10 },
    { 1, 1, 89, 69, 3 << 16 | 10 },
  };
  const char *path = fsc_test_get_path ("a.png");
  g_autoptr (cairo_surface_t) first = make_noise (90, 70, 0xffffff, 1);
  g_autoptr (cairo_surface_t) second = make_noise (90, 70, 0, 0);
  guint32 *pixels = fsc_animation_get_pixels (second), sequence = 0, images = 0;

  memcpy (pixels, fsc_animation_get_pixels (first), sizeof *pixels * 90 * 70);
  pixels[5 * 90 + 30] ^= 1;
  pixels[7 * 90 + 10] ^= 1;
  g_assert_true (write_images (&fsc_animation_png, path,
                               (cairo_surface_t *[]){ first, second, second }, 3, TRUE, NULL));
  assert_shows (path, first, 0);

  g_autoptr (GBytes) file = fsc_test_read_file (path);
  const guint8 *png = g_bytes_get_data (file, NULL);

  g_assert_cmpmem (png + 37, 8, "acTL\0\0\0\3", 8);
  for (const guint8 *chunk = png + 8; chunk < png + g_bytes_get_size (file);
       chunk += 12 + read_word (chunk))
    {
      gboolean is_control = memcmp (chunk + 4, "fcTL", 4) == 0;

      if (chunk[4] == 'f')
        g_assert_cmpuint (read_word (chunk + 8), ==, sequence);
      sequence += chunk[4] == 'f';
      for (gsize i = 0; is_control && i < 5; i++)
        g_assert_cmpuint (read_word (chunk + 12 + 4 * i), ==, controls[images % 3][i]);
      images += is_control;
    }
  g_assert_cmpuint (images, ==, 3);
}

static void
test_folder_has_every_frame (void)
{
  g_autoptr (cairo_surface_t) first = make_noise (9, 7, 0xffffff, 1);
  g_autoptr (cairo_surface_t) second = make_noise (9, 7, 0xffffff, 1);

  g_assert_true (write_images (&fsc_animation_frames, fsc_test_get_path ("a"),
                               (cairo_surface_t *[]){ first, second }, 2, TRUE, NULL));
  assert_shows (fsc_test_get_path ("a/frame-0001.png"), first, 0);
  assert_shows (fsc_test_get_path ("a/frame-0003.png"), second, 0);
  g_assert_false (g_file_test (fsc_test_get_path ("a/frame-0004.png"), G_FILE_TEST_EXISTS));
}

static void
test_video_reads_back (void)
{
  g_autofree char *ffmpeg = g_find_program_in_path ("ffmpeg");
  const char *path = fsc_test_get_path ("-a:b.mp4");
  g_autoptr (cairo_surface_t) first = make_noise (64, 36, 0, 0);
  g_autoptr (cairo_surface_t) second = make_noise (64, 36, 0, 0);
  g_autoptr (GError) error = NULL;
  int status;

  if (!ffmpeg)
    {
      g_test_skip ("ffmpeg is not installed");
      return;
    }
  for (int i = 0; i < 64 * 36; i++)
    fsc_animation_get_pixels (second)[i] = 0xe0a030;
  write_images (&fsc_animation_video, path, (cairo_surface_t *[]){ first, second }, 2, TRUE,
                &error);
  g_assert_no_error (error);
  g_spawn_sync (fsc_test_get_folder (),
                (char *[]){ ffmpeg, "-loglevel", "error", "-i", (char *)path, "%d.png", NULL },
                NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, &status, &error);
  g_assert_no_error (error);
  g_assert_cmpint (status, ==, 0);
  assert_shows (fsc_test_get_path ("1.png"), first, 4);
  assert_shows (fsc_test_get_path ("3.png"), second, 4);
  g_assert_false (g_file_test (fsc_test_get_path ("4.png"), G_FILE_TEST_EXISTS));
}

static void
test_video_says_why_it_failed (void)
{
  g_autofree char *programs = g_strdup (g_getenv ("PATH"));
  const char *path = fsc_test_get_path ("a.mp4"), *mock = fsc_test_get_path ("ffmpeg");
  g_autoptr (cairo_surface_t) image = make_noise (640, 360, 0, 0);
  g_autoptr (GError) absent = NULL, failed = NULL;

  g_setenv ("PATH", fsc_test_get_folder (), TRUE);
  g_assert_false (write_images (&fsc_animation_video, path, &image, 1, TRUE, &absent));
  g_assert_nonnull (strstr (absent->message, "ffmpeg program, which is not installed"));

  g_assert_true (g_file_set_contents (mock, "#!/bin/sh\necho No encoder >&2\nexit 1\n", -1, NULL));
  g_assert_no_errno (g_chmod (mock, 0700));
  g_assert_false (write_images (&fsc_animation_video, path, &image, 1, TRUE, &failed));
  g_assert_cmpstr (failed->message, ==, "ffmpeg could not write the video: No encoder");
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
  g_setenv ("PATH", programs, TRUE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_assert_true (signal (SIGPIPE, SIG_IGN) != SIG_ERR);
  g_test_add_func ("/animation/video-says-why-it-failed", test_video_says_why_it_failed);
  g_test_add_func ("/animation/gif-reads-back", test_gif_reads_back);
  g_test_add_func ("/animation/png-holds-what-changes", test_png_holds_what_changes);
  g_test_add_func ("/animation/folder-has-every-frame", test_folder_has_every_frame);
  g_test_add_func ("/animation/video-reads-back", test_video_reads_back);
  return g_test_run ();
}
