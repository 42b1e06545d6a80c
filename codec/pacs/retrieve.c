#include "codec/pacs/retrieve.h"

#include "codec/base/error.h"
#include "codec/pacs/identifier.h"
#include "codec/pacs/move-port.h"
#include "codec/pacs/query.h"
#include "codec/pacs/status.h"

#define IMAGE_CLASS(ending) "1.2.840.10008.5.1.4.1.1." ending
#define SYNTAX(ending) "1.2.840.10008.1.2." ending

#define LOSSLESS_SYNTAXES                                                                          \
  SYNTAX ("4.70"), SYNTAX ("4.90"), SYNTAX ("4.80"), SYNTAX ("5"), SYNTAX ("4.57")
#define LOSSY_SYNTAXES SYNTAX ("4.50"), SYNTAX ("4.51"), SYNTAX ("4.91"), SYNTAX ("4.81")
#define N_SYNTAXES 10

/* NULL is uncompressed; the others are JPEG, JPEG 2000, JPEG-LS and RLE. Some servers use the first
 * context of a class whatever they hold, so a lossy one never leads. */
static const char *const plain_first[N_SYNTAXES] = { NULL, LOSSLESS_SYNTAXES, LOSSY_SYNTAXES };
static const char *const compressed_first[N_SYNTAXES] = { LOSSLESS_SYNTAXES, NULL, LOSSY_SYNTAXES };

/* CT, MR, CR, DX, MG, US, multi-frame US, secondary capture, XA, PET, enhanced CT and MR. */
static const char *const common_classes[] = {
  IMAGE_CLASS ("2"),    IMAGE_CLASS ("4"),   IMAGE_CLASS ("1"),   IMAGE_CLASS ("1.1"),
  IMAGE_CLASS ("1.2"),  IMAGE_CLASS ("6.1"), IMAGE_CLASS ("3.1"), IMAGE_CLASS ("7"),
  IMAGE_CLASS ("12.1"), IMAGE_CLASS ("128"), IMAGE_CLASS ("2.1"), IMAGE_CLASS ("4.1"),
};

typedef struct
{
  const FscPacsServer *server;
  const FscPacsInventory *inventory;
  FscReceiver *receiver;
  const FscProgress *progress;
  gboolean moved;
  int announced;         /* the most sub-operations that any response has counted */
  FscDimseMessage final; /* the last response */
  char *refusal;         /* as fsc_move_port_get_refusal () */
} Transfer;

/* A C-GET delivers only what we have proposed, and a context carries one syntax. So each class has
 * a context for every syntax, as far as there is room, and the server can send a file as it is. */
static GArray *
make_proposals (const FscPacsServer *server, const char *const *classes, int count,
                const char *const *syntaxes)
{
  static const FscProposal services[] = { { FSC_SOP_STUDY_ROOT_MOVE }, { FSC_SOP_STUDY_ROOT_GET } };
  GArray *proposals = g_array_new (FALSE, FALSE, sizeof (FscProposal));

  g_array_append_vals (proposals, services, server->uses_move ? 1 : 2);
  for (int i = 0; !server->uses_move && i < count * N_SYNTAXES; i++)
    g_array_append_vals (proposals, &(FscProposal){ classes[i % count], syntaxes[i / count], TRUE },
                         1);
  return g_array_set_size (proposals, MIN (proposals->len, FSC_MAX_PROPOSALS));
}

static int
count_expected (const Transfer *transfer)
{
  return MAX (transfer->inventory->count, transfer->announced - transfer->receiver->refused);
}

/* Handles one message on the association that carries the request. */
static gboolean
read_message (Transfer *transfer, FscAssociation *association, FscDimseCommand command,
              gboolean *finished, GError **error)
{
  FscDimseMessage message;

  if (!fsc_association_receive (association, &message, error))
    return FALSE;
  if (command == FSC_DIMSE_GET && message.command == FSC_DIMSE_STORE && !message.is_response)
    return fsc_receiver_store (transfer->receiver, association, &message, error);
  if (message.command != command || !message.is_response)
    return fsc_association_fail_unexpected (association, &message, error);
  transfer->announced = MAX (transfer->announced, message.remaining + message.completed
                                                      + message.failed + message.warned);
  transfer->final = message;
  *finished = !fsc_status_is_pending (message.status);
  return !message.has_dataset || fsc_association_skip_dataset (association, error);
}

static gboolean
request (Transfer *transfer, const char *const *classes, int count, const char *const *syntaxes,
         GError **error)
{
  FscReceiver *receiver = transfer->receiver;
  GCancellable *cancellable = transfer->progress ? transfer->progress->cancellable : NULL;
  g_autoptr (GArray) proposals = make_proposals (transfer->server, classes, count, syntaxes);
  g_autoptr (FscAssociation) association = fsc_association_request (
      transfer->server, (const FscProposal *)proposals->data, proposals->len, cancellable, error);

  if (!association)
    return FALSE;
  transfer->moved = !fsc_association_find_context (association, FSC_SOP_STUDY_ROOT_GET, NULL);
  receiver->taken = receiver->refused = 0;

  FscDimseMessage message = { transfer->moved ? FSC_DIMSE_MOVE : FSC_DIMSE_GET };
  g_autoptr (FscDicom) identifier = fsc_identifier_new (receiver->series_uid ? "SERIES" : "STUDY",
                                                        receiver->study_uid, receiver->series_uid);
  g_autoptr (FscMovePort) port = NULL;

  if (!fsc_association_address (association,
                                transfer->moved ? FSC_SOP_STUDY_ROOT_MOVE : FSC_SOP_STUDY_ROOT_GET,
                                &message, error))
    return FALSE;
  if (transfer->moved)
    port = fsc_move_port_open (transfer->server, association, receiver, cancellable, error);
  if ((transfer->moved && !port)
      || !fsc_association_send (association, &message, identifier, error))
    return FALSE;
  for (gboolean finished = FALSE; !finished;)
    {
      double fraction
          = (double)receiver->taken / MAX (count_expected (transfer), receiver->taken + 1);

      if (!fsc_progress_report (transfer->progress, fraction, error)
          || (port && !fsc_association_has_message (association)
                  ? !fsc_move_port_serve (port, error)
                  : !read_message (transfer, association, message.command, &finished, error)))
        return FALSE;
    }
  transfer->refusal = port ? g_strdup (fsc_move_port_get_refusal (port)) : NULL;
  return TRUE;
}

static gboolean
has_all_listed (const Transfer *transfer)
{
  GHashTableIter each;
  gpointer uid;

  g_hash_table_iter_init (&each, transfer->inventory->instances);
  while (g_hash_table_iter_next (&each, &uid, NULL))
    if (!g_hash_table_contains (transfer->receiver->instances, uid))
      return FALSE;
  return (int)g_hash_table_size (transfer->receiver->instances) >= transfer->inventory->count;
}

/* The server's word alone is not enough: its counts and its own list must agree with what came. */
static gboolean
is_whole (const Transfer *transfer)
{
  const FscReceiver *receiver = transfer->receiver;
  const FscDimseMessage *final = &transfer->final;
  int received = g_hash_table_size (receiver->instances);

  return received > 0 && has_all_listed (transfer)
         && MAX (received, receiver->taken) >= count_expected (transfer)
         && (final->status == FSC_STATUS_SUCCESS
             || (fsc_status_is_warning (final->status) && transfer->announced > 0));
}

static gboolean
fetch (Transfer *transfer, GError **error)
{
  guint n_listed;
  g_autofree const char **listed
      = (const char **)g_hash_table_get_keys_as_array (transfer->inventory->classes, &n_listed);
  int n_usual;
  const char *const *usual = fsc_association_get_storage_classes (&n_usual);

  if (!request (transfer, n_listed ? listed : usual, n_listed ? (int)n_listed : n_usual,
                plain_first, error))
    return FALSE;
  /* What failed may be stored compressed, on a server that cannot decompress it. */
  return transfer->moved || is_whole (transfer) || transfer->final.failed == 0
         || request (transfer, n_listed ? listed : common_classes,
                     n_listed ? n_listed : G_N_ELEMENTS (common_classes), compressed_first, error);
}

static void
explain_shortfall (const Transfer *transfer, GError **error)
{
  const FscPacsServer *server = transfer->server;
  const FscReceiver *receiver = transfer->receiver;
  g_autoptr (GString) cause = g_string_new (server->address);
  g_autofree char *status = fsc_status_describe (&transfer->final);
  gboolean succeeded = transfer->final.status == FSC_STATUS_SUCCESS;
  gboolean is_unknown = count_expected (transfer) == 0 && receiver->refused == 0
                        && (succeeded || transfer->final.status >> 12 == 0xc);

  if (is_unknown)
    g_string_append_printf (cause, " has no %s %s", receiver->series_uid ? "series" : "study",
                            receiver->series_uid ? receiver->series_uid : receiver->study_uid);
  else if (succeeded)
    g_string_append (cause, " reported success, but sent less than it has");
  else
    g_string_append_printf (cause, " failed the retrieval: %s", status);
  if (receiver->refused > 0)
    g_string_append_printf (cause, ". Instances that were not asked for, and were refused: %d",
                            receiver->refused);
  if (transfer->refusal)
    g_string_append_printf (cause, ". %s", transfer->refusal);
  else if (transfer->moved && receiver->taken + receiver->refused == 0 && !is_unknown)
    g_string_append_printf (cause, ". For a C-MOVE it must know %s as this computer, at port %d",
                            server->own_ae_title, server->own_port);
  g_set_error_literal (error, G_IO_ERROR,
                       is_unknown ? G_IO_ERROR_NOT_FOUND : G_IO_ERROR_PARTIAL_INPUT, cause->str);
}

static void
tell_shortfall (const Transfer *transfer, const GError *cause, GError **error)
{
  int received = g_hash_table_size (transfer->receiver->instances);

  if (received == 0 || g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_propagate_error (error, g_error_copy (cause));
  else if (count_expected (transfer) > received)
    g_set_error (error, cause->domain, cause->code,
                 "%s. The retrieval is incomplete: %d of %d instances came, and none was kept",
                 cause->message, received, count_expected (transfer));
  else
    g_set_error (error, cause->domain, cause->code,
                 "%s. The retrieval may be incomplete, so none of its %d instances was kept",
                 cause->message, received);
}

gboolean
fsc_pacs_retrieve (const FscPacsServer *server, const char *study_uid, const char *series_uid,
                   const char *folder, FscOverwrite overwrite, FscRetrieval *retrieval,
                   const FscProgress *progress, GError **error)
{
  if (!fsc_pacs_is_uid (study_uid) || (series_uid && !fsc_pacs_is_uid (series_uid)))
    return fsc_fail (error, FSC_ERROR_REQUEST, "The study or the series has no valid UID");

  g_autoptr (FscAtomicFile) temporary = fsc_atomic_file_new_folder (folder, overwrite, error);
  g_autoptr (FscPacsInventory) inventory
      = temporary ? fsc_pacs_inventory_new (server, study_uid, series_uid,
                                            progress ? progress->cancellable : NULL, error)
                  : NULL;

  if (!inventory)
    return FALSE;

  g_auto (FscReceiver) receiver = fsc_receiver_make (study_uid, series_uid, temporary);
  Transfer transfer = { server, inventory, &receiver, progress };
  g_autoptr (GError) cause = NULL;

  if (fetch (&transfer, &cause) && !is_whole (&transfer))
    explain_shortfall (&transfer, &cause);
  g_free (transfer.refusal);
  if (cause)
    {
      tell_shortfall (&transfer, cause, error);
      return FALSE;
    }
  *retrieval
      = (FscRetrieval){ g_hash_table_size (receiver.instances), g_hash_table_size (receiver.series),
                        receiver.bytes, transfer.moved, receiver.refused };
  return fsc_progress_report (progress, 1, error) && fsc_atomic_file_commit (temporary, error);
}
