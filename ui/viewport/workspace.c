#include "ui/viewport/workspace.h"

#define SIGNALS                                                                                    \
  "active-changed " FSC_VIEWPORT_MODEL_SIGNALS " view-changed animation-changed playback-changed"

#define FRAME_WIDTH 2
#define IDLE_FRAME_ALPHA 0.28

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
    if (item == fsc_workspace_get_model (self, i)->item)
      fsc_viewport_model_show (fsc_workspace_get_model (self, i), NULL);
}

static void
on_list_changed (FscWorkspace *self)
{
  if (self->store->items->len == 0 && !self->model->item)
    fsc_workspace_set_layout (self, 1);
}

/* Comes before the viewport's tools, so that they act on an active viewport. */
static gboolean
on_viewport_event (FscWorkspace *self, const GdkEvent *event, FscViewport *viewport)
{
  if (event->type == GDK_BUTTON_PRESS || event->type == GDK_SCROLL)
    fsc_workspace_activate (self, viewport);
  /* Without a slice the tools get no events, and the wheel must still lead away from it. */
  if (event->type == GDK_SCROLL && !self->model->slice)
    fsc_viewport_model_scroll (self->model, (event->scroll.direction == GDK_SCROLL_DOWN)
                                                - (event->scroll.direction == GDK_SCROLL_UP));
  if (event->type == GDK_2BUTTON_PRESS && event->button.button == GDK_BUTTON_PRIMARY)
    fsc_workspace_set_enlarged (self, !self->enlarged);
  return GDK_EVENT_PROPAGATE;
}

/* The frames lie in the viewports' margins, and so in no export. */
static gboolean
fsc_workspace_draw (GtkWidget *widget, cairo_t *cr)
{
  FscWorkspace *self = FSC_WORKSPACE (widget);

  cairo_save (cr);
  cairo_set_line_width (cr, FRAME_WIDTH);
  for (int i = 0; self->n_viewports > 1 && i < self->n_viewports; i++)
    {
      GtkWidget *viewport = GTK_WIDGET (self->viewports[i]);
      int x, y;

      if (!gtk_widget_get_visible (viewport)
          || !gtk_widget_translate_coordinates (viewport, widget, 0, 0, &x, &y))
        continue;
      cairo_rectangle (cr, x - FRAME_WIDTH / 2.0, y - FRAME_WIDTH / 2.0,
                       gtk_widget_get_allocated_width (viewport) + FRAME_WIDTH,
                       gtk_widget_get_allocated_height (viewport) + FRAME_WIDTH);
      fsc_paint_set_ink (cr, fsc_workspace_get_ink (i),
                         self->viewports[i] == self->viewport ? 1 : IDLE_FRAME_ALPHA);
      cairo_stroke (cr);
    }
  cairo_restore (cr);
  return GTK_WIDGET_CLASS (fsc_workspace_parent_class)->draw (widget, cr);
}

static void
arrange (FscWorkspace *self)
{
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    g_object_set (
        self->viewports[i], "margin", self->n_viewports > 1 ? FRAME_WIDTH + 1 : 0, "visible",
        self->enlarged ? self->viewports[i] == self->viewport : i < self->n_viewports, NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "layout-changed");
}

static void
examine_item (FscWorkspace *self)
{
  fsc_store_find_damage (self->store, self->model->item);
  fsc_store_make_report (self->store, self->model->item);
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
  GTK_WIDGET_CLASS (class)->draw = fsc_workspace_draw;
  fsc_signals_new (FSC_TYPE_WORKSPACE, SIGNALS " layout-changed", G_TYPE_NONE);
}

static void
fsc_workspace_init (FscWorkspace *self)
{
  self->n_viewports = 1;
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
  fsc_follow (viewport, "event", on_viewport_event, self);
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
  fsc_follow (self->store, "list-changed", on_list_changed, self);
  fsc_follow (self, "encoding-changed", examine_item, self);
  fsc_follow (self, "series-changed", examine_item, self);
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
  arrange (self);
}

static gboolean
is_on_screen (FscWorkspace *self, const FscStoreItem *item)
{
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    if (fsc_workspace_get_model (self, i)->item == item)
      return TRUE;
  return FALSE;
}

static FscStoreItem *
choose_item (FscWorkspace *self)
{
  GPtrArray *items = self->store->items;
  guint active = 0;

  g_ptr_array_find (items, self->model->item, &active);
  for (guint i = 0; i < items->len; i++)
    if (!is_on_screen (self, items->pdata[(active + i) % items->len]))
      return items->pdata[(active + i) % items->len];
  return self->model->item;
}

/* Moves the active viewport to the first place. */
static void
move_to_front (FscWorkspace *self, int place)
{
  self->viewports[place] = self->viewports[0];
  self->viewports[0] = self->viewport;
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    gtk_container_child_set (GTK_CONTAINER (self), GTK_WIDGET (self->viewports[i]), "left-attach",
                             i % 2, "top-attach", i / 2, NULL);
}

void
fsc_workspace_set_layout (FscWorkspace *self, int n_viewports)
{
  int before = self->n_viewports;

  g_return_if_fail (n_viewports == 1 || n_viewports == 2 || n_viewports == FSC_MAX_VIEWPORTS);

  for (int i = n_viewports; i < before; i++)
    if (self->viewports[i] == self->viewport)
      move_to_front (self, i);
  self->n_viewports = n_viewports;
  self->enlarged = FALSE;
  for (int i = MIN (before, n_viewports); i < FSC_MAX_VIEWPORTS; i++)
    fsc_viewport_model_show (fsc_workspace_get_model (self, i),
                             i < n_viewports ? choose_item (self) : NULL);
  arrange (self);
}

void
fsc_workspace_set_enlarged (FscWorkspace *self, gboolean enlarged)
{
  self->enlarged = enlarged && self->n_viewports > 1;
  arrange (self);
}

int
fsc_workspace_get_place (FscWorkspace *self, const FscViewport *viewport)
{
  int place = 0;

  while (place < FSC_MAX_VIEWPORTS - 1 && self->viewports[place] != viewport)
    place++;
  return place;
}

FscViewportModel *
fsc_workspace_get_model (FscWorkspace *self, int place)
{
  return fsc_viewport_get_model (self->viewports[place]);
}

FscInk
fsc_workspace_get_ink (int place)
{
  static const FscInk inks[FSC_MAX_VIEWPORTS]
      = { FSC_INK_MEASURE, FSC_INK_GREEN, FSC_INK_PINK, FSC_INK_PROTECT };

  return inks[place];
}

int
fsc_workspace_count_patients (FscWorkspace *self, int numbers[FSC_MAX_VIEWPORTS])
{
  const FscStoreItem *patients[FSC_MAX_VIEWPORTS];
  int count = 0;

  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    {
      const FscStoreItem *item = fsc_workspace_get_model (self, i)->item;
      gboolean named = item
                       && (fsc_store_item_get_text (item, FSC_TEXT_PATIENT_ID)
                           || fsc_store_item_get_text (item, FSC_TEXT_PATIENT_NAME));
      int patient = 0;

      while (named && patient < count && fsc_store_item_is_other_patient (item, patients[patient]))
        patient++;
      if (named && patient == count)
        patients[count++] = item;
      if (numbers)
        numbers[i] = named ? patient + 1 : 0;
    }
  return count;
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
