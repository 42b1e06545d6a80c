/* The program's settings. They lie in fractoscope/settings.ini under the user's configuration
 * folder, which needs no D-Bus; or, where GSETTINGS_BACKEND is set, in that back end. */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Their schema comes from the program's own resources, so that it runs wherever it lies and never
 * meets the schema of another version. */
GSettings *fsc_preferences_open (GError **error);

G_END_DECLS
