/* The index of a DICOM disc (PS3.10). Only its list of files is used: they describe themselves. */
#define _GNU_SOURCE /* memmem */

#include <glib/gstdio.h>

#include "codec/io/dicom/dicom.h"
#include "codec/io/dicom/values.h"

#define DIRECTORY_CLASS_UID "1.2.840.10008.1.3.10"

gboolean
fsc_is_dicomdir (const char *path)
{
  FILE *stream = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_fopen (path, "rbe") : NULL;
  guint8 head[FSC_HEAD_BYTES];

  if (!stream)
    return FALSE;

  gsize size = fread (head, 1, sizeof head, stream);

  fclose (stream);
  return memmem (head, size, DIRECTORY_CLASS_UID, strlen (DIRECTORY_CLASS_UID)) != NULL;
}

/* NULL for a record that names no file, or one outside the disc. Names are in upper case, and Linux
 * mounts a plain ISO 9660 disc in lower case. */
static char *
find_file (const char *folder, FscDataset *record)
{
  g_auto (GStrv) parts = fsc_dataset_get_strings (record, FSC_DCM_REFERENCED_FILE_ID);
  g_autofree char *name = g_strjoinv (G_DIR_SEPARATOR_S, parts);
  g_autofree char *lower_name = g_ascii_strdown (name, -1);
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *lower_path = g_build_filename (folder, lower_name, NULL);

  if (!*name || strstr (name, ".."))
    return NULL;
  if (!g_file_test (path, G_FILE_TEST_EXISTS) && g_file_test (lower_path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&lower_path);
  return g_steal_pointer (&path);
}

gboolean
fsc_dicomdir_list (const char *path, GPtrArray *paths, GError **error)
{
  g_autoptr (FscDicom) dicom = fsc_dicom_load (path, NULL, error);

  if (!dicom)
    return FALSE;

  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree FscDataset **records
      = fsc_dataset_get_items (fsc_dicom_get_dataset (dicom), FSC_DCM_DIRECTORY_RECORD_SEQUENCE);

  for (FscDataset **record = records; *record; record++)
    {
      char *file = find_file (folder, *record);

      if (file)
        g_ptr_array_add (paths, file);
    }
  return TRUE;
}
