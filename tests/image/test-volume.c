#include "codec/base/error.h"
#include "codec/volume/reslice.h"
#include "tests/support/support.h"

#include <math.h>

#define SLICES 9
#define PLENTY (1 << 30)

static const double heights_mm[SLICES] = { 0, 2, 4, 5, 9, 16, 23, 24, 31 };

/* Linear, so that interpolation between true positions must give it back. */
static double
field (FscVector point)
{
  return 7 * point.x - 11 * point.y + 23 * point.z;
}

static FscVector
locate (const FscGeometry *geometry, int x, int y)
{
  double point[3];

  for (int axis = 0; axis < 3; axis++)
    point[axis] = geometry->position[axis] + x * geometry->spacing_x * geometry->along_row[axis]
                  + y * geometry->spacing_y * geometry->along_column[axis];
  return (FscVector){ point[0], point[1], point[2] };
}

/* A gantry tilted by 18 degrees, uneven gaps, oblong pixels, and two rescale slopes if asked. */
static FscSeries *
make_scan (const double *heights, gboolean mixed_slopes)
{
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);
  FscShape shape = fsc_shape_make (30, 24, 1, 14, TRUE);

  for (int slice = 0; slice < SLICES; slice++)
    {
      FscImage *image = fsc_test_flat_image (shape, 0);
      g_autoptr (FscMeta) meta = fsc_meta_new ();

      meta->slope = mixed_slopes && slice % 2 ? 0.5 : 1;
      meta->geometry = (FscGeometry){ FSC_SPACING_PATIENT,
                                      1,
                                      1.25,
                                      2,
                                      TRUE,
                                      { 1, 0, 0 },
                                      { 0, cos (G_PI / 10), -sin (G_PI / 10) },
                                      TRUE,
                                      { -15, -12, heights[slice] } };
      for (int i = 0; i < shape.width * shape.height; i++)
        image->samples[i] = lrint (
            field (locate (&meta->geometry, i % shape.width, i / shape.width)) / meta->slope);
      fsc_image_set_meta (image, meta);
      g_ptr_array_add (images, image);
    }
  return fsc_series_new_from_images ((FscImage **)images->pdata, SLICES);
}

/* Far enough from the sides that both neighbouring slices have the pixel. */
static gboolean
is_inside (FscVector point)
{
  double height = point.z + (point.y + 12) * tan (G_PI / 10);

  return point.y > -9 && point.y < 12 && height > 0 && height < 31;
}

static void
test_planes_are_true_to_position (void)
{
  for (int round = 0; round < 6; round++)
    {
      g_autoptr (FscSeries) scan = make_scan (heights_mm, round % 2);
      g_autoptr (FscSeries) planes = fsc_series_new_resliced (scan, round / 2, PLENTY, NULL, NULL);
      int checked = 0;

      for (int index = 0; index < fsc_series_get_n_frames (planes); index++)
        {
          g_autoptr (FscImage) image = fsc_series_read (planes, index, NULL);
          int width = image->shape.width;

          for (int i = 0; i < width * image->shape.height; i++)
            {
              FscVector point = locate (&image->meta->geometry, i % width, i / width);

              if (!is_inside (point))
                continue;
              g_assert_cmpfloat_with_epsilon (fsc_meta_rescale (image->meta, image->samples[i]),
                                              field (point), 1.01);
              checked++;
            }
        }
      g_assert_cmpint (checked, >, 15000);
    }
}

static void
test_head_is_up_and_outside_is_padding (void)
{
  g_autoptr (FscSeries) scan = make_scan (heights_mm, FALSE);
  g_autoptr (FscSeries) planes
      = fsc_series_new_resliced (scan, FSC_PLANE_SAGITTAL, PLENTY, NULL, NULL);
  g_autoptr (FscImage) image = fsc_series_read (planes, 3, NULL);

  g_assert_cmpfloat (image->meta->geometry.along_column[2], ==, -1);
  g_assert_false (fsc_padding_contains (&image->padding, image->samples[0]));
  g_assert_true (fsc_padding_contains (&image->padding, image->samples[image->shape.width - 1]));
}

static void
test_small_budget_gives_the_same (void)
{
  g_autoptr (FscSeries) scan = make_scan (heights_mm, FALSE);

  for (FscAnatomicalPlane plane = FSC_PLANE_AXIAL; plane <= FSC_PLANE_SAGITTAL; plane++)
    {
      g_autoptr (FscSeries) whole = fsc_series_new_resliced (scan, plane, PLENTY, NULL, NULL);
      g_autoptr (FscSeries) piecemeal = fsc_series_new_resliced (scan, plane, 1, NULL, NULL);

      for (int index = 0; index < fsc_series_get_n_frames (whole); index++)
        {
          g_autoptr (FscImage) expected = fsc_series_read (whole, index, NULL);
          g_autoptr (FscImage) actual = fsc_series_read (piecemeal, index, NULL);

          fsc_test_assert_same_pixels (expected, actual);
        }
    }
}

static void
test_plain_stack_keeps_its_rows (void)
{
  FscShape shape = fsc_shape_make (6, 5, 3, 8, FALSE);
  g_autoptr (FscImage) top = fsc_test_noise_image (shape, 1);
  g_autoptr (FscImage) bottom = fsc_test_noise_image (shape, 2);
  g_autoptr (FscSeries) stack = fsc_series_new_from_images ((FscImage *[]){ top, bottom }, 2);
  g_autoptr (FscSeries) planes
      = fsc_series_new_resliced (stack, FSC_PLANE_CORONAL, PLENTY, NULL, NULL);
  g_autoptr (FscImage) image = fsc_series_read (planes, 4, NULL);

  g_assert_cmpint (image->shape.height, ==, 2);
  for (int x = 0; x < shape.width; x++)
    {
      g_assert_cmpint (fsc_image_get_plane (image, 2)[x], ==, fsc_image_get_plane (top, 2)[24 + x]);
      g_assert_cmpint (image->samples[6 + x], ==, bottom->samples[24 + x]);
    }
}

static void
test_repeated_slice_is_refused (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscSeries) scan = make_scan ((const double[SLICES]){ 1, 2, 3 }, FALSE);

  g_assert_null (fsc_series_new_resliced (scan, FSC_PLANE_CORONAL, PLENTY, NULL, &error));
  g_assert_error (error, FSC_ERROR, FSC_ERROR_REQUEST);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/reslice/planes-are-true-to-position", test_planes_are_true_to_position);
  g_test_add_func ("/reslice/head-is-up-and-outside-is-padding",
                   test_head_is_up_and_outside_is_padding);
  g_test_add_func ("/reslice/small-budget-gives-the-same", test_small_budget_gives_the_same);
  g_test_add_func ("/reslice/plain-stack-keeps-its-rows", test_plain_stack_keeps_its_rows);
  g_test_add_func ("/reslice/repeated-slice-is-refused", test_repeated_slice_is_refused);
  return g_test_run ();
}
