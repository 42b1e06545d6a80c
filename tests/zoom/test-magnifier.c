#include "codec/zoom/magnifier.h"
#include "codec/zoom/ops.h"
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
draw (FscContext *context, const FscImage *image, FscZoomMethod method, FscView view)
{
  g_autoptr (FscMagnifier) magnifier = fsc_magnifier_new (image, context, NULL);

  return draw_with (magnifier, method, view);
}

/* The whole image at `scale`, rounded as a file would hold it. */
static FscImage *
zoom (FscContext *context, const FscImage *image, FscZoomMethod method, double scale)
{
  FscView view;

  g_assert_true (fsc_view_init (&view, &image->shape, NULL, scale, NULL));

  g_autoptr (FscPicture) picture = draw (context, image, method, view);

  return fsc_picture_to_image (picture, &image->shape, NULL);
}

static void
test_pixels_shrink_back_exactly (FscContext *context)
{
  g_autoptr (FscImage) image = fsc_test_noise_image (fsc_shape_make (37, 21, 3, 12, TRUE), 1);
  g_autoptr (FscImage) large = zoom (context, image, FSC_ZOOM_PIXELS, 5);
  g_autoptr (FscImage) small = zoom (context, large, FSC_ZOOM_LANCZOS, 0.2);

  g_assert_cmpint (large->samples[4], ==, image->samples[0]);
  g_assert_cmpint (large->samples[5], ==, image->samples[1]);
  fsc_test_assert_same_pixels (image, small);
}

static void
test_scale_one_changes_nothing (FscContext *context)
{
  g_autoptr (FscImage) image = fsc_test_noise_image (fsc_shape_make (37, 21, 1, 16, FALSE), 2);

  for (FscZoomMethod method = FSC_ZOOM_FRACTAL; method <= FSC_ZOOM_PIXELS; method++)
    {
      g_autoptr (FscImage) same = zoom (context, image, method, 1);

      fsc_test_assert_same_pixels (image, same);
    }
}

static void
test_flat_stays_flat (FscContext *context)
{
  static const double scales[] = { 0.01, 0.7, 1.3, 3, 17, 64 };
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (2, 1, 1, 16, FALSE), 65000);

  for (FscZoomMethod method = FSC_ZOOM_FRACTAL; method <= FSC_ZOOM_PIXELS; method++)
    for (gsize i = 0; i < G_N_ELEMENTS (scales); i++)
      {
        g_autoptr (FscPicture) picture
            = draw (context, image, method, (FscView){ -1.3, -0.4, scales[i], 200, 100 });

        for (int k = 0; k < 200 * 100; k++)
          g_assert_cmpfloat_with_epsilon (picture->values[k], 65000, 0.05);
      }
}

/* Noise of two levels clips at both ends everywhere. */
static void
test_fractal_shrinks_back (FscContext *context)
{
  static const int scales[] = { 2, 3, 4, 7 };

  for (gsize i = 0; i < G_N_ELEMENTS (scales); i++)
    for (int clipped = 0; clipped < 2; clipped++)
      {
        FscShape shape = fsc_shape_make (19, 13, i % 2 ? 1 : 3, clipped ? 16 : 8, i % 2);
        g_autoptr (FscImage) image = fsc_test_noise_image (shape, g_test_rand_int ());

        for (gsize k = 0; clipped && k < fsc_shape_get_area (&shape) * shape.channels; k++)
          image->samples[k]
              = image->samples[k] % 2 ? shape.lowest + (int)(k % 2) * 9 : shape.highest;

        g_autoptr (FscImage) large = zoom (context, image, FSC_ZOOM_FRACTAL, scales[i]);
        g_autoptr (FscPicture) small
            = draw (context, large, FSC_ZOOM_PIXELS, (FscView){ 0, 0, 1.0 / scales[i], 19, 13 });

        for (gsize k = 0; k < fsc_shape_get_area (&shape) * shape.channels; k++)
          g_assert_cmpfloat_with_epsilon (small->values[k], image->samples[k], 0.6);
      }
}

static double
get_squared_error (const FscImage *a, const FscImage *b)
{
  double sum = 0;

  for (gsize i = 0; i < fsc_shape_get_area (&a->shape); i++)
    sum += pow (a->samples[i] - b->samples[i], 2);
  return sum;
}

static void
test_fractal_restores_edges_better_than_lanczos (FscContext *context)
{
  g_autoptr (FscImage) truth = fsc_test_phantom_image (fsc_shape_make (256, 256, 1, 12, FALSE), 3);
  g_autoptr (FscImage) small = zoom (context, truth, FSC_ZOOM_PIXELS, 0.25);
  g_autoptr (FscImage) fractal = zoom (context, small, FSC_ZOOM_FRACTAL, 4);
  g_autoptr (FscImage) lanczos = zoom (context, small, FSC_ZOOM_LANCZOS, 4);
  double gain_db
      = 10 * log10 (get_squared_error (lanczos, truth) / get_squared_error (fractal, truth));

  g_assert_cmpfloat (gain_db, >, 1.2);
}

/* Sums of slow waves, from nearly clean to mostly noise: interpolation is all that can be done. */
static void
test_fractal_is_no_worse_than_lanczos_without_edges (FscContext *context)
{
  enum
  {
    SIDE = 128
  };

  for (int noise = 1; noise <= 1000; noise *= 10)
    for (int scale = 2; scale <= 4; scale += 2)
      {
        g_autoptr (FscImage) truth
            = fsc_test_flat_image (fsc_shape_make (SIDE, SIDE, 1, 16, TRUE), 0);

        for (int wave = 0; wave < 20; wave++)
          {
            double across = g_test_rand_double_range (-0.2, 0.2);
            double down = g_test_rand_double_range (-0.2, 0.2);

            for (int y = 0; y < SIDE; y++)
              for (int x = 0; x < SIDE; x++)
                truth->samples[y * SIDE + x] += (int)(200 * sin (across * x + down * y + wave))
                                                + g_test_rand_int_range (0, noise);
          }

        g_autoptr (FscImage) small = zoom (context, truth, FSC_ZOOM_PIXELS, 1.0 / scale);
        g_autoptr (FscImage) fractal = zoom (context, small, FSC_ZOOM_FRACTAL, scale);
        g_autoptr (FscImage) lanczos = zoom (context, small, FSC_ZOOM_LANCZOS, scale);

        g_assert_cmpfloat (
            10 * log10 (get_squared_error (lanczos, truth) / get_squared_error (fractal, truth)), >,
            -0.1);
      }
}

/* A flat patch beside a huge step is the hardest input for the network, whose gains must stay
 * bounded: three pixels away, little of the step may show. */
static void
test_fractal_leaves_no_specks_beside_a_step (FscContext *context)
{
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (21, 21, 1, 16, FALSE), 30000);

  image->samples[10 * 21 + 10] = 60000;

  g_autoptr (FscImage) large = zoom (context, image, FSC_ZOOM_FRACTAL, 8);

  for (int y = 0; y < 21 * 8; y++)
    for (int x = 0; x < 21 * 8; x++)
      if (MAX (abs (x / 8 - 10), abs (y / 8 - 10)) >= 3)
        g_assert_cmpint (abs (large->samples[y * 21 * 8 + x] - 30000), <, 30000 / 20);
}

/* The response to one pixel at scale 2 is sinc (x) sinc (x / 3) at 2.75, 2.25 ... 0.25, normalised.
 */
static void
test_lanczos_has_three_lobes (FscContext *context)
{
  static const float response[]
      = { 0.007378F, 0.030112F, -0.067997F, -0.133275F, 0.271011F, 0.892771F };
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (15, 1, 1, 8, FALSE), 0);

  image->samples[7] = 1;

  g_autoptr (FscPicture) picture
      = draw (context, image, FSC_ZOOM_LANCZOS, (FscView){ 0, 0, 2, 30, 1 });

  for (int i = 0; i < 6; i++)
    {
      g_assert_cmpfloat_with_epsilon (picture->values[9 + i], response[i], 1e-5);
      g_assert_cmpfloat_with_epsilon (picture->values[20 - i], response[i], 1e-5);
    }
}

/* Asserts that `part` is what `whole` has from (left, top) on. */
static void
assert_is_part (const FscPicture *part, const FscPicture *whole, int left, int top)
{
  const float *value = part->values;

  for (int channel = 0; channel < part->channels; channel++)
    for (int y = 0; y < part->view.height; y++)
      for (int x = 0; x < part->view.width; x++)
        {
          gsize row = (gsize)channel * whole->view.height + top + y;

          g_assert_cmpfloat (*value++, ==, whole->values[row * whole->view.width + left + x]);
        }
}

static void
test_pixel_does_not_depend_on_view_or_route (FscContext *context)
{
  static const double scales[] = { 0.6, 2, 3.7, 8, 64 };
  g_autoptr (FscImage) image = fsc_test_phantom_image (fsc_shape_make (150, 90, 1, 12, TRUE), 4);
  g_autoptr (FscMagnifier) travelled = fsc_magnifier_new (image, context, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (scales); i++)
    for (FscZoomMethod method = FSC_ZOOM_FRACTAL; method <= FSC_ZOOM_PIXELS; method++)
      {
        double scale = scales[i];
        int left = g_test_rand_int_range (0, 200), top = g_test_rand_int_range (0, 100);
        FscView view = { 50.25, 20.5, scale, 260, 140 };
        g_autoptr (FscPicture) part
            = draw_with (travelled, method,
                         (FscView){ view.x + left / scale, view.y + top / scale, scale, 60, 40 });
        g_autoptr (FscPicture) after_part = draw_with (travelled, method, view);
        g_autoptr (FscPicture) fresh = draw (context, image, method, view);

        assert_is_part (part, fresh, left, top);
        assert_is_part (after_part, fresh, 0, 0);
      }
}

/* Cutting columns and rows off an image moves the joins of its tiles. Far enough from the cut, that
 * must change nothing. */
static void
test_tiles_have_no_seams (FscContext *context)
{
  enum
  {
    SIDE = 150,
    CUT = 23,
    CLEAR = 50
  };
  g_autoptr (FscImage) image = fsc_test_phantom_image (fsc_shape_make (SIDE, SIDE, 1, 8, FALSE), 5);
  g_autoptr (FscImage) cut
      = fsc_test_flat_image (fsc_shape_make (SIDE - CUT, SIDE - CUT, 1, 8, FALSE), 0);

  for (int y = 0; y < SIDE - CUT; y++)
    for (int x = 0; x < SIDE - CUT; x++)
      cut->samples[y * (SIDE - CUT) + x] = image->samples[(y + CUT) * SIDE + x + CUT];

  g_autoptr (FscPicture) expected
      = draw (context, image, FSC_ZOOM_FRACTAL, (FscView){ CLEAR, CLEAR, 4, 200, 200 });
  g_autoptr (FscPicture) actual
      = draw (context, cut, FSC_ZOOM_FRACTAL, (FscView){ CLEAR - CUT, CLEAR - CUT, 4, 200, 200 });

  assert_is_part (actual, expected, 0, 0);
}

static void
test_panels_have_no_seams (FscContext *context)
{
  g_autoptr (FscImage) image = fsc_test_noise_image (fsc_shape_make (1500, 3, 1, 8, FALSE), 6);
  g_autoptr (FscPicture) whole
      = draw (context, image, FSC_ZOOM_FRACTAL, (FscView){ 0, 0, 1.6, 2400, 4 });
  g_autoptr (FscPicture) part
      = draw (context, image, FSC_ZOOM_FRACTAL, (FscView){ 1250, 0, 1.6, 400, 4 });

  assert_is_part (part, whole, 2000, 0);
}

static void
test_equals_reference (FscContext *context)
{
  static const double scales[] = { 0.37, 1.5, 5 };

  for (int channels = 1; channels <= 3; channels += 2)
    for (gsize i = 0; i < G_N_ELEMENTS (scales); i++)
      for (FscZoomMethod method = FSC_ZOOM_FRACTAL; method <= FSC_ZOOM_PIXELS; method++)
        {
          g_autoptr (FscImage) image = fsc_test_phantom_image (
              fsc_shape_make (70, 31, channels, channels == 1 ? 16 : 8, FALSE), g_test_rand_int ());
          FscView view = { -2.5, 1.25, scales[i], 131, 77 };
          g_autoptr (FscPicture) expected = draw (fsc_test_reference (), image, method, view);
          g_autoptr (FscPicture) actual = draw (context, image, method, view);

          assert_is_part (actual, expected, 0, 0);
        }
}

/* The host's memory, with a count of the blocks in use and of all that were ever asked for. */
static int blocks_in_use, blocks_allocated;

static gpointer
counted_allocate (FscContext *context, gsize size, GError **error)
{
  blocks_in_use++;
  blocks_allocated++;
  return g_malloc (size);
}

static void
counted_release (FscContext *context, gpointer memory)
{
  blocks_in_use -= memory != NULL;
  g_free (memory);
}

static gboolean
make_blank_tiles (FscContext *context, const FscLevel *source, const FscNetwork *network,
                  const FscTile *tiles, int count, GError **error)
{
  for (int i = 0; i < count; i++)
    memset (tiles[i].values, 0, FSC_TILE_AREA * sizeof (float));
  return TRUE;
}

static void
test_tiles_are_cached_within_bounds (void)
{
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (900, 900, 1, 8, FALSE), 0);
  FscBackend backend = fsc_backend_cpu;
  FscMemoryOps memory = *backend.memory;
  FscZoomOps ops = *backend.zoom;

  memory.allocate = counted_allocate;
  memory.release = counted_release;
  ops.double_tiles = make_blank_tiles;
  backend.memory = &memory;
  backend.zoom = &ops;

  g_autoptr (FscContext) context = fsc_context_new (&backend, 0);
  g_autoptr (FscMagnifier) magnifier = fsc_magnifier_new (image, context, NULL);

  for (int round = 0; round < 60; round++)
    {
      FscView view = { g_test_rand_double_range (0, 900), g_test_rand_double_range (0, 900),
                       exp2 (g_test_rand_double_range (0, 6)), 300, 200 };

      fsc_picture_unref (draw_with (magnifier, FSC_ZOOM_FRACTAL, view));
      blocks_allocated = 0;
      fsc_picture_unref (draw_with (magnifier, FSC_ZOOM_FRACTAL, view));
      g_assert_cmpint (blocks_allocated, ==, 1);
      g_assert_cmpint (blocks_in_use, <, 200);
    }
}

static void
cancel_midway (double fraction, gpointer cancellable)
{
  if (fraction > 0.1)
    g_cancellable_cancel (cancellable);
}

static void
test_cancelled_draw_leaves_a_sound_cache (FscContext *context)
{
  g_autoptr (FscImage) image = fsc_test_phantom_image (fsc_shape_make (60, 40, 1, 8, FALSE), 7);
  g_autoptr (FscMagnifier) magnifier = fsc_magnifier_new (image, context, NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  FscProgress progress = fsc_progress_make (cancellable, cancel_midway, cancellable);
  FscView view = { 0, 0, 8, 200, 100 };

  g_assert_null (fsc_magnifier_draw (magnifier, FSC_ZOOM_FRACTAL, &view, &progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  g_autoptr (FscPicture) resumed = draw_with (magnifier, FSC_ZOOM_FRACTAL, view);
  g_autoptr (FscPicture) fresh = draw (context, image, FSC_ZOOM_FRACTAL, view);

  assert_is_part (resumed, fresh, 0, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/zoom/pixels-shrink-back-exactly", test_pixels_shrink_back_exactly);
  fsc_test_add_backends ("/zoom/scale-one-changes-nothing", test_scale_one_changes_nothing);
  fsc_test_add_backends ("/zoom/flat-stays-flat", test_flat_stays_flat);
  fsc_test_add_backends ("/zoom/lanczos-has-three-lobes", test_lanczos_has_three_lobes);
  fsc_test_add_fast_backends ("/zoom/fractal-shrinks-back", test_fractal_shrinks_back);
  fsc_test_add_backends ("/zoom/fractal-restores-edges-better-than-lanczos",
                         test_fractal_restores_edges_better_than_lanczos);
  fsc_test_add_fast_backends ("/zoom/fractal-is-no-worse-than-lanczos-without-edges",
                              test_fractal_is_no_worse_than_lanczos_without_edges);
  fsc_test_add_fast_backends ("/zoom/fractal-leaves-no-specks-beside-a-step",
                              test_fractal_leaves_no_specks_beside_a_step);
  fsc_test_add_fast_backends ("/zoom/pixel-does-not-depend-on-view-or-route",
                              test_pixel_does_not_depend_on_view_or_route);
  fsc_test_add_backends ("/zoom/tiles-have-no-seams", test_tiles_have_no_seams);
  fsc_test_add_fast_backends ("/zoom/panels-have-no-seams", test_panels_have_no_seams);
  fsc_test_add_fast_backends ("/zoom/equals-reference", test_equals_reference);
  fsc_test_add_fast_backends ("/zoom/cancelled-draw-leaves-a-sound-cache",
                              test_cancelled_draw_leaves_a_sound_cache);
  g_test_add_func ("/zoom/tiles-are-cached-within-bounds", test_tiles_are_cached_within_bounds);
  return g_test_run ();
}
