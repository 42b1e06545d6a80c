/* How one object keeps up with another. */
#pragma once

#include <glib-object.h>

/* Calls `handler (follower, the signal's arguments...)` for as long as both objects live. */
#define fsc_follow(object, signal, handler, follower)                                              \
  g_signal_connect_object (object, signal, G_CALLBACK (handler), follower, G_CONNECT_SWAPPED)
