#include "tests/pacs/relay.h"

#include "tests/pacs/peers.h"

typedef struct
{
  FscRelayPlan plan;
  int server_port;
  GSocket *listener;
  GCancellable *stop;
  GThread *thread;
} Relay;

static void
substitute (const FscRelayPlan *plan, char *data, gsize size)
{
  for (gsize i = 0; plan->length > 0 && i + plan->length <= size; i++)
    if (memcmp (data + i, plan->find, plan->length) == 0)
      memcpy (data + i, plan->replace, plan->length);
}

static gboolean
send_all (Relay *relay, GSocket *socket, const char *data, gssize size)
{
  for (gssize sent; size > 0; data += sent, size -= sent)
    {
      sent = g_socket_send (socket, data, size, relay->stop, NULL);
      if (sent <= 0)
        return FALSE;
    }
  return TRUE;
}

static void
carry (Relay *relay, GSocket *client, GSocket *server)
{
  const FscRelayPlan *plan = &relay->plan;
  gssize left = plan->fault == FSC_RELAY_PASS ? G_MAXSSIZE : (gssize)plan->after_bytes;
  char data[1 << 16];

  while (!g_cancellable_is_cancelled (relay->stop) && (left > 0 || plan->fault == FSC_RELAY_STALL))
    {
      GPollFD ends[] = {
        { g_socket_get_fd (client), G_IO_IN },
        { left > 0 ? g_socket_get_fd (server) : -1, G_IO_IN },
      };

      if (left == 0)
        g_cancellable_cancel (plan->cancels);
      if (g_poll (ends, G_N_ELEMENTS (ends), 20) <= 0)
        continue;

      gboolean is_answer = !ends[0].revents;
      gssize size = g_socket_receive (is_answer ? server : client, data, sizeof data, NULL, NULL);

      if (size <= 0)
        return;
      if (is_answer)
        {
          size = MIN (size, left);
          left -= size;
          substitute (plan, data, size);
        }
      if (!send_all (relay, is_answer ? client : server, data, size))
        return;
    }
}

static gpointer
serve (gpointer data)
{
  Relay *relay = data;
  g_autoptr (GSocketAddress) address
      = g_inet_socket_address_new_from_string ("127.0.0.1", relay->server_port);

  for (;;)
    {
      g_autoptr (GSocket) client = g_socket_accept (relay->listener, relay->stop, NULL);
      g_autoptr (GSocket) server
          = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);

      if (!client || !g_socket_connect (server, address, relay->stop, NULL))
        return NULL;
      carry (relay, client, server);
    }
}

static void
relay_free (gpointer data)
{
  Relay *relay = data;

  g_cancellable_cancel (relay->stop);
  g_thread_join (relay->thread);
  g_object_unref (relay->stop);
  g_free (relay);
}

int
fsc_relay_start (int server_port, FscRelayPlan plan)
{
  Relay *relay = g_new (Relay, 1);
  int port;

  *relay = (Relay){ plan, server_port, fsc_peer_bind (&port), g_cancellable_new () };
  g_assert_true (g_socket_listen (relay->listener, NULL));
  relay->thread = g_thread_new ("relay", serve, relay);
  g_test_queue_destroy (relay_free, relay);
  return port;
}
