/* The PACS dialogs, by pointer and keys. */
#include "codec/io/open.h"
#include "tests/pacs/peers.h"
#include "tests/pacs/relay.h"
#include "tests/support/support.h"
#include "tests/ui/rows.h"
#include "ui/pacs/query-dialog.h"
#include "ui/pacs/send-dialog.h"
#include "ui/pacs/server-chooser.h"
#include "ui/pacs/servers-dialog.h"

static GtkWidget *
await_dialog (GType type)
{
  FSC_WAIT_UNTIL (fsc_fixture_find_toplevel (type));
  return fsc_fixture_find_toplevel (type);
}

static void
click (FscFixture *fixture, GtkWidget *dialog, const char *name)
{
  fsc_fixture_click_widget (fixture, fsc_fixture_find_in (dialog, name));
}

static const char *
read_label (GtkWidget *dialog, const char *name)
{
  return gtk_label_get_text (GTK_LABEL (fsc_fixture_find_in (dialog, name)));
}

static void
note_failure (char **last, const char *message)
{
  *last = g_strdup (message);
}

static void
name_server (FscFixture *fixture, int port)
{
  GSettings *settings = fixture->workspace->settings;
  g_autofree char *address = g_strdup_printf ("ARCHIVE@127.0.0.1:%d", port);

  g_settings_set_value (settings, FSC_SERVERS_KEY,
                        g_variant_new_parsed ("[('Archive', %s, false, '', false)]", address));
  g_settings_set_string (settings, "pacs-folder", fsc_test_get_path ("retrieved"));
}

/* Without a window manager, only a grab takes the keys to the dialog. */
static GtkWidget *
search_for (FscFixture *fixture, const char *patient)
{
  fsc_fixture_press_key (fixture, "<Control>k");

  GtkWidget *dialog = await_dialog (FSC_TYPE_QUERY_DIALOG);

  gtk_window_set_modal (GTK_WINDOW (dialog), TRUE);
  fsc_fixture_type (fixture, patient);
  fsc_fixture_press_key (fixture, "Return");
  FSC_WAIT_UNTIL (*read_label (dialog, "status"));
  return dialog;
}

static void
test_no_default_server (FscFixture *fixture)
{
  g_assert_nonnull (strstr (read_label (search_for (fixture, ""), "status"), "No server"));
  g_assert_false (
      g_action_group_get_action_enabled (G_ACTION_GROUP (fixture->window), "pacs-send"));
}

static void
test_add_server (FscFixture *fixture)
{
  int port = fsc_peer_start_store ("");
  g_autofree char *digits = g_strdup_printf ("%d", port);

  if (!port)
    return;
  fsc_fixture_activate (fixture, "pacs-servers");

  GtkWidget *dialog = await_dialog (FSC_TYPE_SERVERS_DIALOG);
  const char *const fields[] = { "ward", "store", "localhost", digits };

  click (fixture, dialog, "add_button");
  click (fixture, dialog, "test_button");
  g_assert_nonnull (strstr (read_label (dialog, "status"), "AE@HOST:PORT"));
  click (fixture, dialog, "name");
  fsc_fixture_press_key (fixture, "<Control>a");
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      fsc_fixture_type (fixture, fields[i]);
      fsc_fixture_press_key (fixture, "Tab");
    }
  click (fixture, dialog, "test_button");
  FSC_WAIT_UNTIL (!fsc_job_any_running ());
  g_assert_cmpstr (read_label (dialog, "status"), ==, "The server answers.");

  g_autoptr (GVariant) servers
      = g_settings_get_value (fixture->workspace->settings, FSC_SERVERS_KEY);
  g_autofree char *expected
      = g_strdup_printf ("[('ward', 'store@localhost:%d', false, '', false)]", port);
  g_autofree char *actual = g_variant_print (servers, FALSE);

  g_assert_cmpstr (actual, ==, expected);
  click (fixture, dialog, "remove_button");
  g_assert_false (gtk_widget_get_sensitive (fsc_fixture_find_in (dialog, "form")));
}

static void
retrieve_first_series (FscFixture *fixture)
{
  GtkWidget *dialog = search_for (fixture, "doe");

  g_assert_cmpstr (read_label (dialog, "status"), ==, "1 study");
  fsc_fixture_click (
      fixture, GDK_BUTTON_PRIMARY,
      fsc_fixture_locate_row (fixture, fsc_fixture_find_in (dialog, "results"), "0:0"));
  click (fixture, dialog, "retrieve_button");
  fsc_fixture_settle (fixture);
}

static void
test_retrieve (FscFixture *fixture)
{
  int port = fsc_peer_start_archive (fsc_peer_find_free_port (), "");

  if (!port)
    return;
  name_server (fixture, port);
  retrieve_first_series (fixture);

  g_autoptr (FscSeries) expected = fsc_open_series (fsc_test_get_path ("chest"), NULL);

  g_assert_cmpuint (fixture->store->items->len, ==, 1);
  fsc_test_assert_same_frames (expected, fixture->model->pair.original);
}

static void
test_partial (FscFixture *fixture)
{
  int port = fsc_peer_start_archive (fsc_peer_find_free_port (), "");
  g_autofree char *failure = NULL;

  if (!port)
    return;
  name_server (fixture, port);
  fsc_peer_run ("rm chest/2.dcm");
  g_signal_connect_swapped (fixture->store->jobs, "failed", G_CALLBACK (note_failure), &failure);
  retrieve_first_series (fixture);
  g_assert_nonnull (strstr (failure, "5 of 6"));
  g_assert_cmpuint (fixture->store->items->len, ==, 0);
  g_assert_cmpint (fsc_peer_count_files ("retrieved"), ==, 0);
}

static void
test_cancel_search (FscFixture *fixture)
{
  int port = fsc_peer_start_store ("");

  if (!port)
    return;
  name_server (fixture, fsc_relay_start (port, (FscRelayPlan){ FSC_RELAY_STALL }));
  g_settings_set_int (fixture->workspace->settings, "pacs-timeout", 3600);
  fsc_fixture_press_key (fixture, "<Control>k");

  GtkWidget *dialog = await_dialog (FSC_TYPE_QUERY_DIALOG);
  GtkWidget *activity = fsc_fixture_find_in (dialog, "activity");
  g_autoptr (GList) parts = gtk_container_get_children (GTK_CONTAINER (activity));

  click (fixture, dialog, "search_button");
  g_assert_true (fsc_job_any_running ());
  fsc_fixture_click_widget (fixture, g_list_last (parts)->data);
  FSC_WAIT_UNTIL (!fsc_job_any_running ());
  g_assert_false (gtk_widget_get_visible (activity));
}

static GtkWidget *
ask_to_send (FscFixture *fixture)
{
  fsc_fixture_press_key (fixture, "<Control><Shift>k");
  return await_dialog (FSC_TYPE_SEND_DIALOG);
}

static void
test_send (FscFixture *fixture)
{
  int port = fsc_peer_start_store ("");

  if (!port)
    return;
  name_server (fixture, port);
  fsc_peer_write_series (&fsc_peer_scout);
  fsc_fixture_open (fixture, fsc_test_get_path ("scout"));
  click (fixture, ask_to_send (fixture), "send_button");
  fsc_fixture_settle (fixture);
  fsc_peer_assert_same_series ("scout", "stored");

  fsc_peer_run ("rm stored/*");
  fsc_fixture_encode (fixture);
  for (int agrees = FALSE; agrees <= TRUE; agrees++)
    {
      GtkWidget *dialog = ask_to_send (fixture);

      click (fixture, dialog, "reconstruction");
      g_assert_nonnull (strstr (read_label (dialog, "effect"), "Lossy"));
      click (fixture, dialog, agrees ? "send_button" : "cancel_button");
      fsc_fixture_settle (fixture);
      g_assert_cmpint (fsc_peer_count_files ("stored"), ==, agrees ? 2 : 0);
    }

  g_autoptr (FscSeries) stored = fsc_open_series (fsc_test_get_path ("stored"), NULL);

  g_assert_cmpuint (fsc_series_get_meta (stored, 0)->lossy_steps->len, ==, 1);
}

int
main (int argc, char **argv)
{
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/pacs/window/there-is-no-default-server", test_no_default_server);
  fsc_fixture_add ("/pacs/window/a-server-is-added-and-tested", test_add_server);
  fsc_fixture_add ("/pacs/window/a-series-is-found-retrieved-and-shown", test_retrieve);
  fsc_fixture_add ("/pacs/window/a-partial-series-is-not-shown", test_partial);
  fsc_fixture_add ("/pacs/window/a-search-can-be-cancelled", test_cancel_search);
  fsc_fixture_add ("/pacs/window/lossy-images-go-only-after-asking", test_send);
  return g_test_run ();
}
