#include "tests/ui/fixture.h"

#include "app/application.h"
#include "codec/io/export.h"
#include "tests/support/support.h"
#include "ui/study/job.h"
#include "ui/viewport/paint.h"

#include <X11/extensions/XTest.h>
#include <gdk/gdkx.h>
#include <math.h>

#define PATIENCE_US G_TIME_SPAN_MINUTE
#define INK_TOLERANCE 24
#define WAKE_MS 20
#define WHEEL_UP 4
#define WHEEL_DOWN 5

static GApplication *application;

/* Lets a wait look at conditions that no event announces. */
static gboolean
wake (gpointer data)
{
  return G_SOURCE_CONTINUE;
}

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* GLib makes its table of quarks as it is loaded, and drops it at 2,048 quarks, which the window
 * passes. So leaks count only from the program's own constructors on. */
static void (*const before_libraries) (void) __attribute__ ((used, section (".preinit_array")))
= __lsan_disable;

__attribute__ ((constructor)) static void
after_libraries (void)
{
  __lsan_enable ();
}
#endif

void
fsc_fixture_init (int *argc, char ***argv)
{
  g_autoptr (GError) error = NULL;

  g_setenv ("GSETTINGS_BACKEND", "memory", TRUE);
  g_setenv ("GDK_BACKEND", "x11", TRUE);
  g_setenv ("GIO_USE_VFS", "local", TRUE);
  g_setenv ("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
  g_setenv ("NO_AT_BRIDGE", "1", TRUE);
  g_test_init (argc, argv, NULL);
  application = fsc_application_new ();
  g_application_register (application, NULL, &error);
  g_assert_no_error (error);
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
  g_timeout_add (WAKE_MS, wake, NULL);
}

void
fsc_fixture_spin (gint64 since_us, const char *awaited)
{
  if (g_get_monotonic_time () - since_us > PATIENCE_US)
    g_error ("Waited in vain: %s", awaited);
  g_main_context_iteration (NULL, TRUE);
}

static Display *
get_display (void)
{
  return gdk_x11_display_get_xdisplay (gdk_display_get_default ());
}

/* GDK holds motion back until the next frame. */
static void
handle_events (FscFixture *self)
{
  g_autoptr (GdkFrameClock) clock
      = g_object_ref (gtk_widget_get_frame_clock (GTK_WIDGET (self->window)));

  gdk_display_sync (gdk_display_get_default ());
  FSC_WAIT_UNTIL (!gdk_events_pending ());

  gint64 frame = gdk_frame_clock_get_frame_counter (clock);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_UPDATE);
  FSC_WAIT_UNTIL (!self->window || gdk_frame_clock_get_frame_counter (clock) > frame);
  FSC_WAIT_UNTIL (!gdk_events_pending ());
}

/* There is no window manager to do it. */
static void
take_focus (FscFixture *self)
{
  XSetInputFocus (get_display (),
                  gdk_x11_window_get_xid (gtk_widget_get_window (GTK_WIDGET (self->window))),
                  RevertToPointerRoot, CurrentTime);
}

static void
reset_settings (GSettings *settings)
{
  g_autoptr (GSettingsSchema) schema = NULL;

  g_object_get (settings, "settings-schema", &schema, NULL);

  g_auto (GStrv) keys = g_settings_schema_list_keys (schema);

  for (char **key = keys; *key; key++)
    g_settings_reset (settings, *key);
}

static void
run_test (gconstpointer func)
{
  FscFixture self = { .folder = fsc_test_get_folder () };

  XTestFakeMotionEvent (get_display (), -1, 0, 0, CurrentTime);
  g_application_activate (application);
  self.window = FSC_WINDOW (gtk_application_get_windows (GTK_APPLICATION (application))->data);
  self.workspace = fsc_window_get_workspace (self.window);
  self.store = self.workspace->store;
  self.model = self.workspace->model;
  self.view = self.workspace->view;
  self.playback = self.workspace->playback;
  self.viewport = self.workspace->viewport;
  g_signal_connect (self.window, "destroy", G_CALLBACK (gtk_widget_destroyed), &self.window);

  GSettings *settings = self.workspace->settings;

  /* The recommended mode would code the phantoms without loss, and so without maps. */
  g_settings_set_string (settings, "encode-mode", "fractal");
  fsc_fixture_settle (&self);
  take_focus (&self);
  ((FscFixtureFunc)func) (&self);

  if (self.window)
    gtk_widget_destroy (GTK_WIDGET (self.window));
  FSC_WAIT_UNTIL (!fsc_job_any_running ());
  reset_settings (settings);
}

void
fsc_fixture_add (const char *path, FscFixtureFunc func)
{
  g_test_add_data_func (path, (gconstpointer)func, run_test);
}

static gboolean
is_settled (FscFixture *self)
{
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    if (!fsc_viewport_is_settled (self->workspace->viewports[i]))
      return FALSE;
  return !fsc_job_any_running ();
}

void
fsc_fixture_settle (FscFixture *self)
{
  FSC_WAIT_UNTIL (is_settled (self));
}

char *
fsc_fixture_write_image (FscFixture *self, const char *name, FscImage *image)
{
  g_autoptr (FscSeries) series = fsc_series_new_from_images (&image, 1);

  return fsc_fixture_write_series (self, name, series);
}

char *
fsc_fixture_write_series (FscFixture *self, const char *name, FscSeries *series)
{
  g_autoptr (GError) error = NULL;
  char *path = g_build_filename (self->folder, name, NULL);

  fsc_export_series (series, path, FSC_OVERWRITE_ALLOWED, NULL, &error);
  g_assert_no_error (error);
  return path;
}

void
fsc_fixture_open (FscFixture *self, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  fsc_window_open (self->window, &file, 1);
  fsc_fixture_settle (self);
}

void
fsc_fixture_encode (FscFixture *self)
{
  fsc_fixture_activate (self, "encode");
  FSC_WAIT_UNTIL (!fsc_job_queue_find (self->store->jobs, FSC_JOB_ENCODE));
  g_assert_nonnull (self->model->pair.reconstruction);
  fsc_playback_seek (self->playback, fsc_playback_get_length (self->playback));
  fsc_fixture_settle (self);
}

void
fsc_fixture_save (FscFixture *self, const char *path)
{
  fsc_store_save (self->store, self->model->item, path);
  fsc_fixture_settle (self);
}

void
fsc_fixture_activate (FscFixture *self, const char *detailed_name)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  g_assert_true (g_action_parse_detailed_name (detailed_name, &name, &target, NULL));
  g_assert_true (g_action_group_get_action_enabled (G_ACTION_GROUP (self->window), name));
  g_action_group_activate_action (G_ACTION_GROUP (self->window), name, target);
}

static void
fake_key (guint keyval, gboolean down)
{
  XTestFakeKeyEvent (get_display (), XKeysymToKeycode (get_display (), keyval), down, CurrentTime);
}

static void
fake_modifiers (GdkModifierType modifiers, gboolean down)
{
  if (modifiers & GDK_CONTROL_MASK)
    fake_key (GDK_KEY_Control_L, down);
  if (modifiers & GDK_SHIFT_MASK)
    fake_key (GDK_KEY_Shift_L, down);
  if (modifiers & GDK_MOD1_MASK)
    fake_key (GDK_KEY_Alt_L, down);
}

void
fsc_fixture_press_key (FscFixture *self, const char *accelerator)
{
  GdkModifierType modifiers;
  guint keyval;

  gtk_accelerator_parse (accelerator, &keyval, &modifiers);
  g_assert_cmpuint (keyval, !=, 0);
  take_focus (self);
  fake_modifiers (modifiers, TRUE);
  fake_key (keyval, TRUE);
  fake_key (keyval, FALSE);
  fake_modifiers (modifiers, FALSE);
  handle_events (self);
}

static void
move_in (FscFixture *self, GtkWidget *widget, GdkPoint to)
{
  GtkWidget *top = gtk_widget_get_toplevel (widget);
  int factor = gtk_widget_get_scale_factor (top);
  int x, y;

  g_assert_true (gtk_widget_translate_coordinates (widget, top, to.x, to.y, &x, &y));
  gdk_window_get_root_coords (gtk_widget_get_window (top), x, y, &x, &y);
  XTestFakeMotionEvent (get_display (), -1, x * factor, y * factor, CurrentTime);
  handle_events (self);
}

static void
fake_button (FscFixture *self, int button, gboolean down)
{
  XTestFakeButtonEvent (get_display (), button, down, CurrentTime);
  handle_events (self);
}

void
fsc_fixture_move (FscFixture *self, GdkPoint to)
{
  move_in (self, GTK_WIDGET (self->viewport), to);
}

void
fsc_fixture_drag (FscFixture *self, int button, GdkPoint from, GdkPoint to)
{
  fsc_fixture_move (self, from);
  fake_button (self, button, TRUE);
  fsc_fixture_move (self, (GdkPoint){ (from.x + to.x) / 2, (from.y + to.y) / 2 });
  fsc_fixture_move (self, to);
  fake_button (self, button, FALSE);
}

void
fsc_fixture_turn_to (FscFixture *self, int place)
{
  self->viewport = self->workspace->viewports[place];
  self->model = fsc_viewport_get_model (self->viewport);
  self->view = fsc_viewport_get_view_state (self->viewport);
  self->playback = fsc_viewport_get_playback (self->viewport);
}

void
fsc_fixture_double_click (FscFixture *self, GdkPoint at)
{
  fsc_fixture_move (self, at);
  for (int i = 0; i < 4; i++)
    XTestFakeButtonEvent (get_display (), GDK_BUTTON_PRIMARY, i % 2 == 0, CurrentTime);
  handle_events (self);
}

void
fsc_fixture_click (FscFixture *self, int button, GdkPoint at)
{
  fsc_fixture_move (self, at);
  fake_button (self, button, TRUE);
  fake_button (self, button, FALSE);
}

void
fsc_fixture_click_widget (FscFixture *self, GtkWidget *widget)
{
  handle_events (self);
  g_assert_true (gtk_widget_get_mapped (widget));
  move_in (self, widget,
           (GdkPoint){ gtk_widget_get_allocated_width (widget) / 2,
                       gtk_widget_get_allocated_height (widget) / 2 });
  fake_button (self, GDK_BUTTON_PRIMARY, TRUE);
  fake_button (self, GDK_BUTTON_PRIMARY, FALSE);
}

void
fsc_fixture_scroll (FscFixture *self, int notches, GdkModifierType modifiers)
{
  fake_modifiers (modifiers, TRUE);
  for (int i = 0; i < 2 * ABS (notches); i++)
    XTestFakeButtonEvent (get_display (), notches > 0 ? WHEEL_DOWN : WHEEL_UP, i % 2 == 0,
                          CurrentTime);
  fake_modifiers (modifiers, FALSE);
  handle_events (self);
}

typedef struct
{
  const char *name;
  GtkWidget *found;
} Search;

static void
search_in (GtkWidget *widget, gpointer data)
{
  Search *search = data;

  if (search->found)
    return;
  if (g_strcmp0 (gtk_buildable_get_name (GTK_BUILDABLE (widget)), search->name) == 0
      || g_str_equal (gtk_widget_get_name (widget), search->name))
    search->found = widget;
  else if (GTK_IS_CONTAINER (widget))
    gtk_container_forall (GTK_CONTAINER (widget), search_in, search);
}

GtkWidget *
fsc_fixture_find_in (GtkWidget *ancestor, const char *name)
{
  Search search = { name };

  search_in (ancestor, &search);
  if (!search.found)
    g_error ("There is no widget called %s", name);
  return search.found;
}

GtkWidget *
fsc_fixture_find (FscFixture *self, const char *name)
{
  return fsc_fixture_find_in (GTK_WIDGET (self->window), name);
}

GtkWidget *
fsc_fixture_find_toplevel (GType type)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *link = windows; link; link = link->next)
    if (G_TYPE_CHECK_INSTANCE_TYPE (link->data, type) && gtk_widget_get_mapped (link->data))
      return link->data;
  return NULL;
}

GdkPoint
fsc_fixture_locate (FscFixture *self, double x, double y)
{
  FscPane panes[FSC_MAX_PANES];

  g_assert_cmpint (fsc_viewport_get_panes (self->viewport, panes), >, 0);
  cairo_matrix_transform_point (&panes[0].to_widget, &x, &y);
  return (GdkPoint){ floor (x), floor (y) };
}

static guint32
get_pixel (cairo_surface_t *surface, GdkPoint at)
{
  double factor;
  guint32 pixel;

  cairo_surface_get_device_scale (surface, &factor, &factor);
  g_assert_true (at.x >= 0 && at.x * factor < cairo_image_surface_get_width (surface));
  g_assert_true (at.y >= 0 && at.y * factor < cairo_image_surface_get_height (surface));
  memcpy (
      &pixel,
      cairo_image_surface_get_data (surface)
          + (gsize)factor
                * (at.y * (gsize)cairo_image_surface_get_stride (surface) + at.x * sizeof pixel),
      sizeof pixel);
  return pixel & 0xffffff;
}

guint32
fsc_fixture_read_pixel (FscFixture *self, GdkPoint at)
{
  cairo_surface_t *surface = fsc_viewport_snapshot (self->viewport);
  guint32 pixel = get_pixel (surface, at);

  cairo_surface_destroy (surface);
  return pixel;
}

void
fsc_fixture_assert_shows (FscFixture *self, const FscImage *image)
{
  fsc_fixture_settle (self);

  const FscShape *shape = &image->shape;
  FscDisplay display = fsc_view_state_get_display (self->view);
  g_autoptr (FscImage) shown = fsc_display_render (&display, image, NULL);
  cairo_surface_t *surface = fsc_viewport_snapshot (self->viewport);

  for (int y = shape->height / 4; y < shape->height * 3 / 4; y++)
    for (int x = shape->width / 4; x < shape->width * 3 / 4; x++)
      {
        guint32 expected = 0;

        for (int channel = 0; channel < 3; channel++)
          expected = expected << 8
                     | fsc_image_get_plane (shown, channel % shape->channels)[y * shape->width + x];
        g_assert_cmphex (get_pixel (surface, fsc_fixture_locate (self, x + 0.5, y + 0.5)), ==,
                         expected);
      }
  cairo_surface_destroy (surface);
}

static FscImage *
make_slice (int index)
{
  FscImage *image = fsc_test_phantom_image (
      fsc_shape_make (FSC_FIXTURE_SIDE, FSC_FIXTURE_SIDE, 1, 12, FALSE), index + 1);
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  meta->intercept = -1024;
  meta->geometry
      = (FscGeometry){ FSC_SPACING_PATIENT,  0.5, 0.5, 4, TRUE, { 1, 0, 0 }, { 0, 1, 0 }, TRUE,
                       { 0, 0, 4.0 * index } };
  fsc_meta_set_text (meta, FSC_TEXT_MODALITY, "CT");
  fsc_meta_set_text (meta, FSC_TEXT_UNITS, "HU");
  fsc_meta_set_text (meta, FSC_TEXT_PATIENT_NAME, FSC_FIXTURE_PATIENT);
  fsc_image_set_meta (image, meta);
  return image;
}

char *
fsc_fixture_open_ct (FscFixture *self, int n_slices)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) images = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);
  char *path = g_build_filename (self->folder, "ct", NULL);

  for (int i = 0; i < n_slices; i++)
    g_ptr_array_add (images, make_slice (i));

  g_autoptr (FscSeries) series = fsc_series_new_from_images ((FscImage **)images->pdata, n_slices);

  fsc_export_series (series, path, FSC_OVERWRITE_NEVER, NULL, &error);
  g_assert_no_error (error);
  fsc_fixture_open (self, path);
  return path;
}

void
fsc_fixture_drag_on_image (FscFixture *self, double x0, double y0, double x1, double y1)
{
  fsc_fixture_drag (self, GDK_BUTTON_PRIMARY, fsc_fixture_locate (self, x0, y0),
                    fsc_fixture_locate (self, x1, y1));
}

int
fsc_fixture_count_ink (FscFixture *self, guint32 ink)
{
  fsc_fixture_settle (self);

  cairo_surface_t *view = fsc_viewport_snapshot (self->viewport);
  int count = 0;

  for (int y = 0; y < cairo_image_surface_get_height (view); y++)
    {
      const guint32 *row = fsc_paint_get_row (view, y);

      for (int x = cairo_image_surface_get_width (view) - 1; x >= 0; x--)
        {
          int distance = 0;

          for (int shift = 0; shift < 24; shift += 8)
            distance += abs ((int)(row[x] >> shift & 255) - (int)(ink >> shift & 255));
          count += distance <= INK_TOLERANCE;
        }
    }
  cairo_surface_destroy (view);
  return count;
}

void
fsc_fixture_type (FscFixture *self, const char *letters)
{
  for (; *letters; letters++)
    fsc_fixture_press_key (self, (const char[]){ *letters, '\0' });
}
