#include "ui/viewport/viewport-model.h"

#include "ui/study/encode-list.h"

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
  memcpy (self->names, self->pair_names, sizeof self->names);
  g_clear_pointer (&self->fault, g_free);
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
      set_slice (self, NULL);
      g_autofree char *cause = g_utf8_make_valid (error->message, -1);

      self->fault
          = g_strdup_printf ("Slice %d cannot be shown.\n%s", self->index - self->first + 1, cause);
      if (!fsc_cut_is_resliced (self->cut))
        fsc_store_mark_damaged (self->store, self->item, self->index);
      g_signal_emit_by_name (self, "slice-changed");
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
  static const FscJobKind ahead = { read_ahead, NULL, reading_free };
  g_autoptr (FscSlice) slice = fsc_frame_cache_want (self->cache, self->index);

  if (!slice)
    {
      if (!self->waiting)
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
  const FscSeries *series = fsc_viewport_model_get_series (self);
  /* A parsed code weighs about as much as the image that it gives. */
  gsize bytes = fsc_shape_get_n_samples (fsc_series_get_shape (series)) * sizeof (gint32)
                * (pair.reconstruction ? 3 : 1);

  self->n_frames = fsc_series_get_n_frames (series);
  self->cache
      = fsc_frame_cache_new (&source, g_memdup2 (&pair, sizeof pair), self->n_frames,
                             CACHE_BYTES / bytes, fsc_cut_is_resliced (self->cut) ? 0 : MOST_AHEAD);
}

static void
close_cache (FscViewportModel *self)
{
  fsc_job_cancel (&self->read_job);
  fsc_job_cancel (&self->ahead_job);
  g_clear_pointer (&self->cache, fsc_frame_cache_unref);
  fsc_series_pair_clear (&self->pair);
  self->n_frames = self->n_slices = self->first = 0;
  self->waiting = FALSE;
}

/* Makes `pair` that of the item, the cut and the volume. A failure changes nothing. */
static gboolean
open_pair (FscViewportModel *self, FscCut cut, int volume, GError **error)
{
  FscShownPair shown = fsc_encode_list_get_shown (self->item, cut);
  FscDimensions dimensions = fsc_series_get_dimensions (fsc_store_item_get_series (self->item));
  gboolean resliced = fsc_cut_is_resliced (cut);
  FscReslicerPair reslicers;

  if (resliced
      && !fsc_store_get_reslicers (self->store, &shown.pair, shown.is_preview, volume, &reslicers,
                                   error))
    return FALSE;
  close_cache (self);
  /* Back at the slices, it keeps the volume for the next plane. */
  if (resliced)
    {
      fsc_reslicer_pair_clear (&self->reslicers);
      self->reslicers = reslicers;
    }
  self->cut = cut;
  self->volume = volume;
  self->n_volumes = dimensions.volumes;
  self->n_channels = dimensions.channels;
  self->pair
      = resliced ? fsc_reslicer_pair_cut (&reslicers, cut) : fsc_series_pair_ref (&shown.pair);
  memcpy (self->pair_names, shown.names, sizeof self->pair_names);
  open_cache (self);
  self->n_slices = resliced ? self->n_frames : dimensions.slices;
  self->first = resliced ? 0 : volume * dimensions.slices;
  self->waiting = resliced && !fsc_reslicer_pair_is_loaded (&reslicers);
  self->load_seen = FALSE;
  return TRUE;
}

/* One volume is loaded at a time. A viewport waits its turn, and goes back to the slices if the job
 * for its own volume fails or is cancelled. */
static void
await_volume (FscViewportModel *self)
{
  const FscReslicerPair *reslicers = &self->reslicers;

  if (!self->waiting)
    return;
  if (fsc_reslicer_pair_is_loaded (reslicers))
    {
      self->waiting = FALSE;
      fetch (self);
    }
  else if (fsc_job_queue_find (self->store->jobs, FSC_JOB_RESLICE))
    self->load_seen
        |= self->store->loading
           == (reslicers->reconstruction ? reslicers->reconstruction : reslicers->original);
  else if (self->load_seen)
    fsc_viewport_model_set_cut (self, (FscCut){ 0 }, NULL);
  else
    fsc_store_load_reslicers (self->store, reslicers);
}

/* Tells of another pair by `signal` and `second`, which may be NULL, and asks for its frame. */
static void
announce (FscViewportModel *self, const char *signal, const char *second)
{
  FscSeries *decoded = self->pair.reconstruction;

  fsc_residency_set (&self->residency, decoded ? fsc_series_get_archive (decoded) : NULL,
                     self->index);
  g_signal_emit_by_name (self, signal);
  if (second)
    g_signal_emit_by_name (self, second);
  g_signal_emit_by_name (self, "report-changed");
  g_signal_emit_by_name (self, "slice-changed");
  fsc_viewport_model_go_to (self, self->index);
  await_volume (self);
}

/* Spares the wait for a slice that the store has just read. */
static void
take_slice_at_hand (FscViewportModel *self)
{
  FscSlice *slice = self->store->at_hand;

  if (!slice || slice->index != self->index || self->item->reference
      || fsc_cut_is_resliced (self->cut))
    return;
  fsc_frame_cache_add (self->cache, slice->index, slice);
  set_slice (self, slice);
}

static void
on_encoding_changed (FscViewportModel *self, FscStoreItem *item)
{
  if (item != self->item)
    return;
  if (!fsc_cut_is_resliced (self->cut))
    fsc_reslicer_pair_clear (&self->reslicers);
  if (!open_pair (self, self->cut, self->volume, NULL))
    {
      fsc_viewport_model_set_cut (self, (FscCut){ 0 }, NULL);
      return;
    }
  take_slice_at_hand (self);
  announce (self, "encoding-changed", NULL);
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
  fsc_residency_set (&self->residency, NULL, 0);
  set_slice (self, NULL);
  fsc_reslicer_pair_clear (&self->reslicers);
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
  fsc_follow (store, "damage-changed", on_item_changed, self);
  fsc_follow (store->jobs, "changed", await_volume, self);
  return self;
}

void
fsc_viewport_model_show (FscViewportModel *self, FscStoreItem *item)
{
  if (!g_set_object (&self->item, item))
    return;
  self->index = item ? item->index : 0;
  set_slice (self, NULL);
  close_cache (self);
  fsc_reslicer_pair_clear (&self->reslicers);
  self->cut = (FscCut){ 0 };
  self->volume = self->n_volumes = self->n_channels = 0;
  if (item)
    {
      open_pair (self, self->cut,
                 item->index / fsc_series_get_dimensions (fsc_store_item_get_series (item)).slices,
                 NULL);
      take_slice_at_hand (self);
    }
  announce (self, "series-changed", NULL);
}

void
fsc_viewport_model_go_to (FscViewportModel *self, int index)
{
  if (!self->item)
    return;
  self->index = CLAMP (index, 0, self->n_frames - 1);
  if (!fsc_cut_is_resliced (self->cut))
    {
      self->item->index = self->index;
      self->volume = self->index / self->n_slices;
      self->first = self->volume * self->n_slices;
    }
  fetch (self);
  g_signal_emit_by_name (self, "index-changed");
}

void
fsc_viewport_model_go_to_slice (FscViewportModel *self, int slice)
{
  fsc_viewport_model_go_to (self, self->first + CLAMP (slice, 0, self->n_slices - 1));
}

void
fsc_viewport_model_go_to_volume (FscViewportModel *self, int volume)
{
  g_autoptr (GError) error = NULL;

  volume = CLAMP (volume, 0, self->n_volumes - 1);
  if (!self->item || volume == self->volume)
    return;
  if (!fsc_cut_is_resliced (self->cut))
    fsc_viewport_model_go_to (self, self->index + (volume - self->volume) * self->n_slices);
  else if (open_pair (self, self->cut, volume, &error))
    announce (self, "encoding-changed", NULL);
  else
    g_signal_emit_by_name (self->store, "failed", error->message);
}

void
fsc_viewport_model_scroll (FscViewportModel *self, int steps)
{
  if (self->n_slices > 1)
    fsc_viewport_model_go_to_slice (self, self->index - self->first + steps);
  else
    fsc_viewport_model_go_to_volume (self, self->volume + steps);
}

static int
find_nearest (const FscViewportModel *self, FscVector point)
{
  return fsc_series_find_nearest_frame (fsc_viewport_model_get_series (self), self->first,
                                        self->n_slices, point);
}

void
fsc_viewport_model_go_to_point (FscViewportModel *self, FscVector point)
{
  int nearest = self->item ? find_nearest (self, point) : self->index;

  if (nearest != self->index)
    fsc_viewport_model_go_to (self, nearest);
}

gboolean
fsc_viewport_model_set_cut (FscViewportModel *self, FscCut cut, GError **error)
{
  FscVector centre = fsc_viewport_model_get_centre (self);
  gboolean same_grid = cut.plane == self->cut.plane
                       && fsc_cut_is_resliced (cut) == fsc_cut_is_resliced (self->cut);

  if (!open_pair (self, cut, self->volume, error))
    return FALSE;
  self->index = find_nearest (self, centre);
  if (!same_grid)
    set_slice (self, NULL);
  announce (self, "encoding-changed", same_grid ? NULL : "plane-changed");
  return TRUE;
}

FscSeries *
fsc_viewport_model_get_series (const FscViewportModel *self)
{
  return self->pair.original ? self->pair.original : self->pair.reconstruction;
}

FscPlacement
fsc_viewport_model_get_placement (const FscViewportModel *self)
{
  return fsc_placement_make (fsc_viewport_model_get_series (self), self->index);
}

FscVector
fsc_viewport_model_get_centre (const FscViewportModel *self)
{
  const FscShape *shape = fsc_series_get_shape (fsc_viewport_model_get_series (self));
  FscPlacement placement = fsc_viewport_model_get_placement (self);

  return fsc_placement_to_space (&placement, shape->width / 2.0, shape->height / 2.0);
}

gboolean
fsc_viewport_model_shares_space (const FscViewportModel *a, const FscViewportModel *b)
{
  if (!a->item || !b->item || a->item == b->item)
    return a->item && b->item;

  const char *frame = fsc_store_item_get_text (a->item, FSC_TEXT_FRAME_OF_REFERENCE_UID);

  return frame
         && g_strcmp0 (frame, fsc_store_item_get_text (b->item, FSC_TEXT_FRAME_OF_REFERENCE_UID))
                == 0
         && !fsc_store_item_is_other_patient (a->item, b->item)
         && fsc_viewport_model_get_placement (a).in_patient
         && fsc_viewport_model_get_placement (b).in_patient;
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
