#include "codec/analysis/difference.h"
#include "tests/support/support.h"
#include "tests/ui/fixture.h"
#include "ui/study/annotations.h"
#include "ui/viewport/paint.h"

static int
count_measurements (FscFixture *fixture)
{
  g_autoptr (FscAnnotations) annotations
      = fsc_annotations_new (fsc_viewport_model_get_notes (fixture->model));

  return fsc_annotations_get_length (annotations);
}

static FscMeasurement
get_measurement (FscFixture *fixture, int index)
{
  g_autoptr (FscAnnotations) annotations
      = fsc_annotations_new (fsc_viewport_model_get_notes (fixture->model));

  g_assert_cmpint (index, <, fsc_annotations_get_length (annotations));
  return *fsc_annotations_get (annotations, index);
}

static double
get_size (FscFixture *fixture, int index)
{
  FscMeasurement measurement = get_measurement (fixture, index);
  const FscImage *image = fsc_slice_get_image (fixture->model->slice);

  return fsc_measurement_get_size (&measurement, &image->meta->geometry);
}

static void
test_ruler_is_drawn_moved_deleted_and_undone (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 1));

  FscVoi window = fsc_view_state_get_display (fixture->view).window;

  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_MEASURE), ==, 0);
  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "ruler_tool"));
  fsc_fixture_drag_on_image (fixture, 10, 20, 40, 60);
  g_assert_cmpfloat_with_epsilon (get_size (fixture, 0), 25, 0.2);
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_MEASURE), >, 50);

  fsc_fixture_drag_on_image (fixture, 25, 40, 45, 40);
  g_assert_cmpfloat_with_epsilon (get_measurement (fixture, 0).points[0].x, 30, 0.4);
  fsc_fixture_drag_on_image (fixture, 60, 60, 30, 80);
  g_assert_cmpfloat_with_epsilon (get_size (fixture, 0), 30, 0.2);
  g_assert_cmpfloat (fsc_view_state_get_display (fixture->view).window.width, ==, window.width);

  fsc_fixture_press_key (fixture, "Delete");
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_MEASURE), ==, 0);
  fsc_fixture_press_key (fixture, "<Control>z");
  fsc_fixture_press_key (fixture, "<Control>z");
  g_assert_cmpfloat_with_epsilon (get_size (fixture, 0), 25, 0.2);
  fsc_fixture_press_key (fixture, "<Control><Shift>z");
  g_assert_cmpfloat_with_epsilon (get_size (fixture, 0), 30, 0.2);
}

static void
test_measurements_survive_reopening (FscFixture *fixture)
{
  g_autofree char *path = g_build_filename (fixture->folder, "kept.fsc", NULL);

  g_free (fsc_fixture_open_ct (fixture, 2));
  fsc_fixture_press_key (fixture, "r");
  fsc_fixture_settle (fixture);
  fsc_fixture_press_key (fixture, "a");
  fsc_fixture_drag_on_image (fixture, 70, 20, 20, 20);
  fsc_fixture_click (fixture, GDK_BUTTON_PRIMARY, fsc_fixture_locate (fixture, 60, 60));
  fsc_fixture_press_key (fixture, "e");
  fsc_fixture_drag_on_image (fixture, 10, 50, 50, 90);
  fsc_fixture_encode (fixture);
  fsc_fixture_save (fixture, path);
  fsc_fixture_press_key (fixture, "<Control>w");
  g_assert_null (fsc_viewport_model_get_notes (fixture->model));

  fsc_fixture_open (fixture, path);
  g_assert_cmpfloat_with_epsilon (get_size (fixture, 0), 45, 0.5);
  g_assert_cmpfloat_with_epsilon (get_size (fixture, 1), G_PI * 100, 5);

  int slice = get_measurement (fixture, 0).slice;

  fsc_viewport_model_go_to (fixture->model, slice);
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_MEASURE), >, 200);
  fsc_viewport_model_go_to (fixture->model, 1 - slice);
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_MEASURE), ==, 0);
}

static void
test_escape_drops_an_unfinished_one (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_press_key (fixture, "3");
  fsc_fixture_press_key (fixture, "a");
  fsc_fixture_drag_on_image (fixture, 70, 20, 20, 20);
  fsc_fixture_press_key (fixture, "Escape");
  fsc_fixture_click (fixture, GDK_BUTTON_PRIMARY, fsc_fixture_locate (fixture, 60, 60));
  g_assert_cmpint (count_measurements (fixture), ==, 0);
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_MEASURE), ==, 0);
  g_assert_cmpfloat (fsc_view_state_get_display (fixture->view).window.width, ==, 2500);
}

static void
test_protected_region_is_exact (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_press_key (fixture, "<Control>p");
  fsc_fixture_drag_on_image (fixture, 50, 44, 30, 32);

  FscRect region = fsc_viewport_model_get_protect (fixture->model), expected = { 30, 32, 20, 12 };

  g_assert_cmpmem (&region, sizeof region, &expected, sizeof expected);
  fsc_fixture_encode (fixture);
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_PROTECT), >, 50);

  const FscSlice *slice = fixture->model->slice;

  g_assert_cmpint (
      fsc_difference_measure (slice->original, slice->reconstruction, &region).largest_error, ==,
      0);
  fsc_fixture_press_key (fixture, "<Control><Shift>p");
  g_assert_cmpint (fsc_viewport_model_get_protect (fixture->model).width, ==, 0);
}

static void
assert_psnr_shown (FscFixture *fixture, int column, const FscRect *region)
{
  const FscSlice *slice = fixture->model->slice;
  FscDifference difference
      = fsc_difference_measure (slice->original, slice->reconstruction, region);
  g_autofree char *expected = g_strdup_printf ("%.1f dB", fsc_difference_get_psnr (&difference));
  GtkGrid *table = GTK_GRID (fsc_fixture_find (fixture, "figures_table"));
  int row = 1;

  while (!g_str_equal (gtk_label_get_text (GTK_LABEL (gtk_grid_get_child_at (table, 0, row))),
                       "PSNR as stored"))
    row++;
  g_assert_cmpstr (gtk_label_get_text (GTK_LABEL (gtk_grid_get_child_at (table, column, row))), ==,
                   expected);
}

static void
test_figures_follow_the_region (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_encode (fixture);
  fsc_fixture_press_key (fixture, "<Control>i");
  fsc_fixture_press_key (fixture, "b");
  fsc_fixture_drag_on_image (fixture, 20, 30, 60, 50);
  fsc_fixture_settle (fixture);
  assert_psnr_shown (fixture, 1, NULL);
  assert_psnr_shown (fixture, 2, &(FscRect){ 20, 30, 40, 20 });
}

static void
test_rulers_follow_ultrasound_regions (void)
{
  static const FscUltrasoundRegion regions[]
      = { { { 0, 0, 50, 50 }, 0.1, 0.1 }, { { 50, 0, 50, 50 }, 0.4, 0.4 } };
  static const struct
  {
    double from;
    const char *size;
  } cases[] = { { 10, "2 mm" }, { 60, "8 mm" }, { 40, "20 px" } };
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  g_array_append_vals (meta->ultrasound_regions, regions, G_N_ELEMENTS (regions));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      FscMeasurement ruler
          = { FSC_MEASUREMENT_RULER, 0, { { cases[i].from, 5 }, { cases[i].from + 20, 5 } } };
      g_autofree char *size = fsc_measurement_describe_size (&ruler, meta);

      g_assert_true (g_str_has_prefix (size, cases[i].size));
    }
}

static void
test_regions_read_suv (void)
{
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (8, 8, 1, 12, FALSE), 1000);
  g_autoptr (FscMeta) meta = fsc_meta_new ();
  FscMeasurement box = { FSC_MEASUREMENT_RECTANGLE, 0, { { 0, 0 }, { 4, 4 } } };

  meta->slope = 2;
  meta->suv_factor = 1.0 / 500;
  fsc_image_set_meta (image, meta);

  g_autofree char *text
      = fsc_measurement_describe (&box, image, NULL, (const char *[]){ "Original", NULL });

  g_assert_nonnull (strstr (text, "SUVbw\tOriginal\nMean\t4\n"));
}

int
main (int argc, char **argv)
{
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/measuring/ruler-is-drawn-moved-deleted-and-undone",
                   test_ruler_is_drawn_moved_deleted_and_undone);
  fsc_fixture_add ("/measuring/measurements-survive-reopening",
                   test_measurements_survive_reopening);
  fsc_fixture_add ("/measuring/escape-drops-an-unfinished-one",
                   test_escape_drops_an_unfinished_one);
  fsc_fixture_add ("/measuring/protected-region-is-exact", test_protected_region_is_exact);
  fsc_fixture_add ("/measuring/figures-follow-the-region", test_figures_follow_the_region);
  g_test_add_func ("/measuring/rulers-follow-ultrasound-regions",
                   test_rulers_follow_ultrasound_regions);
  g_test_add_func ("/measuring/regions-read-suv", test_regions_read_suv);
  return g_test_run ();
}
