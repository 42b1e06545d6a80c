/* The store's jobs that read files: the preview, the opening and the pairing. */
#include "ui/study/store.h"

#include "codec/archive/verify.h"
#include "codec/base/error.h"
#include "codec/file/source.h"
#include "ui/resources.h"

typedef struct
{
  FscBackendLoader *loader;
  char **paths; /* none for the sample */
  gboolean replace;
  FscCatalogue *catalogue;
  /* The series to show, and the slice of them that was read. */
  FscSeriesPair pair;
  int index;
  FscSlice *slice;
  GError *mismatch;   /* why a series of the right shape is not the original, or NULL */
  FscStoreItem *item; /* that waits for its original; not for the worker */
} Opening;

static Opening *
opening_new (FscStore *self, const char *const *paths)
{
  Opening *opening = g_new0 (Opening, 1);

  opening->loader = g_object_ref (self->loader);
  opening->paths = g_strdupv ((char **)paths);
  return opening;
}

static void
opening_free (gpointer data)
{
  Opening *opening = data;

  g_object_unref (opening->loader);
  g_strfreev (opening->paths);
  g_clear_pointer (&opening->catalogue, fsc_catalogue_free);
  fsc_series_pair_clear (&opening->pair);
  g_clear_pointer (&opening->slice, fsc_slice_unref);
  g_clear_object (&opening->item);
  g_clear_error (&opening->mismatch);
  g_free (opening);
}

static gboolean
read_slice (Opening *opening, GError **error)
{
  opening->slice = fsc_slice_read (&opening->pair, opening->index, error);
  return opening->slice != NULL;
}

static gboolean
scan (Opening *opening, const FscProgress *progress, GError **error)
{
  FscContext *context = fsc_backend_loader_wait (opening->loader, progress, error);

  if (context)
    opening->catalogue
        = fsc_source_scan ((const char *const *)opening->paths, context, progress, error);
  return opening->catalogue && fsc_catalogue_check (opening->catalogue, error);
}

static gboolean
could_be_original (FscSeries *series, const FscSeries *reconstruction)
{
  return !fsc_series_get_archive (series)
         && fsc_series_get_n_frames (series) == fsc_series_get_n_frames (reconstruction)
         && fsc_shape_equal (fsc_series_get_shape (series), fsc_series_get_shape (reconstruction));
}

/* By content. It keeps the first reason against. */
static gboolean
is_original (Opening *opening, FscSeries *series, FscSeries *reconstruction,
             const FscProgress *progress)
{
  return could_be_original (series, reconstruction)
         && fsc_archive_check_original (fsc_series_get_archive (reconstruction), series, progress,
                                        opening->mismatch ? NULL : &opening->mismatch);
}

/* Lends `series` where it is the original, or all frames of the file that it is a plane of where
 * they are; else NULL. */
static FscSeries *
find_original (Opening *opening, FscSeries *series, FscSeries *reconstruction,
               const FscProgress *progress)
{
  FscSeries *whole = g_hash_table_lookup (opening->catalogue->wholes, series);

  if (is_original (opening, series, reconstruction, progress))
    return series;
  return whole && is_original (opening, whole, reconstruction, progress) ? whole : NULL;
}

static gboolean
preview_work (gpointer data, const FscProgress *progress, GError **error)
{
  Opening *opening = data;

  opening->pair.original
      = fsc_open_preview ((const char *const *)opening->paths, progress->cancellable, error);
  return opening->pair.original && read_slice (opening, error);
}

/* A failure is the opening's to report. */
static void
preview_done (gpointer owner, gpointer data, const GError *error)
{
  FscStore *self = owner;
  Opening *opening = data;

  if (error)
    return;
  self->preview = fsc_store_item_new_for_series (opening->pair.original);
  g_ptr_array_add (self->items, self->preview);
  fsc_store_announce (self, "show", self->preview, opening->slice);
}

/* Whether the series is one of the pair, or the one, that is shown first, or a plane of it. */
static gboolean
is_shown_first (const Opening *opening, const FscSeries *series)
{
  const FscSeries *whole = g_hash_table_lookup (opening->catalogue->wholes, series);

  return series == opening->pair.original || series == opening->pair.reconstruction
         || (whole && whole == opening->pair.original);
}

/* Where one .fsc file was opened with one series, or with the planes of one file. */
static void
pair_with_last (Opening *opening, const FscProgress *progress)
{
  GPtrArray *series = opening->catalogue->series;
  FscSeries *last = series->pdata[series->len - 1];
  const FscSeries *whole = g_hash_table_lookup (opening->catalogue->wholes, series->pdata[0]);

  if (!fsc_series_get_archive (last))
    return;
  for (guint i = 1; i + 1 < series->len; i++)
    if (!whole || g_hash_table_lookup (opening->catalogue->wholes, series->pdata[i]) != whole)
      return;
  for (guint i = 0; i + 1 < series->len; i++)
    {
      FscSeries *original = find_original (opening, series->pdata[i], last, progress);

      if (original)
        {
          g_clear_error (&opening->mismatch);
          opening->pair = (FscSeriesPair){ fsc_series_ref (original), fsc_series_ref (last) };
          return;
        }
    }
}

static gboolean
open_work (gpointer data, const FscProgress *progress, GError **error)
{
  Opening *opening = data;

  if (!scan (opening, progress, error))
    return FALSE;

  GPtrArray *series = opening->catalogue->series;
  FscSeries *first = series->pdata[0];

  if (fsc_series_get_archive (first))
    opening->pair.reconstruction = fsc_series_ref (first);
  else
    pair_with_last (opening, progress);
  if (!opening->pair.reconstruction)
    opening->pair.original = fsc_series_ref (first);

  /* Among other images, one that cannot be read is reported when it is asked for. */
  if (series->len > 1 || fsc_series_get_paths (first)[1]
      || (opening->pair.reconstruction && fsc_series_get_n_frames (first) > 1))
    {
      read_slice (opening, NULL);
      return TRUE;
    }
  return read_slice (opening, error);
}

static void
tell_what_was_left (FscStore *self, const FscCatalogue *catalogue)
{
  guint failures = catalogue->failures->len, strays = catalogue->strays->len;
  const FscFailure *first = failures > 0 ? catalogue->failures->pdata[0] : NULL;
  g_autofree char *message = NULL;

  if (first)
    {

      message = g_strdup_printf ("%u %s could not be read. %s", failures,
                                 failures == 1 ? "file" : "files", first->error->message);
      g_signal_emit_by_name (self, "failed", message);
    }
  else if (strays > 0)
    {
      message = g_strdup_printf ("Passed over %u %s no image", strays,
                                 strays == 1 ? "file that holds" : "files that hold");
      g_signal_emit_by_name (self, "noticed", message);
    }
}

static void
drop_saved_items (FscStore *self)
{
  for (guint i = self->items->len; i-- > 0;)
    if (!FSC_STORE_ITEM (self->items->pdata[i])->unsaved)
      fsc_store_remove (self, self->items->pdata[i]);
}

static void
open_done (gpointer owner, gpointer data, const GError *error)
{
  FscStore *self = owner;
  Opening *opening = data;
  const FscSeriesPair *pair = &opening->pair;

  if (error)
    return;

  FscStoreItem *first = fsc_store_item_new_for_series (pair->reconstruction ? pair->reconstruction
                                                                            : pair->original);

  if (pair->original && !first->pair.original)
    first->pair.original = fsc_series_ref (pair->original);
  if (!opening->catalogue)
    {
      g_free (first->title);
      first->title = g_strdup ("Sample");
    }
  fsc_store_announce (self, "show", first, opening->slice);
  if (opening->replace)
    drop_saved_items (self);
  g_ptr_array_add (self->items, first);
  for (guint i = 0; opening->catalogue && i < opening->catalogue->series->len; i++)
    if (!is_shown_first (opening, opening->catalogue->series->pdata[i]))
      g_ptr_array_add (self->items,
                       fsc_store_item_new_for_series (opening->catalogue->series->pdata[i]));
  g_signal_emit_by_name (self, "list-changed");
  if (g_strv_length (opening->paths) == 1)
    g_signal_emit_by_name (self, "opened", opening->paths[0]);
  if (opening->mismatch)
    g_signal_emit_by_name (self, "warned", opening->mismatch->message);
  if (opening->catalogue)
    tell_what_was_left (self, opening->catalogue);
}

void
fsc_store_open (FscStore *self, const char *const *paths, gboolean replace)
{
  static const FscJobKind preview = { preview_work, preview_done, opening_free };
  static const FscJobKind open = { open_work, open_done, opening_free };

  g_return_if_fail (paths && paths[0]);

  Opening *opening = opening_new (self, paths);

  opening->replace = replace;
  fsc_job_queue_cancel (self->jobs, FSC_JOB_OPEN);
  if (paths[1] || g_file_test (paths[0], G_FILE_TEST_IS_DIR)
      || !fsc_backend_loader_get_reason (self->loader))
    fsc_job_start (&self->preview_job, &preview, self, opening_new (self, paths));
  fsc_job_queue_start (self->jobs, FSC_JOB_OPEN, &open, self, opening);
}

static gboolean
sample_work (gpointer data, const FscProgress *progress, GError **error)
{
  Opening *opening = data;
  g_autoptr (GBytes) bytes = g_resources_lookup_data (FSC_RESOURCE_ROOT "/sample.nii.gz",
                                                      G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  opening->pair.original = fsc_open_bytes (bytes, error);
  return opening->pair.original && read_slice (opening, error);
}

void
fsc_store_open_sample (FscStore *self, gboolean replace)
{
  static const FscJobKind kind = { sample_work, open_done, opening_free };
  Opening *opening = opening_new (self, (const char *[]){ NULL });

  opening->replace = replace;
  fsc_job_queue_start (self->jobs, FSC_JOB_OPEN, &kind, self, opening);
}

static gboolean
pair_work (gpointer data, const FscProgress *progress, GError **error)
{
  Opening *opening = data;
  const FscShape *shape = fsc_series_get_shape (opening->pair.reconstruction);

  if (!scan (opening, progress, error))
    return FALSE;

  GPtrArray *series = opening->catalogue->series;

  for (guint i = 0; i < series->len; i++)
    {
      FscSeries *original
          = find_original (opening, series->pdata[i], opening->pair.reconstruction, progress);

      if (original)
        {
          opening->pair.original = fsc_series_ref (original);
          return read_slice (opening, error);
        }
    }
  if (opening->mismatch)
    {
      g_propagate_error (error, g_steal_pointer (&opening->mismatch));
      return FALSE;
    }
  return fsc_fail (error, FSC_ERROR_REQUEST,
                   "That is not the original, which is the same series: %dx%d pixels of %d bits, "
                   "in %d slice(s)",
                   shape->width, shape->height, fsc_shape_get_bits (shape),
                   fsc_series_get_n_frames (opening->pair.reconstruction));
}

static void
pair_done (gpointer owner, gpointer data, const GError *error)
{
  Opening *opening = data;
  FscStoreItem *item = opening->item;

  if (error)
    return;
  item->pair.original = g_steal_pointer (&opening->pair.original);
  g_clear_pointer (&item->report, fsc_report_free);
  fsc_store_announce (owner, "encoding-changed", item, opening->slice);
}

void
fsc_store_pair (FscStore *self, FscStoreItem *item, const char *const *paths)
{
  static const FscJobKind pair = { pair_work, pair_done, opening_free };

  fsc_job_queue_cancel (self->jobs, FSC_JOB_OPEN);
  g_return_if_fail (!item->pair.original);

  Opening *opening = opening_new (self, paths);

  opening->item = g_object_ref (item);
  opening->pair.reconstruction = fsc_series_ref (item->pair.reconstruction);
  opening->index = item->index;
  fsc_job_queue_start (self->jobs, FSC_JOB_OPEN, &pair, self, opening);
}
