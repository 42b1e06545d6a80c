#include "ui/study/preferences.h"

static void
assert_mode (GSettings *settings, const char *expected)
{
  g_autofree char *mode = g_settings_get_string (settings, "encode-mode");

  g_assert_cmpstr (mode, ==, expected);
}

/* GIO keeps its first default back end, so the one in memory stands in for the desktop's. */
static void
test_old_settings_move_once_and_persist (void)
{
  g_setenv ("GSETTINGS_BACKEND", "memory", TRUE);

  g_autoptr (GSettings) desktop = fsc_preferences_open (NULL);

  assert_mode (desktop, "recommended");
  g_settings_set_string (desktop, "encode-mode", "detail");
  g_settings_set_value (desktop, "window-presets",
                        g_variant_new_parsed ("[('Mine', 50.0, 350.0)]"));
  g_unsetenv ("GSETTINGS_BACKEND");

  g_autoptr (GSettings) first = fsc_preferences_open (NULL);

  assert_mode (first, "detail");
  g_settings_set_string (first, "encode-mode", "bounded");

  g_autoptr (GSettings) second = fsc_preferences_open (NULL);
  g_autoptr (GVariant) presets = g_settings_get_value (second, "window-presets");

  assert_mode (second, "bounded");
  assert_mode (desktop, "detail");
  g_assert_cmpuint (g_variant_n_children (presets), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/preferences/old-settings-move-once-and-persist",
                   test_old_settings_move_once_and_persist);
  return g_test_run ();
}
