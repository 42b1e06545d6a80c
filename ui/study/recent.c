#include "ui/study/recent.h"

#define KEY "recent-files"
#define MOST_RECENT 8

void
fsc_recent_add (GSettings *settings, const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  const char *paths[MOST_RECENT + 1] = { absolute };
  g_auto (GStrv) earlier = NULL;
  int count = 1;

  g_settings_get (settings, KEY, "^aay", &earlier);
  for (char **other = earlier; *other && count < MOST_RECENT; other++)
    if (!g_str_equal (*other, absolute))
      paths[count++] = *other;
  g_settings_set (settings, KEY, "^aay", paths);
}

void
fsc_recent_fill_menu (GSettings *settings, GMenu *menu, const char *action)
{
  g_auto (GStrv) paths = NULL;

  g_settings_get (settings, KEY, "^aay", &paths);
  g_menu_remove_all (menu);
  for (char **path = paths; *path; path++)
    {
      g_autofree char *name = g_filename_display_basename (*path);
      g_autoptr (GString) label = g_string_new (name);

      /* A single underscore would mark a mnemonic. */
      g_string_replace (label, "_", "__", 0);

      g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);

      g_menu_item_set_action_and_target_value (item, action, g_variant_new_bytestring (*path));
      g_menu_append_item (menu, item);
    }
}
