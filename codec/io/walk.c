#include "codec/io/walk.h"

#include <glib/gstdio.h>

#include "codec/io/dicom.h"

typedef struct
{
  FscVisitFunc visit;
  gpointer data;
  GHashTable *seen;
} Walk;

int
fsc_compare_naturally (const char *first, const char *second)
{
  const char *a = first, *b = second;

  while (*a && *b)
    {
      gsize length = 1;

      if (g_ascii_isdigit (*a) && g_ascii_isdigit (*b))
        {
          a += strspn (a, "0");
          b += strspn (b, "0");
          length = strspn (a, G_CSET_DIGITS);
          if (length != strspn (b, G_CSET_DIGITS))
            return length < strspn (b, G_CSET_DIGITS) ? -1 : 1;
        }

      int order = memcmp (a, b, length);

      if (order != 0)
        return order;
      a += length;
      b += length;
    }
  return *a || *b ? (guchar)*a - (guchar)*b : strcmp (first, second);
}

static int
compare_paths (gconstpointer first, gconstpointer second)
{
  return fsc_compare_naturally (*(char *const *)first, *(char *const *)second);
}

/* A DICOMDIR only repeats what the folder holds, and a temporary file is not yet a file. */
static gboolean
list_folder (const char *path, GPtrArray *paths, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, error);

  if (!folder)
    return FALSE;
  for (const char *name; (name = g_dir_read_name (folder));)
    if (g_ascii_strcasecmp (name, "DICOMDIR") != 0 && !fsc_atomic_file_is_temporary (name))
      g_ptr_array_add (paths, g_build_filename (path, name, NULL));
  g_ptr_array_sort (paths, compare_paths);
  return TRUE;
}

/* Links may lead round in a circle, so a folder is known by its inode. */
static gboolean
walk_path (Walk *walk, const char *path, gboolean may_be_index)
{
  GStatBuf status;
  gboolean is_folder = g_stat (path, &status) == 0 && S_ISDIR (status.st_mode);
  char *identity = is_folder ? g_strdup_printf ("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT,
                                                (guint64)status.st_dev, (guint64)status.st_ino)
                             : g_canonicalize_filename (path, NULL);

  if (!g_hash_table_add (walk->seen, identity))
    return TRUE;
  if (!is_folder && !(may_be_index && fsc_is_dicomdir (path)))
    return walk->visit (path, NULL, walk->data);

  g_autoptr (GPtrArray) members = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;

  if (is_folder ? !list_folder (path, members, &error) : !fsc_dicomdir_list (path, members, &error))
    {
      fsc_error_name_file (&error, is_folder ? NULL : path);
      return walk->visit (path, error, walk->data);
    }
  for (guint i = 0; i < members->len; i++)
    if (!walk_path (walk, members->pdata[i], FALSE))
      return FALSE;
  return TRUE;
}

void
fsc_walk (const char *const *paths, FscVisitFunc visit, gpointer data)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Walk walk = { visit, data, seen };

  while (*paths && walk_path (&walk, *paths, TRUE))
    paths++;
}
