#include "codec/base/thread.h"

#include <signal.h>

typedef struct
{
  GThreadFunc func;
  gpointer data;
} Call;

static gpointer
run (gpointer data)
{
  g_autofree Call *call = data;
  char stack[FSC_SIGNAL_STACK_BYTES];
  stack_t before = { .ss_flags = SS_DISABLE };

  sigaltstack (&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, &before);

  gpointer result = call->func (call->data);

  sigaltstack (&before, NULL);
  return result;
}

GThread *
fsc_thread_try_new (const char *name, GThreadFunc func, gpointer data)
{
  Call *call = g_memdup2 (&(Call){ func, data }, sizeof *call);
  GThread *thread = g_thread_try_new (name, run, call, NULL);

  if (!thread)
    g_free (call);
  return thread;
}
