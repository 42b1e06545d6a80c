#include "ui/window/window-private.h"

#include "ui/export/exporter.h"
#include "ui/panels/figures-page.h"
#include "ui/panels/levels-page.h"
#include "ui/panels/tags-page.h"
#include "ui/panels/tool-icon.h"
#include "ui/resources.h"
#include "ui/tools/corner-text.h"
#include "ui/tools/crosshair.h"
#include "ui/tools/display-layer.h"
#include "ui/tools/edge-marks.h"
#include "ui/tools/error-finder.h"
#include "ui/tools/measurer.h"
#include "ui/tools/navigator.h"
#include "ui/tools/patient-mark.h"
#include "ui/tools/protector.h"
#include "ui/tools/quadtree.h"
#include "ui/tools/reformat-actions.h"
#include "ui/tools/texture-view.h"
#include "ui/tools/view-actions.h"
#include "ui/window/measurement-actions.h"

/* A job that ends sooner than this shows no progress. */
#define PATIENCE_MS 500
#define ACTIVITY_WIDTH 320

G_DEFINE_FINAL_TYPE (FscWindow, fsc_window, GTK_TYPE_APPLICATION_WINDOW)

static char *
describe_series (const FscSeries *series)
{
  const FscShape *shape = fsc_series_get_shape (series);
  const char *modality = fsc_meta_get_text (fsc_series_get_meta (series, 0), FSC_TEXT_MODALITY);
  FscDimensions dimensions = fsc_series_get_dimensions (series);
  GString *text = g_string_new (NULL);

  if (modality)
    g_string_append_printf (text, "%s · ", modality);
  g_string_append_printf (text, "%d × %d", shape->width, shape->height);
  if (dimensions.slices > 1)
    g_string_append_printf (text, " × %d", dimensions.slices);
  if (dimensions.volumes > 1)
    g_string_append_printf (text, " × %d", dimensions.volumes);
  g_string_append_printf (text, " · %d-bit %s", fsc_shape_get_bits (shape),
                          shape->channels > 1 ? "colour" : "grey");
  return g_string_free (text, FALSE);
}

static void
update_title (FscWindow *self)
{
  const FscStoreItem *item = self->workspace->model->item;
  g_autofree char *title = item ? g_strconcat (item->unsaved ? "• " : "", item->title, NULL) : NULL;
  g_autofree char *subtitle = item ? describe_series (fsc_store_item_get_series (item)) : NULL;

  gtk_window_set_title (GTK_WINDOW (self), title ? title : g_get_application_name ());
  gtk_header_bar_set_subtitle (self->header_bar, subtitle);
}

/* Shows only the parts that have something to work on. */
static void
update_parts (FscWindow *self)
{
  gboolean is_empty = !self->workspace->model->item && self->workspace->store->items->len == 0;
  gboolean at_work = !is_empty;

  gtk_widget_set_visible (self->welcome, is_empty);
  gtk_widget_set_visible (self->layout_box, at_work);
  gtk_widget_set_visible (GTK_WIDGET (self->tool_bar), at_work);
  gtk_widget_set_visible (self->slice_holder, at_work);
  gtk_widget_set_visible (GTK_WIDGET (self->series_revealer), at_work);
  gtk_widget_set_visible (GTK_WIDGET (self->panel_revealer), at_work);
  gtk_widget_set_visible (self->playback_holder, at_work);
  update_title (self);
}

/* What the reader has to say of a series, when it first comes into view. */
static void
show_notices (FscWindow *self, FscStoreItem *item)
{
  if (!item || item == self->workspace->store->preview
      || g_object_get_data (G_OBJECT (item), "noticed"))
    return;

  g_auto (GStrv) notices = fsc_series_list_notices (fsc_store_item_get_series (item));
  g_autofree char *text = g_strjoinv ("\n", notices);

  g_object_set_data (G_OBJECT (item), "noticed", item);
  if (*text)
    fsc_message_bar_show (self->message_bar, GTK_MESSAGE_WARNING, text);
}

static void
on_series_changed (FscWindow *self)
{
  show_notices (self, self->workspace->model->item);
  update_parts (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->workspace->viewport));
}

static void
on_list_changed (FscWindow *self)
{
  update_parts (self);
  gtk_revealer_set_reveal_child (self->series_revealer, self->workspace->store->items->len > 1);
}

static void
on_failed (FscWindow *self, const char *message)
{
  fsc_message_bar_show (self->message_bar, GTK_MESSAGE_ERROR, message);
}

static void
on_warned (FscWindow *self, const char *message)
{
  fsc_message_bar_show (self->message_bar, GTK_MESSAGE_WARNING, message);
}

/* Gives each title of a job a bar when it is first used. The encode panel has its own. */
static void
on_jobs_changed (FscWindow *self, const char *title, FscJobQueue *jobs)
{
  if (g_str_equal (title, FSC_JOB_ENCODE)
      || g_object_get_data (G_OBJECT (self->message_box), title))
    return;

  GtkWidget *bar = g_object_new (FSC_TYPE_ACTIVITY_BAR, "width-request", ACTIVITY_WIDTH, NULL);

  gtk_style_context_add_class (gtk_widget_get_style_context (bar), "message-bar");
  gtk_container_add (self->message_box, bar);
  g_object_set_data (G_OBJECT (self->message_box), title, bar);
  fsc_activity_bar_bind (FSC_ACTIVITY_BAR (bar), jobs, g_intern_string (title), PATIENCE_MS);
}

static void
on_noticed (FscWindow *self, const char *message)
{
  fsc_message_bar_show (self->message_bar, GTK_MESSAGE_INFO, message);
}

static gboolean
is_full_screen (FscWindow *self)
{
  GdkWindow *window = gtk_widget_get_window (GTK_WIDGET (self));

  return window && gdk_window_get_state (window) & GDK_WINDOW_STATE_FULLSCREEN;
}

static void
full_screen (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  if (is_full_screen (data))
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

/* The shortcuts window has a hundred rows, so it is made when it is asked for. */
static void
show_shortcuts (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  GtkWindow *shortcuts = fsc_shortcuts_window_new (FSC_WINDOW (data)->command_tables);

  gtk_window_set_transient_for (shortcuts, data);
  gtk_window_present (shortcuts);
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
  if (!maximized && !is_full_screen (self))
    g_settings_set (self->workspace->settings, "window-size", "(ii)", width, height);
  g_settings_set_boolean (self->workspace->settings, "window-maximized", maximized);
  GTK_WIDGET_CLASS (fsc_window_parent_class)->unmap (widget);
}

static void
fsc_window_finalize (GObject *object)
{
  FscWindow *self = FSC_WINDOW (object);

  g_ptr_array_unref (self->command_tables);
  G_OBJECT_CLASS (fsc_window_parent_class)->finalize (object);
}

static void
fsc_window_class_init (FscWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = fsc_window_finalize;
  widget_class->key_press_event = fsc_window_key_press_event;
  widget_class->unmap = fsc_window_unmap;

  g_type_ensure (FSC_TYPE_ENCODE_PANEL);
  g_type_ensure (FSC_TYPE_MESSAGE_BAR);
  g_type_ensure (FSC_TYPE_PLAYBACK_BAR);
  g_type_ensure (FSC_TYPE_SERIES_LIST);
  g_type_ensure (FSC_TYPE_SLICE_BAR);
  g_type_ensure (FSC_TYPE_STATUS_LINE);
  g_type_ensure (FSC_TYPE_TOOL_BAR);
  g_type_ensure (FSC_TYPE_TOOL_ICON);
  g_type_ensure (FSC_TYPE_VOLUME_BAR);
  g_type_ensure (FSC_TYPE_WORKSPACE);
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("window"));
  gtk_widget_class_bind_template_child (widget_class, FscWindow, header_bar);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, main_menu_button);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, welcome);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, tool_bar);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, playback_holder);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, slice_holder);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, series_revealer);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, panel_revealer);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, recent_section);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, submenus_section);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, general_section);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, workspace);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, series_list);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, layout_box);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, planes_menu_button);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, links_menu_button);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, patients_banner);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, slice_bar);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, volume_bar);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, playback_bar);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, encode_panel);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, message_bar);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, message_box);
  gtk_widget_class_bind_template_child (widget_class, FscWindow, status_line);
}

static void
fsc_window_init (FscWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->command_tables = g_ptr_array_new ();
}

static void
restore_settings (FscWindow *self)
{
  /* Each window keeps its own choice, and the next one starts with the latest. */
  GSettingsBindFlags flags = G_SETTINGS_BIND_GET | G_SETTINGS_BIND_GET_NO_CHANGES
                             | G_SETTINGS_BIND_SET | G_SETTINGS_BIND_NO_SENSITIVITY;
  int width, height;

  g_settings_get (self->workspace->settings, "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (self), width, height);
  if (g_settings_get_boolean (self->workspace->settings, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
  g_settings_bind (self->workspace->settings, "side-panel", self->panel_revealer, "reveal-child",
                   flags);
}

static void
add_actions (FscWindow *self)
{
  static const GActionEntry entries[] = {
    { "full-screen", full_screen },
    { "page", show_page, "s" },
    { "show-help-overlay", show_shortcuts },
    { "tool", NULL, "s", "'pointer'" }, /* what a left drag does */
  };
  static const char *const keys[] = { "corner-text", "patient-details" };
  GActionMap *map = G_ACTION_MAP (self);

  g_action_map_add_action_entries (map, entries, G_N_ELEMENTS (entries), self);
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autoptr (GAction) action = g_settings_create_action (self->workspace->settings, keys[i]);

      g_action_map_add_action (map, action);
    }
  fsc_action_map_add_property (map, "series-list", self->series_revealer, "reveal-child");
  fsc_action_map_add_property (map, "side-panel", self->panel_revealer, "reveal-child");
  fsc_action_map_add_property (map, "main-menu", self->main_menu_button, "active");
  gtk_application_set_accels_for_action (gtk_window_get_application (GTK_WINDOW (self)),
                                         "win.main-menu", (const char *[]){ "F10", NULL });
  fsc_window_add_file_actions (self);
  fsc_window_add_encode_actions (self);
  fsc_window_add_close_actions (self);
  fsc_window_add_commands (self, fsc_window_commands);
  fsc_window_add_layout_actions (self);
}

static void
add_tools (FscWindow *self)
{
  /* From the bottom up. The corner text is last, so that its probe sees every event. */
  const GType tools[] = {
    FSC_TYPE_NAVIGATOR,    FSC_TYPE_DISPLAY_LAYER, FSC_TYPE_VIEW_ACTIONS, FSC_TYPE_REFORMAT_ACTIONS,
    FSC_TYPE_EXPORTER,     FSC_TYPE_TEXTURE_VIEW,  FSC_TYPE_QUADTREE,     FSC_TYPE_CROSSHAIR,
    FSC_TYPE_MEASURER,     FSC_TYPE_PROTECTOR,     FSC_TYPE_ERROR_FINDER, FSC_TYPE_EDGE_MARKS,
    FSC_TYPE_PATIENT_MARK, FSC_TYPE_CORNER_TEXT,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    fsc_tool_attach (self->workspace, tools[i]);
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    fsc_follow (g_action_map_lookup_action (
                    fsc_viewport_get_actions (self->workspace->viewports[i]), "reset"),
                "activate", fsc_message_bar_dismiss, self->message_bar);
}

static void
add_panels (FscWindow *self)
{
  FscWorkspace *workspace = self->workspace;

  fsc_tool_bar_bind (self->tool_bar, workspace);
  fsc_series_list_bind (self->series_list, workspace);
  fsc_slice_bar_bind (self->slice_bar, workspace);
  fsc_volume_bar_bind (self->volume_bar, workspace);
  fsc_playback_bar_bind (self->playback_bar, workspace);
  fsc_encode_panel_bind (self->encode_panel, workspace);
  fsc_status_line_bind (self->status_line, workspace);
  fsc_window_add_page (self, "figures", "Figures", fsc_figures_page_new (workspace));
  fsc_window_add_page (self, "levels", "Levels", fsc_levels_page_new (workspace));
  fsc_window_add_page (self, "tags", "Tags", fsc_tags_page_new (workspace));
  fsc_window_add_measurement_list (self);

  fsc_follow (workspace, "series-changed", on_series_changed, self);
  fsc_follow (workspace->store, "list-changed", on_list_changed, self);
  fsc_follow (workspace->store, "unsaved-changed", update_title, self);
  fsc_follow (workspace->store, "noticed", on_noticed, self);
  fsc_follow (workspace->store, "warned", on_warned, self);
  fsc_follow (workspace->store, "failed", on_failed, self);
  fsc_follow (workspace->store->jobs, "failed", on_failed, self);
  fsc_follow (workspace->store->jobs, "changed", on_jobs_changed, self);
}

FscWindow *
fsc_window_new (GtkApplication *application, FscBackendLoader *loader, GSettings *settings)
{
  FscWindow *self = g_object_new (FSC_TYPE_WINDOW, "application", application, NULL);

  fsc_workspace_bind (self->workspace, GTK_APPLICATION_WINDOW (self), loader, settings);
  restore_settings (self);
  add_actions (self);
  add_tools (self);
  add_panels (self);
  update_parts (self);
  return self;
}

FscWorkspace *
fsc_window_get_workspace (FscWindow *self)
{
  return self->workspace;
}

void
fsc_window_add_commands (FscWindow *self, const FscCommand *commands)
{
  g_ptr_array_add (self->command_tables, (gpointer)commands);
  fsc_commands_install (commands, gtk_window_get_application (GTK_WINDOW (self)),
                        self->submenus_section, self->general_section);
}

void
fsc_window_add_page (FscWindow *self, const char *name, const char *title, GtkWidget *page)
{
  gtk_stack_add_titled (self->pages, page, name, title);
  gtk_widget_show (page);
}
