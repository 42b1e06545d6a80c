/* Several viewports, their links, planes and slabs, by real pointer and key events. */
#include "tests/support/support.h"
#include "tests/ui/fixture.h"
#include "ui/study/encode-list.h"
#include "ui/study/encode-preview.h"

#include <math.h>

#define SIDE 48
#define MIDDLE ((GdkPoint){ 150, 180 })

typedef struct
{
  const char *patient, *frame_of_reference;
  int slices;
  double first_mm, gap_mm, pixel_mm;
} Scan;

static const Scan thin = { "1", "1.2.3", 20, 0, 2, 1 };
static const Scan thick = { "1", "1.2.3", 8, 4, 4, 0.5 };
static const Scan prior = { "1", "1.2.4", 8, 500, 4, 1 };
static const Scan stranger = { "2", "1.2.3", 8, 4, 4, 1 };

static FscStoreItem *
add_scan (FscFixture *fixture, const Scan *scan)
{
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);

  for (int i = 0; i < scan->slices; i++)
    {
      FscImage *image = fsc_test_phantom_image (fsc_shape_make (SIDE, SIDE, 1, 12, FALSE), i + 1);
      g_autoptr (FscMeta) meta = fsc_meta_new ();

      meta->geometry = (FscGeometry){
        FSC_SPACING_PATIENT, scan->pixel_mm, scan->pixel_mm,
        scan->gap_mm,        TRUE,           { 1, 0, 0 },
        { 0, 1, 0 },         TRUE,           { 0, 0, scan->first_mm + i * scan->gap_mm }
      };
      fsc_meta_set_text (meta, FSC_TEXT_MODALITY, "CT");
      fsc_meta_set_text (meta, FSC_TEXT_PATIENT_ID, scan->patient);
      fsc_meta_set_text (meta, FSC_TEXT_FRAME_OF_REFERENCE_UID, scan->frame_of_reference);
      fsc_image_set_meta (image, meta);
      g_ptr_array_add (images, image);
    }

  g_auto (FscSeriesPair) pair
      = { fsc_series_new_from_images ((FscImage **)images->pdata, scan->slices) };
  FscStoreItem *item = fsc_store_item_new ("Scan", &pair);

  fsc_store_add (fixture->store, item);
  fsc_fixture_settle (fixture);
  return item;
}

/* Leaves the left one active, and gives the model of the right one. */
static FscViewportModel *
show_two (FscFixture *fixture, const Scan *left, const Scan *right)
{
  add_scan (fixture, right);
  add_scan (fixture, left);
  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "two_button"));
  fsc_fixture_settle (fixture);
  fsc_fixture_move (fixture, MIDDLE);
  return fsc_workspace_get_model (fixture->workspace, 1);
}

static FscViewState *
get_view (FscFixture *fixture, int place)
{
  return fsc_viewport_get_view_state (fixture->workspace->viewports[place]);
}

static void
test_commands_act_on_the_active_one (FscFixture *fixture)
{
  FscViewportModel *right = show_two (fixture, &thin, &prior);

  g_assert_cmpint (right->n_frames, ==, prior.slices);
  fsc_fixture_press_key (fixture, "2");
  fsc_fixture_turn_to (fixture, 1);
  fsc_fixture_click (fixture, GDK_BUTTON_PRIMARY, MIDDLE);
  fsc_fixture_press_key (fixture, "4");
  fsc_fixture_press_key (fixture, "i");
  fsc_fixture_press_key (fixture, "<Shift>c");
  fsc_fixture_settle (fixture);
  g_assert_cmpfloat (fsc_view_state_get_display (get_view (fixture, 0)).window.width, ==, 1500);
  g_assert_cmpfloat (fsc_view_state_get_display (get_view (fixture, 1)).window.width, ==, 80);
  g_assert_false (fsc_view_state_get_display (get_view (fixture, 0)).invert);
  g_assert_true (fsc_view_state_get_display (get_view (fixture, 1)).invert);
  g_assert_cmpint (fsc_workspace_get_model (fixture->workspace, 0)->cut.plane, ==,
                   FSC_PLANE_ACQUIRED);
  g_assert_cmpint (right->cut.plane, ==, FSC_PLANE_CORONAL);

  fsc_fixture_press_key (fixture, "<Control><Alt>1");
  g_assert_true (fixture->workspace->model == right
                 && fsc_workspace_get_model (fixture->workspace, 0) == right);
  g_assert_null (fsc_workspace_get_model (fixture->workspace, 1)->item);
}

static void
test_double_click_enlarges (FscFixture *fixture)
{
  add_scan (fixture, &thin);
  fsc_fixture_press_key (fixture, "<Control><Alt>4");
  fsc_fixture_settle (fixture);
  fsc_fixture_turn_to (fixture, 3);

  GtkWidget *viewport = GTK_WIDGET (fixture->viewport);
  int height = gtk_widget_get_allocated_height (viewport);

  fsc_fixture_double_click (fixture, MIDDLE);
  FSC_WAIT_UNTIL (gtk_widget_get_allocated_height (viewport) >= 2 * height);
  g_assert_false (gtk_widget_get_mapped (GTK_WIDGET (fixture->workspace->viewports[0])));
  fsc_fixture_double_click (fixture, (GdkPoint){ 300, 300 });
  FSC_WAIT_UNTIL (gtk_widget_get_allocated_height (viewport) == height);
}

static void
test_scrolling_follows_position (FscFixture *fixture)
{
  FscViewportModel *right = show_two (fixture, &thin, &thick);

  fsc_fixture_scroll (fixture, 10, 0);
  g_assert_cmpint (right->index, ==, (10 * 2 - 4) / 4);
  fsc_fixture_press_key (fixture, "k");
  fsc_fixture_scroll (fixture, 4, 0);
  g_assert_cmpint (right->index, ==, 4);
  fsc_fixture_press_key (fixture, "k");
  g_assert_cmpint (right->index, ==, 6);
  fsc_fixture_turn_to (fixture, 1);
  fsc_fixture_move (fixture, MIDDLE);
  fsc_fixture_scroll (fixture, -1, 0);
  g_assert_cmpint (fsc_workspace_get_model (fixture->workspace, 0)->index, ==, 12);
}

static void
test_other_studies_are_lined_up (FscFixture *fixture)
{
  FscViewportModel *right = show_two (fixture, &thin, &prior);

  fsc_fixture_scroll (fixture, 5, 0);
  g_assert_cmpint (right->index, ==, 0);
  fsc_viewport_model_go_to (right, 2);
  fsc_fixture_press_key (fixture, "<Shift>k");
  fsc_fixture_scroll (fixture, 6, 0);
  g_assert_cmpint (right->index, ==, 2 + 6 * 2 / 4);
  fsc_fixture_press_key (fixture, "Home");
  fsc_fixture_scroll (fixture, 5, 0);
  g_assert_cmpint (right->index, ==, 2);
}

static void
test_zoom_pan_and_window_are_linked (FscFixture *fixture)
{
  show_two (fixture, &thin, &thick);

  FscViewState *right = get_view (fixture, 1);
  FscCamera before = fsc_view_state_get_camera (right);

  fsc_fixture_scroll (fixture, -1, GDK_CONTROL_MASK);
  fsc_fixture_press_key (fixture, "2");
  fsc_fixture_settle (fixture);
  g_assert_cmpfloat (fsc_view_state_get_camera (right).zoom, ==, before.zoom);
  g_assert_cmpfloat (fsc_view_state_get_display (right).window.width, !=, 1500);
  fsc_fixture_press_key (fixture, "<Control><Alt>z");
  fsc_fixture_press_key (fixture, "<Control><Alt>p");
  fsc_fixture_press_key (fixture, "<Control><Alt>w");
  fsc_fixture_drag (fixture, GDK_BUTTON_MIDDLE, MIDDLE, (GdkPoint){ 250, 280 });

  FscCamera lead = fsc_view_state_get_camera (fixture->view),
            camera = fsc_view_state_get_camera (right);

  g_assert_cmpfloat_with_epsilon (camera.zoom, lead.zoom * thick.pixel_mm, 1e-9);
  g_assert_cmpfloat_with_epsilon ((camera.x - 0.5) * thick.pixel_mm, lead.x - 0.5, 1e-9);
  g_assert_cmpfloat (fsc_view_state_get_display (right).window.width, ==, 1500);
}

static void
test_two_patients_are_marked (FscFixture *fixture)
{
  GtkWidget *banner = fsc_fixture_find (fixture, "patients_banner");
  FscViewportModel *right = show_two (fixture, &thin, &stranger);

  fsc_fixture_press_key (fixture, "o");
  fsc_fixture_scroll (fixture, 10, 0);
  g_assert_true (gtk_widget_get_mapped (banner));
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_ALARM), >, 1000);
  g_assert_cmpint (right->index, ==, 0);
  fsc_store_remove (fixture->store, right->item);
  g_assert_false (gtk_widget_get_mapped (banner));
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_ALARM), ==, 0);
}

static void
assert_all_pass_through (FscFixture *fixture, FscVector point)
{
  fsc_fixture_settle (fixture);
  for (int place = 0; place < FSC_MAX_VIEWPORTS; place++)
    {
      const FscViewportModel *model = fsc_workspace_get_model (fixture->workspace, place);
      FscPlacement placement = fsc_viewport_model_get_placement (model);

      g_assert_cmpint (model->slice->index, ==, model->index);
      g_assert_cmpfloat (fabs (fsc_placement_to_frame (&placement, point).z), <, 0.01);
    }
}

static void
test_crosshair_is_shared (FscFixture *fixture)
{
  add_scan (fixture, &thin);
  fsc_fixture_press_key (fixture, "Page_Down");
  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "planes_button"));
  fsc_fixture_settle (fixture);
  fsc_fixture_press_key (fixture, "x");
  fsc_fixture_drag_on_image (fixture, 5, 5, 10.5, 30.5);
  assert_all_pass_through (fixture, (FscVector){ 10, 30, 20 });

  /* With the pointer, from the crossing. The coronal plane has its top row at 38 mm. */
  fsc_fixture_press_key (fixture, "w");
  fsc_fixture_turn_to (fixture, 1);
  fsc_fixture_drag_on_image (fixture, 10.5, 18.5, 40.5, 30.5);
  assert_all_pass_through (fixture, (FscVector){ 40, 30, 8 });

  GdkPoint on_line = fsc_fixture_locate (fixture, 40.5, 20);
  guint32 colour = fsc_fixture_read_pixel (fixture, on_line);

  g_assert_cmphex (colour >> 16, >, colour >> 8 & 255);
  fsc_fixture_press_key (fixture, "<Control><Alt>x");
  colour = fsc_fixture_read_pixel (fixture, on_line);
  g_assert_cmphex (colour >> 16, ==, colour >> 8 & 255);
}

static void
test_slabs_follow_the_encoding (FscFixture *fixture)
{
  const FscViewportModel *model = fixture->model;

  g_free (fsc_fixture_open_ct (fixture, 4));
  fsc_fixture_activate (fixture, "magnifier::pixels");
  fsc_fixture_press_key (fixture, "<Shift>s");
  fsc_fixture_settle (fixture);

  g_autoptr (FscImage) plane = fsc_image_ref (model->slice->original);
  int brighter = 0;

  fsc_fixture_press_key (fixture, "bracketright");
  fsc_fixture_press_key (fixture, "bracketright");
  g_assert_cmpfloat (model->cut.thickness, ==, 3);
  fsc_fixture_encode (fixture);
  for (gsize i = 0; i < fsc_shape_get_area (&plane->shape); i++)
    {
      g_assert_cmpint (model->slice->original->samples[i], >=, plane->samples[i]);
      brighter += model->slice->original->samples[i] > plane->samples[i];
    }
  g_assert_cmpint (brighter, >, 0);
  g_assert_cmpint (model->slice->difference.largest_error, >, 0);
  fsc_fixture_assert_shows (fixture, model->slice->reconstruction);
  fsc_fixture_activate (fixture, "slab::off");
  fsc_fixture_settle (fixture);
  fsc_test_assert_same_pixels (model->slice->original, plane);
}

static void
test_planes_along_the_slices_are_previewed (FscFixture *fixture)
{
  const FscEncodeOptions coarse = { .target = { FSC_TARGET_RATIO, 30 } };
  const FscViewportModel *axial = fixture->model;
  const FscViewportModel *coronal = fsc_workspace_get_model (fixture->workspace, 1);
  FscStoreItem *item = add_scan (fixture, &thin);
  g_autoptr (FscSlice) slice = NULL;

  fsc_fixture_encode (fixture);
  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "planes_button"));
  fsc_fixture_settle (fixture);
  fsc_fixture_activate (fixture, "plane::axial");
  fsc_viewport_model_go_to_point (fixture->model, (FscVector){ 0, 0, 5 * thin.gap_mm });
  fsc_fixture_settle (fixture);

  g_autoptr (FscSlice) before = fsc_slice_ref (coronal->slice);
  g_autoptr (FscSeries) preview = fsc_encode_preview_new (
      item->pair.original, &coarse, 5, &slice, fsc_store_get_context (fixture->store), NULL, NULL);

  fsc_encode_list_begin_preview (fixture->store, item, preview, "Preview", slice);
  g_assert_cmpstr (axial->names[1], ==, coronal->names[1]);
  fsc_fixture_settle (fixture);
  g_assert_cmpstr (axial->names[1], ==, "Preview");
  fsc_test_assert_same_pixels (axial->slice->reconstruction, slice->reconstruction);
  g_assert_true (g_str_has_prefix (coronal->names[1], "Fractal"));
  fsc_test_assert_same_pixels (coronal->slice->reconstruction, before->reconstruction);

  g_assert_true (fsc_encode_preview_suits_cut (item->pair.original, (FscCut){ .thickness = 10 }));
  g_assert_false (fsc_encode_preview_suits_cut (item->pair.original, (FscCut){ .thickness = 30 }));
}

static void
test_cancelled_reslice_goes_back (FscFixture *fixture)
{
  add_scan (fixture, &thin);
  fsc_fixture_activate (fixture, "plane::coronal");
  fsc_fixture_activate (fixture, "cancel");
  fsc_fixture_settle (fixture);
  /* The worker may have finished first. */
  g_assert_cmpint (fixture->model->slice->original->shape.height, ==,
                   fixture->model->cut.plane == FSC_PLANE_ACQUIRED ? SIDE : 39);
}

int
main (int argc, char **argv)
{
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/viewports/commands-act-on-the-active-one",
                   test_commands_act_on_the_active_one);
  fsc_fixture_add ("/viewports/double-click-enlarges", test_double_click_enlarges);
  fsc_fixture_add ("/viewports/scrolling-follows-position", test_scrolling_follows_position);
  fsc_fixture_add ("/viewports/other-studies-are-lined-up", test_other_studies_are_lined_up);
  fsc_fixture_add ("/viewports/zoom-pan-and-window-are-linked",
                   test_zoom_pan_and_window_are_linked);
  fsc_fixture_add ("/viewports/two-patients-are-marked", test_two_patients_are_marked);
  fsc_fixture_add ("/viewports/crosshair-is-shared", test_crosshair_is_shared);
  fsc_fixture_add ("/viewports/slabs-follow-the-encoding", test_slabs_follow_the_encoding);
  fsc_fixture_add ("/viewports/planes-along-the-slices-are-previewed",
                   test_planes_along_the_slices_are_previewed);
  fsc_fixture_add ("/viewports/cancelled-reslice-goes-back", test_cancelled_reslice_goes_back);
  return g_test_run ();
}
