#include "ui/widgets/window-private.h"

#include "ui/resources.h"
#include "ui/widgets/navigator.h"
#include "ui/widgets/welcome.h"

G_DEFINE_FINAL_TYPE (FscWindow, fsc_window, GTK_TYPE_APPLICATION_WINDOW)

static char *
describe_series (const FscSeries *series)
{
  const FscShape *shape = fsc_series_get_shape (series);
  const char *modality = fsc_meta_get_text (fsc_series_get_meta (series, 0), FSC_TEXT_MODALITY);
  int frames = fsc_series_get_n_frames (series);
  GString *text = g_string_new (NULL);

  if (modality)
    g_string_append_printf (text, "%s · ", modality);
  g_string_append_printf (text, "%d × %d", shape->width, shape->height);
  if (frames > 1)
    g_string_append_printf (text, " × %d", frames);
  g_string_append_printf (text, " · %d-bit %s", fsc_shape_get_bits (shape),
                          shape->channels > 1 ? "colour" : "grey");
  return g_string_free (text, FALSE);
}

static void
update_title (FscWindow *self)
{
  const FscEntry *entry = fsc_document_get_entry (self->document);
  g_autofree char *title
      = entry ? g_strconcat (entry->unsaved ? "• " : "", entry->title, NULL) : NULL;
  g_autofree char *subtitle = entry ? describe_series (fsc_entry_get_series (entry)) : NULL;

  gtk_window_set_title (GTK_WINDOW (self), title ? title : g_get_application_name ());
  gtk_header_bar_set_subtitle (self->header_bar, subtitle);
}

/* Shows only the parts that have something to work on. */
static void
update_parts (FscWindow *self)
{
  const FscEntry *entry = fsc_document_get_entry (self->document);
  gboolean at_work = entry && !self->bare;

  gtk_widget_set_visible (self->welcome, !entry);
  gtk_widget_set_visible (self->tool_holder, at_work);
  gtk_widget_set_visible (self->slice_holder, at_work);
  gtk_widget_set_visible (GTK_WIDGET (self->series_revealer), at_work);
  gtk_widget_set_visible (GTK_WIDGET (self->panel_revealer), at_work);
  gtk_widget_set_visible (self->playback_holder, at_work);
  gtk_widget_set_visible (GTK_WIDGET (self->status_line), !self->bare);
  update_title (self);
}

static void
on_series_changed (FscWindow *self)
{
  update_parts (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->viewport));
}

static void
on_list_changed (FscWindow *self)
{
  gtk_revealer_set_reveal_child (self->series_revealer,
                                 fsc_document_get_entries (self->document)->len > 1);
}

static void
on_failed (FscWindow *self, const char *message)
{
  fsc_window_show_message (self, GTK_MESSAGE_ERROR, message);
}

static void
on_noticed (FscWindow *self, const char *message)
{
  fsc_window_show_message (self, GTK_MESSAGE_INFO, message);
}

/* Plain keys are shortcuts, so a control that has the focus must see them first. */
static gboolean
fsc_window_key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (widget));

  if (focus && gtk_window_propagate_key_event (GTK_WINDOW (widget), event))
    return TRUE;
  if (focus && gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER))
    return gtk_bindings_activate_event (G_OBJECT (widget), event);
  return GTK_WIDGET_CLASS (fsc_window_parent_class)->key_press_event (widget, event);
}

static void
fsc_window_unmap (GtkWidget *widget)
{
  FscWindow *self = FSC_WINDOW (widget);
  gboolean maximized = gtk_window_is_maximized (GTK_WINDOW (self));
  int width, height;

  gtk_window_get_size (GTK_WINDOW (self), &width, &height);
  if (!maximized && !fsc_window_is_full_screen (self))
    g_settings_set (self->settings, "window-size", "(ii)", width, height);
  g_settings_set_boolean (self->settings, "window-maximized", maximized);
  GTK_WIDGET_CLASS (fsc_window_parent_class)->unmap (widget);
}

static void
fsc_window_dispose (GObject *object)
{
  FscWindow *self = FSC_WINDOW (object);

  G_OBJECT_CLASS (fsc_window_parent_class)->dispose (object);
  /* Ends their jobs and their signals now, whoever else still holds them. */
  g_object_run_dispose (G_OBJECT (self->playback));
  g_object_run_dispose (G_OBJECT (self->view));
  g_object_run_dispose (G_OBJECT (self->document));
}

static void
fsc_window_finalize (GObject *object)
{
  FscWindow *self = FSC_WINDOW (object);

  g_object_unref (self->playback);
  g_object_unref (self->view);
  g_object_unref (self->document);
  g_object_unref (self->settings);
  G_OBJECT_CLASS (fsc_window_parent_class)->finalize (object);
}

static void
fsc_window_class_init (FscWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_window_dispose;
  G_OBJECT_CLASS (class)->finalize = fsc_window_finalize;
  widget_class->key_press_event = fsc_window_key_press_event;
  widget_class->unmap = fsc_window_unmap;

  g_type_ensure (FSC_TYPE_ACTIVITY_BAR);
  g_type_ensure (FSC_TYPE_ENCODE_PANEL);
  g_type_ensure (FSC_TYPE_MESSAGE_BAR);
  g_type_ensure (FSC_TYPE_PLAYBACK_BAR);
  g_type_ensure (FSC_TYPE_SERIES_LIST);
  g_type_ensure (FSC_TYPE_SLICE_BAR);
  g_type_ensure (FSC_TYPE_STATUS_LINE);
  g_type_ensure (FSC_TYPE_TOOL_BAR);
  g_type_ensure (FSC_TYPE_VIEWPORT);
  g_type_ensure (FSC_TYPE_WELCOME);
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("window"));
  gtk_widget_class_bind_template_child (widget_class, FscWindow, header_bar);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, main_menu_button);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, welcome);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, tool_bar);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, tool_holder);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, playback_holder);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, slice_holder);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, series_revealer);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, panel_revealer);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, recent_section);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, export_section);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, view_section);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, tools_section);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, viewport);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, series_list);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, slice_bar);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, playback_bar);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, encode_panel);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, message_bar);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, open_activity);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, save_activity);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, status_line);
}

static void
fsc_window_init (FscWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
restore_settings (FscWindow *self)
{
  /* Each window keeps its own choice, and the next one starts with the latest. */
  GSettingsBindFlags flags = G_SETTINGS_BIND_GET | G_SETTINGS_BIND_GET_NO_CHANGES
                             | G_SETTINGS_BIND_SET | G_SETTINGS_BIND_NO_SENSITIVITY;
  int width, height;

  g_settings_get (self->settings, "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (self), width, height);
  if (g_settings_get_boolean (self->settings, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
  g_settings_bind (self->settings, "side-panel", self->panel_revealer, "reveal-child", flags);
  g_settings_bind (self->settings, "magnifier", self->view, "magnifier", flags);
  g_settings_bind (self->settings, "playback-speed", self->playback, "speed", flags);
}

static void
bind_parts (FscWindow *self, FscEngine *engine)
{
  fsc_viewport_bind (self->viewport, self->document, self->view, self->playback);
  fsc_navigator_attach (self->viewport, self->document, self->view);
  fsc_tool_bar_bind (self->tool_bar, self->document, self->view);
  fsc_series_list_bind (self->series_list, self->document);
  fsc_slice_bar_bind (self->slice_bar, self->document);
  fsc_playback_bar_bind (self->playback_bar, self->document, self->playback);
  fsc_encode_panel_bind (self->encode_panel, self->document, self->settings);
  fsc_activity_bar_bind (self->open_activity, self->document, FSC_ACTIVITY_OPEN);
  fsc_activity_bar_bind (self->save_activity, self->document, FSC_ACTIVITY_SAVE);
  fsc_status_line_bind (self->status_line, engine, self->viewport);

  fsc_follow (self->document, "series-changed", on_series_changed, self);
  fsc_follow (self->document, "list-changed", on_list_changed, self);
  fsc_follow (self->document, "notify::unsaved", update_title, self);
  fsc_follow (self->document, "noticed", on_noticed, self);
  fsc_follow (self->document, "failed", on_failed, self);
  fsc_follow (self->playback, "failed", on_failed, self);
  fsc_follow (self->viewport, "failed", on_failed, self);
}

FscWindow *
fsc_window_new (GtkApplication *application, FscEngine *engine, GSettings *settings)
{
  FscWindow *self = g_object_new (FSC_TYPE_WINDOW, "application", application, NULL);

  self->settings = g_object_ref (settings);
  self->document = fsc_document_new (engine);
  self->view = fsc_view_state_new (self->document);
  self->playback = fsc_playback_new (self->document);
  restore_settings (self);
  bind_parts (self, engine);
  fsc_window_add_view_actions (self);
  fsc_window_add_file_actions (self);
  fsc_window_add_close_actions (self);
  update_parts (self);
  return self;
}

FscDocument *
fsc_window_get_document (FscWindow *self)
{
  return self->document;
}

FscViewState *
fsc_window_get_view_state (FscWindow *self)
{
  return self->view;
}

FscPlayback *
fsc_window_get_playback (FscWindow *self)
{
  return self->playback;
}

FscViewport *
fsc_window_get_viewport (FscWindow *self)
{
  return self->viewport;
}

GSettings *
fsc_window_get_settings (FscWindow *self)
{
  return self->settings;
}

GMenu *
fsc_window_get_menu_section (FscWindow *self, const char *name)
{
  g_autofree char *id = g_strconcat (name, "_section", NULL);

  return G_MENU (gtk_widget_get_template_child (GTK_WIDGET (self), FSC_TYPE_WINDOW, id));
}

void
fsc_window_add_tool (FscWindow *self, GtkWidget *tool)
{
  fsc_tool_bar_add (self->tool_bar, tool);
}

void
fsc_window_add_page (FscWindow *self, const char *name, const char *title, GtkWidget *page)
{
  gtk_stack_add_titled (self->pages, page, name, title);
  gtk_widget_show (page);
}

void
fsc_window_show_message (FscWindow *self, GtkMessageType type, const char *text)
{
  fsc_message_bar_show (self->message_bar, type, text);
}

gboolean
fsc_window_is_full_screen (FscWindow *self)
{
  GdkWindow *window = gtk_widget_get_window (GTK_WIDGET (self));

  return window && gdk_window_get_state (window) & GDK_WINDOW_STATE_FULLSCREEN;
}

void
fsc_window_set_bare (FscWindow *self, gboolean bare)
{
  if (bare == self->bare)
    return;
  self->bare = bare;
  update_parts (self);
  if (bare)
    {
      self->was_full_screen = fsc_window_is_full_screen (self);
      gtk_window_fullscreen (GTK_WINDOW (self));
    }
  else if (!self->was_full_screen)
    gtk_window_unfullscreen (GTK_WINDOW (self));
}

void
fsc_window_enable_actions (FscWindow *self, const char *const *names, gboolean enabled)
{
  for (; *names; names++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), *names)), enabled);
}
