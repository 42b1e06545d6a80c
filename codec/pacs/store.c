#include "codec/pacs/store.h"

#include "codec/base/error.h"
#include "codec/pacs/status.h"

#include <glib/gstdio.h>

typedef struct
{
  const FscPacsServer *server;
  FscOutgoing *outgoing;
  const FscProgress *progress;
  int stored;
  GError *first_failure;
} Sending;

static void
propose (GArray *proposals, const char *class, const char *syntax)
{
  FscProposal proposal = { class, syntax };

  for (guint i = 0; i < proposals->len; i++)
    if (g_str_equal (g_array_index (proposals, FscProposal, i).sop_class, class)
        && g_strcmp0 (g_array_index (proposals, FscProposal, i).syntax, syntax) == 0)
      return;
  g_array_append_val (proposals, proposal);
}

/* The data set in a form that the server takes; sets the context of `request`. */
static FscDicom *
load (Sending *sending, FscAssociation *association, const FscOutgoingFile *file,
      FscDimseMessage *request, GError **error)
{
  request->context = fsc_association_find_context (association, file->sop_class, file->syntax);
  if (request->context)
    return fsc_dicom_load (file->path, NULL, error);
  request->context = fsc_association_find_context (association, file->sop_class, NULL);
  if (!request->context)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "it does not take %s from %s",
                   fsc_dicom_name_uid (file->sop_class), sending->server->own_ae_title);
      return NULL;
    }
  if (fsc_syntax_is_plain (file->syntax))
    return fsc_dicom_load (file->path, NULL, error);

  g_autofree char *path = fsc_outgoing_decompress (sending->outgoing, file, NULL, error);
  g_autoptr (GMappedFile) mapped = path ? g_mapped_file_new (path, FALSE, error) : NULL;
  g_autoptr (GBytes) bytes = mapped ? g_mapped_file_get_bytes (mapped) : NULL;

  if (!bytes)
    return NULL;
  g_remove (path);
  fsc_outgoing_add_notice (sending->outgoing,
                           "The server does not take %s, so those files go uncompressed.",
                           fsc_dicom_name_uid (file->syntax));
  return fsc_dicom_load (NULL, bytes, error);
}

static void
note_failure (Sending *sending, const FscOutgoingFile *file, const char *cause)
{
  if (!sending->first_failure)
    g_set_error (&sending->first_failure, G_IO_ERROR, G_IO_ERROR_FAILED, "%s did not store %s: %s",
                 sending->server->address, file->name, cause);
}

/* Fails only where the association is of no more use. */
static gboolean
store_file (Sending *sending, FscAssociation *association, const FscOutgoingFile *file,
            GError **error)
{
  FscDimseMessage message = { FSC_DIMSE_STORE };
  g_autoptr (GError) cause = NULL;
  g_autoptr (FscDicom) dicom = load (sending, association, file, &message, &cause);

  if (!dicom)
    {
      note_failure (sending, file, cause->message);
      return TRUE;
    }
  g_strlcpy (message.sop_class, file->sop_class, sizeof message.sop_class);
  g_strlcpy (message.sop_instance, file->sop_instance, sizeof message.sop_instance);
  if (!fsc_association_send (association, &message, dicom, error)
      || !fsc_association_receive_response (association, FSC_DIMSE_STORE, &message, error))
    return FALSE;

  g_autofree char *status = fsc_status_describe (&message);

  if (fsc_status_is_warning (message.status))
    fsc_outgoing_add_notice (sending->outgoing, "The server stored with a warning: %s.", status);
  if (message.status == FSC_STATUS_SUCCESS || fsc_status_is_warning (message.status))
    sending->stored++;
  else
    note_failure (sending, file, status);
  return TRUE;
}

/* Sends as many files from `next` on as one association has contexts for. */
static gboolean
store_run (Sending *sending, guint *next, GError **error)
{
  const GPtrArray *files = sending->outgoing->files;
  g_autoptr (GArray) proposals = g_array_new (FALSE, FALSE, sizeof (FscProposal));
  guint end = *next;

  for (; end < files->len && proposals->len + 2 <= FSC_MAX_PROPOSALS; end++)
    {
      const FscOutgoingFile *file = files->pdata[end];

      if (fsc_syntax_is_known (file->syntax))
        propose (proposals, file->sop_class, file->syntax);
      propose (proposals, file->sop_class, NULL);
    }

  g_autoptr (FscAssociation) association = fsc_association_request (
      sending->server, (const FscProposal *)proposals->data, proposals->len,
      sending->progress ? sending->progress->cancellable : NULL, error);

  for (; association && *next < end; ++*next)
    if (!fsc_progress_report (sending->progress, (double)*next / files->len, error)
        || !store_file (sending, association, files->pdata[*next], error))
      return FALSE;
  return association != NULL;
}

gboolean
fsc_pacs_store (const FscPacsServer *server, FscOutgoing *outgoing, int *stored,
                const FscProgress *progress, GError **error)
{
  Sending sending = { server, outgoing, progress };
  g_autoptr (GError) broken = NULL;

  for (guint next = 0; !broken && next < outgoing->files->len;)
    store_run (&sending, &next, &broken);

  g_autoptr (GError) refused = sending.first_failure;
  const GError *cause = broken ? broken : refused;

  *stored = sending.stored;
  if (outgoing->files->len == 0)
    return fsc_fail (error, FSC_ERROR_NO_IMAGE, "There is no DICOM or .fsc file to send");
  if (cause)
    g_set_error (error, cause->domain, cause->code, "%s. %d of %u instances were stored",
                 cause->message, sending.stored, outgoing->files->len);
  return !cause;
}
