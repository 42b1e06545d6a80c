#include "ui/pacs/pacs.h"

#include "ui/pacs/query-dialog.h"
#include "ui/pacs/send-dialog.h"
#include "ui/pacs/servers-dialog.h"
#include "ui/pacs/transfers.h"
#include "ui/tools/tool.h"

#define QUERY_DIALOG "query-dialog"

static void
query (GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
  if (!g_object_get_data (workspace, QUERY_DIALOG))
    g_object_set_data (workspace, QUERY_DIALOG, fsc_query_dialog_new (workspace));
  gtk_window_present (g_object_get_data (workspace, QUERY_DIALOG));
}

static void
send_series (GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
  gtk_widget_show (fsc_send_dialog_new (workspace));
}

static void
edit_servers (GSimpleAction *action, GVariant *parameter, gpointer workspace)
{
  gtk_widget_show (fsc_servers_dialog_new (workspace));
}

/* A preview is one file of a series that is still being opened. */
static void
update (FscWorkspace *workspace)
{
  const FscStoreItem *item = workspace->model->item;

  fsc_action_map_enable (G_ACTION_MAP (workspace->window), "pacs-send",
                         item && item != workspace->store->preview
                             && !fsc_job_queue_find (workspace->store->jobs, FSC_JOB_SEND));
}

void
fsc_pacs_attach (FscWindow *window)
{
  static const GActionEntry actions[] = {
    { "pacs-query", query },
    { "pacs-send", send_series },
    { "pacs-servers", edit_servers },
  };
  static const FscCommand commands[] = {
    { "PACS", "_Query…", "win.pacs-query", { "<Control>k" } },
    { "PACS", "_Send the Series…", "win.pacs-send", { "<Control><Shift>k" } },
    { "PACS", "Ser_vers…", "win.pacs-servers" },
    { 0 },
  };
  FscWorkspace *workspace = fsc_window_get_workspace (window);

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions),
                                   workspace);
  fsc_window_add_commands (window, commands);
  fsc_follow (workspace, "series-changed", update, workspace);
  fsc_follow (workspace->store->jobs, "changed", update, workspace);
  update (workspace);
}
