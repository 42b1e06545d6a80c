/* The window's commands that open, encode and save. */
#include "ui/widgets/window-private.h"

#include "ui/model/recent.h"
#include "ui/model/sample.h"
#include "ui/widgets/file-dialog.h"

#define FILE_ENDING ".fsc"

static void
open_chosen (gpointer data, const char *const *paths)
{
  FscWindow *self = data;

  if (!paths[0])
    return;
  fsc_message_bar_dismiss (self->message_bar);
  fsc_document_open (self->document, paths);
}

static void
pair_chosen (gpointer data, const char *const *paths)
{
  if (paths[0] && g_action_group_get_action_enabled (data, "pair"))
    fsc_document_pair (FSC_WINDOW (data)->document, paths);
}

static void
start_chosen (gpointer data, const char *const *paths)
{
  if (paths[0])
    fsc_playback_load_start (FSC_WINDOW (data)->playback, paths[0]);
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
  g_autofree char *path = fsc_sample_find ();

  open_chosen (data, (const char *[]){ path, NULL });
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
          fsc_window_show_message (self, GTK_MESSAGE_ERROR,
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

static void
save_chosen (gpointer data, const char *const *paths)
{
  FscWindow *self = data;

  if (!paths[0] || !fsc_document_get_archive (self->document))
    {
      self->closing = FSC_CLOSING_NOTHING;
      return;
    }

  /* The user has agreed to replace only the name that they typed. */
  g_autofree char *completed = g_strconcat (paths[0], FILE_ENDING, NULL);
  gboolean as_typed
      = g_str_has_suffix (paths[0], FILE_ENDING) || g_file_test (completed, G_FILE_TEST_EXISTS);

  fsc_document_save (self->document, as_typed ? paths[0] : completed);
}

static char *
suggest_name (const FscEntry *entry)
{
  g_autofree char *stem = g_strdelimit (g_strdup (entry->title), G_DIR_SEPARATOR_S, '-');
  const char *source = entry->original ? fsc_series_get_paths (entry->original)[0] : NULL;
  char *ending = strchr (stem, '.');

  if (ending && ending > stem && source && g_str_has_suffix (source, entry->title))
    *ending = '\0';
  return g_strconcat (stem, FILE_ENDING, NULL);
}

static void
save_as (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const FscEntry *entry = fsc_document_get_entry (FSC_WINDOW (data)->document);
  g_autofree char *name = suggest_name (entry);
  GtkFileChooser *chooser
      = fsc_file_dialog_show (data, "Save", GTK_FILE_CHOOSER_ACTION_SAVE, save_chosen, data);

  if (entry->path)
    gtk_file_chooser_set_filename (chooser, entry->path);
  else
    gtk_file_chooser_set_current_name (chooser, name);
}

static void
save (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscDocument *document = FSC_WINDOW (data)->document;
  const char *path = fsc_document_get_entry (document)->path;

  if (path)
    fsc_document_save (document, path);
  else
    save_as (action, parameter, data);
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

static void
cancel (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  for (int activity = 0; activity < FSC_N_ACTIVITIES; activity++)
    fsc_document_cancel (FSC_WINDOW (data)->document, activity);
}

/* Encode plays the decode. A change of quality does not, so that the eye can compare. */
static void
on_encoded (FscWindow *self)
{
  if (!self->play_after_encode)
    return;
  self->play_after_encode = FALSE;
  if (fsc_view_state_get_choices (self->view)->comparison == FSC_COMPARISON_ORIGINAL)
    g_object_set (self->view, "comparison", FSC_COMPARISON_RECONSTRUCTION, NULL);
  fsc_playback_play (self->playback);
}

static void
on_opened (FscWindow *self, const char *path)
{
  fsc_recent_add (self->settings, path);
}

static void
on_saved (FscWindow *self, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *message = g_strdup_printf ("Saved %s", name);

  fsc_recent_add (self->settings, path);
  fsc_window_show_message (self, GTK_MESSAGE_INFO, message);
}

static void
update_recent (FscWindow *self)
{
  fsc_recent_fill_menu (self->settings, self->recent_section, "win.open-recent");
}

static void
update_enabled (FscWindow *self)
{
  static const char *const with_original[] = { "encode", NULL };
  static const char *const with_archive[] = { "save", "save-as", NULL };
  static const char *const without_original[] = { "pair", "pair-folder", NULL };
  const FscEntry *entry = fsc_document_get_entry (self->document);
  /* What is on screen meanwhile may be only the first slice of what is coming. */
  gboolean opening = fsc_document_is_busy (self->document, FSC_ACTIVITY_OPEN);

  fsc_window_enable_actions (self, with_original, entry && entry->original && !opening);
  fsc_window_enable_actions (self, with_archive, entry && fsc_entry_get_archive (entry));
  fsc_window_enable_actions (self, without_original, entry && !entry->original);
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
    { "save", save },
    { "save-as", save_as },
    { "encode", encode },
    { "cancel", cancel },
  };
  g_autoptr (GAction) mode = g_settings_create_action (self->settings, "encode-mode");

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  g_action_map_add_action (G_ACTION_MAP (self), mode);
  gtk_drag_dest_set (GTK_WIDGET (self), GTK_DEST_DEFAULT_ALL, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_dest_add_uri_targets (GTK_WIDGET (self));
  g_signal_connect (self, "drag-data-received", G_CALLBACK (on_drop), NULL);

  fsc_follow (self->document, "series-changed", update_enabled, self);
  fsc_follow (self->document, "encoding-changed", update_enabled, self);
  fsc_follow (self->document, "activity-changed", update_enabled, self);
  fsc_follow (self->document, "encoded", on_encoded, self);
  fsc_follow (self->document, "opened", on_opened, self);
  fsc_follow (self->document, "saved", on_saved, self);
  fsc_follow (self->settings, "changed::recent-files", update_recent, self);
  update_enabled (self);
  update_recent (self);
}
