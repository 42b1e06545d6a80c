/* The window's commands that arrange its viewports, and its warning of several patients. */
#include "ui/window/window-private.h"

#include "ui/study/encode-list.h"
#include "ui/tools/links.h"

#include <math.h>

/* Of the slab that the fourth viewport shows beside three planes. */
#define SLAB_MM 20

/* The cosine of 0.8 degrees. */
#define LEAST_PARALLEL 0.9999

static void
change_layout (GSimpleAction *action, GVariant *count, gpointer data)
{
  fsc_workspace_set_layout (FSC_WINDOW (data)->workspace, g_variant_get_int32 (count));
}

static void
change_enlarged (GSimpleAction *action, GVariant *enlarged, gpointer data)
{
  fsc_workspace_set_enlarged (FSC_WINDOW (data)->workspace, g_variant_get_boolean (enlarged));
}

static void
activate_next (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscWorkspace *workspace = FSC_WINDOW (data)->workspace;
  int place = fsc_workspace_get_place (workspace, workspace->viewport);

  fsc_workspace_activate (workspace, workspace->viewports[(place + 1) % workspace->n_viewports]);
}

/* Where the slices lie in that plane already, they show themselves, without interpolation. */
static FscCut
choose_cut (const FscStoreItem *item, FscAnatomicalPlane plane)
{
  FscPlacement placement = fsc_placement_make (fsc_store_item_get_series (item), 0);
  double cosine = fsc_vector_project (placement.normal, fsc_anatomical_plane_get_normal (plane));

  return (FscCut){ fabs (cosine) > LEAST_PARALLEL ? FSC_PLANE_ACQUIRED : plane };
}

/* The fourth viewport shows the coronal difference, where coding across slices would leave its
 * marks; or without a pair, a slab. */
static void
show_three_planes (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscWorkspace *workspace = FSC_WINDOW (data)->workspace;
  FscStoreItem *item = workspace->model->item;
  gboolean paired = item->pair.original && item->pair.reconstruction;
  FscCut cuts[] = { choose_cut (item, FSC_PLANE_AXIAL),
                    choose_cut (item, FSC_PLANE_CORONAL),
                    choose_cut (item, FSC_PLANE_SAGITTAL),
                    { FSC_PLANE_CORONAL, paired ? 0 : SLAB_MM } };
  FscVector centre = fsc_viewport_model_get_centre (workspace->model);
  FscDisplay display = fsc_view_state_get_display (workspace->view);
  gboolean has_display = workspace->model->slice != NULL;
  FscComparison comparison = fsc_view_state_get_choices (workspace->view)->comparison;
  int volume = workspace->model->volume;
  g_autoptr (GError) error = NULL;
  FscReslicerPair reslicers;

  if (!fsc_store_get_reslicers (workspace->store, &item->pair, fsc_encode_list_is_previewing (item),
                                volume, &reslicers, &error))
    {
      fsc_workspace_show_message (workspace, GTK_MESSAGE_WARNING, error->message);
      return;
    }
  fsc_workspace_set_layout (workspace, FSC_MAX_VIEWPORTS);
  for (int place = 0; place < FSC_MAX_VIEWPORTS; place++)
    {
      FscViewportModel *model = fsc_workspace_get_model (workspace, place);
      FscViewState *view = fsc_viewport_get_view_state (workspace->viewports[place]);

      fsc_viewport_model_show (model, item);
      fsc_viewport_model_go_to_volume (model, volume);
      fsc_viewport_model_set_cut (model, cuts[place], NULL);
      fsc_viewport_model_go_to_point (model, centre);
      fsc_view_state_set_display (view, has_display ? &display : NULL);
      g_object_set (view, "comparison",
                    paired && place == 3 ? FSC_COMPARISON_DIFFERENCE : comparison, NULL);
    }
  fsc_reslicer_pair_clear (&reslicers);
  fsc_workspace_activate (workspace, workspace->viewports[0]);
  g_action_group_change_action_state (data, "link-window", g_variant_new_boolean (TRUE));
  g_action_group_change_action_state (data, "reference-lines", g_variant_new_boolean (TRUE));
}

static void
set_state (FscWindow *self, const char *action, GVariant *state)
{
  g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), action)), state);
}

static void
update (FscWindow *self)
{
  FscWorkspace *workspace = self->workspace;
  const FscViewportModel *model = workspace->model;
  int patients = fsc_workspace_count_patients (workspace, NULL);
  g_autofree char *warning
      = g_strdup_printf ("These viewports show %d different patients", patients);

  set_state (self, "layout", g_variant_new_int32 (workspace->n_viewports));
  set_state (self, "enlarge", g_variant_new_boolean (workspace->enlarged));
  fsc_action_map_enable (G_ACTION_MAP (self), "layout", model->item || workspace->n_viewports > 1);
  fsc_action_map_enable (G_ACTION_MAP (self), "enlarge next-viewport line-up",
                         workspace->n_viewports > 1);
  fsc_action_map_enable (G_ACTION_MAP (self), "three-planes", model->n_slices > 1);
  gtk_label_set_text (self->patients_banner, warning);
  gtk_widget_set_visible (GTK_WIDGET (self->patients_banner), patients > 1);
}

void
fsc_window_add_layout_actions (FscWindow *self)
{
  static const GActionEntry entries[] = {
    { "layout", NULL, "i", "1", change_layout },
    { "enlarge", NULL, NULL, "false", change_enlarged },
    { "next-viewport", activate_next },
    { "three-planes", show_three_planes },
    { "reference-lines", NULL, NULL, "true" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  fsc_links_attach (self->workspace);
  gtk_menu_button_set_menu_model (self->planes_menu_button, G_MENU_MODEL (fsc_commands_get_submenu (
                                                                self->submenus_section, "Plane")));
  gtk_menu_button_set_menu_model (self->links_menu_button, G_MENU_MODEL (fsc_commands_get_submenu (
                                                               self->submenus_section, "Links")));
  fsc_follow (self->workspace, "layout-changed", update, self);
  for (int place = 0; place < FSC_MAX_VIEWPORTS; place++)
    fsc_follow (fsc_workspace_get_model (self->workspace, place), "series-changed", update, self);
  update (self);
}
