#include "ui/viewport/viewport-model.h"

#define CACHE_BYTES (256 << 20)

/* Decoding further ahead would only take the cores from what the user does next. */
#define MOST_AHEAD 8

G_DEFINE_FINAL_TYPE (FscViewportModel, fsc_viewport_model, G_TYPE_OBJECT)

typedef struct
{
  FscFrameCache *cache;
  int index;
  FscSlice *slice;
} Reading;

static void fetch (FscViewportModel *self);

static void
set_slice (FscViewportModel *self, FscSlice *slice)
{
  g_autoptr (FscSlice) old G_GNUC_UNUSED = self->slice;

  self->slice = slice ? fsc_slice_ref (slice) : NULL;
}

static void
deliver (FscViewportModel *self, FscSlice *slice)
{
  if (slice == self->slice)
    return;
  set_slice (self, slice);
  g_signal_emit_by_name (self, "slice-changed");
}

static gboolean
read_wanted (gpointer data, const FscProgress *progress, GError **error)
{
  Reading *reading = data;

  reading->slice = fsc_frame_cache_get (reading->cache, reading->index, error);
  return reading->slice != NULL;
}

/* During a fast scroll, a slice that is wanted no longer is shown on the way. */
static void
wanted_done (gpointer owner, gpointer data, const GError *error)
{
  FscViewportModel *self = owner;
  const Reading *reading = data;

  if (error && reading->index == self->index)
    {
      g_autofree char *message
          = g_strdup_printf ("Slice %d cannot be shown. %s", self->index + 1, error->message);

      g_signal_emit_by_name (self->store, "failed", message);
      return;
    }
  if (!error)
    deliver (self, reading->slice);
  fetch (self);
}

static gboolean
read_ahead (gpointer data, const FscProgress *progress, GError **error)
{
  while (fsc_frame_cache_read_ahead (((Reading *)data)->cache))
    if (!fsc_progress_report (progress, 0, error))
      return FALSE;
  return TRUE;
}

static void
ahead_done (gpointer owner, gpointer data, const GError *error)
{
}

static void
reading_free (gpointer data)
{
  Reading *reading = data;

  g_clear_pointer (&reading->slice, fsc_slice_unref);
  fsc_frame_cache_unref (reading->cache);
  g_free (reading);
}

static void
start_reading (FscViewportModel *self, FscJob **slot, const FscJobKind *kind)
{
  if (!*slot)
    fsc_job_start (
        slot, kind, self,
        g_memdup2 (&(Reading){ fsc_frame_cache_ref (self->cache), self->index }, sizeof (Reading)));
}

static void
fetch (FscViewportModel *self)
{
  static const FscJobKind wanted = { read_wanted, wanted_done, reading_free };
  static const FscJobKind ahead = { read_ahead, ahead_done, reading_free };
  g_autoptr (FscSlice) slice = fsc_frame_cache_want (self->cache, self->index);

  if (!slice)
    {
      start_reading (self, &self->read_job, &wanted);
      return;
    }
  fsc_job_cancel (&self->read_job);
  start_reading (self, &self->ahead_job, &ahead);
  deliver (self, slice);
}

static gpointer
read_slice (gpointer pair, int index, GError **error)
{
  return fsc_slice_read (pair, index, error);
}

static void
free_pair (gpointer pair)
{
  fsc_series_pair_clear (pair);
  g_free (pair);
}

static void
open_cache (FscViewportModel *self)
{
  static const FscFrameSource source = { read_slice, (GBoxedCopyFunc)fsc_slice_ref,
                                         (GDestroyNotify)fsc_slice_unref, free_pair, TRUE };
  FscSeriesPair pair = fsc_series_pair_ref (&self->pair);
  const FscSeries *series = pair.original ? pair.original : pair.reconstruction;
  /* A parsed code weighs about as much as the image that it gives. */
  gsize bytes = fsc_shape_get_n_samples (fsc_series_get_shape (series)) * sizeof (gint32)
                * (pair.reconstruction ? 3 : 1);

  self->n_frames = fsc_series_get_n_frames (series);
  self->cache = fsc_frame_cache_new (&source, g_memdup2 (&pair, sizeof pair), self->n_frames,
                                     CACHE_BYTES / bytes, MOST_AHEAD);
}

static void
close_cache (FscViewportModel *self)
{
  fsc_job_cancel (&self->read_job);
  fsc_job_cancel (&self->ahead_job);
  g_clear_pointer (&self->cache, fsc_frame_cache_unref);
  fsc_series_pair_clear (&self->pair);
  self->n_frames = 0;
}

/* Starts on the item's series afresh, and tells of it by `signal`. */
static void
restart (FscViewportModel *self, const char *signal)
{
  FscSlice *at_hand = self->store->at_hand;

  close_cache (self);
  if (self->item)
    {
      FscSeriesPair shown = fsc_store_item_get_shown (self->item);

      self->pair = fsc_series_pair_ref (&shown);
      open_cache (self);
    }
  if (self->item && !self->item->reference && at_hand && at_hand->index == self->index)
    {
      fsc_frame_cache_add (self->cache, at_hand->index, at_hand);
      set_slice (self, at_hand);
    }
  g_signal_emit_by_name (self, signal);
  g_signal_emit_by_name (self, "report-changed");
  g_signal_emit_by_name (self, "slice-changed");
  fsc_viewport_model_go_to (self, self->index);
}

static void
on_encoding_changed (FscViewportModel *self, FscStoreItem *item)
{
  if (item == self->item)
    restart (self, "encoding-changed");
}

/* Emits the store's signal of the same name. */
static void
on_item_changed (FscViewportModel *self, FscStoreItem *item, FscStore *store)
{
  if (item == self->item)
    g_signal_emit_by_name (self, g_signal_name (g_signal_get_invocation_hint (store)->signal_id));
}

static void
fsc_viewport_model_dispose (GObject *object)
{
  FscViewportModel *self = FSC_VIEWPORT_MODEL (object);

  close_cache (self);
  set_slice (self, NULL);
  g_clear_object (&self->item);
  G_OBJECT_CLASS (fsc_viewport_model_parent_class)->dispose (object);
}

static void
fsc_viewport_model_class_init (FscViewportModelClass *class)
{
  G_OBJECT_CLASS (class)->dispose = fsc_viewport_model_dispose;
  fsc_signals_new (FSC_TYPE_VIEWPORT_MODEL, FSC_VIEWPORT_MODEL_SIGNALS, G_TYPE_NONE);
}

static void
fsc_viewport_model_init (FscViewportModel *self)
{
}

FscViewportModel *
fsc_viewport_model_new (FscStore *store)
{
  FscViewportModel *self = g_object_new (FSC_TYPE_VIEWPORT_MODEL, NULL);

  self->store = store;
  fsc_follow (store, "encoding-changed", on_encoding_changed, self);
  fsc_follow (store, "report-changed", on_item_changed, self);
  fsc_follow (store, "notes-changed", on_item_changed, self);
  fsc_follow (store, "protect-changed", on_item_changed, self);
  return self;
}

void
fsc_viewport_model_show (FscViewportModel *self, FscStoreItem *item)
{
  if (!g_set_object (&self->item, item))
    return;
  self->index = item ? item->index : 0;
  set_slice (self, NULL);
  restart (self, "series-changed");
}

void
fsc_viewport_model_go_to (FscViewportModel *self, int index)
{
  if (!self->item)
    return;
  self->item->index = self->index = CLAMP (index, 0, self->n_frames - 1);
  fetch (self);
  g_signal_emit_by_name (self, "index-changed");
}

FscArchive *
fsc_viewport_model_get_archive (FscViewportModel *self)
{
  return fsc_store_item_get_archive (self->item);
}

GBytes *
fsc_viewport_model_get_notes (FscViewportModel *self)
{
  return self->item ? self->item->notes : NULL;
}

FscRect
fsc_viewport_model_get_protect (FscViewportModel *self)
{
  return self->item ? self->item->protect : (FscRect){ 0 };
}
