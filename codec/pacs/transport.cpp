#include "codec/pacs/transport.h"

#include <dcmtk/dcmnet/dcmtrans.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace
{

void
switch_on (int socket, int option)
{
  int on = 1;

  setsockopt (socket, IPPROTO_TCP, option, &on, sizeof on);
}

/* OpenSSL's earliest complaint on this thread, or NULL. */
const char *
take_tls_error ()
{
  unsigned long code = ERR_get_error ();

  ERR_clear_error ();
  return ERR_SYSTEM_ERROR (code) ? g_strerror (ERR_GET_REASON (code))
         : code                  ? ERR_reason_error_string (code)
                                 : nullptr;
}

class Connection : public DcmTCPConnection
{
public:
  /* Takes `secured`, which is NULL for plain TCP. */
  Connection (FscTransport *owner, int socket, SSL *secured)
      : DcmTCPConnection (socket), transport (owner), session (secured)
  {
  }

  ~Connection () override { SSL_free (session); }

  OFCondition clientSideHandshake () override { return shake_hands (SSL_connect); }

  OFCondition serverSideHandshake () override { return shake_hands (SSL_accept); }

  ssize_t read (void *data, size_t size) override
  {
    /* A peer with Nagle's algorithm on would else wait 40 ms for each delayed acknowledgement. */
    switch_on (getSocket (), TCP_QUICKACK);
    return attempt ([&] {
      return session ? SSL_read (session, data, size) : ::read (getSocket (), data, size);
    });
  }

  ssize_t write (void *data, size_t size) override
  {
    for (size_t done = 0; done < size;)
      {
        const char *rest = static_cast<char *> (data) + done;
        ssize_t count = attempt ([&] {
          return session ? SSL_write (session, rest, size - done)
                         : send (getSocket (), rest, size - done, MSG_NOSIGNAL);
        });

        if (count <= 0)
          return -1;
        done += count;
      }
    return size;
  }

  void close () override
  {
    if (session && getSocket () >= 0 && SSL_is_init_finished (session))
      SSL_shutdown (session);
    DcmTCPConnection::close ();
  }

  OFBool networkDataAvailable (int timeout_s) override
  {
    return (session && SSL_has_pending (session))
           || DcmTCPConnection::networkDataAvailable (timeout_s);
  }

  OFBool isTransparentConnection () override { return !session; }

private:
  template <typename Call> ssize_t attempt (Call call)
  {
    ssize_t result;

    if (session)
      ERR_clear_error ();
    do
      errno = 0;
    while ((result = call ()) <= 0 && errno == EINTR);
    if (result <= 0)
      transport->note_failure (errno, session);
    return result;
  }

  OFCondition shake_hands (int (*side) (SSL *))
  {
    return !session || attempt ([&] { return side (session); }) > 0 ? EC_Normal
                                                                    : EC_IllegalParameter;
  }

  FscTransport *const transport;
  SSL *const session;
};

void
cut_link (GCancellable *cancellable, gpointer socket)
{
  shutdown (GPOINTER_TO_INT (socket), SHUT_RDWR);
}

bool
check_loaded (int result, const char *what, const char *path, GError **error)
{
  if (result == 1)
    return true;

  const char *cause = take_tls_error ();
  g_autofree char *name = g_filename_display_name (path ? path : "of the system");

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "Cannot use the %s %s: %s", what, name,
               cause ? cause : "it is no PEM file");
  return false;
}

} // namespace

FscTransport::FscTransport (const FscPacsServer *peer, GCancellable *canceller)
    : server (peer), cancellable (canceller)
{
}

FscTransport::~FscTransport ()
{
  g_cancellable_disconnect (cancellable, handler);
  if (socket >= 0)
    close (socket);
  SSL_CTX_free (tls);
}

bool
FscTransport::prepare (GError **error)
{
  if (!server->uses_tls)
    return true;

  const char *trusted = server->trusted_certificates, *own = server->own_certificate;
  const char *key = server->own_key ? server->own_key : own;

  tls = SSL_CTX_new (TLS_method ());
  SSL_CTX_set_min_proto_version (tls, TLS1_2_VERSION);
  SSL_CTX_set_verify (tls, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  SSL_CTX_set_options (tls, SSL_OP_IGNORE_UNEXPECTED_EOF);
  /* Else OpenSSL would ask for a key's pass phrase on the terminal. */
  SSL_CTX_set_default_passwd_cb_userdata (tls, const_cast<char *> (""));
  return check_loaded (trusted ? SSL_CTX_load_verify_file (tls, trusted)
                               : SSL_CTX_set_default_verify_paths (tls),
                       "trusted certificates", trusted, error)
         && (!own
             || (check_loaded (SSL_CTX_use_certificate_chain_file (tls, own), "certificate", own,
                               error)
                 && check_loaded (SSL_CTX_use_PrivateKey_file (tls, key, SSL_FILETYPE_PEM),
                                  "private key", key, error)));
}

DcmTransportConnection *
FscTransport::createConnection (DcmNativeSocketType opened, OFBool secure)
{
  SSL *session = tls ? SSL_new (tls) : nullptr;

  /* The certificate must be that of this host, and not just any that a trusted one has signed. */
  if (tls && !(session && SSL_set_fd (session, opened) && SSL_set1_host (session, server->host)))
    {
      SSL_free (session);
      return nullptr;
    }
  if (session && !g_hostname_is_ip_address (server->host))
    SSL_set_tlsext_host_name (session, server->host);

  auto *connection = new Connection (this, opened, session);
  struct timeval timeout = { server->timeout_s, 0 };

  setsockopt (opened, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  setsockopt (opened, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
  switch_on (opened, TCP_NODELAY);
  socket = fcntl (opened, F_DUPFD_CLOEXEC, 0);
  if (cancellable)
    handler = g_cancellable_connect (cancellable, G_CALLBACK (cut_link), GINT_TO_POINTER (socket),
                                     nullptr);
  return connection;
}

void
FscTransport::note_failure (int errno_value, const SSL *session)
{
  const char *complaint = session ? take_tls_error () : nullptr;
  long verdict = session ? SSL_get_verify_result (session) : X509_V_OK;

  if (!failure.empty ())
    return;
  if (verdict != X509_V_OK)
    failure = std::string ("has a certificate that is not trusted: ")
              + X509_verify_cert_error_string (verdict);
  else if (errno_value == EAGAIN)
    {
      failure_code = G_IO_ERROR_TIMED_OUT;
      failure = "timed out: it was silent for " + std::to_string (server->timeout_s) + " s";
    }
  else if (complaint && errno_value == 0)
    failure = std::string ("failed in TLS: ") + complaint;
  else
    {
      failure_code = G_IO_ERROR_CONNECTION_CLOSED;
      failure = session && !SSL_is_init_finished (session)
                    ? "dropped the connection in the TLS handshake; it may not use TLS"
                    : "dropped the connection";
    }
}

bool
FscTransport::explain (GError **error) const
{
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return true;
  if (!failure.empty ())
    g_set_error (error, G_IO_ERROR, failure_code, "%s %s", server->address, failure.c_str ());
  return !failure.empty ();
}
