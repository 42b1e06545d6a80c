/* The end of a process that has no memory left at all. */
#include "app/cli/memory.h"
#include "codec/base/thread.h"

#include <stdlib.h>
#include <sys/resource.h>

static gpointer *volatile hoard;

static gpointer
print_without_memory (gpointer data)
{
  setrlimit (RLIMIT_AS, &(struct rlimit){ 0, 0 });
  for (gsize size = 4096; size >= sizeof *hoard; size -= sizeof *hoard)
    for (gpointer *block = malloc (size); block; block = malloc (size))
      {
        *block = hoard;
        hoard = block;
      }
  return g_strdup_printf ("%p", data);
}

static void
test_message_cannot_be_formatted (gconstpointer on_a_thread)
{
#ifdef __SANITIZE_ADDRESS__
  g_test_skip ("A sanitizer needs memory of its own");
  return;
#endif
  if (g_test_subprocess ())
    {
      fsc_memory_watch ();
      g_free (on_a_thread ? g_thread_join (fsc_thread_try_new ("test", print_without_memory, NULL))
                          : print_without_memory (NULL));
      return;
    }
  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr ("*Out of memory*");
}

static void
test_other_crash_is_not_blamed_on_memory (void)
{
  if (g_test_subprocess ())
    {
      fsc_memory_watch ();
      raise (SIGSEGV);
      return;
    }
  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr_unmatched ("*Out of memory*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/memory/main-thread-says-so", NULL, test_message_cannot_be_formatted);
  g_test_add_data_func ("/memory/another-thread-says-so", GINT_TO_POINTER (TRUE),
                        test_message_cannot_be_formatted);
  g_test_add_func ("/memory/other-crash-is-not-blamed", test_other_crash_is_not_blamed_on_memory);
  return g_test_run ();
}
