#include "ui/tools/tools.h"

#include "ui/resources.h"
#include "ui/tools/commands/deriver.h"
#include "ui/tools/commands/exporter.h"
#include "ui/tools/commands/presenter.h"
#include "ui/tools/overlays/corner-text.h"
#include "ui/tools/overlays/edge-marks.h"
#include "ui/tools/overlays/error-finder.h"
#include "ui/tools/overlays/measurer.h"
#include "ui/tools/overlays/protector.h"
#include "ui/tools/overlays/quadtree.h"
#include "ui/tools/overlays/texture-view.h"
#include "ui/tools/shortcuts.h"
#include "ui/tools/widgets/figures-page.h"
#include "ui/tools/widgets/levels-page.h"
#include "ui/tools/widgets/tags-page.h"
#include "ui/tools/widgets/tool-buttons.h"

static void
add_menus (FscWindow *window)
{
  static const char *const names[] = { "export", "view", "tools" };
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (FSC_TEMPLATE ("tool-menus"));

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      GMenuModel *menu = G_MENU_MODEL (gtk_builder_get_object (builder, names[i]));

      for (int index = 0; index < g_menu_model_get_n_items (menu); index++)
        {
          g_autoptr (GMenuItem) item = g_menu_item_new_from_model (menu, index);

          g_menu_append_item (fsc_window_get_menu_section (window, names[i]), item);
        }
    }
}

static void
add_style (GdkScreen *screen)
{
  static GtkCssProvider *style;

  if (style)
    return;
  style = gtk_css_provider_new ();
  gtk_css_provider_load_from_resource (style, FSC_RESOURCE_ROOT "/ui/tools.css");
  gtk_style_context_add_provider_for_screen (screen, GTK_STYLE_PROVIDER (style),
                                             GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

/* The shortcuts window has a hundred rows, so it is made when it is asked for. */
static void
show_shortcuts (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GtkWindow *shortcuts = GTK_WINDOW (fsc_shortcuts_window_new ());

  gtk_window_set_transient_for (shortcuts, window);
  gtk_window_set_destroy_with_parent (shortcuts, TRUE);
  gtk_window_present (shortcuts);
}

void
fsc_tools_attach (FscWindow *window)
{
  static const GActionEntry actions[] = { { "show-help-overlay", show_shortcuts } };
  /* From the bottom up. The corner text is last, so that its probe sees every event. */
  const GType tools[] = {
    FSC_TYPE_DERIVER,   FSC_TYPE_EXPORTER,    FSC_TYPE_TEXTURE_VIEW, FSC_TYPE_QUADTREE,
    FSC_TYPE_MEASURER,  FSC_TYPE_PROTECTOR,   FSC_TYPE_ERROR_FINDER, FSC_TYPE_EDGE_MARKS,
    FSC_TYPE_PRESENTER, FSC_TYPE_CORNER_TEXT,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    fsc_tool_attach (window, tools[i]);
  fsc_window_add_tool (window, g_object_new (FSC_TYPE_TOOL_BUTTONS, NULL));
  fsc_window_add_page (window, "figures", "Figures", fsc_figures_page_new (window));
  fsc_window_add_page (window, "levels", "Levels", fsc_levels_page_new (window));
  fsc_window_add_page (window, "tags", "Tags", fsc_tags_page_new (window));
  add_menus (window);
  add_style (gtk_window_get_screen (GTK_WINDOW (window)));
  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
  fsc_commands_install (fsc_tool_commands, gtk_window_get_application (GTK_WINDOW (window)));
}
