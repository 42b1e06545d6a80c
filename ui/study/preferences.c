#include "ui/study/preferences.h"

#include "ui/resources.h"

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

GSettings *
fsc_preferences_open (GError **error)
{
  g_autoptr (GSettingsSchemaSource) source = load_schemas (error);

  if (!source)
    return NULL;

  g_autoptr (GSettingsSchema) schema = g_settings_schema_source_lookup (source, FSC_APP_ID, FALSE);

  return g_settings_new_full (schema, NULL, NULL);
}
