#include "codec/pacs/association.h"

#include "codec/pacs/status.h"
#include "codec/pacs/transport.h"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcostrmf.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmnet/dimse.h>
#include <fcntl.h>
#include <memory>
#include <mutex>
#include <sys/socket.h>

struct FscAssociation
{
  FscAssociation (const FscPacsServer *server, GCancellable *cancellable)
      : transport (server, cancellable)
  {
  }

  FscTransport transport;
  T_ASC_Network *network = nullptr;
  T_ASC_Association *peer = nullptr;
  bool is_established = false;
  bool is_idle = false; /* we requested it, and every request has had its last response */
};

namespace
{

/* DCMTK's connect () cannot be cancelled, so it gets less time than a server that has answered. */
constexpr int LONGEST_CONNECT_S = 10;

const char *plain_syntaxes[]
    = { UID_LittleEndianExplicitTransferSyntax, UID_LittleEndianImplicitTransferSyntax };

/* Of the data set that an FscDicom holds. */
DcmDataset *
unwrap (FscDicom *dicom)
{
  return static_cast<DcmDataset *> (reinterpret_cast<DcmItem *> (fsc_dicom_get_dataset (dicom)));
}

gboolean
check (FscAssociation *association, const OFCondition &status, GError **error)
{
  const char *address = association->transport.server->address;

  if (status.good ())
    return TRUE;
  association->is_idle = false;
  if (status == DUL_READTIMEOUT)
    association->transport.note_failure (EAGAIN, nullptr);
  if (association->transport.explain (error))
    return FALSE;
  if (status == DUL_PEERABORTEDASSOCIATION)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED, "%s aborted the association",
                 address);
  else
    {
      g_autofree char *text = g_strdelimit (g_utf8_make_valid (status.text (), -1), "\n", ' ');

      g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "The exchange with %s failed: %s", address,
                   text);
    }
  return FALSE;
}

gboolean
open_network (FscAssociation *association, T_ASC_NetworkRole role, GError **error)
{
  const FscPacsServer *server = association->transport.server;

  /* The first data set switches DCMTK's logging off. */
  fsc_dicom_free (fsc_dicom_new (nullptr, nullptr));
  dcmDisableGethostbyaddr.set (OFTrue);
  return association->transport.prepare (error)
         && check (association,
                   ASC_initializeNetwork (role, 0, server->timeout_s, &association->network), error)
         && check (association,
                   ASC_setTransportLayer (association->network, &association->transport, 0), error);
}

/* HOST:PORT in numbers. DCMTK speaks IPv4 alone. */
char *
resolve (const FscPacsServer *server, GCancellable *cancellable, GError **error)
{
  g_autoptr (GResolver) resolver = g_resolver_get_default ();
  GList *addresses = g_resolver_lookup_by_name_with_flags (
      resolver, server->host, G_RESOLVER_NAME_LOOKUP_FLAGS_IPV4_ONLY, cancellable, error);

  if (!addresses)
    return nullptr;

  g_autofree char *host = g_inet_address_to_string (G_INET_ADDRESS (addresses->data));

  g_resolver_free_addresses (addresses);
  return g_strdup_printf ("%s:%d", host, server->port);
}

void
explain_rejection (const FscPacsServer *server, T_ASC_Parameters *parameters, GError **error)
{
  T_ASC_RejectParameters rejection;
  std::string own = std::string ("our AE title, ") + server->own_ae_title, cause;

  ASC_getRejectParameters (parameters, &rejection);
  if (rejection.reason == ASC_REASON_SU_CALLINGAETITLENOTRECOGNIZED)
    cause = "it does not know " + own;
  else if (rejection.reason == ASC_REASON_SU_CALLEDAETITLENOTRECOGNIZED)
    cause
        = std::string ("its AE title is not ") + server->ae_title + ", or it does not know " + own;
  else if (rejection.source == ASC_SOURCE_SERVICEPROVIDER_PRESENTATION_RELATED
           || rejection.result == ASC_RESULT_REJECTEDTRANSIENT)
    cause = "it is busy; try again later";
  else if (rejection.reason == ASC_REASON_SU_NOREASON
           || rejection.reason == ASC_REASON_SP_ACSE_NOREASON)
    cause = "it gave no reason; it may not know " + own;
  else
    cause = "it does not support this version of DICOM";
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED, "%s refused the association: %s",
               server->address, cause.c_str ());
}

void
explain_no_connection (const FscPacsServer *server, const OFCondition &status, GError **error)
{
  const char *text = status.text (), *cause = strstr (text, ": ");
  bool timed_out = strstr (text, "Timeout");

  g_set_error (error, G_IO_ERROR, timed_out ? G_IO_ERROR_TIMED_OUT : G_IO_ERROR_CONNECTION_REFUSED,
               "Cannot connect to %s: %s", server->address,
               timed_out ? "it timed out" : (cause ? cause + 2 : text));
}

/* The first that leaves the data as the sender has it: its own first choice, unless that is lossy
 * and it can do without. */
const char *
choose_syntax (const T_ASC_PresentationContext &context)
{
  const char *lossy = nullptr;

  for (int i = 0; i < context.transferSyntaxCount; i++)
    {
      const char *syntax = context.proposedTransferSyntaxes[i];

      if (!fsc_syntax_is_known (syntax))
        continue;
      if (!DcmXfer (syntax).isLossy ())
        return syntax;
      lossy = lossy ? lossy : syntax;
    }
  return lossy;
}

void
accept_contexts (T_ASC_Parameters *parameters)
{
  for (int i = 0; i < ASC_countPresentationContexts (parameters); i++)
    {
      T_ASC_PresentationContext context;

      ASC_getPresentationContext (parameters, i, &context);
      if (const char *syntax = choose_syntax (context))
        ASC_acceptPresentationContext (parameters, context.presentationContextID, syntax,
                                       context.proposedRole);
      else
        ASC_refusePresentationContext (parameters, context.presentationContextID,
                                       ASC_P_TRANSFERSYNTAXESNOTSUPPORTED);
    }
}

template <typename Request>
void
fill_request (Request &request, const FscDimseMessage *message)
{
  request.MessageID = message->id;
  request.DataSetType
      = message->command == FSC_DIMSE_ECHO ? DIMSE_DATASET_NULL : DIMSE_DATASET_PRESENT;
  g_strlcpy (request.AffectedSOPClassUID, message->sop_class, sizeof (DIC_UI));
}

template <typename Response>
void
fill_response (Response &response, const FscDimseMessage *message)
{
  response.MessageIDBeingRespondedTo = message->id;
  response.DataSetType = DIMSE_DATASET_NULL;
  response.DimseStatus = message->status;
  g_strlcpy (response.AffectedSOPClassUID, message->sop_class, sizeof (DIC_UI));
}

T_DIMSE_Message
to_dimse (const FscDimseMessage *message, const char *own_ae_title)
{
  T_DIMSE_Message dimse;
  auto &body = dimse.msg;

  memset (&dimse, 0, sizeof dimse);
  dimse.CommandField = T_DIMSE_Command (message->command | (message->is_response ? 0x8000 : 0));
  switch (dimse.CommandField)
    {
    case DIMSE_C_ECHO_RQ:
      fill_request (body.CEchoRQ, message);
      break;
    case DIMSE_C_FIND_RQ:
      fill_request (body.CFindRQ, message);
      break;
    case DIMSE_C_GET_RQ:
      fill_request (body.CGetRQ, message);
      break;
    case DIMSE_C_MOVE_RQ:
      fill_request (body.CMoveRQ, message);
      g_strlcpy (body.CMoveRQ.MoveDestination, own_ae_title, sizeof (DIC_AE));
      break;
    case DIMSE_C_STORE_RQ:
      fill_request (body.CStoreRQ, message);
      g_strlcpy (body.CStoreRQ.AffectedSOPInstanceUID, message->sop_instance, sizeof (DIC_UI));
      break;
    case DIMSE_C_ECHO_RSP:
      fill_response (body.CEchoRSP, message);
      body.CEchoRSP.opts = O_ECHO_AFFECTEDSOPCLASSUID;
      break;
    case DIMSE_C_STORE_RSP:
      fill_response (body.CStoreRSP, message);
      g_strlcpy (body.CStoreRSP.AffectedSOPInstanceUID, message->sop_instance, sizeof (DIC_UI));
      body.CStoreRSP.opts = O_STORE_AFFECTEDSOPCLASSUID | O_STORE_AFFECTEDSOPINSTANCEUID;
      break;
    default:
      body.CCancelRQ = { DIC_US (message->id), DIMSE_DATASET_NULL };
    }
  return dimse;
}

int
get_word (DcmDataset &command, const DcmTagKey &tag)
{
  Uint16 word = 0;

  command.findAndGetUint16 (tag, word);
  return word;
}

template <gsize size>
void
copy_text (DcmDataset &command, const DcmTagKey &tag, char (&text)[size])
{
  OFString value;

  command.findAndGetOFStringArray (tag, value);
  g_strlcpy (text, value.c_str (), size);
  for (char *at = text; *at; at++)
    *at = g_ascii_isprint (*at) ? *at : '?';
}

FscDimseMessage
from_dimse (DcmDataset &command, int context)
{
  int field = get_word (command, DCM_CommandField);
  FscDimseMessage message = { FscDimseCommand (field & FSC_DIMSE_CANCEL), field >> 15 };

  message.has_dataset = get_word (command, DCM_CommandDataSetType) != DIMSE_DATASET_NULL;
  message.context = context;
  message.id
      = get_word (command, message.is_response ? DCM_MessageIDBeingRespondedTo : DCM_MessageID);
  message.status = get_word (command, DCM_Status);
  message.remaining = get_word (command, DCM_NumberOfRemainingSuboperations);
  message.completed = get_word (command, DCM_NumberOfCompletedSuboperations);
  message.failed = get_word (command, DCM_NumberOfFailedSuboperations);
  message.warned = get_word (command, DCM_NumberOfWarningSuboperations);
  copy_text (command, DCM_AffectedSOPClassUID, message.sop_class);
  copy_text (command, DCM_AffectedSOPInstanceUID, message.sop_instance);
  copy_text (command, DCM_ErrorComment, message.comment);
  return message;
}

} // namespace

FscAssociation *
fsc_association_request (const FscPacsServer *server, const FscProposal *proposals, int count,
                         GCancellable *cancellable, GError **error)
{
  g_autoptr (FscAssociation) association = new FscAssociation (server, cancellable);
  g_autofree char *address = resolve (server, cancellable, error);
  T_ASC_Parameters *parameters = nullptr;

  if (!address || !open_network (association, NET_REQUESTOR, error)
      || !check (association, ASC_createAssociationParameters (&parameters, ASC_MAXIMUMPDUSIZE),
                 error))
    return nullptr;
  ASC_setAPTitles (parameters, server->own_ae_title, server->ae_title, nullptr);
  ASC_setPresentationAddresses (parameters, "localhost", address);
  for (int i = 0; i < count; i++)
    {
      const char *syntax = proposals[i].syntax;

      ASC_addPresentationContext (parameters, 2 * i + 1, proposals[i].sop_class,
                                  syntax ? &syntax : plain_syntaxes,
                                  syntax ? 1 : G_N_ELEMENTS (plain_syntaxes),
                                  proposals[i].is_incoming ? ASC_SC_ROLE_SCP : ASC_SC_ROLE_DEFAULT);
    }
  dcmConnectionTimeout.set (MIN (server->timeout_s, LONGEST_CONNECT_S));

  OFCondition status
      = ASC_requestAssociation (association->network, parameters, &association->peer);

  association->is_established = association->is_idle = status.good ();
  if (status == DUL_ASSOCIATIONREJECTED)
    explain_rejection (server, parameters, error);
  else if (status.bad () && association->transport.socket < 0)
    explain_no_connection (server, status, error);
  else
    check (association, status, error);
  if (!association->peer)
    ASC_destroyAssociationParameters (&parameters);
  return status.good () ? g_steal_pointer (&association) : nullptr;
}

FscAssociation *
fsc_association_accept (const FscPacsServer *server, int socket, GCancellable *cancellable,
                        GError **error)
{
  g_autoptr (FscAssociation) association = new FscAssociation (server, cancellable);
  static std::mutex mutex;

  /* DCMTK would listen on every interface. It takes an open socket only through a global. */
  {
    std::lock_guard<std::mutex> lock (mutex);
    int copy = fcntl (socket, F_DUPFD_CLOEXEC, 0);

    fcntl (copy, F_SETFL, 0);
    dcmExternalSocketHandle.set (copy);
    if (!open_network (association, NET_ACCEPTOR, error))
      {
        close (copy);
        return nullptr;
      }
    if (!check (
            association,
            ASC_receiveAssociation (association->network, &association->peer, ASC_MAXIMUMPDUSIZE),
            error)
        || association->transport.explain (error))
      return nullptr;
  }

  T_ASC_Parameters *parameters = association->peer->params;

  if (!g_str_equal (g_strstrip (parameters->DULparams.calledAPTitle), server->own_ae_title))
    {
      T_ASC_RejectParameters rejection = { ASC_RESULT_REJECTEDPERMANENT, ASC_SOURCE_SERVICEUSER,
                                           ASC_REASON_SU_CALLEDAETITLENOTRECOGNIZED };

      shutdown (socket, SHUT_RD);
      ASC_rejectAssociation (association->peer, &rejection);
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                   "A caller asked for another AE title than %s, and was refused",
                   server->own_ae_title);
      return nullptr;
    }
  accept_contexts (parameters);
  association->is_established
      = check (association, ASC_acknowledgeAssociation (association->peer), error);
  return association->is_established ? g_steal_pointer (&association) : nullptr;
}

void
fsc_association_free (FscAssociation *association)
{
  if (association->is_established
      && !(association->is_idle && ASC_releaseAssociation (association->peer).good ()))
    {
      /* After an abort DCMTK reads until the peer closes, which a stalled one never does. */
      shutdown (association->transport.socket, SHUT_RD);
      fcntl (association->transport.socket, F_SETFL, O_NONBLOCK);
      ASC_abortAssociation (association->peer);
    }
  if (association->peer)
    ASC_destroyAssociation (&association->peer);
  if (association->network)
    ASC_dropNetwork (&association->network);
  delete association;
}

int
fsc_association_get_socket (const FscAssociation *association)
{
  return association->transport.socket;
}

gboolean
fsc_association_has_message (FscAssociation *association)
{
  return ASC_dataWaiting (association->peer, 0);
}

int
fsc_association_find_context (FscAssociation *association, const char *sop_class,
                              const char *syntax)
{
  T_ASC_Parameters *parameters = association->peer->params;

  for (int i = 0; i < ASC_countPresentationContexts (parameters); i++)
    {
      T_ASC_PresentationContext context;

      if (ASC_findAcceptedPresentationContext (parameters, 2 * i + 1, &context).good ()
          && context.resultReason == ASC_P_ACCEPTANCE
          && g_str_equal (context.abstractSyntax, sop_class)
          && (syntax ? g_str_equal (context.acceptedTransferSyntax, syntax)
                     : fsc_syntax_is_plain (context.acceptedTransferSyntax)))
        return context.presentationContextID;
    }
  return 0;
}

gboolean
fsc_association_address (FscAssociation *association, const char *sop_class,
                         FscDimseMessage *request, GError **error)
{
  g_strlcpy (request->sop_class, sop_class, sizeof request->sop_class);
  request->context = fsc_association_find_context (association, sop_class, nullptr);
  if (!request->context)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "%s does not offer %s to %s",
                 association->transport.server->address,
                 request->command == FSC_DIMSE_ECHO   ? "C-ECHO"
                 : request->command == FSC_DIMSE_FIND ? "C-FIND"
                                                      : "retrieval",
                 association->transport.server->own_ae_title);
  return request->context != 0;
}

gboolean
fsc_association_send (FscAssociation *association, FscDimseMessage *message, FscDicom *dicom,
                      GError **error)
{
  if (!message->is_response && message->command != FSC_DIMSE_CANCEL)
    {
      message->id = association->peer->nextMsgID++;
      association->is_idle = false;
    }

  T_DIMSE_Message dimse = to_dimse (message, association->transport.server->own_ae_title);

  return check (association,
                DIMSE_sendMessageUsingMemoryData (association->peer, message->context, &dimse,
                                                  nullptr, dicom ? unwrap (dicom) : nullptr,
                                                  nullptr, nullptr),
                error);
}

gboolean
fsc_association_receive (FscAssociation *association, FscDimseMessage *message, GError **error)
{
  T_ASC_PresentationContextID context = 0;
  T_DIMSE_Message dimse;
  DcmDataset *received = nullptr;
  OFCondition status = DIMSE_receiveCommand (association->peer, DIMSE_BLOCKING, 0, &context, &dimse,
                                             nullptr, &received);
  std::unique_ptr<DcmDataset> command (received);

  if (status == DUL_PEERREQUESTEDRELEASE)
    {
      ASC_acknowledgeRelease (association->peer);
      association->is_established = false;
      *message = { FSC_DIMSE_RELEASED };
      return TRUE;
    }
  if (!check (association, status, error))
    return FALSE;
  *message = from_dimse (*command, context);
  if (message->is_response && !fsc_status_is_pending (message->status))
    association->is_idle = true;
  return TRUE;
}

gboolean
fsc_association_receive_response (FscAssociation *association, FscDimseCommand command,
                                  FscDimseMessage *message, GError **error)
{
  return fsc_association_receive (association, message, error)
         && ((message->command == command && message->is_response)
             || fsc_association_fail_unexpected (association, message, error));
}

gboolean
fsc_association_fail_unexpected (FscAssociation *association, const FscDimseMessage *message,
                                 GError **error)
{
  association->is_idle = false;
  g_set_error (
      error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s %s", association->transport.server->address,
      message->command == FSC_DIMSE_RELEASED ? "ended the association before it had answered"
                                             : "sent a message that has no place in this exchange");
  return FALSE;
}

FscDicom *
fsc_association_receive_dataset (FscAssociation *association, GError **error)
{
  g_autoptr (FscDicom) dicom = fsc_dicom_new (nullptr, nullptr);
  DcmDataset *dataset = unwrap (dicom);
  T_ASC_PresentationContextID context;
  OFCondition status = DIMSE_receiveDataSetInMemory (association->peer, DIMSE_BLOCKING, 0, &context,
                                                     &dataset, nullptr, nullptr);

  return check (association, status, error) ? g_steal_pointer (&dicom) : nullptr;
}

gboolean
fsc_association_skip_dataset (FscAssociation *association, GError **error)
{
  DIC_UL bytes = 0, fragments = 0;

  return check (association,
                DIMSE_ignoreDataSet (association->peer, DIMSE_BLOCKING, 0, &bytes, &fragments),
                error);
}

gboolean
fsc_association_receive_file (FscAssociation *association, const FscDimseMessage *request,
                              const char *path, GError **error)
{
  T_DIMSE_Message dimse = to_dimse (request, "");
  T_ASC_PresentationContextID context = request->context;
  DcmOutputFileStream *created = nullptr;
  OFCondition status = DIMSE_createFilestream (path, &dimse.msg.CStoreRQ, association->peer,
                                               context, OFTrue, &created);
  std::unique_ptr<DcmOutputFileStream> stream (created);

  if (status.good ())
    status = DIMSE_receiveDataSetInFile (association->peer, DIMSE_BLOCKING, 0, &context, created,
                                         nullptr, nullptr);
  return check (association, status, error);
}

const char *const *
fsc_association_get_storage_classes (int *count)
{
  *count = numberOfDcmLongSCUStorageSOPClassUIDs;
  return dcmLongSCUStorageSOPClassUIDs;
}

gboolean
fsc_syntax_is_known (const char *syntax)
{
  return *syntax && DcmXfer (syntax).getXfer () != EXS_Unknown;
}

gboolean
fsc_syntax_is_plain (const char *syntax)
{
  return fsc_syntax_is_known (syntax) && DcmXfer (syntax).isNotEncapsulated ();
}
