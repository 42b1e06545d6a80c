#include "ui/demonstration/demonstration-action.h"

#include "ui/demonstration/demonstration-window.h"
#include "ui/study/follow.h"

static void
open_demonstration (FscWindow *window)
{
  FscWorkspace *workspace = fsc_window_get_workspace (window);

  if (!workspace->model->slice)
    return;

  FscDisplay display = fsc_view_state_get_display (workspace->view);

  fsc_demonstration_open (GTK_WINDOW (window), fsc_slice_get_image (workspace->model->slice),
                          &display, fsc_store_get_context (workspace->store));
}

static void
on_answer (GtkWidget *question, int response, FscWindow *window)
{
  gtk_widget_destroy (question);
  if (response == GTK_RESPONSE_ACCEPT)
    open_demonstration (window);
}

/* Text in the pixels is the one thing that the demonstration cannot hide. */
static void
open_or_ask (FscWindow *window, const FscSlice *slice)
{
  if (g_strcmp0 (fsc_meta_get_text (fsc_slice_get_image (slice)->meta, FSC_TEXT_BURNED_IN), "YES")
      != 0)
    {
      open_demonstration (window);
      return;
    }

  GtkWidget *question = gtk_message_dialog_new (
      GTK_WINDOW (window), GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT, GTK_MESSAGE_WARNING,
      GTK_BUTTONS_CANCEL, "This image may show who the patient is");

  gtk_message_dialog_format_secondary_text (
      GTK_MESSAGE_DIALOG (question),
      "Its file says that text is burnt into the pixels, which the demonstration cannot hide.");
  gtk_dialog_add_button (GTK_DIALOG (question), "_Show It Anyway", GTK_RESPONSE_ACCEPT);
  g_signal_connect (question, "response", G_CALLBACK (on_answer), window);
  gtk_window_present (GTK_WINDOW (question));
}

static void
on_first_slice (FscWindow *window)
{
  FscWorkspace *workspace = fsc_window_get_workspace (window);

  if (!workspace->model->slice)
    return;
  g_signal_handlers_disconnect_by_func (workspace, on_first_slice, window);
  open_or_ask (window, workspace->model->slice);
}

static void
demonstrate (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscWindow *window = data;
  FscWorkspace *workspace = fsc_window_get_workspace (window);
  gboolean was_waiting
      = g_signal_handlers_disconnect_by_func (workspace, on_first_slice, window) > 0;

  if (workspace->model->slice)
    {
      open_or_ask (window, workspace->model->slice);
      return;
    }
  fsc_follow (workspace, "slice-changed", on_first_slice, window);
  if (!was_waiting && !workspace->model->item)
    fsc_store_open_sample (workspace->store, FALSE);
}

void
fsc_demonstration_attach (FscWindow *window)
{
  static const GActionEntry entries[] = { { "demonstrate", demonstrate } };
  static const FscCommand commands[]
      = { { "View", "Demo_nstration", "win.demonstrate", { "<Shift>F11" } }, { 0 } };

  g_action_map_add_action_entries (G_ACTION_MAP (window), entries, G_N_ELEMENTS (entries), window);
  fsc_window_add_commands (window, commands);
}
