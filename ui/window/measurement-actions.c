#include "ui/window/measurement-actions.h"

#include "codec/io/atomic-file.h"
#include "ui/panels/measurement-page.h"
#include "ui/study/measurement-table.h"
#include "ui/tools/tool.h"
#include "ui/window/file-dialog.h"

#define JOB_TITLE "Exporting measurements"

typedef struct
{
  GArray *rows;
  gboolean personal;
  char *path;
  char **inputs;
} CsvExport;

static gboolean
export_work (gpointer data, const FscProgress *progress, GError **error)
{
  const CsvExport *export = data;

  if (!fsc_output_check (export->path, FSC_OVERWRITE_ALLOWED, (const char *const *)export->inputs,
                         error))
    return FALSE;

  g_autofree char *csv
      = fsc_measurement_table_format_csv (export->rows, export->personal, progress, error);

  return csv
         && fsc_atomic_file_save (export->path, csv, strlen (csv), FSC_OVERWRITE_ALLOWED, error);
}

static void
export_done (gpointer workspace, gpointer data, const GError *error)
{
  g_autofree char *name = g_filename_display_basename (((CsvExport *)data)->path);
  g_autofree char *text = g_strdup_printf ("Exported %s", name);

  if (!error)
    fsc_workspace_show_message (workspace, GTK_MESSAGE_INFO, text);
}

static void
export_free (gpointer data)
{
  CsvExport *export = data;

  g_array_unref (export->rows);
  g_free (export->path);
  g_strfreev (export->inputs);
  g_free (export);
}

static void
on_path_chosen (gpointer data, const char *const *paths)
{
  static const FscJobKind kind = { export_work, export_done, export_free };
  FscWorkspace *workspace = data;

  if (!paths[0])
    return;

  CsvExport export = { fsc_measurement_table_new (workspace->store),
                       g_settings_get_boolean (workspace->settings, "patient-details"),
                       g_strdup (paths[0]), fsc_store_list_inputs (workspace->store) };

  fsc_job_queue_start (workspace->store->jobs, JOB_TITLE, &kind, workspace,
                       g_memdup2 (&export, sizeof export));
}

static void
ask (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscWorkspace *workspace = data;

  gtk_file_chooser_set_current_name (
      fsc_file_dialog_show (GTK_WINDOW (workspace->window), "Export the Measurements",
                            GTK_FILE_CHOOSER_ACTION_SAVE, on_path_chosen, workspace),
      "measurements.csv");
}

static void
update (FscWorkspace *workspace)
{
  const GPtrArray *items = workspace->store->items;
  gboolean any = FALSE;

  for (guint i = 0; i < items->len; i++)
    any = any || ((const FscStoreItem *)items->pdata[i])->notes;
  fsc_action_map_enable (G_ACTION_MAP (workspace->window), "export-measurements", any);
}

void
fsc_window_add_measurement_list (FscWindow *self)
{
  static const GActionEntry actions[] = { { "export-measurements", ask } };
  static const FscCommand commands[] = {
    { "Measure" },
    { "Measure",
      "L_ist of Measurements",
      "win.page::" FSC_MEASUREMENT_PAGE_NAME,
      { "<Control>m" } },
    { "Measure", "Re_name", "win.rename-measurement", { "<Control>r" } },
    { "Measure", "Export as _CSV…", "win.export-measurements" },
    { 0 },
  };
  FscWorkspace *workspace = fsc_window_get_workspace (self);
  GtkWidget *page = fsc_measurement_page_new (workspace);

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), workspace);
  fsc_window_add_page (self, FSC_MEASUREMENT_PAGE_NAME, "Measurements", page);
  /* The panel has no room for another title. */
  gtk_container_child_set (GTK_CONTAINER (gtk_widget_get_parent (page)), page, "icon-name",
                           "view-list-symbolic", NULL);
  fsc_window_add_commands (self, commands);
  fsc_follow (workspace->store, "list-changed", update, workspace);
  fsc_follow (workspace->store, "notes-changed", update, workspace);
  update (workspace);
}
