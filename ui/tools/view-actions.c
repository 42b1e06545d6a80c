#include "ui/tools/view-actions.h"

#include <math.h>

/* For a series that names no frame rate. */
#define USUAL_FRAME_MS 100.0
#define SHORTEST_FRAME_MS 4.0

struct _FscViewActions
{
  FscTool parent;
  guint cine_timer;
};

G_DEFINE_FINAL_TYPE (FscViewActions, fsc_view_actions, FSC_TYPE_TOOL)

static void
move_slice (GSimpleAction *action, GVariant *steps, gpointer data)
{
  fsc_viewport_model_scroll (FSC_TOOL (data)->model, g_variant_get_int32 (steps));
}

static void
first_slice (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fsc_viewport_model_scroll (FSC_TOOL (data)->model, -FSC_TOOL (data)->model->n_frames);
}

static void
last_slice (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fsc_viewport_model_scroll (FSC_TOOL (data)->model, FSC_TOOL (data)->model->n_frames);
}

/* Goes round the volumes of the current channel. */
static void
step_volume (FscViewportModel *model, int steps)
{
  int count = model->n_volumes / model->n_channels, within = model->volume % count;

  fsc_viewport_model_go_to_volume (model,
                                   model->volume - within + (within + count + steps) % count);
}

static void
move_volume (GSimpleAction *action, GVariant *steps, gpointer data)
{
  step_volume (FSC_TOOL (data)->model, g_variant_get_int32 (steps));
}

static void
next_channel (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscViewportModel *model = FSC_TOOL (data)->model;

  fsc_viewport_model_go_to_volume (model, (model->volume + model->n_volumes / model->n_channels)
                                              % model->n_volumes);
}

static void
step (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscPlayback *playback = FSC_TOOL (data)->playback;
  double position = fsc_playback_get_position (playback);
  int steps = g_variant_get_int32 (parameter);

  fsc_playback_seek (playback, (steps > 0 ? floor (position) : ceil (position)) + steps);
}

/* Toward the pointer where it is over the image, and else toward the middle. */
static void
zoom_by (FscTool *tool, double factor)
{
  const FscPaneLayout *layout = fsc_viewport_get_layout (tool->viewport);
  FscCamera camera = fsc_view_state_get_camera (tool->view);
  double x = camera.x, y = camera.y;

  if (layout->has_pointer && layout->n_panes > 0)
    {
      x = layout->pointer_x;
      y = layout->pointer_y;
      cairo_matrix_transform_point (&fsc_pane_layout_find_pane (layout, x)->to_image, &x, &y);
    }
  fsc_view_state_zoom_about (tool->view, factor, x, y, FSC_HOP_SECONDS);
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
  fsc_view_state_fit (FSC_TOOL (data)->view, FSC_HOP_SECONDS);
}

static void
zoom_actual (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscViewState *view = FSC_TOOL (data)->view;
  FscCamera camera = fsc_view_state_get_camera (view);

  camera.zoom = 1;
  fsc_view_state_fly_to (view, camera, FSC_HOP_SECONDS);
}

static void
toggle_magnifier (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fsc_tool_choose (data, "magnifier",
                   fsc_tool_is_chosen (data, "magnifier", "fractal") ? "lanczos" : "fractal");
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
      fsc_view_state_reorient (FSC_TOOL (data)->view, &changes[i].change);
}

/* A slow decode slows the loop down, and skips nothing. */
static gboolean
on_cine_frame (gpointer data)
{
  FscViewportModel *model = FSC_TOOL (data)->model;

  if (!model->fault
      && (!model->slice || model->slice->index != model->index || model->waiting
          || model->read_job))
    return G_SOURCE_CONTINUE;
  if (model->n_slices == 1 || fsc_tool_is_on (data, "cine-volumes"))
    step_volume (model, 1);
  else
    fsc_viewport_model_go_to_slice (model, (model->index - model->first + 1) % model->n_slices);
  return G_SOURCE_CONTINUE;
}

static void
change_cine (GSimpleAction *action, GVariant *state, gpointer data)
{
  FscViewActions *self = data;

  /* It runs along one of the two. */
  g_simple_action_set_state (G_SIMPLE_ACTION (fsc_tool_get_action (data, "cine")),
                             g_variant_new_boolean (FALSE));
  g_simple_action_set_state (G_SIMPLE_ACTION (fsc_tool_get_action (data, "cine-volumes")),
                             g_variant_new_boolean (FALSE));
  g_simple_action_set_state (action, state);
  g_clear_handle_id (&self->cine_timer, g_source_remove);
  if (!g_variant_get_boolean (state))
    return;

  FscSeries *series = fsc_store_item_get_series (self->parent.model->item);
  double frame_ms = fsc_meta_or_default (fsc_series_get_meta (series, 0))->frame_time_ms;

  frame_ms = frame_ms > 0 ? CLAMP (frame_ms, SHORTEST_FRAME_MS, G_MAXINT) : USUAL_FRAME_MS;
  /* Below drawing in priority, so that every frame is seen. */
  self->cine_timer
      = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, lround (frame_ms), on_cine_frame, self, NULL);
}

static void
stop_cine (FscTool *tool)
{
  g_action_change_state (fsc_tool_get_action (tool, "cine"), g_variant_new_boolean (FALSE));
}

static void
reset (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscTool *tool = data;

  fsc_view_state_reset (tool->view, FSC_HOP_SECONDS);
  fsc_playback_seek (tool->playback, fsc_playback_get_length (tool->playback));
  g_object_set (tool->view, "loupe", FALSE, NULL);
  stop_cine (tool);
  gtk_widget_grab_focus (GTK_WIDGET (tool->viewport));
}

static void
attach (FscTool *tool)
{
  /* Each viewport keeps its own choice, and the next window starts with the latest. */
  GSettingsBindFlags flags = G_SETTINGS_BIND_GET | G_SETTINGS_BIND_GET_NO_CHANGES
                             | G_SETTINGS_BIND_SET | G_SETTINGS_BIND_NO_SENSITIVITY;
  GActionMap *actions = fsc_viewport_get_actions (tool->viewport);

  fsc_action_map_add_property (actions, "comparison", tool->view, "comparison");
  fsc_action_map_add_property (actions, "magnifier", tool->view, "magnifier");
  fsc_action_map_add_property (actions, "second-magnifier", tool->view, "second-magnifier");
  fsc_action_map_add_property (actions, "invert", tool->view, "inverted");
  fsc_action_map_add_property (actions, "overlays", tool->view, "overlays");
  fsc_action_map_add_property (actions, "loupe", tool->view, "loupe");
  fsc_action_map_add_property (actions, "play", tool->playback, "playing");
  fsc_action_map_add_property (actions, "start", tool->playback, "start");
  g_settings_bind (tool->workspace->settings, "magnifier", tool->view, "magnifier", flags);
  g_settings_bind (tool->workspace->settings, "playback-speed", tool->playback, "speed", flags);
  fsc_follow (tool->model, "series-changed", stop_cine, tool);
}

static void
refresh (FscTool *tool, const FscSlice *slice)
{
  fsc_tool_enable (tool, "zoom-in zoom-out zoom-fit zoom-actual reorient",
                   tool->model->item != NULL);
  fsc_tool_enable (tool, "move-slice first-slice last-slice cine", tool->model->n_frames > 1);
  fsc_tool_enable (tool, "move-volume cine-volumes",
                   tool->model->n_volumes > tool->model->n_channels);
  fsc_tool_enable (tool, "next-channel", tool->model->n_channels > 1);
}

static void
fsc_view_actions_dispose (GObject *object)
{
  g_clear_handle_id (&FSC_VIEW_ACTIONS (object)->cine_timer, g_source_remove);
  G_OBJECT_CLASS (fsc_view_actions_parent_class)->dispose (object);
}

static void
fsc_view_actions_class_init (FscViewActionsClass *class)
{
  static const GActionEntry actions[] = {
    { "move-slice", move_slice, "i" },
    { "first-slice", first_slice },
    { "last-slice", last_slice },
    { "cine", NULL, NULL, "false", change_cine },
    { "cine-volumes", NULL, NULL, "false", change_cine },
    { "move-volume", move_volume, "i" },
    { "next-channel", next_channel },
    { "step", step, "i" },
    { "zoom-in", zoom_in },
    { "zoom-out", zoom_out },
    { "zoom-fit", zoom_fit },
    { "zoom-actual", zoom_actual },
    { "toggle-magnifier", toggle_magnifier },
    { "reorient", reorient, "s" },
    { "reset", reset },
  };
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_view_actions_dispose;
  tool_class->actions = actions;
  tool_class->n_actions = G_N_ELEMENTS (actions);
  tool_class->attach = attach;
  tool_class->refresh = refresh;
}

static void
fsc_view_actions_init (FscViewActions *self)
{
}
