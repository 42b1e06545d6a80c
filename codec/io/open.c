#include "codec/io/open.h"

#include "codec/base/parallel.h"
#include "codec/io/dicom/dicom.h"
#include "codec/io/file-series.h"
#include "codec/io/walk.h"

/* The share of a scan that reading headers takes. */
#define HEADER_SHARE 0.9

/* A path, and in the end either its file or its error. */
typedef struct
{
  char *path;
  FscImageFile *file;
  GError *error;
} Entry;

typedef struct
{
  GArray *entries;
  const FscProgress *progress;
} Scan;

static void
entry_clear (gpointer data)
{
  Entry *entry = data;

  g_free (entry->path);
  g_clear_pointer (&entry->file, fsc_image_file_unref);
  g_clear_error (&entry->error);
}

static void
failure_free (gpointer data)
{
  FscFailure *failure = data;

  g_free (failure->path);
  g_error_free (failure->error);
  g_free (failure);
}

static FscCatalogue *
catalogue_new (void)
{
  FscCatalogue *catalogue = g_new0 (FscCatalogue, 1);

  catalogue->series = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_series_unref);
  catalogue->failures = g_ptr_array_new_with_free_func (failure_free);
  catalogue->strays = g_ptr_array_new_with_free_func (g_free);
  return catalogue;
}

void
fsc_catalogue_free (FscCatalogue *catalogue)
{
  g_ptr_array_unref (catalogue->series);
  g_ptr_array_unref (catalogue->failures);
  g_ptr_array_unref (catalogue->strays);
  g_clear_error (&catalogue->stray_cause);
  g_free (catalogue);
}

static void
add_error (FscCatalogue *catalogue, const char *path, const GError *error)
{
  if (g_error_matches (error, FSC_ERROR, FSC_ERROR_NO_IMAGE))
    {
      g_ptr_array_add (catalogue->strays, g_strdup (path));
      if (!catalogue->stray_cause)
        catalogue->stray_cause = g_error_copy (error);
      return;
    }

  FscFailure *failure = g_new (FscFailure, 1);

  *failure = (FscFailure){ g_strdup (path), g_error_copy (error) };
  g_ptr_array_add (catalogue->failures, failure);
}

static gboolean
add_entry (const char *path, const GError *error, gpointer data)
{
  Scan *scan = data;
  Entry entry = { .path = g_strdup (path), .error = error ? g_error_copy (error) : NULL };

  g_array_append_val (scan->entries, entry);
  return !fsc_progress_is_cancelled (scan->progress);
}

static void
open_entry (int index, gpointer data)
{
  const Scan *scan = data;
  Entry *entry = &g_array_index (scan->entries, Entry, index);

  if (!entry->error
      && fsc_progress_report (scan->progress, HEADER_SHARE * index / scan->entries->len,
                              &entry->error))
    entry->file = fsc_image_file_open (entry->path, NULL, &entry->error);
}

/* Arrays of the files of each series, lent by the entries. */
static GPtrArray *
group_entries (const GArray *entries, FscCatalogue *catalogue)
{
  g_autoptr (GPtrArray) dicom_files = g_ptr_array_new ();
  GPtrArray *others = g_ptr_array_new ();

  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);

      if (entry->error)
        add_error (catalogue, entry->path, entry->error);
      else if (entry->file->format == &fsc_format_dicom)
        g_ptr_array_add (dicom_files, entry->file);
      else
        {
          GPtrArray *alone = g_ptr_array_new ();

          g_ptr_array_add (alone, entry->file);
          g_ptr_array_add (others, alone);
        }
    }

  GPtrArray *groups = fsc_dicom_group_files (dicom_files);

  g_ptr_array_extend_and_steal (groups, others);
  return groups;
}

FscCatalogue *
fsc_catalogue_scan (const char *const *paths, const FscProgress *progress, GError **error)
{
  g_autoptr (FscCatalogue) catalogue = catalogue_new ();
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  Scan scan = { entries, progress };

  g_array_set_clear_func (entries, entry_clear);
  fsc_walk (paths, add_entry, &scan);
  g_autoptr (FscThreadPool) threads = fsc_thread_pool_new (0);

  fsc_thread_pool_for_each (threads, entries->len, open_entry, &scan);

  g_autoptr (GPtrArray) groups = group_entries (entries, catalogue);
  FscProgress rest = fsc_progress_part (progress, HEADER_SHARE, 1);

  for (guint i = 0; i < groups->len && !fsc_progress_is_cancelled (progress); i++)
    {
      const GPtrArray *group = groups->pdata[i];
      FscImageFile *const *files = (FscImageFile *const *)group->pdata;
      FscProgress part
          = fsc_progress_part (&rest, (double)i / groups->len, (i + 1.0) / groups->len);
      g_autoptr (GError) cause = NULL;
      FscSeries *series = fsc_file_series_new (files, group->len, &part, &cause);

      if (series)
        g_ptr_array_add (catalogue->series, series);
      else
        add_error (catalogue, files[0]->path, cause);
    }
  return fsc_progress_report (progress, 1, error) ? g_steal_pointer (&catalogue) : NULL;
}

gboolean
fsc_catalogue_check_failures (const FscCatalogue *catalogue, GError **error)
{
  const FscFailure *first = catalogue->failures->len > 0 ? catalogue->failures->pdata[0] : NULL;

  if (first)
    g_propagate_error (error, g_error_copy (first->error));
  return !first;
}

gboolean
fsc_catalogue_check (const FscCatalogue *catalogue, GError **error)
{
  if (catalogue->series->len > 0)
    return TRUE;
  if (!fsc_catalogue_check_failures (catalogue, error))
    return FALSE;
  if (catalogue->strays->len == 0)
    return fsc_fail (error, FSC_ERROR_NO_IMAGE, "The folder holds no files");
  if (catalogue->strays->len > 1)
    return fsc_fail (error, FSC_ERROR_NO_IMAGE, "None of the %u files holds an image",
                     catalogue->strays->len);
  g_propagate_error (error, g_error_copy (catalogue->stray_cause));
  return FALSE;
}

/* Pictures beside a DICOM series, such as a thumbnail, do not make a folder ambiguous. */
static guint
count_candidates (const FscCatalogue *catalogue)
{
  guint n_dicom = 0;

  for (guint i = 0; i < catalogue->series->len; i++)
    n_dicom
        += fsc_meta_or_default (fsc_series_get_meta (catalogue->series->pdata[i], 0))->attributes
           != NULL;
  return n_dicom > 0 ? n_dicom : catalogue->series->len;
}

FscSeries *
fsc_catalogue_get_only_series (const FscCatalogue *catalogue, GError **error)
{
  if (!fsc_catalogue_check_failures (catalogue, error) || !fsc_catalogue_check (catalogue, error))
    return NULL;
  if (count_candidates (catalogue) == 1)
    return fsc_series_ref (catalogue->series->pdata[0]);
  fsc_fail (error, FSC_ERROR_REQUEST,
            "There are %u series here, where one is needed: name the folder or the file of one",
            count_candidates (catalogue));
  return NULL;
}

FscSeries *
fsc_open_series (const char *path, GError **error)
{
  g_autoptr (FscCatalogue) catalogue
      = fsc_catalogue_scan ((const char *[]){ path, NULL }, NULL, error);

  return fsc_catalogue_get_only_series (catalogue, error);
}

FscImage *
fsc_open_image (const char *path, int index, GError **error)
{
  g_autoptr (FscSeries) series = fsc_open_series (path, error);

  return series ? fsc_series_read (series, index, error) : NULL;
}

static FscSeries *
open_alone (const char *path, GBytes *bytes, const FscProgress *progress, GError **error)
{
  g_autoptr (FscImageFile) file = fsc_image_file_open (path, bytes, error);

  return file ? fsc_file_series_new (&file, 1, progress, error) : NULL;
}

FscSeries *
fsc_open_bytes (GBytes *bytes, GError **error)
{
  return open_alone (NULL, bytes, NULL, error);
}

typedef struct
{
  FscProgress progress;
  FscSeries *series;
} Preview;

static gboolean
try_preview (const char *path, const GError *error, gpointer data)
{
  Preview *preview = data;

  preview->series = error ? NULL : open_alone (path, NULL, &preview->progress, NULL);
  return !preview->series && !fsc_progress_is_cancelled (&preview->progress);
}

FscSeries *
fsc_open_preview (const char *const *paths, GCancellable *cancellable, GError **error)
{
  Preview preview = { .progress = fsc_progress_make (cancellable, NULL, NULL) };

  fsc_walk (paths, try_preview, &preview);
  if (!preview.series && !g_cancellable_set_error_if_cancelled (cancellable, error))
    fsc_fail (error, FSC_ERROR_NO_IMAGE, "No image could be read");
  return preview.series;
}
