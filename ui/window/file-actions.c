/* The window's commands that open files. */
#include "ui/window/window-private.h"

#include "ui/study/recent.h"

#include "ui/window/file-dialog.h"

static void
open_chosen (gpointer data, const char *const *paths)
{
  FscWindow *self = data;

  if (!paths[0])
    return;
  fsc_message_bar_dismiss (self->message_bar);
  /* Among several viewports the new series is to be compared with those that are open. */
  fsc_store_open (self->workspace->store, paths, self->workspace->n_viewports == 1);
}

static void
pair_chosen (gpointer data, const char *const *paths)
{
  FscWorkspace *workspace = FSC_WINDOW (data)->workspace;

  if (paths[0] && g_action_group_get_action_enabled (data, "pair"))
    fsc_store_pair (workspace->store, workspace->model->item, paths);
}

static void
start_chosen (gpointer data, const char *const *paths)
{
  if (paths[0])
    fsc_playback_load_start (FSC_WINDOW (data)->workspace->playback, paths[0]);
}

/* The action's name says whether it wants a folder. DICOM files have any names, so none is hidden.
 */
static void
choose_sources (FscWindow *self, GSimpleAction *action, const char *title, FscPathsFunc chosen)
{
  gboolean folder = g_str_has_suffix (g_action_get_name (G_ACTION (action)), "-folder");
  GtkFileChooser *chooser = fsc_file_dialog_show (
      GTK_WINDOW (self), title,
      folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_OPEN, chosen, self);

  gtk_file_chooser_set_select_multiple (chooser, TRUE);
}

static void
open_files (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  choose_sources (data, action, "Open", open_chosen);
}

static void
pair (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  choose_sources (data, action, "Choose the Original", pair_chosen);
}

static void
choose_start (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fsc_file_dialog_show (data, "Choose a Start Image", GTK_FILE_CHOOSER_ACTION_OPEN, start_chosen,
                        data);
}

static void
open_recent (GSimpleAction *action, GVariant *path, gpointer data)
{
  open_chosen (data, (const char *[]){ g_variant_get_bytestring (path), NULL });
}

static void
open_sample (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const FscWorkspace *workspace = FSC_WINDOW (data)->workspace;

  fsc_store_open_sample (workspace->store, workspace->n_viewports == 1);
}

void
fsc_window_open (FscWindow *self, GFile **files, int n_files)
{
  g_autofree const char **paths = g_new0 (const char *, n_files + 1);

  for (int i = 0; i < n_files; i++)
    {
      paths[i] = g_file_peek_path (files[i]);
      if (!paths[i])
        {
          fsc_workspace_show_message (
              self->workspace, GTK_MESSAGE_ERROR,
              "Only files on this machine or a mounted share can be opened");
          return;
        }
    }
  open_chosen (self, paths);
}

static void
on_drop (FscWindow *self, GdkDragContext *context, int x, int y, GtkSelectionData *selection)
{
  g_auto (GStrv) uris = gtk_selection_data_get_uris (selection);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  for (char **uri = uris; uri && *uri; uri++)
    g_ptr_array_add (files, g_file_new_for_uri (*uri));
  fsc_window_open (self, (GFile **)files->pdata, files->len);
}

/* A series from the list, or files. */
static void
on_viewport_drop (FscViewport *viewport, GdkDragContext *context, int x, int y,
                  GtkSelectionData *selection, guint is_item, guint time, FscWindow *self)
{
  const GPtrArray *items = self->workspace->store->items;
  g_autofree char *text = g_strndup ((const char *)gtk_selection_data_get_data (selection),
                                     MAX (gtk_selection_data_get_length (selection), 0));
  guint64 index;

  fsc_workspace_activate (self->workspace, viewport);
  if (!is_item)
    on_drop (self, context, x, y, selection);
  else if (text && g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT, &index, NULL)
           && index < items->len)
    fsc_viewport_model_show (self->workspace->model, items->pdata[index]);
}

static void
cancel (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fsc_job_queue_cancel (FSC_WINDOW (data)->workspace->store->jobs, NULL);
}

static void
add_recent (FscWindow *self, const char *path)
{
  fsc_recent_add (self->workspace->settings, path);
}

static void
update_recent (FscWindow *self)
{
  fsc_recent_fill_menu (self->workspace->settings, self->recent_section, "win.open-recent");
}

static void
update_enabled (FscWindow *self)
{
  const FscStoreItem *item = self->workspace->model->item;

  fsc_action_map_enable (G_ACTION_MAP (self), "pair pair-folder", item && !item->pair.original);
}

void
fsc_window_add_file_actions (FscWindow *self)
{
  static const GActionEntry entries[] = {
    { "open", open_files },
    { "open-folder", open_files },
    { "open-recent", open_recent, "ay" },
    { "open-sample", open_sample },
    { "pair", pair },
    { "pair-folder", pair },
    { "choose-start", choose_start },
    { "cancel", cancel },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  gtk_drag_dest_set (GTK_WIDGET (self), GTK_DEST_DEFAULT_ALL, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_dest_add_uri_targets (GTK_WIDGET (self));
  g_signal_connect (self, "drag-data-received", G_CALLBACK (on_drop), NULL);
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    {
      static const GtkTargetEntry item
          = { (char *)FSC_ITEM_DRAG_TARGET, GTK_TARGET_SAME_APP, TRUE };
      GtkWidget *viewport = GTK_WIDGET (self->workspace->viewports[i]);

      gtk_drag_dest_set (viewport, GTK_DEST_DEFAULT_ALL, &item, 1, GDK_ACTION_COPY);
      gtk_drag_dest_add_uri_targets (viewport);
      g_signal_connect (viewport, "drag-data-received", G_CALLBACK (on_viewport_drop), self);
    }

  fsc_follow (self->workspace, "series-changed", update_enabled, self);
  fsc_follow (self->workspace, "encoding-changed", update_enabled, self);
  fsc_follow (self->workspace->store, "opened", add_recent, self);
  fsc_follow (self->workspace->store, "saved", add_recent, self);
  fsc_follow (self->workspace->settings, "changed::recent-files", update_recent, self);
  update_enabled (self);
  update_recent (self);
}
