/* Memory for a large frame is new from the kernel each time, and takes longer to fault in, a small
 * page at a time, than to fill. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Asks for huge pages under a new block, if it is large. Returns `memory`, which may be NULL. */
gpointer fsc_pages_prefer_huge (gpointer memory, gsize size);

G_END_DECLS
