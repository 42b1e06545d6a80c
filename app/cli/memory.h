/* Large allocations fail with a GError. Where a small one fails, inside GLib or a format's library,
 * the process would abort; this makes it remove its temporary files, say why, and end with
 * status 1. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

void fsc_memory_watch (void);

G_END_DECLS
