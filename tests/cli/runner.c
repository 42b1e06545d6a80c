#include "tests/cli/runner.h"

#include "codec/io/export.h"
#include "codec/io/open.h"
#include "tests/support/support.h"

#include <sys/wait.h>

/* Gives what it printed: the result after success, and else the message. */
static const char *G_GNUC_PRINTF (2, 0) spawn (int expected, const char *format, va_list arguments)
{
  g_autofree char *words = g_strdup_vprintf (format, arguments);
  g_autofree char *program = g_shell_quote (g_getenv ("FSC_TEST_CLI"));
  g_autofree char *line = g_strjoin (" ", program, words, "--json", NULL);
  g_auto (GStrv) argv = NULL;
  char *out, *message;
  int status;

  g_assert_true (g_shell_parse_argv (line, NULL, &argv, NULL));
  g_assert_true (g_spawn_sync (fsc_test_get_folder (), argv, NULL, G_SPAWN_DEFAULT, NULL, NULL,
                               &out, &message, &status, NULL));
  g_test_queue_free (out);
  g_test_queue_free (message);
  if (!WIFEXITED (status) || WEXITSTATUS (status) != expected || (expected != 0) != (*message != 0))
    g_error ("%s: wait status %d. %s", words, status, message);
  return expected ? message : out;
}

JsonObject *
fsc_cli_run (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  JsonNode *root = json_from_string (spawn (0, format, arguments), NULL);
  va_end (arguments);

  g_assert_nonnull (root);
  g_test_queue_destroy ((GDestroyNotify)json_node_unref, root);
  return json_node_get_object (root);
}

const char *
fsc_cli_fail (int status, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  const char *message = spawn (status, format, arguments);
  va_end (arguments);
  return message;
}

void
fsc_cli_write_phantoms (const char *name, int side, int n_frames)
{
  const char *path = fsc_test_get_path (name);
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (FscSeries) series
      = fsc_test_phantom_series (fsc_shape_make (side, side, 1, 12, FALSE), n_frames, NULL);

  g_mkdir_with_parents (folder, 0700);
  g_assert_true (fsc_export_series (series, path, FSC_OVERWRITE_ALLOWED, NULL, NULL));
}

FscImage *
fsc_cli_read (const char *name)
{
  g_autoptr (GError) error = NULL;
  FscImage *image = fsc_open_image (fsc_test_get_path (name), 0, &error);

  g_assert_no_error (error);
  g_test_queue_destroy ((GDestroyNotify)fsc_image_unref, image);
  return image;
}
