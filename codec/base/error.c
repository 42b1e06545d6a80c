#include "codec/base/error.h"

G_DEFINE_QUARK (fsc_error, fsc_error)

gboolean
fsc_fail (GError **error, FscError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (FSC_ERROR, code, format, arguments));
  va_end (arguments);
  return FALSE;
}

void
fsc_error_name_file (GError **error, const char *path)
{
  g_autofree char *name = path ? g_filename_display_name (path) : NULL;

  if (name)
    g_prefix_error (error, "%s: ", name);
}
