/* DCMTK's dcmnet behind a C interface: one association and its DIMSE messages (PS3.7, PS3.8).
 * Private to codec/pacs. Every call blocks, for at most the server's time-out without traffic. */
#pragma once

#include "codec/io/dicom/values.h"
#include "codec/pacs/server.h"

G_BEGIN_DECLS

#define FSC_SOP_VERIFICATION "1.2.840.10008.1.1"
#define FSC_SOP_STUDY_ROOT_FIND "1.2.840.10008.5.1.4.1.2.2.1"
#define FSC_SOP_STUDY_ROOT_MOVE "1.2.840.10008.5.1.4.1.2.2.2"
#define FSC_SOP_STUDY_ROOT_GET "1.2.840.10008.5.1.4.1.2.2.3"

#define FSC_MAX_PROPOSALS 128
#define FSC_UID_SIZE 65

typedef struct FscAssociation FscAssociation;

/* A presentation context that we propose. */
typedef struct
{
  const char *sop_class;
  const char *syntax;   /* NULL for explicit or implicit little-endian */
  gboolean is_incoming; /* the server is to store such instances here, during a C-GET */
} FscProposal;

/* The values are DIMSE's. */
typedef enum
{
  FSC_DIMSE_RELEASED = 0x0000, /* no message: the peer has ended the association in good order */
  FSC_DIMSE_STORE = 0x0001,
  FSC_DIMSE_GET = 0x0010,
  FSC_DIMSE_FIND = 0x0020,
  FSC_DIMSE_MOVE = 0x0021,
  FSC_DIMSE_ECHO = 0x0030,
  FSC_DIMSE_CANCEL = 0x0fff,
} FscDimseCommand;

typedef struct
{
  FscDimseCommand command;
  gboolean is_response;
  gboolean has_dataset; /* of a received message: it must be read before the next */
  int context;
  int id; /* of the request */
  char sop_class[FSC_UID_SIZE], sop_instance[FSC_UID_SIZE];
  int status;
  char comment[65];                         /* the peer's, in printable ASCII */
  int remaining, completed, failed, warned; /* the sub-operations of a C-GET or C-MOVE */
} FscDimseMessage;

/* `server` and `cancellable` must outlive the association. */
FscAssociation *fsc_association_request (const FscPacsServer *server, const FscProposal *proposals,
                                         int count, GCancellable *cancellable, GError **error);

/* Answers the server's request on a socket that it has opened to us, which must call our AE title.
 * Accepts C-STORE and C-ECHO. */
FscAssociation *fsc_association_accept (const FscPacsServer *server, int socket,
                                        GCancellable *cancellable, GError **error);

/* Releases the association where we requested it and no request is open, and else aborts it. */
void fsc_association_free (FscAssociation *association);

/* Lent, for polling and for its addresses. */
int fsc_association_get_socket (const FscAssociation *association);

gboolean fsc_association_has_message (FscAssociation *association);

/* The accepted context of this class with this syntax, as in FscProposal; 0 where there is none. */
int fsc_association_find_context (FscAssociation *association, const char *sop_class,
                                  const char *syntax);

/* Sets the class and the context of `request`; fails where the server does not offer the class. */
gboolean fsc_association_address (FscAssociation *association, const char *sop_class,
                                  FscDimseMessage *request, GError **error);

/* Gives a request its id. `dicom` may be NULL, and is converted among uncompressed syntaxes. */
gboolean fsc_association_send (FscAssociation *association, FscDimseMessage *message,
                               FscDicom *dicom, GError **error);

gboolean fsc_association_receive (FscAssociation *association, FscDimseMessage *message,
                                  GError **error);

/* The same where nothing else than a response to `command` may come. */
gboolean fsc_association_receive_response (FscAssociation *association, FscDimseCommand command,
                                           FscDimseMessage *message, GError **error);

/* Always FALSE: the error for a message that has no place here. */
gboolean fsc_association_fail_unexpected (FscAssociation *association,
                                          const FscDimseMessage *message, GError **error);

FscDicom *fsc_association_receive_dataset (FscAssociation *association, GError **error);
gboolean fsc_association_skip_dataset (FscAssociation *association, GError **error);

/* Writes the data set of a C-STORE request as a DICOM file, with its bytes as they come. */
gboolean fsc_association_receive_file (FscAssociation *association, const FscDimseMessage *request,
                                       const char *path, GError **error);

/* The usual storage classes, few enough for one association. */
const char *const *fsc_association_get_storage_classes (int *count);

/* Whether data in this syntax can be sent or received, and whether it is uncompressed. */
gboolean fsc_syntax_is_known (const char *syntax);
gboolean fsc_syntax_is_plain (const char *syntax);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscAssociation, fsc_association_free)

G_END_DECLS
