#include "app/cli/interrupt.h"

#include "codec/io/atomic-file.h"

#include <signal.h>

/* How long work has to notice that it is cancelled. */
#define GRACE_US (2L * G_USEC_PER_SEC)

static sigset_t watched;
static int caught;

void
fsc_interrupt_obey (void)
{
  int number = g_atomic_int_get (&caught);

  if (number)
    {
      pthread_sigmask (SIG_UNBLOCK, &watched, NULL);
      raise (number);
    }
}

static gpointer
wait_for_signal (gpointer cancellable)
{
  int number;

  sigwait (&watched, &number);
  g_atomic_int_set (&caught, number);
  g_cancellable_cancel (cancellable);
  g_usleep (GRACE_US);
  fsc_atomic_file_remove_temporaries ();
  fsc_interrupt_obey ();
  return NULL;
}

GCancellable *
fsc_interrupt_watch (void)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
  GCancellable *cancellable = g_cancellable_new ();

  sigemptyset (&watched);
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      struct sigaction action;

      /* nohup has made us deaf to a signal on purpose. */
      if (sigaction (numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaddset (&watched, numbers[i]);
    }
  pthread_sigmask (SIG_BLOCK, &watched, NULL);
  g_thread_unref (g_thread_new ("interrupt", wait_for_signal, cancellable));

  /* A file that outgrows its limit is then a failed write, like any other full disk. */
  signal (SIGXFSZ, SIG_IGN);
  return cancellable;
}
