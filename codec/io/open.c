#include "codec/io/open.h"

#include "codec/base/parallel.h"
#include "codec/io/dicom.h"
#include "codec/io/file-series.h"
#include "codec/io/walk.h"
#include "codec/io/zip.h"

/* The share of a scan that reading headers takes. */
#define HEADER_SHARE 0.9

/* A path, and in the end either its file or its error. */
typedef struct
{
  char *path;
  GBytes *bytes; /* of a file in memory */
  const char *zip_path;
  FscImageFile *file;
  GError *error;
} Entry;

typedef struct
{
  GArray *entries;
  GHashTable *named; /* the paths that were given, as against found */
  const FscProgress *progress;
  char *found_zip;
} Scan;

static void
entry_clear (gpointer data)
{
  Entry *entry = data;

  g_free (entry->path);
  g_bytes_unref (entry->bytes);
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
  catalogue->wholes = g_hash_table_new_full (NULL, NULL, (GDestroyNotify)fsc_series_unref,
                                             (GDestroyNotify)fsc_series_unref);
  return catalogue;
}

void
fsc_catalogue_free (FscCatalogue *catalogue)
{
  g_ptr_array_unref (catalogue->series);
  g_ptr_array_unref (catalogue->failures);
  g_ptr_array_unref (catalogue->strays);
  g_hash_table_unref (catalogue->wholes);
  g_clear_error (&catalogue->stray_cause);
  g_free (catalogue);
}

/* Takes `error`. */
static FscFailure *
add_failure (FscCatalogue *catalogue, const char *path, GError *error)
{
  FscFailure *failure = g_new (FscFailure, 1);

  *failure = (FscFailure){ g_strdup (path), error };
  g_ptr_array_add (catalogue->failures, failure);
  return failure;
}

static void
add_error (FscCatalogue *catalogue, const Entry *entry, const FscNameIndex *names)
{
  GError *error = g_error_copy (entry->error);

  if (fsc_error_is_unrecognised (error)
      && fsc_name_index_suggest_image (names, entry->path, entry->bytes))
    error->code = FSC_ERROR_DAMAGED;
  if (!g_error_matches (error, FSC_ERROR, FSC_ERROR_NO_IMAGE))
    {
      fsc_name_index_assign (names, add_failure (catalogue, entry->path, error), entry->bytes);
      return;
    }
  g_ptr_array_add (catalogue->strays, g_strdup (entry->path));
  if (!catalogue->stray_cause)
    catalogue->stray_cause = g_steal_pointer (&error);
  g_clear_error (&error);
}

static gboolean
add_zip (Scan *scan, const char *path, GError **error)
{
  FscProgress unpacking = fsc_progress_part (scan->progress, 0, 0);
  g_autoptr (GArray) members = fsc_zip_unpack (path, &unpacking, error);

  for (guint i = 0; members && i < members->len; i++)
    {
      FscZipMember *member = &g_array_index (members, FscZipMember, i);
      Entry entry = { .path = g_steal_pointer (&member->name),
                      .bytes = g_steal_pointer (&member->bytes),
                      .zip_path = path,
                      .error = g_steal_pointer (&member->error) };

      g_array_append_val (scan->entries, entry);
    }
  return members != NULL;
}

static gboolean
add_entry (const char *path, const GError *error, gpointer data)
{
  Scan *scan = data;
  const char *named = g_hash_table_lookup (scan->named, path);
  Entry entry = { .error = error ? g_error_copy (error) : NULL };

  if (error || !named || !fsc_is_zip (path) || !add_zip (scan, named, &entry.error))
    {
      entry.path = g_strdup (path);
      g_array_append_val (scan->entries, entry);
    }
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
    entry->file = fsc_image_file_open (entry->path, entry->bytes, &entry->error);
  if (entry->file)
    entry->file->zip_path = g_strdup (entry->zip_path);
}

/* FscFileGroup, whose files the entries lend. */
static GPtrArray *
group_entries (const Scan *scan, gboolean as_stack)
{
  g_autoptr (GPtrArray) dicom_files = g_ptr_array_new ();
  g_autoptr (GPtrArray) others = g_ptr_array_new ();

  for (guint i = 0; i < scan->entries->len; i++)
    {
      FscImageFile *file = g_array_index (scan->entries, Entry, i).file;

      if (file)
        g_ptr_array_add (file->format == &fsc_format_dicom ? dicom_files : others, file);
    }

  GPtrArray *groups = fsc_dicom_group_files (dicom_files);

  if (!as_stack || !fsc_group_as_stack (others, groups))
    fsc_group_numbered_images (others, scan->named, groups);
  return groups;
}

static void
add_errors (FscCatalogue *catalogue, const GArray *entries, const GPtrArray *groups)
{
  g_autoptr (FscNameIndex) names = NULL;

  for (guint i = 0; i < entries->len; i++)
    {
      if (!g_array_index (entries, Entry, i).error)
        continue;
      if (!names)
        names = fsc_name_index_new (groups);
      add_error (catalogue, &g_array_index (entries, Entry, i), names);
    }
}

/* Adds the series of a group, or one for each of its planes. */
static gboolean
add_group (FscCatalogue *catalogue, const FscFileGroup *group, const FscProgress *progress,
           GError **error)
{
  g_autoptr (FscSeries) whole = fsc_file_series_new (group, progress, error);
  g_autoptr (GPtrArray) planes = whole ? fsc_dicom_divide_by_plane (group) : NULL;
  FscProgress at_end = fsc_progress_part (progress, 1, 1);

  if (whole && !planes)
    g_ptr_array_add (catalogue->series, fsc_series_ref (whole));
  if (!planes)
    return whole != NULL;
  fsc_series_add_notice (whole,
                         "The file's frames lie in several planes, and are taken as one series. "
                         "encode -o FOLDER and the window make a series of each plane.");
  for (guint i = 0; i < planes->len; i++)
    {
      FscFileGroup plane = *group;

      plane.frames = planes->pdata[i];

      FscSeries *series = fsc_file_series_new (&plane, &at_end, error);

      if (!series)
        return FALSE;
      fsc_series_add_notice (series,
                             "This is one of several planes in its file, and a DICOM export of it "
                             "is a new instance. encode FILE -o X.fsc keeps the file whole.");
      g_ptr_array_add (catalogue->series, series);
      g_hash_table_insert (catalogue->wholes, fsc_series_ref (series), fsc_series_ref (whole));
    }
  return TRUE;
}

void
fsc_catalogue_join_planes (FscCatalogue *catalogue)
{
  GPtrArray *all = catalogue->series;

  for (guint i = 0; i < all->len; i++)
    {
      FscSeries *whole = g_hash_table_lookup (catalogue->wholes, all->pdata[i]);

      if (!whole)
        continue;
      while (i < all->len && g_hash_table_lookup (catalogue->wholes, all->pdata[i]) == whole)
        g_ptr_array_remove_index (all, i);
      g_ptr_array_insert (all, i, fsc_series_ref (whole));
    }
}

static void
add_series (FscCatalogue *catalogue, const GPtrArray *groups, const FscProgress *progress)
{
  for (guint i = 0; i < groups->len && !fsc_progress_is_cancelled (progress); i++)
    {
      const FscFileGroup *group = groups->pdata[i];
      FscProgress part
          = fsc_progress_part (progress, (double)i / groups->len, (i + 1.0) / groups->len);
      GError *cause = NULL;

      if (!add_group (catalogue, group, &part, &cause))
        add_failure (catalogue, ((FscImageFile *)group->files->pdata[0])->path, cause);
    }
}

static Scan
scan_make (const FscProgress *progress)
{
  Scan scan = { g_array_new (FALSE, FALSE, sizeof (Entry)),
                g_hash_table_new (g_str_hash, g_str_equal), progress };

  g_array_set_clear_func (scan.entries, entry_clear);
  return scan;
}

static void
scan_clear (Scan *scan)
{
  g_array_unref (scan->entries);
  g_hash_table_unref (scan->named);
  g_free (scan->found_zip);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scan, scan_clear)

/* Where a folder holds no image but one zip, that is what is meant. */
static gboolean
add_only_zip (Scan *scan)
{
  int zip = -1, count = 0;

  for (guint i = 0; i < scan->entries->len; i++)
    if (g_array_index (scan->entries, Entry, i).file
        || g_array_index (scan->entries, Entry, i).bytes)
      return FALSE;
  for (guint i = 0; i < scan->entries->len; i++)
    {
      const Entry *entry = &g_array_index (scan->entries, Entry, i);

      if (g_error_matches (entry->error, FSC_ERROR, FSC_ERROR_NO_IMAGE) && fsc_is_zip (entry->path)
          && count++ == 0)
        zip = i;
    }
  if (count != 1)
    return FALSE;
  scan->found_zip = g_strdup (g_array_index (scan->entries, Entry, zip).path);
  g_array_remove_index (scan->entries, zip);
  g_hash_table_add (scan->named, scan->found_zip);
  return add_entry (scan->found_zip, NULL, scan);
}

static FscCatalogue *
scan_finish (Scan *scan, gboolean as_stack, GError **error)
{
  g_autoptr (FscCatalogue) catalogue = catalogue_new ();
  g_autoptr (FscThreadPool) threads = fsc_thread_pool_new (0);

  fsc_thread_pool_for_each (threads, scan->entries->len, open_entry, scan);
  if (add_only_zip (scan))
    fsc_thread_pool_for_each (threads, scan->entries->len, open_entry, scan);
  if (!fsc_progress_report (scan->progress, HEADER_SHARE, error))
    return NULL;

  g_autoptr (GPtrArray) groups = group_entries (scan, as_stack);
  FscProgress rest = fsc_progress_part (scan->progress, HEADER_SHARE, 1);

  add_errors (catalogue, scan->entries, groups);
  add_series (catalogue, groups, &rest);
  return fsc_progress_report (scan->progress, 1, error) ? g_steal_pointer (&catalogue) : NULL;
}

static FscCatalogue *
scan_paths (const char *const *paths, gboolean as_stack, const FscProgress *progress,
            GError **error)
{
  g_auto (Scan) scan = scan_make (progress);

  for (const char *const *path = paths; *path; path++)
    g_hash_table_add (scan.named, (gpointer)*path);
  fsc_walk (paths, add_entry, &scan);
  return scan_finish (&scan, as_stack, error);
}

FscCatalogue *
fsc_catalogue_scan_bytes (const char *const *names, GBytes *const *files, int count,
                          const FscProgress *progress, GError **error)
{
  g_auto (Scan) scan = scan_make (progress);

  for (int i = 0; i < count; i++)
    {
      Entry entry = { g_strdup (names[i]), g_bytes_ref (files[i]) };

      g_array_append_val (scan.entries, entry);
    }
  return scan_finish (&scan, FALSE, error);
}

FscCatalogue *
fsc_catalogue_scan (const char *const *paths, const FscProgress *progress, GError **error)
{
  return scan_paths (paths, FALSE, progress, error);
}

FscCatalogue *
fsc_catalogue_scan_as_stack (const char *const *paths, const FscProgress *progress, GError **error)
{
  return scan_paths (paths, TRUE, progress, error);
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

static gboolean
have_same_text (const FscSeries *a, const FscSeries *b, FscText which)
{
  return g_strcmp0 (fsc_meta_get_text (fsc_series_get_meta (a, 0), which),
                    fsc_meta_get_text (fsc_series_get_meta (b, 0), which))
         == 0;
}

/* The one stack among the first `count` series, if the rest are single images of its own Series
 * UID. */
static FscSeries *
find_stack_among_localisers (const GPtrArray *all, guint count)
{
  FscSeries *stack = NULL;

  for (guint i = 0; i < count; i++)
    {
      FscSeries *series = all->pdata[i];

      if (!fsc_meta_get_text (fsc_series_get_meta (series, 0), FSC_TEXT_SERIES_UID)
          || !have_same_text (series, all->pdata[0], FSC_TEXT_SERIES_UID)
          || !have_same_text (series, all->pdata[0], FSC_TEXT_PATIENT_ID)
          || !have_same_text (series, all->pdata[0], FSC_TEXT_PATIENT_NAME)
          || (stack && fsc_series_get_n_frames (series) > 1))
        return NULL;
      if (fsc_series_get_n_frames (series) > 1)
        stack = series;
    }
  return stack;
}

static FscSeries *
note_localisers (const GPtrArray *all, guint count, FscSeries *stack)
{
  FscSeries *noted = fsc_series_new_mapped (stack, &(FscSeriesMap){ 0 });

  for (guint i = 0; i < count; i++)
    if (all->pdata[i] != stack)
      {
        const char *path = fsc_series_get_paths (all->pdata[i])[0];
        g_autofree char *name = g_filename_display_basename (path ? path : "A file");
        g_autofree char *notice
            = g_strdup_printf ("%s is a localiser, or has another orientation or size: it is a "
                               "series of its own, and was left out.",
                               name);

        fsc_series_add_notice (noted, notice);
      }
  return noted;
}

FscSeries *
fsc_catalogue_get_only_series (const FscCatalogue *catalogue, GError **error)
{
  if (!fsc_catalogue_check_failures (catalogue, error) || !fsc_catalogue_check (catalogue, error))
    return NULL;

  guint count = count_candidates (catalogue);

  if (count == 1)
    return fsc_series_ref (catalogue->series->pdata[0]);

  FscSeries *stack = find_stack_among_localisers (catalogue->series, count);

  if (stack)
    return note_localisers (catalogue->series, count, stack);
  fsc_fail (error, FSC_ERROR_REQUEST,
            "There are %u series here, where one is needed: name the folder or the file of one",
            count);
  return NULL;
}

FscSeries *
fsc_open_series (const char *path, GError **error)
{
  g_autoptr (FscCatalogue) catalogue
      = fsc_catalogue_scan ((const char *[]){ path, NULL }, NULL, error);

  fsc_catalogue_join_planes (catalogue);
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
  g_autoptr (FscFileGroup) group = file ? fsc_file_group_new (file) : NULL;

  return group ? fsc_file_series_new (group, progress, error) : NULL;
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
