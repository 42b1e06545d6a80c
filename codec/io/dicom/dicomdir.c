/* The index of a DICOM disc (PS3.10). Only its list of files is used: they describe themselves. */
#define _GNU_SOURCE /* memmem */

#include "codec/io/dicom.h"
#include "codec/io/dicom/values.h"

#define DIRECTORY_CLASS_UID "1.2.840.10008.1.3.10"

gboolean
fsc_is_dicomdir (const char *path)
{
  guint8 head[FSC_HEAD_BYTES];

  return memmem (head, fsc_read_head (path, head), DIRECTORY_CLASS_UID,
                 strlen (DIRECTORY_CLASS_UID))
         != NULL;
}

/* Linux mounts a plain ISO 9660 disc in lower case, copies keep its ";1", and exports add ".dcm".
 */
static char *
make_plain_name (const char *name)
{
  return g_ascii_strdown (name, strcspn (name, ".;"));
}

/* Of several files with one plain name, such as an image and its thumbnail, the DICOM one. */
static gboolean
is_better_match (const char *path, const char *earlier)
{
  guint8 head[FSC_HEAD_BYTES];

  if (!earlier)
    return TRUE;

  gboolean was_dicom = fsc_format_dicom.sniff (head, fsc_read_head (earlier, head));
  gboolean is_dicom = fsc_format_dicom.sniff (head, fsc_read_head (path, head));

  return is_dicom != was_dicom ? is_dicom : strcmp (path, earlier) < 0;
}

/* From the plain names in a folder to their paths. `folders` keeps it. */
static GHashTable *
index_folder (GHashTable *folders, const char *folder)
{
  GHashTable *paths = g_hash_table_lookup (folders, folder);

  if (paths)
    return paths;
  paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_hash_table_insert (folders, g_strdup (folder), paths);

  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *name; listing && (name = g_dir_read_name (listing));)
    {
      g_autofree char *plain = make_plain_name (name);
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (is_better_match (path, g_hash_table_lookup (paths, plain)))
        g_hash_table_insert (paths, g_steal_pointer (&plain), g_steal_pointer (&path));
    }
  return paths;
}

static char *
find_member (GHashTable *folders, const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *lower = g_ascii_strdown (name, -1);
  g_autofree char *lower_path = g_build_filename (folder, lower, NULL);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&path);
  if (g_file_test (lower_path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&lower_path);

  /* A listed name with a dot is no plain name, and so is never taken for another file's. */
  const char *found = g_hash_table_lookup (index_folder (folders, folder), lower);

  return found ? g_strdup (found) : g_steal_pointer (&path);
}

/* NULL for a record that names no file, or one outside the disc. */
static char *
find_file (GHashTable *folders, const char *folder, FscDataset *record)
{
  g_auto (GStrv) parts = fsc_dataset_get_strings (record, FSC_DCM_REFERENCED_FILE_ID);
  g_autofree char *path = *parts ? g_strdup (folder) : NULL;

  for (char **part = parts; *part; part++)
    {
      if (strstr (*part, ".."))
        return NULL;

      g_autofree char *parent = path;

      path = find_member (folders, parent, *part);
    }
  return g_steal_pointer (&path);
}

gboolean
fsc_dicomdir_list (const char *path, GPtrArray *paths, GError **error)
{
  g_autoptr (FscDicom) dicom = fsc_dicom_load (path, NULL, error);

  if (!dicom)
    return FALSE;

  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GHashTable) folders
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
  g_autofree FscDataset **records
      = fsc_dataset_get_items (fsc_dicom_get_dataset (dicom), FSC_DCM_DIRECTORY_RECORD_SEQUENCE);

  for (FscDataset **record = records; *record; record++)
    {
      char *file = find_file (folders, folder, *record);

      if (file)
        g_ptr_array_add (paths, file);
    }
  return TRUE;
}
