/* Ctrl+C, SIGTERM and SIGHUP cancel the work, so that half-written files are removed. The process
 * then ends by the signal, as a shell expects. */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Call it before any thread starts. The cancellable is lent for the life of the process. */
GCancellable *fsc_interrupt_watch (void);

/* Ends the process by the signal, if one came. */
void fsc_interrupt_obey (void);

G_END_DECLS
