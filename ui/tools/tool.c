#include "ui/tools/tool.h"

static void fsc_tool_overlay_init (FscOverlayInterface *interface);

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (FscTool, fsc_tool, G_TYPE_OBJECT,
                                  G_IMPLEMENT_INTERFACE (FSC_TYPE_OVERLAY, fsc_tool_overlay_init))

static FscToolClass *
get_class (FscTool *tool)
{
  return FSC_TOOL_CLASS (G_OBJECT_GET_CLASS (tool));
}

static void
draw (FscOverlay *overlay, cairo_t *cr, const FscPane *pane)
{
  FscTool *tool = FSC_TOOL (overlay);

  if (get_class (tool)->draw)
    get_class (tool)->draw (tool, cr, pane, tool->model->slice);
}

static void
draw_inset (FscOverlay *overlay, cairo_t *cr, const FscPaneRegion *inset)
{
  FscTool *tool = FSC_TOOL (overlay);

  if (get_class (tool)->draw_inset)
    get_class (tool)->draw_inset (tool, cr, inset, tool->model->slice);
}

static gboolean
handle_event (FscOverlay *overlay, const GdkEvent *event, const FscPane *pane, double x, double y)
{
  FscTool *tool = FSC_TOOL (overlay);

  return get_class (tool)->handle_event && get_class (tool)->handle_event (tool, event, pane, x, y);
}

static void
fsc_tool_overlay_init (FscOverlayInterface *interface)
{
  interface->draw = draw;
  interface->draw_inset = draw_inset;
  interface->handle_event = handle_event;
}

static void
fsc_tool_dispose (GObject *object)
{
  fsc_job_cancel (&FSC_TOOL (object)->job);
  G_OBJECT_CLASS (fsc_tool_parent_class)->dispose (object);
}

static void
fsc_tool_class_init (FscToolClass *class)
{
  G_OBJECT_CLASS (class)->dispose = fsc_tool_dispose;
}

static void
fsc_tool_init (FscTool *tool)
{
}

static void
refresh (FscTool *tool)
{
  if (get_class (tool)->refresh)
    get_class (tool)->refresh (tool, tool->model->slice);
}

static void
attach_to (FscWorkspace *workspace, FscViewport *viewport, GType type)
{
  FscTool *tool = g_object_new (type, NULL);
  const FscToolClass *class = get_class (tool);

  tool->workspace = workspace;
  tool->viewport = viewport;
  tool->model = fsc_viewport_get_model (viewport);
  tool->view = fsc_viewport_get_view_state (viewport);
  tool->playback = fsc_viewport_get_playback (viewport);
  g_object_set_qdata_full (G_OBJECT (viewport), g_type_qname (type), tool, g_object_unref);
  g_action_map_add_action_entries (fsc_viewport_get_actions (viewport), class->actions,
                                   class->n_actions, tool);
  fsc_viewport_add_overlay (viewport, FSC_OVERLAY (tool));
  fsc_follow (viewport, "destroy", g_object_run_dispose, tool);
  fsc_follow (tool->model, "slice-changed", refresh, tool);
  if (class->attach)
    class->attach (tool);
  refresh (tool);
}

void
fsc_tool_attach (FscWorkspace *workspace, GType type)
{
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    attach_to (workspace, workspace->viewports[i], type);
  fsc_workspace_activate (workspace, workspace->viewport);
}

gboolean
fsc_tool_is_active (FscTool *tool)
{
  return tool->viewport == tool->workspace->viewport;
}

gpointer
fsc_tool_find (FscViewport *viewport, GType type)
{
  return g_object_get_qdata (G_OBJECT (viewport), g_type_qname (type));
}

void
fsc_tool_redraw (FscTool *tool)
{
  gtk_widget_queue_draw (GTK_WIDGET (tool->viewport));
}

GAction *
fsc_tool_get_action (FscTool *tool, const char *name)
{
  GAction *own = g_action_map_lookup_action (fsc_viewport_get_actions (tool->viewport), name);

  return own ? own : g_action_map_lookup_action (G_ACTION_MAP (tool->workspace->window), name);
}

void
fsc_tool_enable (FscTool *tool, const char *names, gboolean enabled)
{
  fsc_action_map_enable (fsc_viewport_get_actions (tool->viewport), names, enabled);
}

gboolean
fsc_tool_is_on (FscTool *tool, const char *action)
{
  g_autoptr (GVariant) state = g_action_get_state (fsc_tool_get_action (tool, action));

  return g_variant_get_boolean (state);
}

gboolean
fsc_tool_is_chosen (FscTool *tool, const char *action, const char *choice)
{
  g_autoptr (GVariant) state = g_action_get_state (fsc_tool_get_action (tool, action));

  return g_str_equal (g_variant_get_string (state, NULL), choice);
}

void
fsc_tool_choose (FscTool *tool, const char *action, const char *choice)
{
  g_action_change_state (fsc_tool_get_action (tool, action), g_variant_new_string (choice));
}

void
fsc_tool_start_job (FscTool *tool, const char *title, const FscJobKind *kind, gpointer data)
{
  fsc_job_queue_start (tool->model->store->jobs, title, kind, tool, data);
}

void
fsc_action_map_enable (GActionMap *map, const char *names, gboolean enabled)
{
  g_auto (GStrv) words = g_strsplit (names, " ", -1);

  for (char **name = words; *name; name++)
    g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (map, *name)),
                                 enabled);
}

void
fsc_action_map_add_property (GActionMap *map, const char *name, gpointer object,
                             const char *property)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (name, object, property);

  g_action_map_add_action (map, G_ACTION (action));
}
