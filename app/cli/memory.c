#include "app/cli/memory.h"

#include "codec/base/thread.h"
#include "codec/io/atomic-file.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

/* A process that cannot have this much more is out of memory. */
#define PROBE_BYTES (16 << 20)

/* By signal; a sanitizer has handlers of its own. */
static struct sigaction replaced[NSIG];

/* Allocates nothing. Of several threads the first ends the process. */
static void
give_up (void)
{
  static const char message[] = "fractoscope-cli: Out of memory. Nothing was left half written.\n";
  static int ending;

  while (g_atomic_int_add (&ending, 1) > 0)
    pause ();
  fsc_atomic_file_remove_temporaries ();
  G_GNUC_UNUSED gssize written = write (STDERR_FILENO, message, sizeof message - 1);
  _exit (EXIT_FAILURE);
}

/* A thread that cannot be created has found no room for its stack. */
static void
on_fatal_message (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  if (level & G_LOG_LEVEL_ERROR
      && (!message || strstr (message, "failed to allocate")
          || strstr (message, "creating thread")))
    give_up ();
  g_log_default_handler (domain, level, message, data);
}

/* C++ aborts on std::bad_alloc. GLib, with no memory for its message, aborts or overflows the
 * stack. */
static void
on_crash (int number)
{
  if (errno == ENOMEM
      || mmap (NULL, PROBE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
             == MAP_FAILED)
    give_up ();
  sigaction (number, &replaced[number], NULL);
  raise (number);
}

void
fsc_memory_watch (void)
{
  static const int numbers[] = { SIGABRT, SIGTRAP, SIGSEGV };
  static char stack[FSC_SIGNAL_STACK_BYTES];
  struct sigaction action = { .sa_handler = on_crash, .sa_flags = SA_ONSTACK };

  g_log_set_default_handler (on_fatal_message, NULL);
  sigaltstack (&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    sigaction (numbers[i], &action, &replaced[numbers[i]]);
}
