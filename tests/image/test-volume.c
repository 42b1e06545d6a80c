#include "codec/base/error.h"
#include "codec/volume/placement.h"
#include "codec/volume/reslice.h"
#include "tests/support/support.h"

#include <math.h>

#define SLICES 9
#define PLENTY (1 << 30)

static const double heights_mm[SLICES] = { 0, 2, 4, 5, 9, 16, 23, 24, 31 };

static FscThreadPool *threads;

static FscSeries *
reslice (FscSeries *scan, FscCut cut, gsize budget_bytes)
{
  g_autoptr (FscReslicer) reslicer = fsc_reslicer_new (scan, 0, budget_bytes, threads, NULL);

  return fsc_reslicer_cut (reslicer, cut);
}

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
  for (int round = 0; round < 8; round++)
    {
      g_autoptr (FscSeries) scan = make_scan (heights_mm, round % 2);
      g_autoptr (FscSeries) planes = reslice (scan, (FscCut){ round / 2 }, PLENTY);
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
  g_autoptr (FscSeries) planes = reslice (scan, (FscCut){ FSC_PLANE_SAGITTAL }, PLENTY);
  g_autoptr (FscImage) image = fsc_series_read (planes, 3, NULL);

  g_assert_cmpfloat (image->meta->geometry.along_column[2], ==, -1);
  g_assert_false (fsc_padding_contains (&image->padding, image->samples[0]));
  g_assert_true (fsc_padding_contains (&image->padding, image->samples[image->shape.width - 1]));
}

static void
test_small_budget_gives_the_same (void)
{
  g_autoptr (FscSeries) scan = make_scan (heights_mm, FALSE);

  for (FscAnatomicalPlane plane = 0; plane < FSC_N_PLANES; plane++)
    {
      g_autoptr (FscSeries) whole = reslice (scan, (FscCut){ plane, plane % 2 * 5 }, PLENTY);
      g_autoptr (FscSeries) piecemeal = reslice (scan, (FscCut){ plane, plane % 2 * 5 }, 1);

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
  g_autoptr (FscSeries) planes = reslice (stack, (FscCut){ FSC_PLANE_CORONAL }, PLENTY);
  g_autoptr (FscImage) image = fsc_series_read (planes, 4, NULL);

  g_assert_cmpint (image->shape.height, ==, 2);
  for (int x = 0; x < shape.width; x++)
    {
      g_assert_cmpint (fsc_image_get_plane (image, 2)[x], ==, fsc_image_get_plane (top, 2)[24 + x]);
      g_assert_cmpint (image->samples[6 + x], ==, bottom->samples[24 + x]);
    }
}

/* One bright and one dark voxel, seen through slabs along each axis. */
static void
test_slabs_project (void)
{
  enum
  {
    SIDE = 15,
    GROUND = 1000,
    THICKNESS = 5,
    CONTRAST = 500,
    BRIGHT = 7,
    DARK = 6
  };
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);

  for (int slice = 0; slice < SIDE; slice++)
    g_ptr_array_add (images,
                     fsc_test_flat_image (fsc_shape_make (SIDE, SIDE, 1, 12, FALSE), GROUND));
  ((FscImage *)images->pdata[BRIGHT])->samples[BRIGHT * SIDE + BRIGHT] += CONTRAST;
  ((FscImage *)images->pdata[DARK])->samples[DARK * SIDE + DARK] -= CONTRAST;

  g_autoptr (FscSeries) stack = fsc_series_new_from_images ((FscImage **)images->pdata, SIDE);
  FscPlacement source = fsc_placement_make (stack, BRIGHT),
               other = fsc_placement_make (stack, DARK);
  FscVector spots[] = { fsc_placement_to_space (&source, BRIGHT + 0.5, BRIGHT + 0.5),
                        fsc_placement_to_space (&other, DARK + 0.5, DARK + 0.5) };
  const int expected[][2]
      = { { CONTRAST, 0 }, { 0, -CONTRAST }, { CONTRAST / THICKNESS, -CONTRAST / THICKNESS } };

  for (int round = 0; round < 3 * FSC_N_PLANES; round++)
    {
      g_autoptr (FscSeries) slabs
          = reslice (stack, (FscCut){ round / 3, THICKNESS, round % 3 }, PLENTY);

      for (int index = 0; index < 2 * SIDE; index++)
        {
          g_autoptr (FscImage) image = fsc_series_read (slabs, index / 2, NULL);
          FscPlacement placement = fsc_placement_make (slabs, index / 2);
          FscVector at = fsc_placement_to_frame (&placement, spots[index % 2]);

          g_assert_cmpint (image->samples[(int)at.y * SIDE + (int)at.x] - GROUND, ==,
                           fabs (at.z) < THICKNESS / 2.0 ? expected[round % 3][index % 2] : 0);
        }
    }
}

static void
test_planes_meet_in_their_lines (void)
{
  g_autoptr (FscSeries) scan = make_scan (heights_mm, FALSE);
  g_autoptr (FscSeries) planes = reslice (scan, (FscCut){ FSC_PLANE_SAGITTAL }, PLENTY);
  FscPlacement side = fsc_placement_make (planes, 11);

  for (int frame = 0; frame < SLICES; frame++)
    {
      FscPlacement slice = fsc_placement_make (scan, frame);
      FscVector point = locate (&fsc_series_get_meta (scan, frame)->geometry, 18, 20);
      FscVector at = fsc_placement_to_frame (&side, point),
                line = fsc_placement_intersect (&side, &slice, 0);

      g_assert_cmpfloat_with_epsilon (line.x * at.x + line.y * at.y + line.z, 0, 1e-9);
      g_assert_cmpint (fsc_series_find_nearest_frame (scan, 0, SLICES, point), ==, frame);
      g_assert_cmpint (fsc_series_find_nearest_frame (planes, 0, 30, point), ==, 11);
      g_assert_false (fsc_placement_is_parallel (&side, &slice));
    }
}

static void
test_repeated_slice_is_refused (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscSeries) scan = make_scan ((const double[SLICES]){ 1, 2, 3 }, FALSE);

  g_assert_null (fsc_reslicer_new (scan, 0, PLENTY, threads, &error));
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
  g_test_add_func ("/reslice/slabs-project", test_slabs_project);
  g_test_add_func ("/placement/planes-meet-in-their-lines", test_planes_meet_in_their_lines);

  g_autoptr (FscThreadPool) pool G_GNUC_UNUSED = threads = fsc_thread_pool_new (2);

  return g_test_run ();
}
