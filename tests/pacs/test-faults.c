/* Each fault of a server or a link gives its cause, and leaves no partial series. */
#include "codec/pacs/retrieve.h"
#include "tests/cli/runner.h"
#include "tests/pacs/peers.h"
#include "tests/pacs/relay.h"
#include "tests/support/support.h"

#define ARCHIVE "ARCHIVE@127.0.0.1:%d"
#define GET_CHEST "get --study 2.25.10 --series 2.25.11 -o out/got --from " ARCHIVE

/* Within the third image of a C-GET, and past the end of a query. */
#define MIDWAY_BYTES 26000

/* A command's Status element, without its value. */
#define STATUS "\0\0\0\x09\2\0\0\0"

static void
assert_says (const char *message, const char *part)
{
  if (!strstr (message, part))
    g_error ("\"%s\" is not in: %s", part, message);
  g_assert_cmpint (fsc_peer_count_files ("out"), ==, 0);
}

static int
start_archive (int own_port, const char *options)
{
  g_mkdir_with_parents (fsc_test_get_path ("out"), 0700);
  return fsc_peer_start_archive (own_port, options);
}

static void
test_usage (void)
{
  static const char *const lines[] = {
    "find --date 20240230 --from",
    "find --date 20240201-20240101 --from",
    "find --date yesterday --from",
    "find --ae-title SEVENTEEN-LETTERS --from",
    "get -o out --study '*' --from",
    "get -o out --study '1.2\\1.3' --from",
    "get -o out --study 1.2 --series '' --from",
    "get -o out --from",
    "send --to",
  };
  int port;

  fsc_peer_bind (&port);
  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    fsc_cli_fail (2, "%s " ARCHIVE, lines[i], port);
  assert_says (fsc_cli_fail (2, "find"), "--from");
  assert_says (fsc_cli_fail (2, "find --from 127.0.0.1:%d", port), "AE@HOST:PORT");
  assert_says (fsc_cli_fail (1, "find --from " ARCHIVE, port), "Connection refused");
}

static void
test_refusals (void)
{
  int own_port = fsc_peer_find_free_port (), port = start_archive (own_port, ""), taken;

  if (!port)
    return;
  assert_says (fsc_cli_fail (1, "find --from OTHER@127.0.0.1:%d", port), "refused the association");
  assert_says (fsc_cli_fail (1, "get --study 2.25.99 -o out/got --from " ARCHIVE, port),
               "has no study");
  assert_says (fsc_cli_fail (1, GET_CHEST " --move --port %d --ae-title STRANGER", port, own_port),
               "as a destination");
  assert_says (fsc_cli_fail (1, GET_CHEST " --move --port %d", port, fsc_peer_find_free_port ()),
               "must know FRACTOSCOPE");
  g_socket_listen (fsc_peer_bind (&taken), NULL);
  assert_says (fsc_cli_fail (1, GET_CHEST " --move --port %d", port, taken), "Cannot open port");
}

static void
test_broken_link (void)
{
  int port = start_archive (fsc_peer_find_free_port (), "");

  if (!port)
    return;

  int dropping = fsc_relay_start (port, (FscRelayPlan){ FSC_RELAY_DROP, MIDWAY_BYTES });
  int stalling = fsc_relay_start (port, (FscRelayPlan){ FSC_RELAY_STALL, MIDWAY_BYTES });
  int silent = fsc_relay_start (port, (FscRelayPlan){ FSC_RELAY_STALL, 0 });
  const char *message = fsc_cli_fail (1, GET_CHEST, dropping);

  assert_says (message, "dropped the connection");
  assert_says (message, "2 of 6");
  assert_says (fsc_cli_fail (1, GET_CHEST " --timeout 1", stalling), "timed out");
  assert_says (fsc_cli_fail (1, "find --timeout 1 --from " ARCHIVE, silent), "timed out");
}

static void
test_partial (gconstpointer options)
{
  int own_port = fsc_peer_find_free_port (), port = start_archive (own_port, options);

  if (!port)
    return;

  int boasting = fsc_relay_start (
      port, (FscRelayPlan){ .find = STATUS "\0\xb0", STATUS "\0\0", sizeof STATUS + 1 });

  fsc_peer_run ("rm chest/4.dcm");
  assert_says (fsc_cli_fail (1, GET_CHEST " --port %d", port, own_port), "5 of 6");
  assert_says (fsc_cli_fail (1, GET_CHEST " --port %d", boasting, own_port), "5 of 6");

  /* The server's index now leads to an image of another series. */
  fsc_peer_run (
      "cp knee/1.dcm chest/4.dcm && dcmodify -nb -m SOPInstanceUID=2.25.11.4 chest/4.dcm");
  assert_says (fsc_cli_fail (1, GET_CHEST " --port %d", port, own_port), "not asked for");
}

static void
test_uids_are_no_paths (void)
{
  int port = start_archive (fsc_peer_find_free_port (), "");

  if (!port)
    return;

  int relay = fsc_relay_start (port, (FscRelayPlan){ .find = "2.25.11.1", "../escape", 9 });

  fsc_cli_run (GET_CHEST, relay);
  g_assert_cmpint (fsc_peer_count_files ("out"), ==, 1);
  g_assert_cmpint (fsc_peer_count_files ("out/got"), ==, 6);
}

static void
test_failed_store (void)
{
  int port = fsc_peer_start_store (""), aborting = fsc_peer_start_store ("--abort-after");

  if (!port)
    return;
  fsc_peer_write_series (&fsc_peer_scout);
  assert_says (fsc_cli_fail (1, "send scout --to " ARCHIVE, aborting), "0 of 2");

  fsc_peer_run ("head -c 5000 scout/1.dcm > cut.dcm && echo text > text");
  assert_says (fsc_cli_fail (1, "send scout cut.dcm --to " ARCHIVE, port), "cut.dcm");
  assert_says (fsc_cli_fail (1, "send scout text --to " ARCHIVE, port), "neither DICOM");
  g_assert_cmpint (fsc_peer_count_files ("stored"), ==, 0);

  fsc_peer_run ("cp scout/1.dcm odd.dcm && dcmodify -nb -m SOPClassUID=2.25.7 odd.dcm");
  assert_says (fsc_cli_fail (1, "send odd.dcm scout --to " ARCHIVE, port), "2 of 3");
  fsc_peer_run ("rm -r stored");
  assert_says (fsc_cli_fail (1, "send scout --to " ARCHIVE, port), "out of resources");
}

static FscPacsServer *
server_new (int port)
{
  g_autofree char *address = g_strdup_printf (ARCHIVE, port);

  return fsc_pacs_server_new (address, FSC_PACS_DEFAULT_AE_TITLE, NULL);
}

static void
test_cancel (void)
{
  int port = start_archive (fsc_peer_find_free_port (), "");

  if (!port)
    return;

  GCancellable *cancellable = g_cancellable_new ();
  FscProgress progress = fsc_progress_make (cancellable, NULL, NULL);

  g_test_queue_unref (cancellable);

  g_autoptr (FscPacsServer) server = server_new (fsc_relay_start (
      port, (FscRelayPlan){ FSC_RELAY_STALL, MIDWAY_BYTES, .cancels = cancellable }));
  g_autoptr (GError) error = NULL;
  FscRetrieval retrieval;

  server->timeout_s = 3600;
  fsc_pacs_retrieve (server, "2.25.10", NULL, fsc_test_get_path ("out/got"), FSC_OVERWRITE_NEVER,
                     &retrieval, &progress, &error);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpint (fsc_peer_count_files ("out"), ==, 0);
}

typedef struct
{
  int port;
  gboolean was_open;
} Watch;

/* Once the port is open, a caller that speaks no DICOM comes ahead of the server. */
static void
watch_port (double fraction, gpointer data)
{
  Watch *watch = data;

  if (watch->was_open || !fsc_peer_is_listening (watch->port))
    return;
  watch->was_open = TRUE;

  g_autoptr (GSocket) socket = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr (GSocketAddress) address
      = g_inet_socket_address_new_from_string ("127.0.0.1", watch->port);

  g_assert_true (g_socket_connect (socket, address, NULL, NULL));
  g_socket_send (socket, "no DICOM", 8, NULL, NULL);
}

static void
test_port (void)
{
  Watch watch = { fsc_peer_find_free_port () };
  int port = start_archive (watch.port, "");

  if (!port)
    return;

  g_autoptr (FscPacsServer) server = server_new (port);
  FscProgress progress = fsc_progress_make (NULL, watch_port, &watch);
  FscRetrieval retrieval;

  server->own_port = watch.port;
  for (server->uses_move = FALSE; server->uses_move <= TRUE; server->uses_move++)
    {
      g_assert_true (fsc_pacs_retrieve (server, "2.25.20", NULL, fsc_test_get_path ("out"),
                                        FSC_OVERWRITE_ALLOWED, &retrieval, &progress, NULL));
      g_assert_cmpint (watch.was_open, ==, server->uses_move);
      g_assert_false (fsc_peer_is_listening (watch.port));
    }
  fsc_peer_assert_same_series ("knee", "out");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pacs/bad-usage-connects-to-nothing", test_usage);
  g_test_add_func ("/pacs/a-refusal-gives-its-cause", test_refusals);
  g_test_add_func ("/pacs/a-broken-link-gives-its-cause", test_broken_link);
  g_test_add_data_func ("/pacs/a-partial-get-keeps-nothing", "", test_partial);
  g_test_add_data_func ("/pacs/a-partial-move-keeps-nothing", "--disable-get", test_partial);
  g_test_add_func ("/pacs/uids-are-no-paths", test_uids_are_no_paths);
  g_test_add_func ("/pacs/a-failed-store-gives-its-cause", test_failed_store);
  g_test_add_func ("/pacs/cancelling-ends-a-stalled-retrieval", test_cancel);
  g_test_add_func ("/pacs/the-port-is-open-only-during-a-move", test_port);
  return g_test_run ();
}
