#include "codec/archive/source-tree.h"

#include "codec/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* A folder that is being listed, and those above it. */
typedef struct Ancestor
{
  const GStatBuf *status;
  const struct Ancestor *parent;
} Ancestor;

typedef struct
{
  GPtrArray *members, *notices;
  GHashTable *names;
} Listing;

gboolean
fsc_file_read_at (const char *path, guint64 offset, void *data, gsize size, GError **error)
{
  int descriptor = g_open (path, O_RDONLY | O_CLOEXEC, 0);
  gssize count = descriptor < 0 ? -1 : 1;
  gsize done = 0;

  while (done < size && count > 0
         && (count = pread (descriptor, (guint8 *)data + done, size - done, offset + done)) > 0)
    done += count;

  int number = errno;

  if (descriptor >= 0)
    close (descriptor);
  if (count < 0)
    return fsc_fail_with_errno (error, path, number);
  if (done == size)
    return TRUE;
  fsc_fail (error, FSC_ERROR_DAMAGED, "The file changed while it was read");
  fsc_error_name_file (error, path);
  return FALSE;
}

static gboolean
refuse (const char *path, const char *why, GError **error)
{
  fsc_fail (error, FSC_ERROR_REQUEST, "%s", why);
  fsc_error_name_file (error, path);
  return FALSE;
}

static void
add_member (Listing *listing, const char *path, const char *name, const GStatBuf *status)
{
  FscMember *member = fsc_member_new (
      S_ISDIR (status->st_mode) ? FSC_MEMBER_FOLDER : FSC_MEMBER_FILE, g_strdup (name));
  g_autofree char *shown = g_filename_display_name (path);

  member->path = g_strdup (path);
  member->size = member->kind == FSC_MEMBER_FOLDER ? 0 : status->st_size;
  member->mode = status->st_mode;
  member->modified_s = status->st_mtime;
  g_ptr_array_add (listing->members, member);
  g_hash_table_add (listing->names, member->name);
  if (listing->notices && g_file_test (path, G_FILE_TEST_IS_SYMLINK))
    g_ptr_array_add (
        listing->notices,
        g_strdup_printf ("%s is a link; what it leads to is kept under its name.", shown));
}

/* `name` is empty for a lone folder, which is no member itself. */
static gboolean
list (Listing *listing, const char *path, const char *name, const Ancestor *parent, GError **error)
{
  GStatBuf status;

  if (g_hash_table_contains (listing->names, name))
    return TRUE;
  if (g_stat (path, &status) != 0)
    return fsc_fail_with_errno (error, path, errno);
  if (!S_ISDIR (status.st_mode) && !S_ISREG (status.st_mode))
    return refuse (path, "It is neither a file nor a folder, and cannot be kept", error);
  for (const Ancestor *above = parent; above; above = above->parent)
    if (above->status->st_dev == status.st_dev && above->status->st_ino == status.st_ino)
      return refuse (path, "It is a link to a folder above it, and cannot be kept", error);
  if (*name)
    add_member (listing, path, name, &status);
  if (!S_ISDIR (status.st_mode))
    return TRUE;

  g_autoptr (GDir) folder = g_dir_open (path, 0, error);

  if (!folder)
    return FALSE;
  errno = 0;
  for (const char *entry; (entry = g_dir_read_name (folder)); errno = 0)
    {
      g_autofree char *entry_path = g_build_filename (path, entry, NULL);
      g_autofree char *entry_name = g_build_filename (name, entry, NULL);

      if (!list (listing, entry_path, entry_name, &(Ancestor){ &status, parent }, error))
        return FALSE;
    }
  return errno == 0 || fsc_fail_with_errno (error, path, errno);
}

static GFile *
find_root (const char *const *paths)
{
  GFile *root = g_vfs_get_file_for_path (g_vfs_get_local (), paths[0]);

  for (int i = 0; paths[i] && (paths[1] || !g_file_test (paths[0], G_FILE_TEST_IS_DIR)); i++)
    {
      g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), paths[i]);

      while (!g_file_has_prefix (file, root) && g_file_has_parent (root, NULL))
        {
          g_autoptr (GFile) below = root;

          root = g_file_get_parent (below);
        }
    }
  return root;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(FscMember *const *)a)->name, (*(FscMember *const *)b)->name);
}

GPtrArray *
fsc_source_tree_list (const char *const *paths, GPtrArray *notices, GError **error)
{
  g_autoptr (GPtrArray) members = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_member_free);
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GFile) root = find_root (paths);

  for (; *paths; paths++)
    {
      g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), *paths);
      g_autofree char *name = g_file_get_relative_path (root, file);

      if (!list (&(Listing){ members, notices, names }, *paths, name ? name : "", NULL, error))
        return NULL;
    }
  g_ptr_array_sort (members, compare_names);
  return g_steal_pointer (&members);
}

FscSources *
fsc_source_tree_digest (const GPtrArray *members, FscThreadPool *threads)
{
  g_autofree const char **paths = g_new0 (const char *, members->len + 1);

  for (guint i = 0, count = 0; i < members->len; i++)
    {
      const FscMember *member = members->pdata[i];

      if (member->kind != FSC_MEMBER_FOLDER && member->path)
        paths[count++] = member->path;
    }
  return fsc_sources_start (paths, threads);
}
