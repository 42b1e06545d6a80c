#include "ui/study/store.h"

G_DEFINE_FINAL_TYPE (FscStore, fsc_store, G_TYPE_OBJECT)

static void
fsc_store_dispose (GObject *object)
{
  FscStore *self = FSC_STORE (object);

  g_object_run_dispose (G_OBJECT (self->jobs));
  fsc_job_cancel (&self->preview_job);
  fsc_store_make_report (self, NULL);
  fsc_store_find_damage (self, NULL);
  self->preview = NULL;
  g_ptr_array_set_size (self->items, 0);
  G_OBJECT_CLASS (fsc_store_parent_class)->dispose (object);
}

static void
fsc_store_finalize (GObject *object)
{
  FscStore *self = FSC_STORE (object);

  g_ptr_array_unref (self->items);
  g_clear_pointer (&self->reslicers, g_ptr_array_unref);
  g_object_unref (self->jobs);
  g_object_unref (self->loader);
  G_OBJECT_CLASS (fsc_store_parent_class)->finalize (object);
}

static void
fsc_store_class_init (FscStoreClass *class)
{
  G_OBJECT_CLASS (class)->dispose = fsc_store_dispose;
  G_OBJECT_CLASS (class)->finalize = fsc_store_finalize;
  fsc_signals_new (FSC_TYPE_STORE, "list-changed", G_TYPE_NONE);
  fsc_signals_new (FSC_TYPE_STORE,
                   "removed show encoding-changed report-changed notes-changed protect-changed "
                   "damage-changed unsaved-changed encoded",
                   FSC_TYPE_STORE_ITEM);
  fsc_signals_new (FSC_TYPE_STORE, "opened saved noticed warned failed", G_TYPE_STRING);
}

/* An opening that has failed or was cancelled leaves no preview behind. */
static void
on_jobs_changed (FscStore *self)
{
  if (fsc_job_queue_find (self->jobs, FSC_JOB_OPEN))
    return;
  fsc_job_cancel (&self->preview_job);
  if (self->preview)
    fsc_store_remove (self, self->preview);
}

/* The frames of another encoding are not damaged for being so in the last. */
static void
on_encoding_changed (FscStore *self, FscStoreItem *item)
{
  g_clear_pointer (&item->damaged, g_free);
  item->checked = FALSE;
}

static void
fsc_store_init (FscStore *self)
{
  self->items = g_ptr_array_new_with_free_func (g_object_unref);
  self->jobs = g_object_new (FSC_TYPE_JOB_QUEUE, NULL);
  fsc_follow (self->jobs, "changed", on_jobs_changed, self);
  g_signal_connect (self, "encoding-changed", G_CALLBACK (on_encoding_changed), NULL);
}

FscStore *
fsc_store_new (FscBackendLoader *loader)
{
  FscStore *self = g_object_new (FSC_TYPE_STORE, NULL);

  self->loader = g_object_ref (loader);
  return self;
}

FscContext *
fsc_store_get_context (FscStore *self)
{
  return fsc_backend_loader_get_context (self->loader);
}

void
fsc_store_add (FscStore *self, FscStoreItem *item)
{
  g_ptr_array_add (self->items, item);
  g_signal_emit_by_name (self, "list-changed");
  fsc_store_announce (self, "show", item, NULL);
}

void
fsc_store_remove (FscStore *self, FscStoreItem *item)
{
  g_autoptr (FscStoreItem) removed = g_object_ref (item);

  g_ptr_array_remove (self->items, item);
  if (item == self->preview)
    self->preview = NULL;
  if (item == self->encoding)
    fsc_job_queue_cancel (self->jobs, FSC_JOB_ENCODE);
  g_signal_emit_by_name (self, "removed", removed);
  g_signal_emit_by_name (self, "list-changed");
}

void
fsc_store_announce (FscStore *self, const char *signal, FscStoreItem *item, FscSlice *slice)
{
  FscSlice *outer = self->at_hand;

  self->at_hand = slice;
  g_signal_emit_by_name (self, signal, item);
  self->at_hand = outer;
}

void
fsc_store_set_notes (FscStore *self, FscStoreItem *item, GBytes *notes)
{
  g_autoptr (GBytes) old G_GNUC_UNUSED = item->notes;

  item->notes = notes ? g_bytes_ref (notes) : NULL;
  g_signal_emit_by_name (self, "notes-changed", item);
  fsc_store_set_unsaved (self, item, notes || fsc_store_item_get_archive (item));
}

void
fsc_store_set_protect (FscStore *self, FscStoreItem *item, FscRect region)
{
  item->protect = region;
  g_signal_emit_by_name (self, "protect-changed", item);
}

void
fsc_store_set_unsaved (FscStore *self, FscStoreItem *item, gboolean unsaved)
{
  item->unsaved = unsaved;
  g_signal_emit_by_name (self, "unsaved-changed", item);
}

char **
fsc_store_list_inputs (FscStore *self)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (guint i = 0; i < self->items->len; i++)
    {
      const FscStoreItem *item = self->items->pdata[i];

      if (item->pair.original)
        g_strv_builder_addv (paths, (const char **)fsc_series_get_paths (item->pair.original));
      if (item->path)
        g_strv_builder_add (paths, item->path);
    }
  return g_strv_builder_end (paths);
}
