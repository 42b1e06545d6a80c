/* The window's commands that encode and save. */
#include "ui/window/window-private.h"

#include "ui/window/file-dialog.h"

#define FILE_ENDING ".fsc"

static void
save_chosen (gpointer data, const char *const *paths)
{
  FscWindow *self = data;

  if (!paths[0] || !fsc_viewport_model_get_archive (self->workspace->model))
    {
      self->closing = FSC_CLOSING_NOTHING;
      return;
    }

  /* The user has agreed to replace only the name that they typed. */
  g_autofree char *completed = g_strconcat (paths[0], FILE_ENDING, NULL);
  gboolean as_typed
      = g_str_has_suffix (paths[0], FILE_ENDING) || g_file_test (completed, G_FILE_TEST_EXISTS);

  fsc_store_save (self->workspace->store, self->workspace->model->item,
                  as_typed ? paths[0] : completed);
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

  if (item->path)
    gtk_file_chooser_set_filename (chooser, item->path);
  else
    gtk_file_chooser_set_current_name (chooser, name);
}

static void
save (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscViewportModel *model = FSC_WINDOW (data)->workspace->model;
  const char *path = model->item->path;

  if (path)
    fsc_store_save (model->store, model->item, path);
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

/* Encode plays the decode. A change of quality does not, so that the eye can compare. */
static void
on_encoded (FscWindow *self, FscStoreItem *item)
{
  if (!self->play_after_encode || item != self->workspace->model->item)
    return;
  self->play_after_encode = FALSE;
  if (fsc_view_state_get_choices (self->workspace->view)->comparison == FSC_COMPARISON_ORIGINAL)
    g_object_set (self->workspace->view, "comparison", FSC_COMPARISON_RECONSTRUCTION, NULL);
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
  fsc_action_map_enable (G_ACTION_MAP (self), "encode",
                         item && item->pair.original
                             && !fsc_job_queue_find (self->workspace->store->jobs, FSC_JOB_OPEN));
  fsc_action_map_enable (G_ACTION_MAP (self), "save save-as",
                         fsc_store_item_get_archive (item) != NULL);
}

void
fsc_window_add_encode_actions (FscWindow *self)
{
  static const GActionEntry entries[]
      = { { "save", save }, { "save-as", save_as }, { "encode", encode } };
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
