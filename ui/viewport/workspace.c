#include "ui/viewport/workspace.h"

#define SIGNALS                                                                                    \
  "active-changed " FSC_VIEWPORT_MODEL_SIGNALS " view-changed animation-changed playback-changed"

G_DEFINE_FINAL_TYPE (FscWorkspace, fsc_workspace, GTK_TYPE_GRID)

typedef struct
{
  FscWorkspace *workspace;
  FscViewport *viewport;
  const char *signal; /* interned */
} Relay;

static void
emit_if_active (const Relay *relay)
{
  if (relay->viewport == relay->workspace->viewport)
    g_signal_emit_by_name (relay->workspace, relay->signal);
}

static void
free_relay (gpointer relay, GClosure *closure)
{
  g_free (relay);
}

/* After the handlers of the viewport's own parts, so that panels find them up to date. */
static void
add_relay (FscWorkspace *self, FscViewport *viewport, gpointer part, const char *from,
           const char *to)
{
  Relay relay = { self, viewport, g_intern_string (to) };

  g_signal_connect_data (part, from, G_CALLBACK (emit_if_active), g_memdup2 (&relay, sizeof relay),
                         free_relay, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void
on_show (FscWorkspace *self, FscStoreItem *item)
{
  fsc_viewport_model_show (self->model, item);
}

static void
on_removed (FscWorkspace *self, FscStoreItem *item)
{
  const GPtrArray *items = self->store->items;

  if (item == self->model->item && items->len > 0)
    fsc_viewport_model_show (self->model, items->pdata[items->len - 1]);
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    if (item == fsc_viewport_get_model (self->viewports[i])->item)
      fsc_viewport_model_show (fsc_viewport_get_model (self->viewports[i]), NULL);
}

static void
survey (FscWorkspace *self)
{
  fsc_store_survey (self->store, self->model->item);
}

static void
fsc_workspace_dispose (GObject *object)
{
  FscWorkspace *self = FSC_WORKSPACE (object);

  g_object_run_dispose (G_OBJECT (self->store));
  G_OBJECT_CLASS (fsc_workspace_parent_class)->dispose (object);
}

static void
fsc_workspace_finalize (GObject *object)
{
  FscWorkspace *self = FSC_WORKSPACE (object);

  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    g_object_unref (self->viewports[i]);
  g_object_unref (self->store);
  g_object_unref (self->settings);
  G_OBJECT_CLASS (fsc_workspace_parent_class)->finalize (object);
}

static void
fsc_workspace_class_init (FscWorkspaceClass *class)
{
  G_OBJECT_CLASS (class)->dispose = fsc_workspace_dispose;
  G_OBJECT_CLASS (class)->finalize = fsc_workspace_finalize;
  fsc_signals_new (FSC_TYPE_WORKSPACE, SIGNALS, G_TYPE_NONE);
}

static void
fsc_workspace_init (FscWorkspace *self)
{
}

static FscViewport *
add_viewport (FscWorkspace *self, int place)
{
  g_auto (GStrv) signals = g_strsplit (FSC_VIEWPORT_MODEL_SIGNALS, " ", -1);
  FscViewport *viewport = fsc_viewport_new (self->store);
  FscPlayback *playback = fsc_viewport_get_playback (viewport);

  for (char **signal = signals; *signal; signal++)
    add_relay (self, viewport, fsc_viewport_get_model (viewport), *signal, *signal);
  add_relay (self, viewport, fsc_viewport_get_view_state (viewport), "changed", "view-changed");
  add_relay (self, viewport, playback, "animation-changed", "animation-changed");
  add_relay (self, viewport, playback, "notify", "playback-changed");
  gtk_grid_attach (GTK_GRID (self), GTK_WIDGET (viewport), place % 2, place / 2, 1, 1);
  gtk_widget_set_visible (GTK_WIDGET (viewport), place == 0);
  return g_object_ref (viewport);
}

void
fsc_workspace_bind (FscWorkspace *self, GtkApplicationWindow *window, FscBackendLoader *loader,
                    GSettings *settings)
{
  self->window = window;
  self->settings = g_object_ref (settings);
  self->store = fsc_store_new (loader);
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    self->viewports[i] = add_viewport (self, i);
  fsc_workspace_activate (self, self->viewports[0]);
  fsc_follow (self->store, "show", on_show, self);
  fsc_follow (self->store, "removed", on_removed, self);
  fsc_follow (self, "encoding-changed", survey, self);
  fsc_follow (self, "series-changed", survey, self);
}

void
fsc_workspace_activate (FscWorkspace *self, FscViewport *viewport)
{
  GActionMap *actions = fsc_viewport_get_actions (viewport);
  g_auto (GStrv) names = g_action_group_list_actions (G_ACTION_GROUP (actions));
  g_auto (GStrv) signals = g_strsplit (SIGNALS, " ", -1);

  for (char **name = names; *name; name++)
    g_action_map_add_action (G_ACTION_MAP (self->window),
                             g_action_map_lookup_action (actions, *name));
  if (viewport == self->viewport)
    return;
  self->viewport = viewport;
  self->model = fsc_viewport_get_model (viewport);
  self->view = fsc_viewport_get_view_state (viewport);
  self->playback = fsc_viewport_get_playback (viewport);
  for (char **signal = signals; *signal; signal++)
    g_signal_emit_by_name (self, *signal);
}

void
fsc_workspace_show_message (FscWorkspace *self, GtkMessageType type, const char *text)
{
  g_signal_emit_by_name (self->store,
                         type == GTK_MESSAGE_ERROR     ? "failed"
                         : type == GTK_MESSAGE_WARNING ? "warned"
                                                       : "noticed",
                         text);
}
