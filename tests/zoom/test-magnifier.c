#include "codec/zoom/magnifier.h"
#include "tests/support/support.h"

#include <math.h>

static FscPicture *
draw_with (FscMagnifier *magnifier, FscZoomMethod method, FscView view)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscPicture) picture = fsc_magnifier_draw (magnifier, method, &view, NULL, &error);

  g_assert_no_error (error);
  return fsc_picture_to_host (picture, NULL);
}

static FscPicture *
draw (const FscBackend *backend, const FscImage *image, FscZoomMethod method, FscView view)
{
  g_autoptr (FscMagnifier) magnifier = fsc_magnifier_new (image, backend, NULL);

  return draw_with (magnifier, method, view);
}

/* The whole image at `scale`, rounded as a file would hold it. */
static FscImage *
zoom (const FscBackend *backend, const FscImage *image, FscZoomMethod method, double scale)
{
  FscView view;

  g_assert_true (fsc_view_init (&view, &image->shape, NULL, scale, NULL));

  g_autoptr (FscPicture) picture = draw (backend, image, method, view);

  return fsc_picture_to_image (picture, &image->shape, NULL);
}

static void
test_pixels_shrink_back_exactly (const FscBackend *backend)
{
  g_autoptr (FscImage) image = fsc_test_noise_image (fsc_shape_make (37, 21, 3, 12, TRUE), 1);
  g_autoptr (FscImage) large = zoom (backend, image, FSC_ZOOM_PIXELS, 5);
  g_autoptr (FscImage) small = zoom (backend, large, FSC_ZOOM_LANCZOS, 0.2);

  g_assert_cmpint (large->samples[4], ==, image->samples[0]);
  g_assert_cmpint (large->samples[5], ==, image->samples[1]);
  fsc_test_assert_same_pixels (image, small);
}

static void
test_scale_one_changes_nothing (const FscBackend *backend)
{
  g_autoptr (FscImage) image = fsc_test_noise_image (fsc_shape_make (37, 21, 1, 16, FALSE), 2);

  for (FscZoomMethod method = FSC_ZOOM_FRACTAL; method <= FSC_ZOOM_PIXELS; method++)
    {
      g_autoptr (FscImage) same = zoom (backend, image, method, 1);

      fsc_test_assert_same_pixels (image, same);
    }
}

static void
test_flat_stays_flat (const FscBackend *backend)
{
  static const double scales[] = { 0.01, 0.7, 1.3, 3, 17, 64 };
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (2, 1, 1, 16, FALSE), 65000);

  for (FscZoomMethod method = FSC_ZOOM_FRACTAL; method <= FSC_ZOOM_PIXELS; method++)
    for (gsize i = 0; i < G_N_ELEMENTS (scales); i++)
      {
        g_autoptr (FscPicture) picture
            = draw (backend, image, method, (FscView){ -1.3, -0.4, scales[i], 200, 100 });

        for (int k = 0; k < 200 * 100; k++)
          g_assert_cmpfloat_with_epsilon (picture->values[k], 65000, 0.05);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/zoom/pixels-shrink-back-exactly", test_pixels_shrink_back_exactly);
  fsc_test_add_backends ("/zoom/scale-one-changes-nothing", test_scale_one_changes_nothing);
  fsc_test_add_backends ("/zoom/flat-stays-flat", test_flat_stays_flat);
  return g_test_run ();
}
