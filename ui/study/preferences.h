/* The program's settings. */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Their schema comes from the program's own resources, so that it runs wherever it lies and never
 * meets the schema of another version. */
GSettings *fsc_preferences_open (GError **error);

G_END_DECLS
