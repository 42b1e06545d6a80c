/* C-STORE. */
#pragma once

#include "codec/pacs/outgoing.h"
#include "codec/pacs/server.h"

G_BEGIN_DECLS

/* Goes on past an instance that the server refuses, and then fails with the first cause and the
 * count. `stored` is set also after a failure. The server's warnings become notices. */
gboolean fsc_pacs_store (const FscPacsServer *server, FscOutgoing *outgoing, int *stored,
                         const FscProgress *progress, GError **error);

G_END_DECLS
