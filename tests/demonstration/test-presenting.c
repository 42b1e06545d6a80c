/* The demonstration's window, driven by a presenter's keys. */
#include "tests/support/support.h"
#include "tests/ui/fixture.h"
#include "ui/demonstration/demonstration-window.h"
#include "ui/demonstration/recording-dialog.h"
#include "ui/demonstration/slide-cairo.h"
#include "ui/demonstration/slide-view.h"
#include "ui/export/animation.h"
#include "ui/study/job.h"

#include <X11/extensions/XTest.h>
#include <gdk/gdkx.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_surface_t, cairo_surface_destroy)

/* A thin image is quick to code. */
static FscImage *
make_image (int channels)
{
  return fsc_test_phantom_image (fsc_shape_make (90, 14, channels, 8, FALSE), 1);
}

static FscDemonstrationWindow *
open_demonstration (FscFixture *fixture)
{
  g_autoptr (FscImage) image = make_image (1);
  FscDisplay display = fsc_display_default (image);

  return fsc_demonstration_open (GTK_WINDOW (fixture->window), image, &display, fsc_test_cpu ());
}

static void
press_key (gpointer window, guint keyval)
{
  Display *display = gdk_x11_display_get_xdisplay (gdk_display_get_default ());

  XSetInputFocus (display, gdk_x11_window_get_xid (gtk_widget_get_window (window)),
                  RevertToPointerRoot, CurrentTime);
  XTestFakeKeyEvent (display, XKeysymToKeycode (display, keyval), True, CurrentTime);
  XTestFakeKeyEvent (display, XKeysymToKeycode (display, keyval), False, CurrentTime);
  XSync (display, False);
}

static void
test_remote_steps_and_pauses (FscFixture *fixture)
{
  FscDemonstrationWindow *window = open_demonstration (fixture);

  FSC_WAIT_UNTIL (fsc_demonstration_window_get_playhead (window));

  const FscPlayhead *playhead = fsc_demonstration_window_get_playhead (window);

  FSC_WAIT_UNTIL (playhead->seconds > 0);
  press_key (window, GDK_KEY_space);
  FSC_WAIT_UNTIL (playhead->paused);

  double earlier = fsc_timeline_get_previous_cue (playhead->seconds);

  for (int i = 0; i < 3; i++)
    {
      press_key (window, GDK_KEY_Page_Up);
      FSC_WAIT_UNTIL (playhead->seconds == earlier);
      earlier = fsc_timeline_get_previous_cue (earlier);
    }

  double later = fsc_timeline_get_next_cue (playhead->seconds);

  press_key (window, GDK_KEY_Page_Down);
  FSC_WAIT_UNTIL (playhead->seconds_to_cue > 0);
  press_key (window, GDK_KEY_Page_Down);
  FSC_WAIT_UNTIL (playhead->seconds > later);
  g_assert_true (playhead->paused);

  press_key (window, GDK_KEY_Down);
  FSC_WAIT_UNTIL (fsc_timeline_find_chapter (playhead->seconds) == FSC_CHAPTER_IMAGE);
  press_key (window, GDK_KEY_space);
  FSC_WAIT_UNTIL (!playhead->paused);
  press_key (window, GDK_KEY_Escape);
  FSC_WAIT_UNTIL (!fsc_fixture_find_toplevel (FSC_TYPE_DEMONSTRATION_WINDOW));
}

static void
test_one_key_demonstrates_the_sample (FscFixture *fixture)
{
  fsc_fixture_press_key (fixture, "<Shift>F11");
  FSC_WAIT_UNTIL (fsc_fixture_find_toplevel (FSC_TYPE_DEMONSTRATION_WINDOW));
  g_assert_cmpint (fsc_slice_get_image (fixture->model->slice)->shape.width, ==, 181);
}

static void
test_burnt_in_text_needs_consent (FscFixture *fixture)
{
  g_autoptr (FscImage) image = make_image (1);
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  fsc_meta_set_text (meta, FSC_TEXT_BURNED_IN, "YES");
  fsc_image_set_meta (image, meta);

  g_autofree char *path = fsc_fixture_write_image (fixture, "named.dcm", image);

  fsc_fixture_open (fixture, path);
  for (gboolean consent = FALSE; consent <= TRUE; consent++)
    {
      fsc_fixture_activate (fixture, "demonstrate");
      gtk_dialog_response (GTK_DIALOG (fsc_fixture_find_toplevel (GTK_TYPE_MESSAGE_DIALOG)),
                           consent ? GTK_RESPONSE_ACCEPT : GTK_RESPONSE_CANCEL);
      g_assert_cmpint (fsc_fixture_find_toplevel (FSC_TYPE_DEMONSTRATION_WINDOW) != NULL, ==,
                       consent);
    }
}

static void
choose_chapter (GtkWidget *button, gpointer title)
{
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (button),
                                g_str_equal (gtk_button_get_label (GTK_BUTTON (button)), title));
}

static void
test_dialog_exports (FscFixture *fixture)
{
  g_autoptr (FscImage) image = make_image (1);
  FscDisplay display = fsc_display_default (image);
  FscRecordingDialog *dialog
      = fsc_recording_dialog_show (GTK_WINDOW (fixture->window), image, &display, fsc_test_cpu ());
  GtkWidget *widget = GTK_WIDGET (dialog), *outcome = fsc_fixture_find_in (widget, "outcome");
  const char *path = fsc_test_get_path ("talk.gif");
  int width, height;

  g_object_set (fsc_fixture_find_in (widget, "format"), "active-id", "gif", NULL);
  g_object_set (fsc_fixture_find_in (widget, "size"), "active-id", "360", NULL);
  g_object_set (fsc_fixture_find_in (widget, "rate"), "active-id", "10", NULL);
  gtk_container_foreach (GTK_CONTAINER (fsc_fixture_find_in (widget, "chapter_list")),
                         choose_chapter, "The image");
  fsc_recording_dialog_write (dialog, path);
  FSC_WAIT_UNTIL (gtk_widget_get_visible (outcome));
  g_assert_true (g_str_has_prefix (gtk_label_get_text (GTK_LABEL (outcome)), "Wrote "));
  g_assert_nonnull (gdk_pixbuf_get_file_info (path, &width, &height));
  g_assert_cmpint (width, ==, 640);
  g_assert_cmpint (height, ==, 360);

  /* Closing it cancels. */
  fsc_recording_dialog_write (dialog, fsc_test_get_path ("cancelled.gif"));
  gtk_dialog_response (GTK_DIALOG (dialog), GTK_RESPONSE_CANCEL);
  FSC_WAIT_UNTIL (!fsc_job_any_running ());
  g_assert_false (g_file_test (fsc_test_get_path ("cancelled.gif"), G_FILE_TEST_EXISTS));
}

static double
get_mean_difference (cairo_surface_t *a, cairo_surface_t *b, int area)
{
  double sum = 0;

  for (int i = 0; i < area; i++)
    for (int shift = 0; shift < 24; shift += 8)
      sum += abs ((int)(fsc_animation_get_pixels (a)[i] >> shift & 255)
                  - (int)(fsc_animation_get_pixels (b)[i] >> shift & 255));
  return sum / (3 * area);
}

/* What the screen shows once the window's next frame is painted. */
static void
capture (GtkWidget *window, cairo_surface_t *surface)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (window);
  gint64 frame = gdk_frame_clock_get_frame_counter (clock);

  FSC_WAIT_UNTIL (gdk_frame_clock_get_frame_counter (clock) > frame);
  gdk_display_sync (gdk_display_get_default ());

  g_autoptr (GdkPixbuf) screen = gdk_pixbuf_get_from_window (
      gdk_get_default_root_window (), 0, 0, cairo_image_surface_get_width (surface),
      cairo_image_surface_get_height (surface));
  cairo_t *cr = cairo_create (surface);

  gdk_cairo_set_source_pixbuf (cr, screen, 0, 0);
  cairo_paint (cr);
  cairo_destroy (cr);
  cairo_surface_flush (surface);
}

/* The two differ only in how they filter. */
static void
compare_opengl_with_cairo (FscContext *context, int channels)
{
  enum
  {
    WIDTH = 960,
    HEIGHT = 600
  };
  g_autoptr (FscImage) image = make_image (channels);
  FscDisplay display = fsc_display_default (image);
  g_autoptr (FscDemonstration) demonstration
      = fsc_demonstration_new (image, &display, 540, context, NULL, NULL);
  g_autoptr (FscSlidePainter) painter = fsc_slide_painter_new ();
  g_autoptr (cairo_surface_t) actual
      = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  g_autoptr (cairo_surface_t) expected
      = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  GtkWidget *window = gtk_window_new (GTK_WINDOW_POPUP);
  FscSlideView *view
      = g_object_new (FSC_TYPE_SLIDE_VIEW, "width-request", WIDTH, "height-request", HEIGHT, NULL);

  gtk_container_add (GTK_CONTAINER (window), GTK_WIDGET (view));
  gtk_widget_show_all (window);
  fsc_slide_view_set_demonstration (view, demonstration, TRUE);
  g_assert_cmpstr (fsc_slide_view_get_route (view), !=, "cairo");
  g_test_message ("Drawn through %s", fsc_slide_view_get_route (view));
  FSC_WAIT_UNTIL (gtk_widget_get_allocated_width (gtk_bin_get_child (GTK_BIN (view))) == WIDTH);
  for (FscChapter chapter = 0; chapter < FSC_N_CHAPTERS; chapter++)
    {
      FscSlide *slide
          = fsc_timeline_draw (demonstration, fsc_timeline_get_start (chapter) + 2.8, TRUE);

      g_assert_true (fsc_slide_painter_draw (painter, slide, expected, NULL));
      fsc_slide_view_show (view, slide);
      capture (window, actual);
      g_assert_cmpfloat (get_mean_difference (actual, expected, WIDTH * HEIGHT), <, 0.5);
    }
  gtk_widget_destroy (window);
}

static void
test_opengl_draws_as_cairo (FscContext *context)
{
  compare_opengl_with_cairo (context, 1);
  compare_opengl_with_cairo (context, 3);
}

int
main (int argc, char **argv)
{
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/presenting/remote-steps-and-pauses", test_remote_steps_and_pauses);
  fsc_fixture_add ("/presenting/one-key-demonstrates-the-sample",
                   test_one_key_demonstrates_the_sample);
  fsc_fixture_add ("/presenting/burnt-in-text-needs-consent", test_burnt_in_text_needs_consent);
  fsc_fixture_add ("/presenting/dialog-exports", test_dialog_exports);
  fsc_test_add_fast_backends ("/presenting/opengl-draws-as-cairo", test_opengl_draws_as_cairo);
  return g_test_run ();
}
