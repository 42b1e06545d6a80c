/* The store's jobs that write .fsc files. */
#include "ui/study/store-save.h"

#include "codec/archive/exact.h"

typedef struct
{
  FscStoreItem *item; /* not for the worker */
  FscArchive *archive;
  GBytes *notes;
  gboolean anonymous;
  char *path;
  GPtrArray *inputs; /* paths that it must not replace; ends with NULL */
} Saving;

static void
saving_free (gpointer data)
{
  Saving *saving = data;

  g_object_unref (saving->item);
  fsc_archive_unref (saving->archive);
  g_clear_pointer (&saving->notes, g_bytes_unref);
  g_free (saving->path);
  g_ptr_array_unref (saving->inputs);
  g_free (saving);
}

static gboolean
save_work (gpointer data, const FscProgress *progress, GError **error)
{
  Saving *saving = data;

  return fsc_output_check (saving->path, FSC_OVERWRITE_ALLOWED,
                           (const char *const *)saving->inputs->pdata, error)
         && (saving->anonymous ? fsc_archive_save_stripped : fsc_archive_save) (
             saving->archive, saving->notes, saving->path, progress, error);
}

static void
save_done (gpointer owner, gpointer data, const GError *error)
{
  Saving *saving = data;
  FscStoreItem *item = saving->item;

  if (error)
    return;
  g_free (item->path);
  item->path = g_strdup (saving->path);
  /* The user may have gone on working meanwhile. */
  if (fsc_store_item_get_archive (item) == saving->archive && item->notes == saving->notes)
    fsc_store_set_unsaved (owner, item, FALSE);

  g_auto (GStrv) notices = fsc_series_list_strip_notices (fsc_store_item_get_series (item));
  g_autofree char *joined = g_strjoinv (" ", notices);
  g_autofree char *warning = g_strconcat ("Saved without the patient’s identity. ", joined, NULL);
  g_autoptr (FscStore) store = g_object_ref (owner); /* "saved" may close the window */

  g_signal_emit_by_name (store, "saved", saving->path);
  if (saving->anonymous && notices[0])
    g_signal_emit_by_name (store, "warned", warning);
}

/* Every open file but the item's own .fsc. */
static GPtrArray *
list_other_inputs (FscStore *self, const FscStoreItem *item)
{
  GPtrArray *others = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) inputs = fsc_store_list_inputs (self);

  for (char **input = inputs; *input; input++)
    if (g_strcmp0 (*input, item->path) != 0)
      g_ptr_array_add (others, g_strdup (*input));
  g_ptr_array_add (others, NULL);
  return others;
}

void
fsc_store_save (FscStore *self, FscStoreItem *item, const char *path)
{
  static const FscJobKind save = { save_work, save_done, saving_free };

  g_return_if_fail (fsc_store_item_get_archive (item));

  Saving *saving = g_new0 (Saving, 1);

  saving->item = g_object_ref (item);
  saving->archive = fsc_archive_ref (fsc_store_item_get_archive (item));
  saving->notes = item->notes ? g_bytes_ref (item->notes) : NULL;
  saving->anonymous = item->anonymous;
  saving->path = g_strdup (path);
  saving->inputs = list_other_inputs (self, item);
  fsc_job_queue_start (self->jobs, FSC_JOB_SAVE, &save, self, saving);
}

typedef struct
{
  FscBackendLoader *loader;
  char **sources, **inputs, *path;
  FscExactReport *report;
} Archiving;

static void
archiving_free (gpointer data)
{
  Archiving *archiving = data;

  g_object_unref (archiving->loader);
  g_strfreev (archiving->sources);
  g_strfreev (archiving->inputs);
  g_free (archiving->path);
  g_clear_pointer (&archiving->report, fsc_exact_report_free);
  g_free (archiving);
}

static gboolean
archive_work (gpointer data, const FscProgress *progress, GError **error)
{
  Archiving *archiving = data;
  FscContext *context = fsc_backend_loader_wait (archiving->loader, progress, error);

  if (context
      && fsc_output_check (archiving->path, FSC_OVERWRITE_ALLOWED,
                           (const char *const *)archiving->inputs, error))
    archiving->report = fsc_exact_encode ((const char *const *)archiving->sources, archiving->path,
                                          FSC_OVERWRITE_ALLOWED, context, progress, error);
  return archiving->report != NULL;
}

static void
archive_done (gpointer owner, gpointer data, const GError *error)
{
  const Archiving *archiving = data;
  const FscExactReport *report = archiving->report;

  if (error)
    return;

  g_autofree char *name = g_filename_display_basename (archiving->path);
  g_autofree char *before = g_format_size (report->source_bytes),
                  *after = g_format_size (report->bytes);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "%s holds %d file%s of %s in %s, checked byte for byte.", name,
                   report->files, report->files == 1 ? "" : "s", before, after);
  for (guint i = 0; i < report->notices->len; i++)
    g_string_append_printf (text, " %s", (char *)report->notices->pdata[i]);
  g_signal_emit_by_name (owner, report->notices->len > 0 ? "warned" : "noticed", text->str);
}

void
fsc_store_archive_exactly (FscStore *self, const char *const *sources, const char *path)
{
  static const FscJobKind kind = { archive_work, archive_done, archiving_free };
  Archiving archiving = { g_object_ref (self->loader), g_strdupv ((char **)sources),
                          fsc_store_list_inputs (self), g_strdup (path) };

  fsc_job_queue_start (self->jobs, FSC_JOB_ARCHIVE, &kind, self,
                       g_memdup2 (&archiving, sizeof archiving));
}
