#include "ui/window/commands.h"

#define LINES_A_COLUMN 12

GMenu *
fsc_commands_get_submenu (GMenu *submenus, const char *group)
{
  GMenu *submenu = g_object_get_data (G_OBJECT (submenus), group);

  if (!submenu)
    {
      submenu = g_menu_new ();
      g_object_set_data_full (G_OBJECT (submenus), group, submenu, g_object_unref);
      g_menu_append_submenu (submenus, group, G_MENU_MODEL (submenu));
    }
  return submenu;
}

void
fsc_commands_install (const FscCommand *commands, GtkApplication *application, GMenu *submenus,
                      GMenu *general)
{
  g_autoptr (GMenu) section = NULL;

  for (const FscCommand *command = commands; command->group; command++)
    {
      if (!section || !command->action || !g_str_equal (command->group, command[-1].group))
        {
          g_clear_object (&section);
          section = g_menu_new ();
          g_menu_append_section (g_str_equal (command->group, "General")
                                     ? general
                                     : fsc_commands_get_submenu (submenus, command->group),
                                 NULL, G_MENU_MODEL (section));
        }
      if (!command->action)
        continue;
      g_menu_append (section, command->label, command->action);
      gtk_application_set_accels_for_action (application, command->action, command->accelerators);
    }
}

static GtkWidget *
add_child (GtkWidget *parent, GType type, const char *label)
{
  g_autoptr (GString) title = g_string_new (label);

  g_string_replace (title, "_", "", 0);
  g_string_replace (title, "…", "", 0);

  GtkWidget *child = g_object_new (type, "title", title->str, "visible", TRUE, NULL);

  gtk_container_add (GTK_CONTAINER (parent), child);
  return child;
}

static void
add_shortcut (GtkWidget *section, const FscCommand *command)
{
  GtkWidget *group = g_object_get_data (G_OBJECT (section), command->group);

  if (!group)
    {
      group = add_child (section, GTK_TYPE_SHORTCUTS_GROUP, command->group);
      g_object_set_data (G_OBJECT (section), command->group, group);
    }
  g_object_set (add_child (group, GTK_TYPE_SHORTCUTS_SHORTCUT, command->label), "accelerator",
                command->accelerators[0], NULL);
}

GtkWindow *
fsc_shortcuts_window_new (const GPtrArray *tables)
{
  GtkWindow *window
      = g_object_new (GTK_TYPE_SHORTCUTS_WINDOW, "modal", TRUE, "destroy-with-parent", TRUE, NULL);
  GtkWidget *section = g_object_new (GTK_TYPE_SHORTCUTS_SECTION, "visible", TRUE, "max-height",
                                     LINES_A_COLUMN, NULL);

  gtk_style_context_add_class (gtk_widget_get_style_context (GTK_WIDGET (window)), "fractoscope");
  for (guint i = 0; i < tables->len; i++)
    for (const FscCommand *command = tables->pdata[i]; command->group; command++)
      if (command->accelerators[0])
        add_shortcut (section, command);
  /* A section sorts its groups into pages when this is set, and needs them full by then. */
  g_object_set (section, "view-name", "all", NULL);
  gtk_container_add (GTK_CONTAINER (window), section);
  return window;
}
