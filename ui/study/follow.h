/* How one object keeps up with another. */
#pragma once

#include <glib-object.h>

/* Calls `handler (follower, the signal's arguments...)` for as long as both objects live. */
#define fsc_follow(object, signal, handler, follower)                                              \
  g_signal_connect_object (object, signal, G_CALLBACK (handler), follower, G_CONNECT_SWAPPED)

/* Gives `type` a signal for each word of `names`, with one argument, or none for G_TYPE_NONE. */
static inline void
fsc_signals_new (GType type, const char *names, GType argument)
{
  g_auto (GStrv) words = g_strsplit (names, " ", -1);

  for (char **name = words; *name; name++)
    g_signal_new (*name, type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                  argument != G_TYPE_NONE, argument);
}
