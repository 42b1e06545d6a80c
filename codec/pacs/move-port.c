#include "codec/pacs/move-port.h"

#include "codec/pacs/status.h"

#include <sys/socket.h>

#define MOST_CALLERS 16

struct FscMovePort
{
  const FscPacsServer *server;
  FscAssociation *control;
  FscReceiver *receiver;
  GCancellable *cancellable;
  GSocket *listener;
  GInetAddress *server_address;
  GPtrArray *callers; /* FscAssociation */
  char *refusal;
};

/* Our end of an association's socket, or the peer's. */
static GInetAddress *
get_address (int socket, gboolean is_own)
{
  struct sockaddr_storage native = { 0 };
  socklen_t size = sizeof native;

  if ((is_own ? getsockname : getpeername) (socket, (struct sockaddr *)&native, &size) != 0)
    return NULL;

  g_autoptr (GSocketAddress) address = g_socket_address_new_from_native (&native, size);

  return g_object_ref (g_inet_socket_address_get_address (G_INET_SOCKET_ADDRESS (address)));
}

FscMovePort *
fsc_move_port_open (const FscPacsServer *server, FscAssociation *control, FscReceiver *receiver,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (FscMovePort) port = g_new (FscMovePort, 1);
  g_autoptr (GInetAddress) own = get_address (fsc_association_get_socket (control), TRUE);

  *port = (FscMovePort){
    server,
    control,
    receiver,
    cancellable,
    .server_address = get_address (fsc_association_get_socket (control), FALSE),
    .callers = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_association_free),
  };
  if (!own || !port->server_address)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED, "%s dropped the connection",
                   server->address);
      return NULL;
    }
  if (server->uses_tls && !server->own_certificate)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                   "A C-MOVE from %s over TLS needs a certificate of our own", server->address);
      return NULL;
    }

  g_autoptr (GSocketAddress) address = g_inet_socket_address_new (own, server->own_port);

  port->listener
      = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, error);
  if (port->listener && g_socket_bind (port->listener, address, TRUE, error)
      && g_socket_listen (port->listener, error))
    {
      g_socket_set_blocking (port->listener, FALSE);
      return g_steal_pointer (&port);
    }
  g_prefix_error (error, "Cannot open port %d for the C-MOVE: ", server->own_port);
  return NULL;
}

void
fsc_move_port_close (FscMovePort *port)
{
  g_clear_object (&port->listener);
  g_clear_object (&port->server_address);
  g_ptr_array_unref (port->callers);
  g_free (port->refusal);
  g_free (port);
}

/* A caller that is turned away does not end the retrieval. */
static void
admit_caller (FscMovePort *port)
{
  g_autoptr (GSocket) socket = g_socket_accept (port->listener, NULL, NULL);
  g_autoptr (GInetAddress) address = socket ? get_address (g_socket_get_fd (socket), FALSE) : NULL;
  g_autoptr (GError) error = NULL;

  if (!address)
    return;
  if (!g_inet_address_equal (address, port->server_address))
    {
      g_autofree char *name = g_inet_address_to_string (address);

      g_free (port->refusal);
      port->refusal
          = g_strdup_printf ("A caller from %s, which is not the server, was refused", name);
      return;
    }

  FscAssociation *caller
      = fsc_association_accept (port->server, g_socket_get_fd (socket), port->cancellable, &error);

  if (caller)
    g_ptr_array_add (port->callers, caller);
  else
    {
      g_free (port->refusal);
      port->refusal = g_strdup (error->message);
    }
}

static gboolean
serve_caller (FscMovePort *port, FscAssociation *caller, GError **error)
{
  FscDimseMessage message;
  g_autoptr (GError) cause = NULL;

  /* Between two instances nothing is lost with the link: the server may call again. */
  if (!fsc_association_receive (caller, &message, &cause) || message.command == FSC_DIMSE_RELEASED)
    {
      g_ptr_array_remove (port->callers, caller);
      return TRUE;
    }
  if (message.command == FSC_DIMSE_STORE && !message.is_response)
    return fsc_receiver_store (port->receiver, caller, &message, error);
  if (message.command != FSC_DIMSE_ECHO || message.is_response)
    return fsc_association_fail_unexpected (caller, &message, error);
  message.is_response = TRUE;
  message.status = FSC_STATUS_SUCCESS;
  return fsc_association_send (caller, &message, NULL, error);
}

gboolean
fsc_move_port_serve (FscMovePort *port, GError **error)
{
  GPollFD polled[MOST_CALLERS + 2] = {
    { g_socket_get_fd (port->listener), port->callers->len < MOST_CALLERS ? G_IO_IN : 0 },
    { fsc_association_get_socket (port->control), G_IO_IN },
  };

  for (guint i = 0; i < port->callers->len; i++)
    {
      if (fsc_association_has_message (port->callers->pdata[i]))
        return serve_caller (port, port->callers->pdata[i], error);
      polled[2 + i] = (GPollFD){ fsc_association_get_socket (port->callers->pdata[i]), G_IO_IN };
    }
  /* Cancelling shuts the control socket, which ends the wait. */
  if (g_poll (polled, 2 + port->callers->len, port->server->timeout_s * 1000) == 0)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                   "%s timed out: for %d s it sent nothing, here or to port %d",
                   port->server->address, port->server->timeout_s, port->server->own_port);
      return FALSE;
    }
  if (polled[0].revents)
    admit_caller (port);
  return TRUE;
}

const char *
fsc_move_port_get_refusal (const FscMovePort *port)
{
  return port->refusal;
}
