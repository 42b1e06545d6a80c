/* The window's commands that encode and save. */
#include "ui/window/window-private.h"

#include "ui/study/store-save.h"
#include "ui/window/file-dialog.h"

#define FILE_ENDING ".fsc"

/* Data of the window, for the chooser that is open: its check button's state, and what to archive.
 */
#define ANONYMOUS_KEY "fsc-save-anonymous"
#define SOURCES_KEY "fsc-archive-sources"

typedef struct
{
  FscWindow *window; /* outlives it */
  FscStoreItem *item;
  char *path;
  gboolean anonymous;
} SaveRequest;

static void
save_request_free (gpointer data, GClosure *closure)
{
  SaveRequest *request = data;

  g_object_unref (request->item);
  g_free (request->path);
  g_free (request);
}

static void
on_replace_answered (GtkWidget *dialog, int response, const SaveRequest *request)
{
  FscWindow *self = request->window;

  /* A preview may have taken the encode's place meanwhile. */
  if (response == GTK_RESPONSE_ACCEPT && fsc_store_item_get_archive (request->item))
    {
      request->item->anonymous = request->anonymous;
      fsc_store_save (self->workspace->store, request->item, request->path);
    }
  else
    self->closing = FSC_CLOSING_NOTHING;
  gtk_widget_destroy (dialog);
}

/* Asks first where the file that is there keeps more. */
static void
save_to (FscWindow *self, const char *path, gboolean anonymous)
{
  FscStoreItem *item = self->workspace->model->item;
  g_autofree char *loss = fsc_archive_describe_loss (fsc_store_item_get_archive (item), path);
  g_autofree char *name = g_filename_display_basename (path);

  if (!loss)
    {
      item->anonymous = anonymous;
      fsc_store_save (self->workspace->store, item, path);
      return;
    }

  SaveRequest request = { self, g_object_ref (item), g_strdup (path), anonymous };
  GtkWidget *dialog = gtk_message_dialog_new (
      GTK_WINDOW (self), GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT, GTK_MESSAGE_WARNING,
      GTK_BUTTONS_CANCEL, "Replace “%s” with a lossier file?", name);
  GtkWidget *replace = gtk_dialog_add_button (GTK_DIALOG (dialog), "_Replace", GTK_RESPONSE_ACCEPT);

  gtk_message_dialog_format_secondary_text (GTK_MESSAGE_DIALOG (dialog), "%s", loss);
  gtk_style_context_add_class (gtk_widget_get_style_context (replace), "destructive-action");
  gtk_dialog_set_default_response (GTK_DIALOG (dialog), GTK_RESPONSE_CANCEL);
  g_signal_connect_data (dialog, "response", G_CALLBACK (on_replace_answered),
                         g_memdup2 (&request, sizeof request), save_request_free, 0);
  gtk_widget_show (dialog);
}

/* The user has agreed to replace only the name that they typed. */
static char *
complete_name (const char *typed)
{
  g_autofree char *completed = g_strconcat (typed, FILE_ENDING, NULL);

  if (g_str_has_suffix (typed, FILE_ENDING) || g_file_test (completed, G_FILE_TEST_EXISTS))
    return g_strdup (typed);
  return g_steal_pointer (&completed);
}

static void
save_chosen (gpointer data, const char *const *paths)
{
  FscWindow *self = data;
  g_autofree char *path = paths[0] ? complete_name (paths[0]) : NULL;

  if (path && fsc_viewport_model_get_archive (self->workspace->model))
    save_to (self, path, g_object_get_data (data, ANONYMOUS_KEY) != NULL);
  else
    self->closing = FSC_CLOSING_NOTHING;
}

static void
on_anonymous_toggled (GObject *window, GtkToggleButton *button)
{
  g_object_set_data (window, ANONYMOUS_KEY,
                     GINT_TO_POINTER (gtk_toggle_button_get_active (button)));
}

/* A series of an exact archive cannot be saved over that archive. */
static const char *
get_own_path (const FscStoreItem *item)
{
  return fsc_archive_is_part (fsc_store_item_get_archive (item)) ? NULL : item->path;
}

static char *
suggest_name (const FscStoreItem *item)
{
  g_autofree char *stem = g_strdelimit (g_strdup (item->title), G_DIR_SEPARATOR_S, '-');
  const char *source = item->pair.original ? fsc_series_get_paths (item->pair.original)[0] : NULL;
  char *ending = strchr (stem, '.');

  if (ending && ending > stem && source && g_str_has_suffix (source, item->title))
    *ending = '\0';
  return g_strconcat (stem, FILE_ENDING, NULL);
}

static void
save_as (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const FscStoreItem *item = FSC_WINDOW (data)->workspace->model->item;
  g_autofree char *name = suggest_name (item);
  GtkFileChooser *chooser
      = fsc_file_dialog_show (data, "Save", GTK_FILE_CHOOSER_ACTION_SAVE, save_chosen, data);
  GtkWidget *check = g_object_new (
      GTK_TYPE_CHECK_BUTTON, "name", "anonymous_check", "label",
      "Leave out the patient’s _identity", "use-underline", TRUE, "active", item->anonymous,
      "tooltip-text",
      "Keeps only what display and measurement need. Text burnt into the pixels stays.", "visible",
      TRUE, NULL);

  on_anonymous_toggled (data, GTK_TOGGLE_BUTTON (check));
  fsc_follow (check, "toggled", on_anonymous_toggled, data);
  gtk_file_chooser_set_extra_widget (chooser, check);
  if (get_own_path (item))
    gtk_file_chooser_set_filename (chooser, item->path);
  else
    gtk_file_chooser_set_current_name (chooser, name);
}

static void
save (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const FscStoreItem *item = FSC_WINDOW (data)->workspace->model->item;

  if (get_own_path (item))
    save_to (data, item->path, item->anonymous);
  else
    save_as (action, parameter, data);
}

static void
archive_chosen (gpointer data, const char *const *paths)
{
  g_autofree char *path = paths[0] ? complete_name (paths[0]) : NULL;

  if (path)
    fsc_store_archive_exactly (FSC_WINDOW (data)->workspace->store,
                               g_object_get_data (data, SOURCES_KEY), path);
}

static void
choose_archive (FscWindow *self, const char *const *sources, const char *name)
{
  if (fsc_job_queue_find (self->workspace->store->jobs, FSC_JOB_ARCHIVE))
    {
      fsc_workspace_show_message (self->workspace, GTK_MESSAGE_INFO,
                                  "The last archive is still being written");
      return;
    }
  g_object_set_data_full (G_OBJECT (self), SOURCES_KEY, g_strdupv ((char **)sources),
                          (GDestroyNotify)g_strfreev);
  gtk_file_chooser_set_current_name (
      fsc_file_dialog_show (GTK_WINDOW (self), "Save the Exact Archive",
                            GTK_FILE_CHOOSER_ACTION_SAVE, archive_chosen, self),
      name);
}

static void
archive_series (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscWindow *self = data;
  const FscStoreItem *item = self->workspace->model->item;
  const char *const *sources = fsc_series_get_paths (item->pair.original);
  g_autofree char *name = suggest_name (item);
  g_autoptr (GError) error = NULL;

  if (!sources[0])
    fsc_workspace_show_message (
        self->workspace, GTK_MESSAGE_WARNING,
        "This series has no files to archive. Bounded at “Lossless” keeps its pixels.");
  else if (!fsc_series_check_complete (item->pair.original, &error))
    fsc_workspace_show_message (self->workspace, GTK_MESSAGE_ERROR, error->message);
  else
    choose_archive (self, sources, name);
}

static void
folder_chosen (gpointer data, const char *const *paths)
{
  g_autofree char *stem = paths[0] ? g_filename_display_basename (paths[0]) : NULL;
  g_autofree char *name = stem ? g_strconcat (stem, FILE_ENDING, NULL) : NULL;

  if (stem)
    choose_archive (data, paths, name);
}

static void
archive_folder (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  fsc_file_dialog_show (data, "Choose the Folder to Archive", GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                        folder_chosen, data);
}

static void
encode (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscWindow *self = data;

  fsc_message_bar_dismiss (self->message_bar);
  g_action_group_activate_action (data, "page", g_variant_new_string ("encode"));
  fsc_encode_panel_encode (self->encode_panel);
  self->play_after_encode = TRUE;
}

/* Encode plays the decode. A change of quality does not, so that the eye can compare; nor
 * does a bounded encode, which may have no maps. */
static void
on_encoded (FscWindow *self, FscStoreItem *item)
{
  if (!self->play_after_encode || item != self->workspace->model->item)
    return;
  self->play_after_encode = FALSE;
  if (fsc_view_state_get_choices (self->workspace->view)->comparison == FSC_COMPARISON_ORIGINAL)
    g_object_set (self->workspace->view, "comparison", FSC_COMPARISON_RECONSTRUCTION, NULL);
  if (item->report && item->report->summary.max_error < 0)
    fsc_playback_play (self->workspace->playback);
}

static void
on_saved (FscWindow *self, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *message = g_strdup_printf ("Saved %s", name);

  fsc_workspace_show_message (self->workspace, GTK_MESSAGE_INFO, message);
}

static void
update_enabled (FscWindow *self)
{
  const FscStoreItem *item = self->workspace->model->item;

  /* While an opening runs, what is on screen may be only the first slice of what is coming. */
  fsc_action_map_enable (G_ACTION_MAP (self), "encode archive-series",
                         item && item->pair.original
                             && !fsc_job_queue_find (self->workspace->store->jobs, FSC_JOB_OPEN));
  fsc_action_map_enable (G_ACTION_MAP (self), "save save-as",
                         fsc_store_item_get_archive (item) != NULL);
}

void
fsc_window_add_encode_actions (FscWindow *self)
{
  static const GActionEntry entries[] = {
    { "save", save },
    { "save-as", save_as },
    { "encode", encode },
    { "archive-series", archive_series },
    { "archive-folder", archive_folder },
  };
  g_autoptr (GAction) mode = g_settings_create_action (self->workspace->settings, "encode-mode");

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  g_action_map_add_action (G_ACTION_MAP (self), mode);
  fsc_follow (self->workspace, "series-changed", update_enabled, self);
  fsc_follow (self->workspace, "encoding-changed", update_enabled, self);
  fsc_follow (self->workspace->store->jobs, "changed", update_enabled, self);
  fsc_follow (self->workspace->store, "encoded", on_encoded, self);
  fsc_follow (self->workspace->store, "saved", on_saved, self);
  update_enabled (self);
}
