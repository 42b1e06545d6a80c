#include "codec/pacs/outgoing.h"

#include "codec/archive/exact.h"
#include "codec/base/error.h"
#include "codec/file/source.h"
#include "codec/io/dicom/values.h"
#include "codec/io/export.h"
#include "codec/io/walk.h"
#include "codec/pacs/association.h"

#include <glib/gstdio.h>

typedef struct
{
  FscOutgoing *outgoing;
  const FscProgress *progress;
  const char *series_name; /* where the files are the export of a series */
  GPtrArray *others;       /* the paths of what is no DICOM instance */
  GError *error;
} Gathering;

static void
file_free (gpointer data)
{
  FscOutgoingFile *file = data;

  g_free (file->path);
  g_free (file->name);
  g_free (file->sop_class);
  g_free (file->sop_instance);
  g_free (file->syntax);
  g_free (file);
}

FscOutgoing *
fsc_outgoing_new (void)
{
  FscOutgoing *outgoing = g_new0 (FscOutgoing, 1);

  outgoing->files = g_ptr_array_new_with_free_func (file_free);
  outgoing->notices = g_ptr_array_new_with_free_func (g_free);
  return outgoing;
}

static void
remove_tree (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

  for (const char *name; folder && (name = g_dir_read_name (folder));)
    {
      g_autofree char *member = g_build_filename (path, name, NULL);

      remove_tree (member);
    }
  g_remove (path);
}

void
fsc_outgoing_free (FscOutgoing *outgoing)
{
  if (outgoing->scratch)
    remove_tree (outgoing->scratch);
  g_free (outgoing->scratch);
  g_ptr_array_unref (outgoing->files);
  g_ptr_array_unref (outgoing->notices);
  g_free (outgoing);
}

void
fsc_outgoing_add_notice (FscOutgoing *outgoing, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *notice = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  if (!g_ptr_array_find_with_equal_func (outgoing->notices, notice, g_str_equal, NULL))
    g_ptr_array_add (outgoing->notices, g_steal_pointer (&notice));
}

static char *
make_scratch_path (FscOutgoing *outgoing, const char *ending, GError **error)
{
  if (!outgoing->scratch)
    outgoing->scratch = g_dir_make_tmp ("fractoscope-send-XXXXXX", error);
  return outgoing->scratch
             ? g_strdup_printf ("%s/%d%s", outgoing->scratch, ++outgoing->n_scratch_folders, ending)
             : NULL;
}

static gboolean
gather (const char *path, const GError *error, gpointer data)
{
  Gathering *gathering = data;
  g_autoptr (FscDicom) dicom = error ? NULL : fsc_dicom_load (path, NULL, NULL);
  FscDataset *dataset = dicom ? fsc_dicom_get_dataset (dicom) : NULL;
  g_autofree char *class = fsc_dataset_get_string (dataset, FSC_DCM_SOP_CLASS_UID);
  g_autofree char *instance = fsc_dataset_get_string (dataset, FSC_DCM_SOP_INSTANCE_UID);

  if (error)
    g_propagate_error (&gathering->error, g_error_copy (error));
  else if (!class || !instance || strlen (class) >= FSC_UID_SIZE
           || strlen (instance) >= FSC_UID_SIZE)
    g_ptr_array_add (gathering->others, g_strdup (path));
  else
    {
      FscOutgoingFile file = {
        .path = g_strdup (path),
        .name = gathering->series_name ? g_strdup_printf ("an image of %s", gathering->series_name)
                                       : g_filename_display_name (path),
        .sop_class = g_steal_pointer (&class),
        .sop_instance = g_steal_pointer (&instance),
        .syntax = fsc_dicom_get_syntax (dicom),
      };

      g_ptr_array_add (gathering->outgoing->files, g_memdup2 (&file, sizeof file));
    }
  return !error && fsc_progress_check (gathering->progress, &gathering->error);
}

/* Adds the DICOM instances, and returns the paths of the other files. */
static GPtrArray *
add_instances (FscOutgoing *outgoing, const char *const *paths, const char *series_name,
               const FscProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) others = g_ptr_array_new_with_free_func (g_free);
  Gathering gathering = { outgoing, progress, series_name, others };

  fsc_walk (paths, gather, &gathering);
  if (!gathering.error)
    return g_steal_pointer (&others);
  g_propagate_error (error, gathering.error);
  return NULL;
}

static gboolean
fail_without_uids (const char *name, GError **error)
{
  return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                   "%s cannot be sent: it lacks a valid SOP Class UID or SOP Instance UID", name);
}

/* Adds the series' own files, if they are all DICOM instances. */
static gboolean
add_own_files (FscOutgoing *outgoing, const FscSeries *series, const FscProgress *progress)
{
  guint before = outgoing->files->len;
  g_autoptr (GPtrArray) others
      = add_instances (outgoing, fsc_series_get_paths (series), NULL, progress, NULL);

  if (!others || others->len > 0)
    g_ptr_array_set_size (outgoing->files, before);
  return outgoing->files->len > before;
}

gboolean
fsc_outgoing_add_series (FscOutgoing *outgoing, FscSeries *series, const FscProgress *progress,
                         GError **error)
{
  const FscMeta *meta = fsc_meta_or_default (fsc_series_get_meta (series, 0));

  if (!fsc_series_get_archive (series) && !fsc_meta_get_text (meta, FSC_TEXT_DERIVATION)
      && add_own_files (outgoing, series, progress))
    return TRUE;

  g_autofree char *folder = make_scratch_path (outgoing, "/", error);
  g_autofree char *name = fsc_series_describe (series);
  g_autofree char *lossy = fsc_meta_describe_lossy (meta);
  guint before = outgoing->files->len;

  if (!folder || !fsc_export_series (series, folder, FSC_OVERWRITE_NEVER, progress, error))
    return FALSE;

  g_autoptr (GPtrArray) others
      = add_instances (outgoing, (const char *[]){ folder, NULL }, name, progress, error);

  if (!others)
    return FALSE;
  if (others->len > 0)
    return fail_without_uids (name, error);
  if (meta->n_missing_files > 0)
    fsc_outgoing_add_notice (outgoing, "%s is incomplete: some of its source's files were missing.",
                             name);
  if (!meta->attributes)
    fsc_outgoing_add_notice (
        outgoing, "%s has no DICOM attributes, and goes as a new study of Secondary Captures.",
        name);
  if (fsc_meta_get_text (meta, FSC_TEXT_DERIVATION))
    {
      outgoing->derived += outgoing->files->len - before;
      fsc_outgoing_add_notice (outgoing, "%s goes as a derived series with new UIDs%s%s.", name,
                               lossy ? ", marked " : "", lossy ? lossy : "");
    }
  return TRUE;
}

/* The files that an exact archive keeps go as they were. */
static gboolean
add_exact (FscOutgoing *outgoing, const char *path, FscContext *context,
           const FscProgress *progress, GError **error)
{
  g_autoptr (FscExact) exact = fsc_exact_open (path, context, error);
  g_autofree char *folder = exact ? make_scratch_path (outgoing, "", error) : NULL;
  g_autofree char *name = g_filename_display_name (path);

  if (!folder || !fsc_exact_restore (exact, folder, FSC_OVERWRITE_NEVER, NULL, progress, error))
    return FALSE;

  g_autoptr (GPtrArray) others
      = add_instances (outgoing, (const char *[]){ folder, NULL }, name, progress, error);

  for (guint i = 0; others && i < others->len; i++)
    {
      g_autofree char *member
          = g_filename_display_name ((char *)others->pdata[i] + strlen (folder) + 1);

      fsc_outgoing_add_notice (outgoing, "%s in %s is no whole DICOM instance, and is left out.",
                               member, name);
    }
  return others != NULL;
}

/* A file that is no DICOM instance: an archive, a damaged file, or one of another kind. */
static gboolean
add_other (FscOutgoing *outgoing, const char *path, gboolean is_named, FscContext *context,
           const FscProgress *progress, GError **error)
{
  if (fsc_exact_sniff (path))
    return add_exact (outgoing, path, context, progress, error);

  FscProgress silent = fsc_progress_make (progress ? progress->cancellable : NULL, NULL, NULL);
  g_autoptr (FscCatalogue) catalogue
      = fsc_source_scan ((const char *[]){ path, NULL }, context, &silent, error);
  g_autofree char *name = g_filename_display_name (path);

  if (!catalogue || !fsc_catalogue_check_failures (catalogue, error))
    return FALSE;
  for (guint i = 0; i < catalogue->series->len; i++)
    {
      FscSeries *series = catalogue->series->pdata[i];

      if (fsc_series_get_archive (series))
        return fsc_outgoing_add_series (outgoing, series, progress, error);
      if (fsc_meta_or_default (fsc_series_get_meta (series, 0))->attributes)
        return fail_without_uids (name, error);
    }
  if (is_named)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED, "%s is neither DICOM nor an .fsc file", name);
  fsc_outgoing_add_notice (outgoing, "%s is neither DICOM nor an .fsc file, and is left out.",
                           name);
  return TRUE;
}

gboolean
fsc_outgoing_add_paths (FscOutgoing *outgoing, const char *const *paths, FscContext *context,
                        const FscProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) others = add_instances (outgoing, paths, NULL, progress, error);

  for (guint i = 0; others && i < others->len; i++)
    {
      FscProgress part
          = fsc_progress_part (progress, (double)i / others->len, (i + 1.0) / others->len);

      if (!add_other (outgoing, others->pdata[i], g_strv_contains (paths, others->pdata[i]),
                      context, &part, error))
        return FALSE;
    }
  return others != NULL;
}

char *
fsc_outgoing_decompress (FscOutgoing *outgoing, const FscOutgoingFile *file,
                         const FscProgress *progress, GError **error)
{
  g_autofree char *path = make_scratch_path (outgoing, ".dcm", error);
  g_autoptr (FscSeries) series = path ? fsc_open_series (file->path, error) : NULL;

  return series && fsc_export_series (series, path, FSC_OVERWRITE_NEVER, progress, error)
             ? g_steal_pointer (&path)
             : NULL;
}
