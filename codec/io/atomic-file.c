#define _GNU_SOURCE /* renameat2 */

#include "codec/io/atomic-file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

#define DRAFT_PREFIX ".fractoscope-"
#define DRAFT_SUFFIX ".part"

struct FscAtomicFile
{
  char *path;   /* as the caller gave it, for messages */
  char *target; /* the same, past any symbolic link */
  char *draft;  /* NULL once committed */
  FscOverwrite overwrite;
  gboolean is_folder;
  GFileIOStream *stream; /* NULL for a folder */
};

static gboolean
fail_because (GError **error, GIOErrorEnum code, const char *path, const char *cause)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, G_IO_ERROR, code, "Cannot write %s: %s", name, cause);
  return FALSE;
}

static gboolean
fail_with_errno (GError **error, const char *path, int number)
{
  if (number == EEXIST || number == ENOTEMPTY)
    return fail_because (error, G_IO_ERROR_EXISTS, path, "it already exists");
  return fail_because (error, g_io_error_from_errno (number), path, g_strerror (number));
}

static char *
find_target (const char *path)
{
  char *resolved = realpath (path, NULL);

  return resolved ? resolved : g_canonicalize_filename (path, NULL);
}

static gboolean
is_empty_folder (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

  return folder && !g_dir_read_name (folder);
}

static gboolean
is_among (const GStatBuf *file, const char *const *paths)
{
  for (; paths && *paths; paths++)
    {
      GStatBuf other;

      if (g_stat (*paths, &other) == 0 && other.st_dev == file->st_dev
          && other.st_ino == file->st_ino)
        return TRUE;
    }
  return FALSE;
}

gboolean
fsc_output_check (const char *path, FscOverwrite overwrite, const char *const *inputs,
                  GError **error)
{
  g_autofree char *target = find_target (path);
  g_autofree char *parent = g_path_get_dirname (target);
  GStatBuf status;

  if (g_stat (path, &status) == 0)
    {
      if (is_among (&status, inputs))
        return fail_because (error, G_IO_ERROR_INVALID_ARGUMENT, path,
                             "it is an input, and an input is never overwritten");
      if (!S_ISREG (status.st_mode) && !S_ISDIR (status.st_mode))
        return fail_because (error, G_IO_ERROR_NOT_REGULAR_FILE, path, "it is not a regular file");
      if (overwrite == FSC_OVERWRITE_NEVER && !is_empty_folder (path))
        return fail_with_errno (error, path, EEXIST);
      if (S_ISDIR (status.st_mode))
        return g_access (target, W_OK) == 0 || fail_with_errno (error, path, errno);
    }
  return g_access (parent, W_OK) == 0 || fail_with_errno (error, path, errno);
}

static FscAtomicFile *
atomic_file_new (const char *path, FscOverwrite overwrite, gboolean is_folder, GError **error)
{
  if (g_file_test (path, G_FILE_TEST_EXISTS) && g_file_test (path, G_FILE_TEST_IS_DIR) != is_folder)
    {
      fail_with_errno (error, path, is_folder ? ENOTDIR : EISDIR);
      return NULL;
    }
  if (!fsc_output_check (path, overwrite, NULL, error))
    return NULL;

  FscAtomicFile *file = g_new0 (FscAtomicFile, 1);

  file->path = g_strdup (path);
  file->target = find_target (path);
  file->overwrite = overwrite;
  file->is_folder = is_folder;
  return file;
}

/* The draft of a folder that exists lies inside it, which may be a mount or the only place that the
 * user may write to. */
static char *
make_draft_template (const FscAtomicFile *file)
{
  g_autofree char *parent = g_path_get_dirname (file->target);
  gboolean inside = g_file_test (file->target, G_FILE_TEST_IS_DIR);

  return g_build_filename (inside ? file->target : parent, DRAFT_PREFIX "XXXXXX" DRAFT_SUFFIX,
                           NULL);
}

FscAtomicFile *
fsc_atomic_file_new (const char *path, FscOverwrite overwrite, GError **error)
{
  g_autoptr (FscAtomicFile) file = atomic_file_new (path, overwrite, FALSE, error);

  if (!file)
    return NULL;

  g_autofree char *draft = make_draft_template (file);
  GStatBuf old;

  /* A file that is replaced does not become readable to more people than it was. */
  int mode = g_stat (file->target, &old) == 0 ? (int)(old.st_mode & 0777) | 0600 : 0666;
  int descriptor = g_mkstemp_full (draft, O_RDWR | O_CLOEXEC, mode);

  if (descriptor < 0)
    {
      fail_with_errno (error, path, errno);
      return NULL;
    }
  close (descriptor);
  file->draft = g_steal_pointer (&draft);

  g_autoptr (GFile) location = g_vfs_get_file_for_path (g_vfs_get_local (), file->draft);

  file->stream = g_file_open_readwrite (location, NULL, error);
  return file->stream ? g_steal_pointer (&file) : NULL;
}

FscAtomicFile *
fsc_atomic_file_new_folder (const char *path, FscOverwrite overwrite, GError **error)
{
  g_autoptr (FscAtomicFile) file = atomic_file_new (path, overwrite, TRUE, error);

  if (!file)
    return NULL;

  g_autofree char *draft = make_draft_template (file);

  if (!g_mkdtemp_full (draft, 0777))
    {
      fail_with_errno (error, path, errno);
      return NULL;
    }
  file->draft = g_steal_pointer (&draft);
  return g_steal_pointer (&file);
}

FscAtomicFile *
fsc_atomic_file_new_in (const FscAtomicFile *folder, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (folder->draft, name, NULL);
  FscAtomicFile *file = fsc_atomic_file_new (path, FSC_OVERWRITE_NEVER, error);

  if (file)
    {
      g_free (file->path);
      file->path = g_build_filename (folder->path, name, NULL);
    }
  return file;
}

gboolean
fsc_atomic_file_is_draft (const char *name)
{
  return g_str_has_prefix (name, DRAFT_PREFIX) && g_str_has_suffix (name, DRAFT_SUFFIX);
}

const char *
fsc_atomic_file_get_draft_path (const FscAtomicFile *file)
{
  return file->draft;
}

GOutputStream *
fsc_atomic_file_get_stream (FscAtomicFile *file)
{
  return g_io_stream_get_output_stream (G_IO_STREAM (file->stream));
}

gboolean
fsc_atomic_file_write (FscAtomicFile *file, const void *data, gsize size, GError **error)
{
  g_autoptr (GError) cause = NULL;

  return size == 0
         || g_output_stream_write_all (fsc_atomic_file_get_stream (file), data, size, NULL, NULL,
                                       &cause)
         || fail_because (error, cause->code, file->path, cause->message);
}

gboolean
fsc_atomic_file_fail (const FscAtomicFile *file, int errno_value, GError **error)
{
  return fail_with_errno (error, file->path, errno_value ? errno_value : EIO);
}

/* This and the next two return 0 or an errno. */
static int
flush_to_disk (const char *path)
{
  int descriptor = g_open (path, O_RDONLY | O_CLOEXEC, 0);

  if (descriptor < 0)
    return errno;

  int result = fsync (descriptor) == 0 || errno == EINVAL ? 0 : errno;

  close (descriptor);
  return result;
}

static int
move (const char *from, const char *to, FscOverwrite overwrite)
{
  if (overwrite == FSC_OVERWRITE_NEVER)
    {
      if (renameat2 (AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return 0;
      /* NFS, among others, cannot look and rename in one step. */
      if (errno != EINVAL && errno != ENOSYS)
        return errno;
      if (g_file_test (to, G_FILE_TEST_EXISTS))
        return EEXIST;
    }
  return g_rename (from, to) == 0 ? 0 : errno;
}

static int
commit_folder (const FscAtomicFile *file)
{
  g_autoptr (GDir) folder = g_dir_open (file->draft, 0, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  int result = folder ? 0 : EIO;

  for (const char *name; result == 0 && (name = g_dir_read_name (folder));)
    g_ptr_array_add (names, g_strdup (name));
  if (result == 0 && !g_file_test (file->target, G_FILE_TEST_IS_DIR))
    return move (file->draft, file->target, FSC_OVERWRITE_NEVER);
  for (guint i = 0; result == 0 && i < names->len; i++)
    {
      g_autofree char *from = g_build_filename (file->draft, names->pdata[i], NULL);
      g_autofree char *to = g_build_filename (file->target, names->pdata[i], NULL);

      result = move (from, to, file->overwrite);
    }
  return result == 0 && g_rmdir (file->draft) != 0 ? errno : result;
}

gboolean
fsc_atomic_file_commit (FscAtomicFile *file, GError **error)
{
  g_autoptr (GError) cause = NULL;

  g_return_val_if_fail (file->draft, FALSE);

  if (file->stream && !g_io_stream_close (G_IO_STREAM (file->stream), NULL, &cause))
    return fail_because (error, cause->code, file->path, cause->message);

  int result = file->is_folder ? commit_folder (file) : flush_to_disk (file->draft);

  if (result == 0 && !file->is_folder)
    result = move (file->draft, file->target, file->overwrite);
  if (result != 0)
    return fail_with_errno (error, file->path, result);
  g_clear_pointer (&file->draft, g_free);
  return TRUE;
}

static void
remove_draft (const char *draft)
{
  g_autoptr (GDir) folder = g_dir_open (draft, 0, NULL);

  for (const char *name; folder && (name = g_dir_read_name (folder));)
    {
      g_autofree char *path = g_build_filename (draft, name, NULL);

      g_remove (path);
    }
  g_remove (draft);
}

void
fsc_atomic_file_free (FscAtomicFile *file)
{
  g_clear_object (&file->stream);
  if (file->draft)
    remove_draft (file->draft);
  g_free (file->path);
  g_free (file->target);
  g_free (file->draft);
  g_free (file);
}

gboolean
fsc_atomic_file_save (const char *path, const void *data, gsize size, FscOverwrite overwrite,
                      GError **error)
{
  g_autoptr (FscAtomicFile) file = fsc_atomic_file_new (path, overwrite, error);

  return file && fsc_atomic_file_write (file, data, size, error)
         && fsc_atomic_file_commit (file, error);
}
