/* The window's commands for looking: slices, iterations, zoom, orientation and its own parts. */
#include "ui/widgets/window-private.h"

#include <math.h>

static void
move_slice (GSimpleAction *action, GVariant *steps, gpointer data)
{
  FscDocument *document = FSC_WINDOW (data)->document;

  fsc_document_go_to_slice (document,
                            fsc_document_get_index (document) + g_variant_get_int32 (steps));
}

static void
first_slice (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fsc_document_go_to_slice (FSC_WINDOW (data)->document, 0);
}

static void
last_slice (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fsc_document_go_to_slice (FSC_WINDOW (data)->document, G_MAXINT);
}

static void
step (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscPlayback *playback = FSC_WINDOW (data)->playback;
  double position = fsc_playback_get_position (playback);
  int steps = g_variant_get_int32 (parameter);

  fsc_playback_seek (playback, (steps > 0 ? floor (position) : ceil (position)) + steps);
}

/* Toward the pointer where it is over the image, and else toward the middle. */
static void
zoom_by (FscWindow *self, double factor)
{
  const FscLayout *layout = fsc_viewport_get_layout (self->viewport);
  FscCamera camera = fsc_view_state_get_camera (self->view);
  double x = camera.x, y = camera.y;

  if (layout->has_pointer && layout->n_panes > 0)
    {
      x = layout->pointer_x;
      y = layout->pointer_y;
      cairo_matrix_transform_point (&fsc_layout_find_pane (layout, x)->to_image, &x, &y);
    }
  fsc_view_state_zoom_about (self->view, factor, x, y, FSC_HOP_SECONDS);
}

static void
zoom_in (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  zoom_by (data, 2);
}

static void
zoom_out (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  zoom_by (data, 0.5);
}

static void
zoom_fit (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fsc_view_state_fit (FSC_WINDOW (data)->view, FSC_HOP_SECONDS);
}

static void
zoom_actual (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscViewState *view = FSC_WINDOW (data)->view;
  FscCamera camera = fsc_view_state_get_camera (view);

  camera.zoom = 1;
  fsc_view_state_fly_to (view, camera, FSC_HOP_SECONDS);
}

static void
reorient (GSimpleAction *action, GVariant *name, gpointer data)
{
  static const struct
  {
    const char *name;
    cairo_matrix_t change;
  } changes[] = {
    { "right", { 0, 1, -1, 0 } },
    { "left", { 0, -1, 1, 0 } },
    { "horizontal", { -1, 0, 0, 1 } },
    { "vertical", { 1, 0, 0, -1 } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++)
    if (g_str_equal (changes[i].name, g_variant_get_string (name, NULL)))
      fsc_view_state_reorient (FSC_WINDOW (data)->view, &changes[i].change);
}

static void
reset (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscWindow *self = data;

  fsc_message_bar_dismiss (self->message_bar);
  fsc_view_state_reset (self->view, FSC_HOP_SECONDS);
  fsc_playback_seek (self->playback, fsc_playback_get_length (self->playback));
  g_object_set (self->view, "loupe", FALSE, NULL);
  g_object_set (self->slice_bar, "cine", FALSE, NULL);
  gtk_widget_grab_focus (GTK_WIDGET (self->viewport));
}

static void
full_screen (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  if (fsc_window_is_full_screen (data))
    gtk_window_unfullscreen (data);
  else
    gtk_window_fullscreen (data);
}

static void
show_page (GSimpleAction *action, GVariant *name, gpointer data)
{
  FscWindow *self = data;

  gtk_revealer_set_reveal_child (self->panel_revealer, TRUE);
  gtk_stack_set_visible_child_name (self->pages, g_variant_get_string (name, NULL));
}

static void
add_property_actions (FscWindow *self)
{
  const struct
  {
    const char *action;
    gpointer object;
    const char *property;
  } properties[] = {
    { "comparison", self->view, "comparison" },
    { "magnifier", self->view, "magnifier" },
    { "second-magnifier", self->view, "second-magnifier" },
    { "invert", self->view, "inverted" },
    { "loupe", self->view, "loupe" },
    { "play", self->playback, "playing" },
    { "start", self->playback, "start" },
    { "cine", self->slice_bar, "cine" },
    { "series-list", self->series_revealer, "reveal-child" },
    { "side-panel", self->panel_revealer, "reveal-child" },
    { "main-menu", self->main_menu_button, "active" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (properties); i++)
    {
      g_autoptr (GPropertyAction) action = g_property_action_new (
          properties[i].action, properties[i].object, properties[i].property);

      g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
    }
}

static void
update_enabled (FscWindow *self)
{
  static const char *const with_image[]
      = { "zoom-in", "zoom-out", "zoom-fit", "zoom-actual", "reorient", NULL };
  static const char *const with_slices[] = { "move-slice", "first-slice", "last-slice", NULL };
  int slices = fsc_document_get_n_slices (self->document);

  fsc_window_enable_actions (self, with_image, slices > 0);
  fsc_window_enable_actions (self, with_slices, slices > 1);
}

void
fsc_window_add_view_actions (FscWindow *self)
{
  static const GActionEntry entries[] = {
    { "move-slice", move_slice, "i" },
    { "first-slice", first_slice },
    { "last-slice", last_slice },
    { "step", step, "i" },
    { "zoom-in", zoom_in },
    { "zoom-out", zoom_out },
    { "zoom-fit", zoom_fit },
    { "zoom-actual", zoom_actual },
    { "reorient", reorient, "s" },
    { "reset", reset },
    { "full-screen", full_screen },
    { "page", show_page, "s" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  add_property_actions (self);
  fsc_follow (self->document, "series-changed", update_enabled, self);
  update_enabled (self);
}
