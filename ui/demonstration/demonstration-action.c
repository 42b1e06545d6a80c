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
on_first_slice (FscWindow *window)
{
  FscWorkspace *workspace = fsc_window_get_workspace (window);

  if (!workspace->model->slice)
    return;
  g_signal_handlers_disconnect_by_func (workspace, on_first_slice, window);
  g_action_group_activate_action (G_ACTION_GROUP (window), "demonstrate", NULL);
}

static void
demonstrate (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscWindow *window = data;
  FscWorkspace *workspace = fsc_window_get_workspace (window);

  if (workspace->model->slice)
    open_demonstration (window);
  else if (g_signal_handlers_disconnect_by_func (workspace, on_first_slice, window) == 0
           && !workspace->model->item)
    fsc_store_open_sample (workspace->store, FALSE);
  if (!workspace->model->slice)
    fsc_follow (workspace, "slice-changed", on_first_slice, window);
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
