/* Every command can be found, by sight and by a screen reader. */
#include "tests/ui/fixture.h"

static void
add_menu (GHashTable *offered, GMenuModel *menu)
{
  for (int i = 0; menu && i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuLinkIter) links = g_menu_model_iterate_item_links (menu, i);
      char *action;

      if (g_menu_model_get_item_attribute (menu, i, G_MENU_ATTRIBUTE_ACTION, "s", &action))
        g_hash_table_add (offered, action);
      while (g_menu_link_iter_next (links))
        {
          g_autoptr (GMenuModel) linked = g_menu_link_iter_get_value (links);

          add_menu (offered, linked);
        }
    }
}

static void
add_buttons (GtkWidget *widget, gpointer offered)
{
  const char *action
      = GTK_IS_BUTTON (widget) ? gtk_actionable_get_action_name (GTK_ACTIONABLE (widget)) : NULL;

  if (action)
    g_hash_table_add (offered, g_strdup (action));
  if (GTK_IS_MENU_BUTTON (widget))
    add_menu (offered, gtk_menu_button_get_menu_model (GTK_MENU_BUTTON (widget)));
  if (action || GTK_IS_MENU_BUTTON (widget))
    {
      const char *name = atk_object_get_name (gtk_widget_get_accessible (widget));

      if (!gtk_widget_get_has_tooltip (widget) || !name || !*name)
        g_critical ("%s lacks a tooltip or a name", action ? action : name);
    }
  if (GTK_IS_CONTAINER (widget))
    gtk_container_foreach (GTK_CONTAINER (widget), add_buttons, offered);
}

static void
check_commands (FscFixture *fixture, const FscCommand *commands, GHashTable *offered)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (fixture->window));

  for (const FscCommand *command = commands; command->group; command++)
    {
      if (!command->accelerators[0])
        continue;

      g_autofree char *name = g_strndup (command->action, strcspn (command->action, ":("));
      g_auto (GStrv) owners
          = gtk_application_get_actions_for_accel (application, command->accelerators[0]);
      gpointer group = g_str_has_prefix (name, "app.") ? (gpointer)application : fixture->window;

      g_assert_true (g_action_group_has_action (group, name + strlen ("win.")));
      g_assert_cmpuint (g_strv_length (owners), ==, 1);
      if (!g_hash_table_contains (offered, name))
        g_critical ("%s has no button and no menu item", name);
    }
}

static void
test_every_command_is_offered (FscFixture *fixture)
{
  g_autoptr (GHashTable) offered = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  add_buttons (GTK_WIDGET (fixture->window), offered);
  add_buttons (gtk_window_get_titlebar (GTK_WINDOW (fixture->window)), offered);
  check_commands (fixture, fsc_window_commands, offered);
  fsc_fixture_activate (fixture, "show-help-overlay");
  FSC_WAIT_UNTIL (fsc_fixture_find_toplevel (GTK_TYPE_SHORTCUTS_WINDOW));
}

int
main (int argc, char **argv)
{
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/commands/every-command-is-offered", test_every_command_is_offered);
  return g_test_run ();
}
