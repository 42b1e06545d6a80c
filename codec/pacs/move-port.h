/* The port to which a server delivers during a C-MOVE. It is open on the one interface that leads
 * to the server, and only to the server's address. Private to codec/pacs. */
#pragma once

#include "codec/pacs/receiver.h"

G_BEGIN_DECLS

typedef struct FscMovePort FscMovePort;

/* `control` is the association that will carry the request. All arguments must outlive the port. */
FscMovePort *fsc_move_port_open (const FscPacsServer *server, FscAssociation *control,
                                 FscReceiver *receiver, GCancellable *cancellable, GError **error);
void fsc_move_port_close (FscMovePort *port);

/* Waits until something happens, on the port or on `control`, and serves what is the port's. */
gboolean fsc_move_port_serve (FscMovePort *port, GError **error);

/* Why the last caller was turned away, or NULL. Lent. */
const char *fsc_move_port_get_refusal (const FscMovePort *port);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscMovePort, fsc_move_port_close)

G_END_DECLS
