#include "ui/study/preferences.h"

#include "ui/resources.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>
#include <glib/gstdio.h>

#define SCHEMAS "gschemas.compiled"

/* GIO reads schemas only from a folder. It maps the file, which can then go. */
static GSettingsSchemaSource *
load_schemas (GError **error)
{
  g_autofree char *folder = g_dir_make_tmp ("fractoscope-XXXXXX", error);

  if (!folder)
    return NULL;

  g_autofree char *path = g_build_filename (folder, SCHEMAS, NULL);
  g_autoptr (GBytes) bytes
      = g_resources_lookup_data (FSC_RESOURCE_ROOT "/" SCHEMAS, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  GSettingsSchemaSource *source = NULL;

  if (g_file_set_contents (path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error))
    source = g_settings_schema_source_new_from_directory (folder, NULL, TRUE, error);
  g_remove (path);
  g_rmdir (folder);
  return source;
}

/* Release 1 kept its settings in the desktop's database, which can be read without D-Bus. */
static void
import_from_desktop (GSettings *settings, GSettingsSchema *schema)
{
  g_autoptr (GSettings) desktop = g_settings_new_full (schema, NULL, NULL);
  g_auto (GStrv) keys = g_settings_schema_list_keys (schema);

  for (char **key = keys; *key; key++)
    {
      g_autoptr (GVariant) value = g_settings_get_user_value (desktop, *key);

      if (value)
        g_settings_set_value (settings, *key, value);
    }
}

GSettings *
fsc_preferences_open (GError **error)
{
  g_autoptr (GSettingsSchemaSource) source = load_schemas (error);

  if (!source)
    return NULL;

  g_autoptr (GSettingsSchema) schema = g_settings_schema_source_lookup (source, FSC_APP_ID, FALSE);

  if (g_getenv ("GSETTINGS_BACKEND"))
    return g_settings_new_full (schema, NULL, NULL);

  g_autofree char *path
      = g_build_filename (g_get_user_config_dir (), "fractoscope", "settings.ini", NULL);
  gboolean is_new = !g_file_test (path, G_FILE_TEST_EXISTS);
  GSettingsBackend *backend
      = g_keyfile_settings_backend_new (path, g_settings_schema_get_path (schema), "settings");
  GSettings *settings = g_settings_new_full (schema, backend, NULL);

  g_object_unref (backend);
  if (is_new)
    import_from_desktop (settings, schema);
  return settings;
}
