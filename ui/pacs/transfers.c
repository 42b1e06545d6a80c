#include "ui/pacs/transfers.h"

#include "codec/pacs/retrieve.h"
#include "codec/pacs/store.h"

#include <errno.h>

/* Of sending, the share that goes to writing the series as DICOM. */
#define GATHERING_SHARE 0.3

typedef struct
{
  FscPacsServer *server;
  char *study_uid, *series_uid, *folder;
  FscRetrieval retrieval;
} Fetch;

typedef struct
{
  FscPacsServer *server;
  FscSeries *series;
  GWeakRef workspace;
  int stored;
  gboolean was_cancelled;
  char *notices;
} Delivery;

char *
fsc_transfer_get_default_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "fractoscope", "pacs", NULL);
}

static gboolean
fetch_work (gpointer data, const FscProgress *progress, GError **error)
{
  Fetch *fetch = data;
  g_autofree char *parent = g_path_get_dirname (fetch->folder);

  if (g_mkdir_with_parents (parent, 0700) != 0)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "Cannot make %s: %s", parent,
                   g_strerror (errno));
      return FALSE;
    }
  return fsc_pacs_retrieve (fetch->server, fetch->study_uid, fetch->series_uid, fetch->folder,
                            FSC_OVERWRITE_NEVER, &fetch->retrieval, progress, error);
}

static void
fetch_done (gpointer owner, gpointer data, const GError *error)
{
  FscWorkspace *workspace = owner;
  const Fetch *fetch = data;

  if (error)
    return;

  g_autofree char *folder = g_filename_display_name (fetch->folder);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "Retrieved %d %s into %s.", fetch->retrieval.instances,
                   fetch->retrieval.instances == 1 ? "file" : "files", folder);
  if (fetch->retrieval.refused > 0)
    g_string_append_printf (text, " Instances that were not asked for, and were refused: %d.",
                            fetch->retrieval.refused);
  fsc_store_open (workspace->store, (const char *[]){ fetch->folder, NULL }, FALSE);
  fsc_workspace_show_message (
      workspace, fetch->retrieval.refused > 0 ? GTK_MESSAGE_WARNING : GTK_MESSAGE_INFO, text->str);
}

static void
fetch_free (gpointer data)
{
  Fetch *fetch = data;

  fsc_pacs_server_free (fetch->server);
  g_free (fetch->study_uid);
  g_free (fetch->series_uid);
  g_free (fetch->folder);
  g_free (fetch);
}

void
fsc_transfer_retrieve (FscWorkspace *workspace, FscPacsServer *server, const char *study_uid,
                       const char *series_uid)
{
  static const FscJobKind kind = { fetch_work, fetch_done, fetch_free };
  g_autofree char *chosen = g_settings_get_string (workspace->settings, "pacs-folder");
  g_autofree char *usual = fsc_transfer_get_default_folder ();
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *name = g_date_time_format (now, "PACS-%F-%H%M%S-%f");
  Fetch fetch = { server, g_strdup (study_uid), g_strdup (series_uid),
                  g_build_filename (*chosen ? chosen : usual, name, NULL) };

  fsc_job_queue_start (workspace->store->jobs, FSC_JOB_RETRIEVE, &kind, workspace,
                       g_memdup2 (&fetch, sizeof fetch));
}

static gboolean
delivery_work (gpointer data, const FscProgress *progress, GError **error)
{
  Delivery *delivery = data;
  g_autoptr (FscOutgoing) outgoing = fsc_outgoing_new ();
  FscProgress gathering = fsc_progress_part (progress, 0, GATHERING_SHARE);
  FscProgress sending = fsc_progress_part (progress, GATHERING_SHARE, 1);

  if (!fsc_outgoing_add_series (outgoing, delivery->series, &gathering, error)
      || !fsc_pacs_store (delivery->server, outgoing, &delivery->stored, &sending, error))
    {
      delivery->was_cancelled = fsc_progress_is_cancelled (progress);
      return FALSE;
    }
  g_ptr_array_add (outgoing->notices, NULL);
  delivery->notices = g_strjoinv (" ", (char **)outgoing->notices->pdata);
  return TRUE;
}

static void
delivery_done (gpointer owner, gpointer data, const GError *error)
{
  const Delivery *delivery = data;

  if (error)
    return;

  g_autofree char *text
      = g_strdup_printf ("%s stored %d %s. %s", delivery->server->address, delivery->stored,
                         delivery->stored == 1 ? "file" : "files", delivery->notices);

  fsc_workspace_show_message (owner, GTK_MESSAGE_INFO, g_strchomp (text));
}

/* A cancelled job is not told that it is done, and yet the server keeps what it has had. */
static void
delivery_free (gpointer data)
{
  Delivery *delivery = data;
  g_autoptr (FscWorkspace) workspace = g_weak_ref_get (&delivery->workspace);

  if (delivery->was_cancelled && delivery->stored > 0 && workspace
      && gtk_widget_get_mapped (GTK_WIDGET (workspace)))
    {
      g_autofree char *text
          = g_strdup_printf ("Sending was cancelled. %s has only a part of the series: %d stored.",
                             delivery->server->address, delivery->stored);

      fsc_workspace_show_message (workspace, GTK_MESSAGE_ERROR, text);
    }
  g_weak_ref_clear (&delivery->workspace);
  fsc_pacs_server_free (delivery->server);
  fsc_series_unref (delivery->series);
  g_free (delivery->notices);
  g_free (delivery);
}

void
fsc_transfer_send (FscWorkspace *workspace, FscPacsServer *server, FscSeries *series)
{
  static const FscJobKind kind = { delivery_work, delivery_done, delivery_free };
  Delivery *delivery = g_new (Delivery, 1);

  *delivery = (Delivery){ server, fsc_series_ref (series) };
  g_weak_ref_init (&delivery->workspace, workspace);
  fsc_job_queue_start (workspace->store->jobs, FSC_JOB_SEND, &kind, workspace, delivery);
}
