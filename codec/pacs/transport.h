/* The TCP or TLS connection under one association. It can be cancelled from another thread, and
 * remembers why it broke, which DCMTK does not pass on. C++, and private to codec/pacs. */
#pragma once

#include "codec/pacs/server.h"

#include <dcmtk/config/osconfig.h>

#include <dcmtk/dcmnet/dcmlayer.h>
#include <openssl/types.h>
#include <string>

class FscTransport : public DcmTransportLayer
{
public:
  /* Both must outlive it. */
  FscTransport (const FscPacsServer *peer, GCancellable *canceller);
  ~FscTransport () override;

  /* Loads the certificates, where the server uses TLS. */
  bool prepare (GError **error);

  DcmTransportConnection *createConnection (DcmNativeSocketType opened, OFBool secure) override;

  /* Notes a call on the socket that failed with `errno_value`, which is 0 at the stream's end. */
  void note_failure (int errno_value, const SSL *session);

  /* Sets `error` if the work was cancelled or the connection broke. */
  bool explain (GError **error) const;

  const FscPacsServer *const server;
  int socket = -1; /* a duplicate, so that it stays valid after DCMTK has closed its own */

private:
  GCancellable *const cancellable;
  gulong handler = 0;
  SSL_CTX *tls = nullptr;
  GIOErrorEnum failure_code = G_IO_ERROR_FAILED;
  std::string failure;
};
