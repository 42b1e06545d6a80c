#include "codec/image/frame-cache.h"

#define MAX_SAMPLES_AHEAD (64 << 20)

/* With neither a frame nor an error, it is being read. */
typedef struct
{
  int index;
  gpointer frame;
  GError *error;
} Slot;

struct FscFrameCache
{
  const FscFrameSource *source;
  gpointer data;
  int n_frames, capacity, ahead;

  GMutex mutex; /* guards the rest */
  GCond filled;
  GArray *slots;
  int wanted, direction;
};

FscFrameCache *
fsc_frame_cache_new (const FscFrameSource *source, gpointer data, int n_frames, int capacity,
                     int ahead)
{
  FscFrameCache *cache = g_atomic_rc_box_new (FscFrameCache);

  capacity = CLAMP (capacity, 1, n_frames);
  *cache = (FscFrameCache){ source, data, n_frames, capacity, MIN (ahead, capacity - 1) };
  cache->slots = g_array_new (FALSE, FALSE, sizeof (Slot));
  cache->direction = 1;
  g_mutex_init (&cache->mutex);
  g_cond_init (&cache->filled);
  return cache;
}

FscFrameCache *
fsc_frame_cache_ref (FscFrameCache *cache)
{
  return g_atomic_rc_box_acquire (cache);
}

static void
remove_slot (FscFrameCache *cache, Slot *slot)
{
  g_clear_pointer (&slot->frame, cache->source->unref_frame);
  g_clear_error (&slot->error);
  g_array_remove_index_fast (cache->slots, slot - (Slot *)cache->slots->data);
}

static void
cache_clear (gpointer data)
{
  FscFrameCache *cache = data;

  while (cache->slots->len > 0)
    remove_slot (cache, (Slot *)cache->slots->data);
  g_array_unref (cache->slots);
  g_mutex_clear (&cache->mutex);
  g_cond_clear (&cache->filled);
  if (cache->source->free)
    cache->source->free (cache->data);
}

void
fsc_frame_cache_unref (FscFrameCache *cache)
{
  g_atomic_rc_box_release_full (cache, cache_clear);
}

static Slot *
find_slot (const FscFrameCache *cache, int index)
{
  for (guint i = 0; i < cache->slots->len; i++)
    if (g_array_index (cache->slots, Slot, i).index == index)
      return &g_array_index (cache->slots, Slot, i);
  return NULL;
}

/* Negative for a frame behind the wanted one. */
static int
count_steps_to (const FscFrameCache *cache, int index)
{
  int steps = (index - cache->wanted) * cache->direction;

  return cache->source->wraps && steps + cache->n_frames <= cache->ahead ? steps + cache->n_frames
                                                                         : steps;
}

/* Drops the frames that are farthest from the wanted one and not ahead of it. */
static void
evict (FscFrameCache *cache)
{
  while ((int)cache->slots->len > cache->capacity)
    {
      Slot *farthest = NULL;
      int most = 0;

      for (guint i = 0; i < cache->slots->len; i++)
        {
          Slot *slot = &g_array_index (cache->slots, Slot, i);
          int steps = count_steps_to (cache, slot->index);

          if ((slot->frame || slot->error) && (steps < 0 || steps > cache->ahead)
              && ABS (steps) > most)
            {
              most = ABS (steps);
              farthest = slot;
            }
        }
      if (!farthest)
        return;
      remove_slot (cache, farthest);
    }
}

/* Unlocks the mutex while it reads. */
static Slot *
read_slot (FscFrameCache *cache, int index)
{
  Slot slot = { index };

  g_array_append_val (cache->slots, slot);
  evict (cache);
  g_mutex_unlock (&cache->mutex);
  slot.frame = cache->source->read (cache->data, index, &slot.error);
  g_mutex_lock (&cache->mutex);
  g_cond_broadcast (&cache->filled);
  return memcpy (find_slot (cache, index), &slot, sizeof slot);
}

gpointer
fsc_frame_cache_want (FscFrameCache *cache, int index)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&cache->mutex);
  const Slot *slot = find_slot (cache, index);

  if (count_steps_to (cache, index) < 0)
    cache->direction = -cache->direction;
  cache->wanted = index;
  return slot && slot->frame ? cache->source->ref_frame (slot->frame) : NULL;
}

gpointer
fsc_frame_cache_get (FscFrameCache *cache, int index, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&cache->mutex);
  Slot *slot;

  while ((slot = find_slot (cache, index)) && !slot->frame && !slot->error)
    g_cond_wait (&cache->filled, &cache->mutex);
  if (!slot)
    slot = read_slot (cache, index);
  if (slot->frame)
    return cache->source->ref_frame (slot->frame);
  g_propagate_error (error, g_steal_pointer (&slot->error));
  remove_slot (cache, slot);
  return NULL;
}

gboolean
fsc_frame_cache_read_ahead (FscFrameCache *cache)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&cache->mutex);

  for (int steps = 0; steps <= cache->ahead; steps++)
    {
      int index = cache->wanted + steps * cache->direction;

      if (cache->source->wraps)
        index = (index + cache->n_frames) % cache->n_frames;
      if (index >= 0 && index < cache->n_frames && !find_slot (cache, index))
        return read_slot (cache, index) != NULL;
    }
  return FALSE;
}

void
fsc_frame_cache_add (FscFrameCache *cache, int index, gpointer frame)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&cache->mutex);

  if (!find_slot (cache, index))
    g_array_append_vals (cache->slots, &(Slot){ index, cache->source->ref_frame (frame) }, 1);
  evict (cache);
}

typedef struct
{
  FscFrameCache *cache;
  FscThreadPool *threads;
  int run; /* the frames that one worker reads in turn */
} ReadAhead;

typedef struct
{
  const ReadAhead *ahead;
  int first;
} Runs;

static void
read_run (int run, gpointer data)
{
  const Runs *runs = data;
  FscFrameCache *cache = runs->ahead->cache;
  int first = runs->first + run * runs->ahead->run;

  for (int i = first; i < MIN (first + runs->ahead->run, cache->n_frames); i++)
    {
      g_autoptr (FscImage) image = fsc_frame_cache_get (cache, i, NULL);

      if (!image)
        return;
    }
}

static FscImage *
read_in_order (FscSeries *source, int index, gpointer data, GError **error)
{
  const ReadAhead *ahead = data;
  FscImage *image = fsc_frame_cache_want (ahead->cache, index);

  if (image)
    return image;
  fsc_thread_pool_for_each (ahead->threads, (ahead->cache->capacity - 1) / ahead->run + 1, read_run,
                            &(Runs){ ahead, index });
  return fsc_frame_cache_get (ahead->cache, index, error);
}

static void
read_ahead_free (gpointer data)
{
  fsc_frame_cache_unref (((ReadAhead *)data)->cache);
  g_free (data);
}

static gpointer
read_image (gpointer series, int index, GError **error)
{
  return fsc_series_read (series, index, error);
}

FscSeries *
fsc_series_new_read_ahead (FscSeries *series, int first, int count, FscThreadPool *threads)
{
  static const FscFrameSource source
      = { read_image, (GBoxedCopyFunc)fsc_image_ref, (GDestroyNotify)fsc_image_unref };
  g_autoptr (FscSeries) part
      = fsc_series_new_mapped (series, &(FscSeriesMap){ .first = first, .count = count });
  int fitting = MAX_SAMPLES_AHEAD / fsc_shape_get_n_samples (fsc_series_get_shape (series));
  int run = CLAMP (fitting, 1, fsc_series_get_group_frames (series));
  int capacity = run * CLAMP (fitting / run, 1, 2 * fsc_thread_pool_get_width (threads));
  ReadAhead ahead
      = { fsc_frame_cache_new (&source, part, count, capacity, capacity), threads, run };

  return fsc_series_new_mapped (part, &(FscSeriesMap){ .read = read_in_order,
                                                       .data = g_memdup2 (&ahead, sizeof ahead),
                                                       .free = read_ahead_free });
}
