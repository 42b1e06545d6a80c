/* What real studies bring to the window: volumes, channels, graphics and damage. */
#include "codec/archive/exact.h"
#include "codec/io/open.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"
#include "tests/ui/fixture.h"
#include "ui/viewport/captions.h"

#define SIDE 32

static void
show_series (FscFixture *fixture, int frames, FscMeta *meta)
{
  g_auto (FscSeriesPair) pair
      = { fsc_test_phantom_series (fsc_shape_make (SIDE, SIDE, 1, 12, FALSE), frames, meta) };

  fsc_store_add (fixture->store, fsc_store_item_new ("Series", &pair));
  fsc_fixture_settle (fixture);
}

static void
test_volumes_and_channels (FscFixture *fixture)
{
  const FscViewportModel *model = fixture->model;
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  meta->dimensions = (FscDimensions){ 4, 6, 2 };
  show_series (fixture, 24, meta);
  fsc_fixture_move (fixture, (GdkPoint){ 5, 200 });
  fsc_fixture_scroll (fixture, 9, 0);
  g_assert_cmpint (model->index, ==, 3);
  fsc_fixture_press_key (fixture, "period");
  fsc_fixture_press_key (fixture, "Home");
  g_assert_cmpint (model->index, ==, 4);
  fsc_fixture_press_key (fixture, "slash");
  g_assert_cmpint (model->volume, ==, 4);
  gtk_widget_grab_focus (fsc_fixture_find (fixture, "volume_slider"));
  fsc_fixture_press_key (fixture, "End");
  g_assert_cmpint (model->index, ==, 20);

  fsc_fixture_activate (fixture, "cine");
  FSC_WAIT_UNTIL (model->index == 23);
  FSC_WAIT_UNTIL (model->index != 23);
  g_assert_cmpint (model->index, ==, 20);
  fsc_fixture_activate (fixture, "cine-volumes");
  FSC_WAIT_UNTIL (model->index != 20);
  g_assert_cmpint (model->index, ==, 12);
}

#define SHUTTER_GREY (77 * 0x010101UL)
#define OVERLAY_WHITE 0xffffff

/* An overlay from 14 to 18 both ways, and a shutter left of 10. */
static void
show_graphics (FscFixture *fixture)
{
  static const guint8 all[] = { 0xff, 0xff };
  g_autoptr (FscMeta) meta = fsc_meta_new ();
  FscOverlayPlane overlay = {
    { 14, 14, 4, 4 }, 0x6000, FSC_OVERLAY_APART, FALSE, g_bytes_new_static (all, sizeof all)
  };

  g_array_append_val (meta->overlays, overlay);
  meta->shutter = (FscShutter){
    .has_rectangle = TRUE, .left = 10, .right = SIDE, .bottom = SIDE, .level = 77
  };
  show_series (fixture, 1, meta);
}

static void
test_overlays_switch_and_shutters_stay (FscFixture *fixture)
{
  show_graphics (fixture);

  GdkPoint marked = fsc_fixture_locate (fixture, 16, 16),
           hidden = fsc_fixture_locate (fixture, 6, 16);
  guint32 colour = fsc_fixture_read_pixel (fixture, marked);

  fsc_fixture_press_key (fixture, "<Shift>o");
  fsc_fixture_settle (fixture);
  g_assert_cmphex (fsc_fixture_read_pixel (fixture, marked), !=, colour);
  g_assert_cmphex (fsc_fixture_read_pixel (fixture, hidden), ==, SHUTTER_GREY);
}

static guint32
read_in (FscFixture *fixture, const FscPane *pane, double x, double y)
{
  cairo_matrix_transform_point (&pane->to_widget, &x, &y);
  return fsc_fixture_read_pixel (fixture, (GdkPoint){ x, y });
}

static void
test_graphics_are_in_every_view (FscFixture *fixture)
{
  const FscPaneLayout *layout = fsc_viewport_get_layout (fixture->viewport);

  show_graphics (fixture);
  fsc_fixture_encode (fixture);
  fsc_fixture_activate (fixture, "comparison::difference");
  fsc_fixture_settle (fixture);
  g_assert_cmphex (read_in (fixture, layout->panes, 16, 16), ==, OVERLAY_WHITE);
  g_assert_cmphex (read_in (fixture, layout->panes, 6, 16), ==, SHUTTER_GREY);

  fsc_fixture_move (fixture, fsc_fixture_locate (fixture, 13.5, 16));
  fsc_fixture_press_key (fixture, "l");
  fsc_fixture_settle (fixture);
  g_assert_true (layout->has_loupe);
  g_assert_cmphex (read_in (fixture, &layout->loupe.pane, 14.1, 16), ==, OVERLAY_WHITE);
  fsc_fixture_move (fixture, fsc_fixture_locate (fixture, 10.5, 16));
  fsc_fixture_settle (fixture);
  g_assert_cmphex (read_in (fixture, &layout->loupe.pane, 9.9, 16), ==, SHUTTER_GREY);
  g_assert_cmphex (read_in (fixture, &layout->loupe.pane, 10.1, 16), !=, SHUTTER_GREY);

  fsc_fixture_press_key (fixture, "l");
  fsc_view_state_zoom_about (fixture->view, 2 * fsc_view_state_get_fit_zoom (fixture->view), 16, 16,
                             0);
  fsc_fixture_settle (fixture);
  g_assert_true (layout->has_overview);
  g_assert_cmphex (read_in (fixture, &layout->overview.pane, 16, 16), ==, OVERLAY_WHITE);
  g_assert_cmphex (read_in (fixture, &layout->overview.pane, 2, 2), ==, SHUTTER_GREY);
}

/* Release 1 made the file from two frames with the graphics above, the overlay on the second. */
static void
test_release_1_file_has_its_graphics (FscFixture *fixture)
{
  const FscPaneLayout *layout = fsc_viewport_get_layout (fixture->viewport);

  fsc_fixture_open (fixture,
                    g_test_get_filename (G_TEST_DIST, "ui", "release-1-graphics.fsc", NULL));
  g_assert_cmpint (fsc_archive_get_info (fixture->model->slice->archive)->version, ==, 1);
  for (int frame = 0; frame < 2; frame++)
    {
      fsc_viewport_model_go_to (fixture->model, frame);
      fsc_fixture_settle (fixture);
      g_assert_cmpint (read_in (fixture, layout->panes, 16, 16) == OVERLAY_WHITE, ==, frame == 1);
      g_assert_cmphex (read_in (fixture, layout->panes, 6, 16), ==, SHUTTER_GREY);
    }
}

static void
test_captions_give_suv_and_view (FscFixture *fixture)
{
  g_autoptr (FscMeta) meta = fsc_meta_new ();
  g_autoptr (FscImage) image = fsc_test_flat_image (fsc_shape_make (2, 2, 1, 16, FALSE), 5000);

  meta->suv_factor = 0.0005;
  fsc_meta_set_text (meta, FSC_TEXT_UNITS, "Bq/ml");
  fsc_meta_set_text (meta, FSC_TEXT_LATERALITY, "L");
  fsc_meta_set_text (meta, FSC_TEXT_VIEW, "MLO");
  fsc_image_set_meta (image, meta);
  show_series (fixture, 1, meta);

  g_autofree char *probe = fsc_caption_probe (fixture->model->names, &(FscSlice){ 0, image }, 0, 0);
  g_autofree char *study = fsc_caption_study (meta, FALSE);

  g_assert_cmpstr (probe, ==, "Pixel 0, 0\nOriginal · 5000 Bq/ml = 2.5 SUVbw");
  g_assert_cmpstr (study, ==, "L MLO");
}

static const char *
get_message (FscFixture *fixture)
{
  return gtk_label_get_text (GTK_LABEL (fsc_fixture_find (fixture, "message_label")));
}

static void
test_damaged_frames_are_marked (FscFixture *fixture)
{
  const int frames = 40;
  const FscViewportModel *model = fixture->model;
  g_autofree char *path = g_build_filename (fixture->folder, "a.fsc", NULL);
  g_autofree char *contents = NULL;
  gsize size;

  show_series (fixture, frames, NULL);
  fsc_fixture_encode (fixture);
  fsc_fixture_save (fixture, path);

  g_autoptr (GBytes) first
      = fsc_archive_read_bytes (fsc_store_item_get_archive (model->item), 0, NULL);
  gsize at = 0;

  g_assert_true (g_file_get_contents (path, &contents, &size, NULL));
  while (memcmp (contents + at, g_bytes_get_data (first, NULL), g_bytes_get_size (first)) != 0)
    at++;
  contents[at + g_bytes_get_size (first) / 2] ^= 1;
  g_assert_true (g_file_set_contents (path, contents, size, NULL));
  fsc_fixture_open (fixture, path);
  g_assert_nonnull (model->fault);
  g_assert_true (model->item->damaged[0] && !model->item->damaged[frames - 1]);
  g_assert_nonnull (strstr (get_message (fixture), "damaged"));
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_ALARM), >, 0);
  fsc_fixture_move (fixture, (GdkPoint){ 5, 200 });
  fsc_fixture_scroll (fixture, frames, 0);
  fsc_fixture_settle (fixture);
  g_assert_null (model->fault);
  g_assert_cmpint (model->slice->index, ==, frames - 1);
}

static void
test_incomplete_series_warns (FscFixture *fixture)
{
  g_autofree char *folder = fsc_fixture_open_ct (fixture, 5);
  g_autofree char *path = g_strdup (fsc_series_get_paths (fixture->model->pair.original)[2]);
  g_autofree char *name = g_path_get_basename (path);

  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_ALARM), ==, 0);
  g_assert_true (g_file_set_contents (path, "", 0, NULL));
  fsc_fixture_open (fixture, folder);
  g_assert_cmpint (fixture->model->n_frames, ==, 4);
  g_assert_nonnull (strstr (get_message (fixture), name));
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_ALARM), >, 0);
}

static void
test_exact_archive_opens (FscFixture *fixture)
{
  g_autofree char *folder = fsc_fixture_open_ct (fixture, 3);
  g_autofree char *path = g_build_filename (fixture->folder, "a.fsc", NULL);
  g_autoptr (FscImage) first = fsc_image_ref (fixture->model->slice->original);
  g_autoptr (GError) error = NULL;
  FscExactReport *report
      = fsc_exact_encode ((const char *[]){ folder, NULL }, path, FSC_OVERWRITE_NEVER,
                          fsc_store_get_context (fixture->store), NULL, &error);

  g_assert_no_error (error);
  fsc_exact_report_free (report);
  fsc_fixture_activate (fixture, "magnifier::pixels");
  fsc_fixture_open (fixture, path);
  g_assert_cmpint (fixture->model->n_frames, ==, 3);
  g_assert_null (fixture->model->pair.original);
  fsc_test_assert_same_pixels (fixture->model->slice->reconstruction, first);
  fsc_fixture_assert_shows (fixture, first);
}

static void
save_bounded (FscFixture *fixture, FscSeriesPair *pair, const char *path)
{
  g_settings_set_string (fixture->workspace->settings, "encode-mode", "bounded");
  fsc_store_add (fixture->store, fsc_store_item_new ("Series", pair));
  fsc_fixture_settle (fixture);
  fsc_fixture_encode (fixture);
  fsc_fixture_save (fixture, path);
}

static void
test_file_of_several_planes_pairs_whole (FscFixture *fixture)
{
  const char *source
      = fsc_made_save ("a.dcm", fsc_made_planes ((guint16[]){ 10, 20, 30, 40 }, "aacc"));
  const char *path = fsc_test_get_path ("a.fsc");
  g_auto (FscSeriesPair) whole = { fsc_open_series (source, NULL) };

  save_bounded (fixture, &whole, path);
  fsc_fixture_open (fixture, path);
  g_assert_null (fixture->model->pair.original);
  fsc_store_pair (fixture->store, fixture->model->item, (const char *[]){ source, NULL });
  fsc_fixture_settle (fixture);
  g_assert_nonnull (fixture->model->pair.original);
  g_assert_cmpint (fsc_series_get_n_frames (fixture->model->pair.original), ==, 4);

  fsc_store_open (fixture->store, (const char *[]){ source, path, NULL }, TRUE);
  fsc_fixture_settle (fixture);
  g_assert_cmpuint (fixture->store->items->len, ==, 1);
  g_assert_nonnull (fixture->model->pair.reconstruction);
  g_assert_nonnull (fixture->model->pair.original);
  g_assert_cmpint (fixture->model->n_frames, ==, 4);
}

/* Both planes have one size and one file, so only their frames tell them apart. */
static void
test_one_plane_pairs_with_its_own (FscFixture *fixture)
{
  const char *source
      = fsc_made_save ("a.dcm", fsc_made_planes ((guint16[]){ 10, 20, 30, 40 }, "aacc"));
  const char *path = fsc_test_get_path ("a.fsc");
  g_autoptr (FscCatalogue) planes
      = fsc_catalogue_scan ((const char *[]){ source, NULL }, NULL, NULL);
  FscSeriesPair second = { planes->series->pdata[1] };

  save_bounded (fixture, &second, path);

  g_autoptr (FscSlice) before = fsc_slice_ref (fixture->model->slice);

  fsc_fixture_open (fixture, path);
  fsc_store_pair (fixture->store, fixture->model->item, (const char *[]){ source, NULL });
  fsc_fixture_settle (fixture);
  fsc_test_assert_same_pixels (fixture->model->slice->original, before->original);

  fsc_store_open (fixture->store, (const char *[]){ source, path, NULL }, TRUE);
  fsc_fixture_settle (fixture);
  g_assert_cmpuint (fixture->store->items->len, ==, 2);
  g_assert_nonnull (fixture->model->pair.reconstruction);
  fsc_test_assert_same_pixels (fixture->model->slice->original, before->original);
}

int
main (int argc, char **argv)
{
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/studies/volumes-and-channels", test_volumes_and_channels);
  fsc_fixture_add ("/studies/overlays-switch-and-shutters-stay",
                   test_overlays_switch_and_shutters_stay);
  fsc_fixture_add ("/studies/graphics-are-in-every-view", test_graphics_are_in_every_view);
  fsc_fixture_add ("/studies/release-1-file-has-its-graphics",
                   test_release_1_file_has_its_graphics);
  fsc_fixture_add ("/studies/captions-give-suv-and-view", test_captions_give_suv_and_view);
  fsc_fixture_add ("/studies/damaged-frames-are-marked", test_damaged_frames_are_marked);
  fsc_fixture_add ("/studies/incomplete-series-warns", test_incomplete_series_warns);
  fsc_fixture_add ("/studies/exact-archive-opens", test_exact_archive_opens);
  fsc_fixture_add ("/studies/file-of-several-planes-pairs-whole",
                   test_file_of_several_planes_pairs_whole);
  fsc_fixture_add ("/studies/one-plane-pairs-with-its-own", test_one_plane_pairs_with_its_own);
  return g_test_run ();
}
