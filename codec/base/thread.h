/* Threads that can still run a signal's handler when their stack has overflowed. GLib overflows it
 * when it has no memory to say that it has no memory. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define FSC_SIGNAL_STACK_BYTES (64 << 10)

/* NULL where threads are short. */
GThread *fsc_thread_try_new (const char *name, GThreadFunc func, gpointer data);

G_END_DECLS
