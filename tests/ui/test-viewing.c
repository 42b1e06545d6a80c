/* Window, pan, zoom and comparisons, by real pointer and key events. */
#include "tests/support/support.h"
#include "tests/ui/fixture.h"

#define SIDE 96

static FscSlice *
open_phantoms (FscFixture *fixture, int channels, int n_frames)
{
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  fsc_geometry_set_spacing (&meta->geometry, FSC_SPACING_PATIENT, 0.5, n_frames > 1 ? 0.75 : 0.5);

  g_autoptr (FscSeries) series = fsc_test_phantom_series (
      fsc_shape_make (SIDE, SIDE, channels, channels > 1 ? 8 : 12, FALSE), n_frames, meta);
  g_autofree char *path = fsc_fixture_write_series (fixture, "a.dcm", series);

  fsc_fixture_activate (fixture, "magnifier::pixels");
  fsc_fixture_open (fixture, path);
  return fixture->model->slice;
}

static GBytes *
take_picture (FscFixture *fixture)
{
  fsc_fixture_settle (fixture);

  cairo_surface_t *surface = fsc_viewport_snapshot (fixture->viewport);

  return g_bytes_new_with_free_func (cairo_image_surface_get_data (surface),
                                     (gsize)cairo_image_surface_get_stride (surface)
                                         * cairo_image_surface_get_height (surface),
                                     (GDestroyNotify)cairo_surface_destroy, surface);
}

static void
test_left_drag_windows (FscFixture *fixture)
{
  FscSlice *slice = open_phantoms (fixture, 1, 1);
  FscVoi before = fsc_view_state_get_display (fixture->view).window;

  fsc_fixture_drag (fixture, GDK_BUTTON_PRIMARY, (GdkPoint){ 300, 300 }, (GdkPoint){ 380, 260 });
  g_assert_cmpfloat (fsc_view_state_get_display (fixture->view).window.width, >, before.width);
  g_assert_cmpfloat (fsc_view_state_get_display (fixture->view).window.centre, <, before.centre);
  fsc_fixture_assert_shows (fixture, slice->original);
  fsc_fixture_press_key (fixture, "i");
  fsc_fixture_press_key (fixture, "r");
  fsc_fixture_press_key (fixture, "h");
  g_assert_true (fsc_view_state_get_display (fixture->view).invert);
  fsc_fixture_assert_shows (fixture, slice->original);
  fsc_fixture_press_key (fixture, "Escape");
  g_assert_cmpfloat (fsc_view_state_get_display (fixture->view).window.width, ==, before.width);
}

static void
test_pan_and_zoom_follow_the_pointer (FscFixture *fixture)
{
  FscSlice *slice = open_phantoms (fixture, 3, 1);
  GdkPoint from = fsc_fixture_locate (fixture, 30, 60), to = { from.x + 50, from.y - 30 };
  double fit = fsc_view_state_get_fit_zoom (fixture->view);

  fsc_fixture_assert_shows (fixture, slice->original);
  fsc_fixture_drag (fixture, GDK_BUTTON_MIDDLE, from, to);
  fsc_fixture_scroll (fixture, -2, GDK_CONTROL_MASK);
  fsc_fixture_settle (fixture);
  g_assert_cmpfloat_with_epsilon (fsc_view_state_get_camera (fixture->view).zoom, 2 * fit, 1e-6);
  g_assert_cmpint (ABS (fsc_fixture_locate (fixture, 30, 60).x - to.x), <=, 2);
  g_assert_cmpint (ABS (fsc_fixture_locate (fixture, 30, 60).y - to.y), <=, 2);
  fsc_fixture_scroll (fixture, -12, GDK_CONTROL_MASK);
  fsc_fixture_settle (fixture);
  g_assert_cmpfloat_with_epsilon (fsc_view_state_get_camera (fixture->view).zoom, 64, 1e-6);
}

static void
test_slices_and_aspect (FscFixture *fixture)
{
  open_phantoms (fixture, 1, 5);

  GdkPoint corner = fsc_fixture_locate (fixture, 0, 0);
  GdkPoint opposite = fsc_fixture_locate (fixture, SIDE, SIDE);

  g_assert_cmpfloat_with_epsilon (opposite.y - corner.y, 1.5 * (opposite.x - corner.x), 3);
  fsc_fixture_press_key (fixture, "End");
  fsc_fixture_press_key (fixture, "Up");

  g_autoptr (FscImage) fourth = fsc_series_read (fixture->model->pair.original, 3, NULL);

  fsc_fixture_assert_shows (fixture, fourth);
  fsc_fixture_press_key (fixture, "c");
  FSC_WAIT_UNTIL (fixture->model->slice->index == 1);
}

static void
test_comparisons_differ (FscFixture *fixture)
{
  static const char *const keys[] = { "F1", "F2", "F3", "F4", "F6" };
  g_autoptr (GHashTable) seen
      = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  FscPane panes[FSC_MAX_PANES];

  open_phantoms (fixture, 1, 1);
  fsc_fixture_encode (fixture);
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      fsc_fixture_press_key (fixture, keys[i]);
      g_assert_true (g_hash_table_add (seen, take_picture (fixture)));
    }
  fsc_fixture_press_key (fixture, "F3");
  g_assert_cmpint (fsc_viewport_get_panes (fixture->viewport, panes), ==, 2);
  fsc_fixture_assert_shows (fixture, fixture->model->slice->original);
}

static const char *const magnifiers[] = { "<Alt>1", "<Alt>2", "<Alt>3", "<Alt>4" };

static void
test_magnifiers (FscFixture *fixture)
{
  g_autoptr (GHashTable) seen
      = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);

  open_phantoms (fixture, 1, 1);
  fsc_fixture_encode (fixture);
  fsc_view_state_fly_to (fixture->view, (FscCamera){ 40, 40, 16 }, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (magnifiers); i++)
    {
      fsc_fixture_press_key (fixture, magnifiers[i]);
      g_assert_true (g_hash_table_add (seen, take_picture (fixture)));
      g_assert_cmpint (fsc_scene_synthesises (fsc_viewport_get_scene (fixture->viewport)), ==,
                       i < 2);
    }
  fsc_fixture_press_key (fixture, magnifiers[0]);
  fsc_view_state_fly_to (fixture->view, (FscCamera){ 70, 20, 23 }, 0);
  fsc_fixture_settle (fixture);
  fsc_view_state_fly_to (fixture->view, (FscCamera){ 40, 40, 16 }, 0);
  g_assert_false (g_hash_table_add (seen, take_picture (fixture)));
}

static void
test_detail_is_synthesised_on_request (FscFixture *fixture)
{
  FscScene *scene = fsc_viewport_get_scene (fixture->viewport);

  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_encode (fixture);
  fsc_fixture_press_key (fixture, "F3");
  for (int presses = 0; presses < 3; presses++)
    {
      fsc_fixture_settle (fixture);
      g_assert_cmpint (fsc_scene_synthesises (scene), ==, presses % 2);
      fsc_fixture_press_key (fixture, "z");
    }
}

static void
test_wheel_sets_the_loupe (FscFixture *fixture)
{
  open_phantoms (fixture, 1, 1);
  fsc_fixture_move (fixture, fsc_fixture_locate (fixture, 40, 40));

  g_autoptr (GBytes) plain = take_picture (fixture);
  double power = fsc_view_state_get_choices (fixture->view)->loupe_power;

  fsc_fixture_press_key (fixture, "l");
  fsc_fixture_scroll (fixture, -2, 0);

  g_autoptr (GBytes) magnified = take_picture (fixture);

  g_assert_cmpfloat_with_epsilon (fsc_view_state_get_choices (fixture->view)->loupe_power,
                                  2 * power, 1e-6);
  g_assert_false (g_bytes_equal (plain, magnified));
}

/* An iterate, its maps magnified, and the finished frame under the fractal magnifier. */
static GPtrArray *
take_pictures_by (FscFixture *fixture, FscGlPath path)
{
  GPtrArray *pictures = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  FscScene *scene = fsc_viewport_get_scene (fixture->viewport);

  fsc_renderer_set_interop (fsc_scene_get_renderer (scene), path == FSC_GL_PATH_INTEROP);
  fsc_fixture_open (fixture, fsc_test_get_path ("a.fsc"));
  for (int i = 0; i < 3; i++)
    {
      fsc_fixture_press_key (fixture, magnifiers[i ? 2 - i : 3]);
      fsc_playback_seek (fixture->playback,
                         i < 2 ? 3.5 : fsc_playback_get_length (fixture->playback));
      g_ptr_array_add (pictures, take_picture (fixture));
      g_assert_cmpint (fsc_scene_get_path (scene), ==, path);
    }
  return pictures;
}

static void
test_interop_equals_upload (FscFixture *fixture)
{
  if (!fsc_test_require_cuda ())
    return;
  for (int channels = 1; channels <= 3; channels += 2)
    {
      open_phantoms (fixture, channels, 1);
      fsc_fixture_encode (fixture);
      if (channels == 1
          && fsc_scene_get_path (fsc_viewport_get_scene (fixture->viewport)) != FSC_GL_PATH_INTEROP)
        {
          g_test_skip ("This display's OpenGL is not on the CUDA device");
          return;
        }
      fsc_fixture_save (fixture, fsc_test_get_path ("a.fsc"));

      g_autoptr (GPtrArray) shared = take_pictures_by (fixture, FSC_GL_PATH_INTEROP);
      g_autoptr (GPtrArray) uploaded = take_pictures_by (fixture, FSC_GL_PATH_UPLOAD);

      for (guint i = 0; i < shared->len; i++)
        g_assert_true (g_bytes_equal (shared->pdata[i], uploaded->pdata[i]));
      g_assert_false (g_bytes_equal (shared->pdata[0], shared->pdata[2]));
    }
}

/* On the X server's surface, as the screen is: Cairo clips differently there. */
static GdkPixbuf *
draw_round (FscFixture *fixture, GdkPoint at, int reach)
{
  GtkWidget *widget = GTK_WIDGET (fixture->viewport);
  cairo_surface_t *surface = gdk_window_create_similar_surface (
      gtk_widget_get_window (widget), CAIRO_CONTENT_COLOR, at.x + reach, at.y + reach);
  cairo_t *cr = cairo_create (surface);

  fsc_fixture_move (fixture, at);
  fsc_fixture_settle (fixture);
  gtk_widget_draw (widget, cr);
  cairo_destroy (cr);

  GdkPixbuf *pixels
      = gdk_pixbuf_get_from_surface (surface, at.x - reach, at.y - reach, 2 * reach, 2 * reach);

  cairo_surface_destroy (surface);
  return pixels;
}

static void
test_loupe_shows_no_measurement (FscFixture *fixture)
{
  const GdkPoint middle = { 400, 300 };

  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_press_key (fixture, "l");

  g_autoptr (GdkPixbuf) before = draw_round (fixture, middle, 60);

  fsc_fixture_press_key (fixture, "m");
  fsc_fixture_drag (fixture, 1, (GdkPoint){ 360, 280 }, (GdkPoint){ 390, 320 });
  g_assert_nonnull (fixture->model->item->notes);

  g_autoptr (GdkPixbuf) after = draw_round (fixture, middle, 60);

  g_assert_cmpmem (gdk_pixbuf_read_pixels (after), gdk_pixbuf_get_byte_length (after),
                   gdk_pixbuf_read_pixels (before), gdk_pixbuf_get_byte_length (before));
}

static void
test_narrow_window_keeps_its_tools (FscFixture *fixture)
{
  const int width = 960;
  GtkWidget *tool = fsc_fixture_find (fixture, "magnifier_label");
  GtkWidget *panel = fsc_fixture_find (fixture, "encode_panel");
  GtkWidget *viewport = GTK_WIDGET (fixture->viewport);
  int right;

  g_free (fsc_fixture_open_ct (fixture, 2));
  fsc_fixture_encode (fixture);
  gtk_window_resize (GTK_WINDOW (fixture->window), width, 540);
  FSC_WAIT_UNTIL (gtk_widget_get_allocated_width (viewport) < width - 300);
  gtk_widget_translate_coordinates (tool, panel, gtk_widget_get_allocated_width (tool), 0, &right,
                                    NULL);
  g_assert_cmpint (right, <=, 0);
}

int
main (int argc, char **argv)
{
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/viewing/left-drag-windows", test_left_drag_windows);
  fsc_fixture_add ("/viewing/pan-and-zoom-follow-the-pointer",
                   test_pan_and_zoom_follow_the_pointer);
  fsc_fixture_add ("/viewing/slices-and-aspect", test_slices_and_aspect);
  fsc_fixture_add ("/viewing/comparisons-differ", test_comparisons_differ);
  fsc_fixture_add ("/viewing/magnifiers-differ-and-repeat", test_magnifiers);
  fsc_fixture_add ("/viewing/detail-is-synthesised-on-request",
                   test_detail_is_synthesised_on_request);
  fsc_fixture_add ("/viewing/wheel-sets-the-loupe", test_wheel_sets_the_loupe);
  fsc_fixture_add ("/viewing/interop-equals-upload", test_interop_equals_upload);
  fsc_fixture_add ("/viewing/loupe-shows-no-measurement", test_loupe_shows_no_measurement);
  fsc_fixture_add ("/viewing/narrow-window-keeps-its-tools", test_narrow_window_keeps_its_tools);
  return g_test_run ();
}
