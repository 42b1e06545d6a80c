#include "codec/file/digest.h"

#include "codec/backend/attempt.h"
#include "codec/base/error.h"
#include "codec/base/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <nettle/sha2.h>
#include <unistd.h>

#define BLOCK_BYTES (1 << 16)

struct FscSources
{
  char **paths;
  int count;
  GStatBuf *statuses; /* at the start */
  guint8 *digests;
  GBytes *bytes; /* owns them */
  FscThreadPool *threads;
  GThread *thread;
  GCancellable *cancellable;
  GError *error;
};

gboolean
fsc_fail_with_errno (GError **error, const char *path, int number)
{
  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (number), g_strerror (number));
  fsc_error_name_file (error, path);
  return FALSE;
}

static gboolean
digest_file (int index, gpointer data, GError **error)
{
  FscSources *sources = data;
  int descriptor = g_open (sources->paths[index], O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
  guint8 block[BLOCK_BYTES];
  struct sha256_ctx state;
  gssize count = 0;

  if (descriptor < 0)
    return fsc_fail_with_errno (error, sources->paths[index], errno);
  sha256_init (&state);
  while (!g_cancellable_is_cancelled (sources->cancellable)
         && (count = read (descriptor, block, sizeof block)) > 0)
    sha256_update (&state, count, block);

  int number = errno;

  close (descriptor);
  sha256_digest (&state, FSC_DIGEST_BYTES, sources->digests + (gsize)index * FSC_DIGEST_BYTES);
  return count < 0 ? fsc_fail_with_errno (error, sources->paths[index], number)
                   : !g_cancellable_set_error_if_cancelled (sources->cancellable, error);
}

static gpointer
digest_files (gpointer data)
{
  FscSources *sources = data;

  fsc_attempt_each (sources->threads, sources->count, digest_file, sources, &sources->error);
  return NULL;
}

FscSources *
fsc_sources_start (const char *const *paths, FscThreadPool *threads)
{
  FscSources *sources = g_new0 (FscSources, 1);

  sources->paths = g_strdupv ((char **)paths);
  sources->count = g_strv_length (sources->paths);
  sources->statuses = g_new0 (GStatBuf, sources->count);
  sources->digests = g_malloc_n (sources->count, FSC_DIGEST_BYTES);
  sources->bytes = g_bytes_new_take (sources->digests, (gsize)sources->count * FSC_DIGEST_BYTES);
  sources->threads = threads;
  sources->cancellable = g_cancellable_new ();
  for (int i = 0; i < sources->count; i++)
    g_stat (paths[i], &sources->statuses[i]);
  if (sources->count > 0)
    sources->thread = fsc_thread_try_new ("digests", digest_files, sources);
  if (!sources->thread)
    digest_files (sources);
  return sources;
}

static gboolean
has_changed (const char *path, const GStatBuf *before)
{
  GStatBuf now;

  return g_stat (path, &now) != 0 || now.st_ino != before->st_ino || now.st_size != before->st_size
         || now.st_mtim.tv_sec != before->st_mtim.tv_sec
         || now.st_mtim.tv_nsec != before->st_mtim.tv_nsec;
}

static void
pass_on_cancel (GCancellable *cancelled, gpointer other)
{
  g_cancellable_cancel (other);
}

GBytes *
fsc_sources_finish (FscSources *sources, const FscProgress *progress, GError **error)
{
  GCancellable *cancellable = progress ? progress->cancellable : NULL;
  gulong handler = cancellable ? g_cancellable_connect (cancellable, G_CALLBACK (pass_on_cancel),
                                                        sources->cancellable, NULL)
                               : 0;

  g_clear_pointer (&sources->thread, g_thread_join);
  g_cancellable_disconnect (cancellable, handler);
  for (int i = 0; !sources->error && i < sources->count; i++)
    if (has_changed (sources->paths[i], &sources->statuses[i]))
      {
        fsc_fail (&sources->error, FSC_ERROR_DAMAGED, "The file changed while it was read");
        fsc_error_name_file (&sources->error, sources->paths[i]);
      }
  if (sources->error)
    g_propagate_error (error, g_error_copy (sources->error));
  return sources->error ? NULL : sources->bytes;
}

void
fsc_sources_free (FscSources *sources)
{
  g_cancellable_cancel (sources->cancellable);
  g_clear_pointer (&sources->thread, g_thread_join);
  g_object_unref (sources->cancellable);
  g_clear_error (&sources->error);
  g_bytes_unref (sources->bytes);
  g_strfreev (sources->paths);
  g_free (sources->statuses);
  g_free (sources);
}
