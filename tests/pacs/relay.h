/* A faulty link on loopback, in front of a server that the test has started. */
#pragma once

#include <gio/gio.h>

typedef enum
{
  FSC_RELAY_PASS,
  FSC_RELAY_DROP,
  FSC_RELAY_STALL,
} FscRelayFault;

/* What happens to the bytes from the server, in each connection. */
typedef struct
{
  FscRelayFault fault;
  gsize after_bytes;
  const char *find, *replace; /* both of `length` bytes */
  gsize length;
  GCancellable *cancels; /* at the fault; or NULL */
} FscRelayPlan;

/* Gives its port. It runs until the test ends. */
int fsc_relay_start (int server_port, FscRelayPlan plan);
