#include "ui/tools/tool.h"

#include "ui/tools/widgets/job-indicator.h"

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
    get_class (tool)->draw (tool, cr, pane, fsc_document_get_slice (tool->document));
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
    get_class (tool)->refresh (tool, fsc_document_get_slice (tool->document));
}

void
fsc_tool_attach (FscWindow *window, GType type)
{
  FscTool *tool = g_object_new (type, NULL);
  const FscToolClass *class = get_class (tool);

  tool->window = window;
  tool->document = fsc_window_get_document (window);
  tool->view = fsc_window_get_view_state (window);
  g_object_set_qdata_full (G_OBJECT (window), g_type_qname (type), tool, g_object_unref);
  g_action_map_add_action_entries (G_ACTION_MAP (window), class->actions, class->n_actions, tool);
  fsc_viewport_add_overlay (fsc_window_get_viewport (window), FSC_OVERLAY (tool));
  fsc_follow (window, "destroy", g_object_run_dispose, tool);
  fsc_follow (tool->document, "slice-changed", refresh, tool);
  if (class->attach)
    class->attach (tool);
  refresh (tool);
}

gpointer
fsc_tool_find (FscWindow *window, GType type)
{
  return g_object_get_qdata (G_OBJECT (window), g_type_qname (type));
}

void
fsc_tool_redraw (FscTool *tool)
{
  gtk_widget_queue_draw (GTK_WIDGET (fsc_window_get_viewport (tool->window)));
}

static GAction *
find_action (FscTool *tool, const char *name)
{
  return g_action_map_lookup_action (G_ACTION_MAP (tool->window), name);
}

void
fsc_tool_enable (FscTool *tool, const char *action, gboolean enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (find_action (tool, action)), enabled);
}

gboolean
fsc_tool_is_on (FscTool *tool, const char *action)
{
  g_autoptr (GVariant) state = g_action_get_state (find_action (tool, action));

  return g_variant_get_boolean (state);
}

gboolean
fsc_tool_is_chosen (FscTool *tool, const char *action, const char *choice)
{
  g_autoptr (GVariant) state = g_action_get_state (find_action (tool, action));

  return g_str_equal (g_variant_get_string (state, NULL), choice);
}

void
fsc_tool_choose (FscTool *tool, const char *action, const char *choice)
{
  g_action_change_state (find_action (tool, action), g_variant_new_string (choice));
}

void
fsc_tool_start_job (FscTool *tool, const char *title, const FscJobKind *kind, gpointer data)
{
  if (!tool->indicator)
    {
      tool->indicator = fsc_job_indicator_new (&tool->job);
      fsc_window_add_tool (tool->window, tool->indicator);
    }
  fsc_job_start (&tool->job, kind, tool, data);
  fsc_job_indicator_follow (FSC_JOB_INDICATOR (tool->indicator), title);
}

gboolean
fsc_tool_report (FscTool *tool, const GError *error)
{
  if (error)
    fsc_window_show_message (tool->window, GTK_MESSAGE_ERROR, error->message);
  return error != NULL;
}

FscPair
fsc_tool_ref_pair (FscTool *tool)
{
  FscSeries *original = fsc_document_get_original (tool->document);
  FscSeries *reconstruction = fsc_document_get_reconstruction (tool->document);

  return (FscPair){ original ? fsc_series_ref (original) : NULL,
                    reconstruction ? fsc_series_ref (reconstruction) : NULL };
}

void
fsc_pair_clear (FscPair *pair)
{
  g_clear_pointer (&pair->original, fsc_series_unref);
  g_clear_pointer (&pair->reconstruction, fsc_series_unref);
}
