#define _GNU_SOURCE /* renameat2, getdents64 */

#include "codec/io/atomic-file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".fractoscope-"
#define TEMPORARY_SUFFIX ".part"
#define REMOVAL_ROUNDS 3

#define DICOM_PREAMBLE_BYTES 128

struct FscAtomicFile
{
  char *path;      /* as the caller gave it, for messages */
  char *target;    /* the same, past any symbolic link */
  char *temporary; /* NULL once committed */
  FscOverwrite overwrite;
  gboolean is_folder, in_temporary_folder;
  GFileIOStream *stream; /* NULL for a folder */
  GList link;            /* in `temporaries`, while there is one */
};

/* Those of the whole process, which may have to end at any moment. */
static GQueue temporaries;
static GMutex temporaries_mutex;

static void
take_temporary (FscAtomicFile *file, char *temporary)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&temporaries_mutex);

  file->temporary = temporary;
  file->link.data = temporary;
  g_queue_push_tail_link (&temporaries, &file->link);
}

static void
forget_temporary (FscAtomicFile *file)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&temporaries_mutex);

  g_queue_unlink (&temporaries, &file->link);
  g_clear_pointer (&file->temporary, g_free);
}

/* Allocates nothing, and follows no link. */
static void
remove_tree (int parent, const char *name)
{
  int folder = openat (parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  _Alignas(struct dirent64) char entries[1024];

  for (gssize size; folder >= 0 && (size = getdents64 (folder, entries, sizeof entries)) > 0;)
    for (gssize at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen)
      {
        const char *entry = entries + at + offsetof (struct dirent64, d_name);

        if (strcmp (entry, ".") != 0 && strcmp (entry, "..") != 0)
          remove_tree (folder, entry);
      }
  if (folder >= 0)
    close (folder);
  unlinkat (parent, name, folder >= 0 ? AT_REMOVEDIR : 0);
}

/* The lock is kept, so that no temporary file can be added or committed. Other threads may still be
 * filling a folder, which is why that is tried more than once. */
void
fsc_atomic_file_remove_temporaries (void)
{
  g_mutex_lock (&temporaries_mutex);
  for (int round = 0; round < REMOVAL_ROUNDS; round++)
    for (const GList *link = temporaries.head; link; link = link->next)
      remove_tree (AT_FDCWD, link->data);
}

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
fsc_paths_are_one_file (const char *path, const char *other)
{
  GStatBuf status;

  return g_stat (path, &status) == 0 && is_among (&status, (const char *[]){ other, NULL });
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

/* The temporary folder for one that exists lies inside it, which may be a mount or the only place
 * that the user may write to. */
static char *
make_temporary_template (const FscAtomicFile *file)
{
  g_autofree char *parent = g_path_get_dirname (file->target);
  gboolean inside = g_file_test (file->target, G_FILE_TEST_IS_DIR);

  return g_build_filename (inside ? file->target : parent,
                           TEMPORARY_PREFIX "XXXXXX" TEMPORARY_SUFFIX, NULL);
}

FscAtomicFile *
fsc_atomic_file_new (const char *path, FscOverwrite overwrite, GError **error)
{
  g_autoptr (FscAtomicFile) file = atomic_file_new (path, overwrite, FALSE, error);

  if (!file)
    return NULL;

  g_autofree char *temporary = make_temporary_template (file);
  GStatBuf old;

  /* A file that is replaced does not become readable to more people than it was. */
  int mode = g_stat (file->target, &old) == 0 ? (int)(old.st_mode & 0777) | 0600 : 0666;
  int descriptor = g_mkstemp_full (temporary, O_RDWR | O_CLOEXEC, mode);

  if (descriptor < 0)
    {
      fail_with_errno (error, path, errno);
      return NULL;
    }
  close (descriptor);
  take_temporary (file, g_steal_pointer (&temporary));

  g_autoptr (GFile) location = g_vfs_get_file_for_path (g_vfs_get_local (), file->temporary);

  file->stream = g_file_open_readwrite (location, NULL, error);
  return file->stream ? g_steal_pointer (&file) : NULL;
}

FscAtomicFile *
fsc_atomic_file_new_folder (const char *path, FscOverwrite overwrite, GError **error)
{
  g_autoptr (FscAtomicFile) file = atomic_file_new (path, overwrite, TRUE, error);

  if (!file)
    return NULL;

  g_autofree char *temporary = make_temporary_template (file);

  if (!g_mkdtemp_full (temporary, 0777))
    {
      fail_with_errno (error, path, errno);
      return NULL;
    }
  take_temporary (file, g_steal_pointer (&temporary));
  return g_steal_pointer (&file);
}

FscAtomicFile *
fsc_atomic_file_new_in (const FscAtomicFile *folder, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (folder->temporary, name, NULL);
  FscAtomicFile *file = fsc_atomic_file_new (path, FSC_OVERWRITE_NEVER, error);

  if (file)
    {
      g_free (file->path);
      file->path = g_build_filename (folder->path, name, NULL);
      file->in_temporary_folder = TRUE;
    }
  return file;
}

gboolean
fsc_atomic_file_is_temporary (const char *name)
{
  return g_str_has_prefix (name, TEMPORARY_PREFIX) && g_str_has_suffix (name, TEMPORARY_SUFFIX);
}

const char *
fsc_atomic_file_get_temporary_path (const FscAtomicFile *file)
{
  return file->temporary;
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

/* This, `move` and `merge` return 0 or an errno. */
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

/* NULL for what is no folder, or cannot be listed. */
static GPtrArray *
list_names (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  GPtrArray *names = folder ? g_ptr_array_new_with_free_func (g_free) : NULL;

  for (const char *name; folder && (name = g_dir_read_name (folder));)
    g_ptr_array_add (names, g_strdup (name));
  return names;
}

static gboolean
is_real_folder (const char *path)
{
  GStatBuf status;

  return g_lstat (path, &status) == 0 && S_ISDIR (status.st_mode);
}

/* By its ending, or else by the start of a DICOM file, with a preamble or without. */
static gboolean
looks_like_an_image (const char *path)
{
  static const char *const endings[]
      = { ".dcm", ".dicom", ".ima", ".png",  ".tif", ".tiff", ".pgm",
          ".ppm", ".pnm",   ".jpg", ".jpeg", ".bmp", ".nii",  ".nii.gz" };
  g_autofree char *lower = g_ascii_strdown (path, -1);
  char start[DICOM_PREAMBLE_BYTES + 4] = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    if (g_str_has_suffix (lower, endings[i]))
      return TRUE;

  FILE *file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? fopen (path, "rbe") : NULL;
  gboolean whole = file && fread (start, sizeof start, 1, file) == 1;

  if (file)
    fclose (file);
  return whole
         && (memcmp (start + DICOM_PREAMBLE_BYTES, "DICM", 4) == 0
             || memcmp (start, "\x08\0", 2) == 0 || memcmp (start, "\x02\0\0\0UL", 6) == 0);
}

/* The first thing in `used` that is in the way of `temporary`, or an image that would be left among
 * its files; else NULL. */
static char *
find_obstacle (const char *temporary, const char *used)
{
  g_autoptr (GPtrArray) names = list_names (used);
  char *found = NULL;

  for (guint i = 0; names && !found && i < names->len; i++)
    {
      g_autofree char *old = g_build_filename (used, names->pdata[i], NULL);
      g_autofree char *new = g_build_filename (temporary, names->pdata[i], NULL);
      gboolean replaced = g_file_test (new, G_FILE_TEST_EXISTS);

      if (fsc_atomic_file_is_temporary (names->pdata[i]))
        continue;
      if (replaced ? is_real_folder (old) != is_real_folder (new)
                   : !is_real_folder (old) && looks_like_an_image (old))
        found = g_steal_pointer (&old);
      else if (is_real_folder (old))
        found = find_obstacle (new, old);
    }
  return found;
}

static int
merge (const char *from, const char *to, FscOverwrite overwrite)
{
  if (!is_real_folder (from) || !is_real_folder (to))
    return move (from, to, overwrite);

  g_autoptr (GPtrArray) names = list_names (from);
  int result = names ? 0 : EIO;

  for (guint i = 0; result == 0 && i < names->len; i++)
    {
      g_autofree char *member = g_build_filename (from, names->pdata[i], NULL);
      g_autofree char *place = g_build_filename (to, names->pdata[i], NULL);

      result = merge (member, place, overwrite);
    }
  return result == 0 && g_rmdir (from) != 0 ? errno : result;
}

static gboolean
check_used_folder (const FscAtomicFile *file, GError **error)
{
  g_autofree char *obstacle = find_obstacle (file->temporary, file->target);

  if (!obstacle)
    return TRUE;

  g_autofree char *name = g_filename_display_name (obstacle + strlen (file->target) + 1);
  g_autofree char *cause
      = g_strdup_printf ("it holds %s, which would be left among the new files or is in their way. "
                         "Empty the folder, or choose another",
                         name);

  return fail_because (error, G_IO_ERROR_NOT_EMPTY, file->path, cause);
}

gboolean
fsc_atomic_file_commit (FscAtomicFile *file, GError **error)
{
  g_autoptr (GError) cause = NULL;

  g_return_val_if_fail (file->temporary, FALSE);

  if (file->stream && !g_io_stream_close (G_IO_STREAM (file->stream), NULL, &cause))
    return fail_because (error, cause->code, file->path, cause->message);

  if (file->is_folder && !check_used_folder (file, error))
    return FALSE;

  int result = flush_to_disk (file->temporary);

  if (result == 0)
    result = merge (file->temporary, file->target, file->overwrite);
  if (result != 0)
    return fail_with_errno (error, file->path, result);
  forget_temporary (file);

  /* The name, too, must outlive a power cut: the originals may be deleted next. */
  g_autofree char *parent = g_path_get_dirname (file->target);

  if (!file->in_temporary_folder)
    flush_to_disk (parent);
  return TRUE;
}

void
fsc_atomic_file_free (FscAtomicFile *file)
{
  g_clear_object (&file->stream);
  if (file->temporary)
    {
      remove_tree (AT_FDCWD, file->temporary);
      forget_temporary (file);
    }
  g_free (file->path);
  g_free (file->target);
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
