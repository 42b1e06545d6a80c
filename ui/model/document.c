#include "ui/model/document-private.h"

#define CACHE_BYTES (256 << 20)

G_DEFINE_FINAL_TYPE (FscDocument, fsc_document, G_TYPE_OBJECT)

enum
{
  PROP_UNSAVED = 1,
  PROP_PROTECT,
};

static void
set_slice (FscDocument *self, FscSlice *slice)
{
  g_autoptr (FscSlice) old G_GNUC_UNUSED = self->slice;

  self->slice = slice ? fsc_slice_ref (slice) : NULL;
}

static void
take_delivery (gpointer owner, FscSlice *slice, const GError *error)
{
  FscDocument *self = owner;

  if (error)
    {
      g_autofree char *message = g_strdup_printf ("Slice %d cannot be shown. %s",
                                                  self->entry->index + 1, error->message);

      g_signal_emit_by_name (self, "failed", message);
    }
  else if (slice != self->slice)
    {
      set_slice (self, slice);
      g_signal_emit_by_name (self, "slice-changed");
    }
}

/* Puts `slice` on screen in place of all that was decoded, and tells of it after `signal`. */
static void
restart (FscDocument *self, FscSlice *slice, const char *signal)
{
  FscEntry *entry = self->entry;

  g_clear_pointer (&self->cache, fsc_slice_cache_free);
  set_slice (self, slice);
  if (entry)
    self->cache = fsc_slice_cache_new (entry->original, entry->reconstruction, CACHE_BYTES,
                                       take_delivery, self);
  if (slice)
    fsc_slice_cache_add (self->cache, slice);
  fsc_document_survey (self);
  g_signal_emit_by_name (self, signal);
  g_signal_emit_by_name (self, "report-changed");
  g_signal_emit_by_name (self, "slice-changed");
  if (self->entry)
    fsc_document_go_to_slice (self, self->entry->index);
}

void
fsc_document_show (FscDocument *self, FscEntry *entry, FscSlice *slice)
{
  self->entry = entry;
  restart (self, slice, "series-changed");
}

void
fsc_document_show_encoding (FscDocument *self, FscEntry *entry, FscSlice *slice)
{
  if (entry == self->entry)
    restart (self, slice, "encoding-changed");
}

void
fsc_document_set_unsaved (FscDocument *self, FscEntry *entry, gboolean unsaved)
{
  entry->unsaved = unsaved;
  g_object_notify (G_OBJECT (self), "unsaved");
}

void
fsc_document_begin_activity (FscDocument *self, FscActivity activity, const FscJobKind *kind,
                             gpointer data)
{
  fsc_job_start (&self->jobs[activity], kind, self, data);
  g_signal_emit_by_name (self, "activity-changed");
}

gboolean
fsc_document_end_activity (FscDocument *self, const GError *error)
{
  g_signal_emit_by_name (self, "activity-changed");
  if (error)
    g_signal_emit_by_name (self, "failed", error->message);
  return !error;
}

static void
fsc_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  FscDocument *self = FSC_DOCUMENT (object);

  g_value_set_boolean (value, id == PROP_UNSAVED ? fsc_document_is_unsaved (self)
                                                 : fsc_document_get_protect (self).width > 0);
}

static void
fsc_document_dispose (GObject *object)
{
  FscDocument *self = FSC_DOCUMENT (object);

  for (int activity = 0; activity < FSC_N_ACTIVITIES; activity++)
    fsc_job_cancel (&self->jobs[activity]);
  fsc_job_cancel (&self->preview_job);
  fsc_job_cancel (&self->survey_job);
  fsc_job_cancel (&self->resident_job);
  g_clear_pointer (&self->cache, fsc_slice_cache_free);
  set_slice (self, NULL);
  self->entry = self->preview = NULL;
  g_ptr_array_set_size (self->entries, 0);
  G_OBJECT_CLASS (fsc_document_parent_class)->dispose (object);
}

static void
fsc_document_finalize (GObject *object)
{
  FscDocument *self = FSC_DOCUMENT (object);

  g_ptr_array_unref (self->entries);
  g_object_unref (self->engine);
  G_OBJECT_CLASS (fsc_document_parent_class)->finalize (object);
}

static void
fsc_document_class_init (FscDocumentClass *class)
{
  static const char *const plain_signals[]
      = { "list-changed",  "series-changed", "encoding-changed", "slice-changed",
          "index-changed", "report-changed", "activity-changed", "encoded" };
  static const char *const text_signals[] = { "opened", "saved", "noticed", "failed" };
  GObjectClass *object_class = G_OBJECT_CLASS (class);

  object_class->get_property = fsc_document_get_property;
  object_class->dispose = fsc_document_dispose;
  object_class->finalize = fsc_document_finalize;
  g_object_class_install_property (
      object_class, PROP_UNSAVED,
      g_param_spec_boolean ("unsaved", NULL, NULL, FALSE, G_PARAM_READABLE));
  g_object_class_install_property (
      object_class, PROP_PROTECT,
      g_param_spec_boolean ("protect", NULL, NULL, FALSE, G_PARAM_READABLE));
  for (gsize i = 0; i < G_N_ELEMENTS (plain_signals); i++)
    g_signal_new (plain_signals[i], FSC_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                  G_TYPE_NONE, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (text_signals); i++)
    g_signal_new (text_signals[i], FSC_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                  G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
fsc_document_init (FscDocument *self)
{
  self->entries = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_entry_unref);
}

FscDocument *
fsc_document_new (FscEngine *engine)
{
  FscDocument *self = g_object_new (FSC_TYPE_DOCUMENT, NULL);

  self->engine = g_object_ref (engine);
  return self;
}

FscContext *
fsc_document_get_context (FscDocument *self)
{
  return fsc_engine_get_context (self->engine);
}

GPtrArray *
fsc_document_get_entries (FscDocument *self)
{
  return self->entries;
}

FscEntry *
fsc_document_get_entry (FscDocument *self)
{
  return self->entry;
}

void
fsc_document_select (FscDocument *self, FscEntry *entry)
{
  if (entry != self->entry)
    fsc_document_show (self, entry, NULL);
}

void
fsc_document_remove (FscDocument *self, FscEntry *entry)
{
  guint place;

  if (!g_ptr_array_find (self->entries, entry, &place))
    g_return_if_reached ();

  g_autoptr (FscEntry) removed = g_ptr_array_steal_index (self->entries, place);
  guint left = self->entries->len;

  if (removed == self->preview)
    self->preview = NULL;
  if (removed == self->encoding)
    fsc_document_cancel (self, FSC_ACTIVITY_ENCODE);
  if (removed == self->entry)
    fsc_document_show (self, left > 0 ? self->entries->pdata[MIN (place, left - 1)] : NULL, NULL);
  g_signal_emit_by_name (self, "list-changed");
  g_object_notify (G_OBJECT (self), "unsaved");
}

const char *
fsc_document_get_title (FscDocument *self)
{
  return self->entry ? self->entry->title : NULL;
}

FscSeries *
fsc_document_get_original (FscDocument *self)
{
  return self->entry ? self->entry->original : NULL;
}

FscSeries *
fsc_document_get_reconstruction (FscDocument *self)
{
  return self->entry ? self->entry->reconstruction : NULL;
}

FscArchive *
fsc_document_get_archive (FscDocument *self)
{
  return self->entry ? fsc_entry_get_archive (self->entry) : NULL;
}

char **
fsc_document_list_inputs (FscDocument *self)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (guint i = 0; i < self->entries->len; i++)
    {
      FscEntry *entry = self->entries->pdata[i];

      if (entry->original)
        g_strv_builder_addv (paths, (const char **)fsc_series_get_paths (entry->original));
      if (entry->path)
        g_strv_builder_add (paths, entry->path);
    }
  return g_strv_builder_end (paths);
}

int
fsc_document_get_n_slices (FscDocument *self)
{
  return self->entry ? fsc_series_get_n_frames (fsc_entry_get_series (self->entry)) : 0;
}

FscSlice *
fsc_document_get_slice (FscDocument *self)
{
  return self->slice;
}

void
fsc_document_go_to_slice (FscDocument *self, int index)
{
  if (!self->entry)
    return;
  self->entry->index = CLAMP (index, 0, fsc_document_get_n_slices (self) - 1);
  fsc_slice_cache_want (self->cache, self->entry->index);
  g_signal_emit_by_name (self, "index-changed");
}

int
fsc_document_get_index (FscDocument *self)
{
  return self->entry ? self->entry->index : 0;
}

void
fsc_document_add_derived (FscDocument *self, const char *title, FscSeries *original,
                          FscSeries *reconstruction)
{
  g_return_if_fail (original || reconstruction);

  FscEntry *entry = fsc_entry_new (title, original, reconstruction);

  g_ptr_array_add (self->entries, entry);
  fsc_document_show (self, entry, NULL);
  g_signal_emit_by_name (self, "list-changed");
}

GBytes *
fsc_document_get_notes (FscDocument *self)
{
  return self->entry ? self->entry->notes : NULL;
}

void
fsc_document_set_notes (FscDocument *self, GBytes *notes)
{
  g_return_if_fail (self->entry);

  g_autoptr (GBytes) old G_GNUC_UNUSED = self->entry->notes;

  self->entry->notes = notes ? g_bytes_ref (notes) : NULL;
  fsc_document_set_unsaved (self, self->entry, notes || fsc_document_get_archive (self));
}

FscRect
fsc_document_get_protect (FscDocument *self)
{
  return self->entry ? self->entry->protect : (FscRect){ 0 };
}

void
fsc_document_set_protect (FscDocument *self, FscRect region)
{
  g_return_if_fail (self->entry);

  self->entry->protect = region;
  g_object_notify (G_OBJECT (self), "protect");
}

gboolean
fsc_document_is_unsaved (FscDocument *self)
{
  for (guint i = 0; i < self->entries->len; i++)
    if (((FscEntry *)self->entries->pdata[i])->unsaved)
      return TRUE;
  return FALSE;
}

gboolean
fsc_document_is_busy (FscDocument *self, FscActivity activity)
{
  return self->jobs[activity] != NULL;
}

double
fsc_document_get_progress (FscDocument *self, FscActivity activity)
{
  return self->jobs[activity] ? fsc_job_get_progress (self->jobs[activity]) : 0;
}

void
fsc_document_cancel (FscDocument *self, FscActivity activity)
{
  if (activity == FSC_ACTIVITY_OPEN)
    {
      fsc_job_cancel (&self->preview_job);
      if (self->preview)
        fsc_document_remove (self, self->preview);
    }
  if (self->jobs[activity])
    {
      fsc_job_cancel (&self->jobs[activity]);
      fsc_document_end_activity (self, NULL);
    }
}
