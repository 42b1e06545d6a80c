/* The document's jobs that read files: the preview, the opening and the pairing. */
#include "ui/model/document-private.h"

#include "codec/base/error.h"
#include "codec/file/source.h"

typedef struct
{
  FscEngine *engine;
  char **paths;
  FscCatalogue *catalogue;
  /* The series to show, and the slice of them that was read. */
  FscSeries *original, *reconstruction;
  int index;
  FscSlice *slice;
  FscEntry *entry; /* that waits for its original; not for the worker */
} Opening;

static Opening *
opening_new (FscDocument *self, const char *const *paths)
{
  Opening *opening = g_new0 (Opening, 1);

  opening->engine = g_object_ref (self->engine);
  opening->paths = g_strdupv ((char **)paths);
  return opening;
}

static void
opening_free (gpointer data)
{
  Opening *opening = data;

  g_object_unref (opening->engine);
  g_strfreev (opening->paths);
  g_clear_pointer (&opening->catalogue, fsc_catalogue_free);
  g_clear_pointer (&opening->original, fsc_series_unref);
  g_clear_pointer (&opening->reconstruction, fsc_series_unref);
  g_clear_pointer (&opening->slice, fsc_slice_unref);
  g_clear_pointer (&opening->entry, fsc_entry_unref);
  g_free (opening);
}

static gboolean
read_slice (Opening *opening, GError **error)
{
  opening->slice
      = fsc_slice_read (opening->original, opening->reconstruction, opening->index, error);
  return opening->slice != NULL;
}

static gboolean
scan (Opening *opening, const FscProgress *progress, GError **error)
{
  FscContext *context = fsc_engine_wait (opening->engine, progress, error);

  if (context)
    opening->catalogue
        = fsc_source_scan ((const char *const *)opening->paths, context, progress, error);
  return opening->catalogue && fsc_catalogue_check (opening->catalogue, error);
}

static const char *
get_series_uid (const FscSeries *series)
{
  return fsc_meta_get_text (fsc_series_get_meta (series, 0), FSC_TEXT_SERIES_UID);
}

static gboolean
could_be_original (FscSeries *series, const FscSeries *reconstruction)
{
  const char *uid = get_series_uid (reconstruction);

  return !fsc_series_get_archive (series)
         && fsc_series_get_n_frames (series) == fsc_series_get_n_frames (reconstruction)
         && fsc_shape_equal (fsc_series_get_shape (series), fsc_series_get_shape (reconstruction))
         && (!uid || !get_series_uid (series) || g_str_equal (uid, get_series_uid (series)));
}

static gboolean
preview_work (gpointer data, const FscProgress *progress, GError **error)
{
  Opening *opening = data;

  opening->original
      = fsc_open_preview ((const char *const *)opening->paths, progress->cancellable, error);
  return opening->original && read_slice (opening, error);
}

/* A failure is the opening's to report. */
static void
preview_done (gpointer owner, gpointer data, const GError *error)
{
  FscDocument *self = owner;
  Opening *opening = data;

  if (error)
    return;
  self->preview = fsc_entry_new_for_series (opening->original);
  g_ptr_array_add (self->entries, self->preview);
  fsc_document_show (self, self->preview, opening->slice);
}

/* Whether the series is one of the pair, or the one, that is shown first. */
static gboolean
is_shown_first (const Opening *opening, const FscSeries *series)
{
  return series == opening->original || series == opening->reconstruction;
}

static gboolean
open_work (gpointer data, const FscProgress *progress, GError **error)
{
  Opening *opening = data;

  if (!scan (opening, progress, error))
    return FALSE;

  GPtrArray *series = opening->catalogue->series;
  FscSeries *first = series->pdata[0], *last = series->pdata[series->len - 1];

  if (fsc_series_get_archive (first))
    opening->reconstruction = fsc_series_ref (first);
  else
    opening->original = fsc_series_ref (first);
  if (series->len == 2 && fsc_series_get_archive (last) && could_be_original (first, last))
    opening->reconstruction = fsc_series_ref (last);

  /* Among other images, one that cannot be read is reported when it is asked for. */
  if (series->len > 1 || fsc_series_get_paths (first)[1])
    {
      read_slice (opening, NULL);
      return TRUE;
    }
  return read_slice (opening, error);
}

static void
tell_what_was_left (FscDocument *self, const FscCatalogue *catalogue)
{
  guint failures = catalogue->failures->len, strays = catalogue->strays->len;
  g_autofree char *message = NULL;

  if (failures > 0)
    {
      const FscFailure *first = catalogue->failures->pdata[0];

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
open_done (gpointer owner, gpointer data, const GError *error)
{
  FscDocument *self = owner;
  Opening *opening = data;

  if (!fsc_document_end_activity (self, error))
    {
      fsc_document_cancel (self, FSC_ACTIVITY_OPEN);
      return;
    }

  guint n_old = self->entries->len;
  GPtrArray *series = opening->catalogue->series;
  FscEntry *first = fsc_entry_new_for_series (opening->reconstruction ? opening->reconstruction
                                                                      : opening->original);

  if (opening->original && !first->original)
    first->original = fsc_series_ref (opening->original);
  g_ptr_array_add (self->entries, first);
  for (guint i = 0; i < series->len; i++)
    if (!is_shown_first (opening, series->pdata[i]))
      g_ptr_array_add (self->entries, fsc_entry_new_for_series (series->pdata[i]));
  fsc_document_show (self, first, opening->slice);

  fsc_job_cancel (&self->preview_job);
  self->preview = NULL;
  for (guint i = n_old; i-- > 0;)
    {
      FscEntry *old = self->entries->pdata[i];

      if (old->unsaved)
        continue;
      if (old == self->encoding)
        fsc_document_cancel (self, FSC_ACTIVITY_ENCODE);
      g_ptr_array_remove_index (self->entries, i);
    }
  g_signal_emit_by_name (self, "list-changed");
  if (!opening->paths[1])
    g_signal_emit_by_name (self, "opened", opening->paths[0]);
  tell_what_was_left (self, opening->catalogue);
}

void
fsc_document_open (FscDocument *self, const char *const *paths)
{
  static const FscJobKind preview = { preview_work, preview_done, opening_free };
  static const FscJobKind open = { open_work, open_done, opening_free };

  g_return_if_fail (paths && paths[0]);

  fsc_document_cancel (self, FSC_ACTIVITY_OPEN);
  if (paths[1] || g_file_test (paths[0], G_FILE_TEST_IS_DIR)
      || !fsc_engine_get_reason (self->engine))
    fsc_job_start (&self->preview_job, &preview, self, opening_new (self, paths));
  fsc_document_begin_activity (self, FSC_ACTIVITY_OPEN, &open, opening_new (self, paths));
}

static gboolean
pair_work (gpointer data, const FscProgress *progress, GError **error)
{
  Opening *opening = data;
  const FscShape *shape = fsc_series_get_shape (opening->reconstruction);

  if (!scan (opening, progress, error))
    return FALSE;

  GPtrArray *series = opening->catalogue->series;

  for (guint i = 0; i < series->len; i++)
    if (could_be_original (series->pdata[i], opening->reconstruction))
      {
        opening->original = fsc_series_ref (series->pdata[i]);
        return read_slice (opening, error);
      }
  return fsc_fail (error, FSC_ERROR_REQUEST,
                   "That is not the original, which is the same series: %dx%d pixels of %d bits, "
                   "in %d slice(s)",
                   shape->width, shape->height, fsc_shape_get_bits (shape),
                   fsc_series_get_n_frames (opening->reconstruction));
}

static void
pair_done (gpointer owner, gpointer data, const GError *error)
{
  Opening *opening = data;
  FscEntry *entry = opening->entry;

  if (!fsc_document_end_activity (owner, error))
    return;
  entry->original = g_steal_pointer (&opening->original);
  g_clear_pointer (&entry->report, fsc_report_free);
  fsc_document_show_encoding (owner, entry, opening->slice);
}

void
fsc_document_pair (FscDocument *self, const char *const *paths)
{
  static const FscJobKind pair = { pair_work, pair_done, opening_free };

  fsc_document_cancel (self, FSC_ACTIVITY_OPEN);
  g_return_if_fail (self->entry && !self->entry->original);

  Opening *opening = opening_new (self, paths);

  opening->entry = fsc_entry_ref (self->entry);
  opening->reconstruction = fsc_series_ref (self->entry->reconstruction);
  opening->index = self->entry->index;
  fsc_document_begin_activity (self, FSC_ACTIVITY_OPEN, &pair, opening);
}
