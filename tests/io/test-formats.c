#include "codec/base/error.h"
#include "codec/io/open.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"

static const char *const names[] = { "a.png", "a.pnm", "a.tif", "a.nii", "a.nii.gz", "a.dcm" };

/* The first frame of a file, or NULL. */
static FscImage *
read_bytes (const void *data, gsize size, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (FscSeries) series = fsc_open_bytes (bytes, error);

  return series ? fsc_series_read (series, 0, error) : NULL;
}

static void
test_no_bit_is_dropped (void)
{
  for (int round = 0; round < 60; round++)
    {
      g_autoptr (GError) error = NULL;
      gboolean colour = round / 6 % 3 == 0;
      FscShape shape = fsc_shape_make (g_test_rand_int_range (1, 20), g_test_rand_int_range (1, 20),
                                       colour ? 3 : 1, colour ? 8 : g_test_rand_int_range (8, 17),
                                       !colour && g_test_rand_bit ());
      g_autoptr (FscImage) image = fsc_test_noise_image (shape, round);
      g_autoptr (FscSeries) series = fsc_series_new_from_images (&image, 1);
      g_autoptr (FscImage) again
          = fsc_open_image (fsc_made_export (series, names[round % 6]), 0, &error);
      gsize size = fsc_shape_get_n_samples (&shape) * sizeof (gint32);

      g_assert_no_error (error);
      g_assert_true (fsc_shape_has_size (&again->shape, &shape));
      g_assert_cmpmem (again->samples, size, image->samples, size);
    }
}

static void
test_frames_keep_their_order (void)
{
  static const char *const holders[] = { "b.tif", "b.nii.gz", "b.dcm", "folder" };
  g_autoptr (FscSeries) series
      = fsc_test_phantom_series (fsc_shape_make (9, 7, 1, 16, TRUE), 12, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (holders); i++)
    {
      g_autoptr (FscSeries) again = fsc_open_series (fsc_made_export (series, holders[i]), NULL);

      fsc_test_assert_same_frames (again, series);
    }
}

/* Only a trailer, which holds no pixel, may be missing unnoticed. */
static void
test_cut_file_is_never_shown_half (void)
{
  g_autoptr (FscSeries) series
      = fsc_test_phantom_series (fsc_shape_make (9, 7, 1, 16, FALSE), 1, NULL);
  g_autoptr (FscImage) image = fsc_series_read (series, 0, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GBytes) file = fsc_test_read_file (fsc_made_export (series, names[i]));

      for (gsize size = 0; size < g_bytes_get_size (file); size++)
        {
          g_autoptr (GError) error = NULL;
          g_autoptr (FscImage) cut = read_bytes (g_bytes_get_data (file, NULL), size, &error);

          if (cut)
            fsc_test_assert_same_pixels (cut, image);
          else
            g_assert_cmpuint (error->domain, ==, FSC_ERROR);
        }
    }
}

static void
test_pgm_as_people_save_it (void)
{
  static const char *const files[] = {
    "P5 2 2 255\n\x01\x0a\x20\xff",
    "P5\n# made by hand\n2 2\n# again\n255\n\x01\x0a\x20\xff",
    "P5\r\n2 2\r\n255\r\n\x01\x0a\x20\xff",
    "P2\r\n2\t2\r\n255\r\n1 10\r\n32 255",
    "\xef\xbb\xbfP2 2 2 255 1 10 32 255\n\n",
  };
  static const gint32 expected[] = { 1, 10, 32, 255 };

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (FscImage) image = read_bytes (files[i], strlen (files[i]), &error);

      g_assert_no_error (error);
      g_assert_cmpmem (image->samples, sizeof expected, expected, sizeof expected);
    }
}

static void
test_nonsense_is_refused (void)
{
  static const char *const files[] = {
    "",
    "Dear colleague,",
    "P5 0 0 255\n",
    "P5 16000 16000 255\nx",
    "P2 1 1 9 10",
    "P5 99999999999 1 255\n",
    "P2 2 1 255 1 two",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (read_bytes (files[i], strlen (files[i]), &error));
      g_assert_cmpuint (error->domain, ==, FSC_ERROR);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/formats/no-bit-is-dropped", test_no_bit_is_dropped);
  g_test_add_func ("/formats/frames-keep-their-order", test_frames_keep_their_order);
  g_test_add_func ("/formats/cut-file-is-never-shown-half", test_cut_file_is_never_shown_half);
  g_test_add_func ("/formats/pgm-as-people-save-it", test_pgm_as_people_save_it);
  g_test_add_func ("/formats/nonsense-is-refused", test_nonsense_is_refused);
  return g_test_run ();
}
