#include "ui/tools/shortcuts.h"

#define LINES_A_COLUMN 12

const FscCommand fsc_tool_commands[] = {
  { "Measure", "Pointer: window and select", "win.tool::pointer", { "w" } },
  { "Measure", "Ruler", "win.tool::ruler", { "m" } },
  { "Measure", "Angle", "win.tool::angle", { "a" } },
  { "Measure", "Ellipse", "win.tool::ellipse", { "e" } },
  { "Measure", "Rectangle", "win.tool::rectangle", { "b" } },
  { "Measure", "Delete the selected one", "win.delete-measurement", { "Delete", "BackSpace" } },
  { "Measure", "Delete all", "win.clear-measurements", { "<Shift>Delete" } },
  { "Measure", "Undo", "win.undo", { "<Control>z" } },
  { "Measure", "Redo", "win.redo", { "<Control><Shift>z", "<Control>y" } },
  { "Measure", "Draw the protected region", "win.tool::protect", { "<Control>p" } },
  { "Measure", "Remove the protected region", "win.clear-protect", { "<Control><Shift>p" } },

  { "Inspect", "Figures", "win.page::figures", { "<Control>i" } },
  { "Inspect", "Histogram and presets", "win.page::levels", { "<Control>h" } },
  { "Inspect", "Find a tag", "win.find-tag", { "<Control>f" } },
  { "Inspect", "Go to the largest error, or the next", "win.largest-error(1)", { "n" } },
  { "Inspect", "Go to the previous error", "win.largest-error(-1)", { "<Shift>n" } },
  { "Inspect", "LNDP codes", "win.texture::lndp", { "t" } },
  { "Inspect", "LBP codes", "win.texture::lbp", { "<Shift>t" } },
  { "Inspect", "Loss of texture", "win.texture::loss", { "<Control>t" } },
  { "Inspect", "Quadtree", "win.quadtree", { "q" } },
  { "Inspect", "Corner text", "win.corner-text", { "o" } },
  { "Inspect", "Patient details", "win.patient-details", { "p" } },

  { "Window presets", "Automatic", "win.preset(0)", { "0", "KP_0" } },
  { "Window presets", "Soft tissue, or the file’s first", "win.preset(1)", { "1", "KP_1" } },
  { "Window presets", "Lung, or the file’s second", "win.preset(2)", { "2", "KP_2" } },
  { "Window presets", "Bone, or the file’s third", "win.preset(3)", { "3", "KP_3" } },
  { "Window presets", "Brain, or the file’s fourth", "win.preset(4)", { "4", "KP_4" } },
  { "Window presets", "Liver, or the file’s fifth", "win.preset(5)", { "5", "KP_5" } },
  { "Window presets", "Your first", "win.preset(6)", { "6", "KP_6" } },
  { "Window presets", "Your second", "win.preset(7)", { "7", "KP_7" } },
  { "Window presets", "Your third", "win.preset(8)", { "8", "KP_8" } },
  { "Window presets", "Your fourth", "win.preset(9)", { "9", "KP_9" } },

  { "New series", "Coronal view", "win.plane::coronal", { "<Shift>c" } },
  { "New series", "Sagittal view", "win.plane::sagittal", { "<Shift>s" } },
  { "New series", "Axial view", "win.plane::axial", { "<Shift>a" } },
  { "New series", "Convert to grey", "win.grey", { "g" } },

  { "Export", "Slice", "win.export-slice", { "<Control><Shift>e" } },
  { "Export", "Series", "win.export-series", { "<Control><Shift>r" } },
  { "Export", "Magnified region", "win.export-magnified", { "<Control><Shift>m" } },
  { "Export", "Convergence", "win.export-convergence", { "<Control><Shift>a" } },
  { "Export", "View", "win.export-view", { "<Control><Shift>v" } },

  { "Window", "Presentation", "win.present", { "<Shift>F11" } },
  { "Window", "Keyboard shortcuts", "win.show-help-overlay", { "<Control>question" } },
  { 0 },
};

static GtkWidget *
add_child (GtkWidget *parent, GType type, const char *title)
{
  GtkWidget *child = g_object_new (type, "title", title, "visible", TRUE, NULL);

  gtk_container_add (GTK_CONTAINER (parent), child);
  return child;
}

/* Adds the commands of `table`, each to the group of its name. */
static void
add_commands (GtkWidget *section, GHashTable *groups, const FscCommand *table)
{
  for (const FscCommand *command = table; command->action; command++)
    {
      GtkWidget *group = g_hash_table_lookup (groups, command->group);

      if (!group)
        {
          group = add_child (section, GTK_TYPE_SHORTCUTS_GROUP, command->group);
          g_hash_table_insert (groups, (gpointer)command->group, group);
        }
      g_object_set (add_child (group, GTK_TYPE_SHORTCUTS_SHORTCUT, command->title), "accelerator",
                    command->accelerators[0], NULL);
    }
}

GtkShortcutsWindow *
fsc_shortcuts_window_new (void)
{
  GtkShortcutsWindow *window = g_object_new (GTK_TYPE_SHORTCUTS_WINDOW, "modal", TRUE, NULL);
  GtkWidget *section = g_object_new (GTK_TYPE_SHORTCUTS_SECTION, "visible", TRUE, "max-height",
                                     LINES_A_COLUMN, NULL);
  g_autoptr (GHashTable) groups = g_hash_table_new (g_str_hash, g_str_equal);

  gtk_style_context_add_class (gtk_widget_get_style_context (GTK_WIDGET (window)), "fractoscope");
  add_commands (section, groups, fsc_window_commands);
  add_commands (section, groups, fsc_tool_commands);
  /* A section sorts its groups into pages when this is set, and needs them full by then. */
  g_object_set (section, "view-name", "all", NULL);
  gtk_container_add (GTK_CONTAINER (window), section);
  return window;
}
