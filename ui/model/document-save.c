/* The document's job that writes the .fsc file. */
#include "ui/model/document-private.h"

#include "codec/io/atomic-file.h"

typedef struct
{
  FscEntry *entry; /* not for the worker */
  FscArchive *archive;
  GBytes *notes;
  char *path;
  GPtrArray *inputs; /* paths that it must not replace; ends with NULL */
} Saving;

static void
saving_free (gpointer data)
{
  Saving *saving = data;

  fsc_entry_unref (saving->entry);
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
         && fsc_archive_save (saving->archive, saving->notes, saving->path, progress, error);
}

static void
save_done (gpointer owner, gpointer data, const GError *error)
{
  Saving *saving = data;
  FscEntry *entry = saving->entry;

  if (!fsc_document_end_activity (owner, error))
    return;
  g_free (entry->path);
  entry->path = g_strdup (saving->path);
  /* The user may have gone on working meanwhile. */
  if (fsc_entry_get_archive (entry) == saving->archive && entry->notes == saving->notes)
    fsc_document_set_unsaved (owner, entry, FALSE);
  g_signal_emit_by_name (owner, "saved", saving->path);
}

/* Every open file but the entry's own .fsc. */
static GPtrArray *
list_other_inputs (FscDocument *self)
{
  GPtrArray *others = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) inputs = fsc_document_list_inputs (self);

  for (char **input = inputs; *input; input++)
    if (g_strcmp0 (*input, self->entry->path) != 0)
      g_ptr_array_add (others, g_strdup (*input));
  g_ptr_array_add (others, NULL);
  return others;
}

void
fsc_document_save (FscDocument *self, const char *path)
{
  static const FscJobKind save = { save_work, save_done, saving_free };

  g_return_if_fail (fsc_document_get_archive (self));

  Saving *saving = g_new0 (Saving, 1);

  saving->entry = fsc_entry_ref (self->entry);
  saving->archive = fsc_archive_ref (fsc_document_get_archive (self));
  saving->notes = self->entry->notes ? g_bytes_ref (self->entry->notes) : NULL;
  saving->path = g_strdup (path);
  saving->inputs = list_other_inputs (self);
  fsc_document_begin_activity (self, FSC_ACTIVITY_SAVE, &save, saving);
}
