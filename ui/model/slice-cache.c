#include "ui/model/slice-cache.h"

#include "ui/model/job.h"

/* Decoding further ahead would only take the cores from what the user does next. */
#define MOST_AHEAD 8

/* The first reads what is wanted, and the second reads ahead. */
#define N_READERS 2

typedef struct
{
  FscJob *job;
  int index;
} Reader;

struct FscSliceCache
{
  FscSeries *original, *reconstruction;
  FscSliceFunc deliver;
  gpointer owner;
  int n_slices, capacity;
  GPtrArray *slices;
  int wanted, direction;
  gboolean waiting;    /* the wanted slice has not been delivered */
  gboolean stop_ahead; /* reading ahead has failed since the last wish */
  Reader readers[N_READERS];
};

typedef struct
{
  FscSeries *original, *reconstruction;
  int index;
  gboolean was_wanted;
  FscSlice *slice;
} Reading;

static void schedule (FscSliceCache *cache);

static FscSlice *
find (const FscSliceCache *cache, int index)
{
  for (guint i = 0; i < cache->slices->len; i++)
    {
      FscSlice *slice = cache->slices->pdata[i];

      if (slice->index == index)
        return slice;
    }
  return NULL;
}

/* The slice that lies `steps` further in the direction of the scroll; a cine loop wraps round. */
static int
index_ahead (const FscSliceCache *cache, int steps)
{
  return (cache->wanted + steps * cache->direction + cache->n_slices) % cache->n_slices;
}

static int
count_ahead (const FscSliceCache *cache)
{
  return MIN (MOST_AHEAD, MIN (cache->capacity, cache->n_slices) - 1);
}

/* 0 for a slice that must stay, and more the less it is likely to be wanted. */
static int
get_remoteness (const FscSliceCache *cache, int index)
{
  for (int steps = 0; steps <= count_ahead (cache); steps++)
    if (index == index_ahead (cache, steps))
      return 0;
  return ABS (index - cache->wanted);
}

static void
evict (FscSliceCache *cache)
{
  guint victim = 0;
  int most = -1;

  for (guint i = 0; i < cache->slices->len; i++)
    {
      int remoteness = get_remoteness (cache, ((FscSlice *)cache->slices->pdata[i])->index);

      if (remoteness > most)
        {
          most = remoteness;
          victim = i;
        }
    }
  g_ptr_array_remove_index_fast (cache->slices, victim);
}

void
fsc_slice_cache_add (FscSliceCache *cache, FscSlice *slice)
{
  g_ptr_array_add (cache->slices, fsc_slice_ref (slice));
  if ((int)cache->slices->len > cache->capacity)
    evict (cache);
}

static gboolean
reading_work (gpointer data, const FscProgress *progress, GError **error)
{
  Reading *reading = data;

  reading->slice
      = fsc_slice_read (reading->original, reading->reconstruction, reading->index, error);
  return reading->slice != NULL;
}

static void
reading_done (gpointer owner, gpointer data, const GError *error)
{
  FscSliceCache *cache = owner;
  Reading *reading = data;
  gboolean is_wanted = reading->index == cache->wanted;
  gboolean is_news = cache->waiting && (is_wanted || (reading->was_wanted && !error));

  if (error)
    cache->stop_ahead = TRUE;
  else
    fsc_slice_cache_add (cache, reading->slice);
  if (is_wanted)
    cache->waiting = FALSE;
  schedule (cache);
  /* Last, because the owner may free the cache. */
  if (is_news)
    cache->deliver (cache->owner, reading->slice, error);
}

static void
reading_free (gpointer data)
{
  Reading *reading = data;

  g_clear_pointer (&reading->original, fsc_series_unref);
  g_clear_pointer (&reading->reconstruction, fsc_series_unref);
  g_clear_pointer (&reading->slice, fsc_slice_unref);
  g_free (reading);
}

static gboolean
is_missing (const FscSliceCache *cache, int index)
{
  for (int i = 0; i < N_READERS; i++)
    if (cache->readers[i].job && cache->readers[i].index == index)
      return FALSE;
  return !find (cache, index);
}

static void
read_if_missing (FscSliceCache *cache, Reader *reader, int index)
{
  static const FscJobKind kind = { reading_work, reading_done, reading_free };

  if (reader->job || !is_missing (cache, index))
    return;

  Reading *reading = g_new0 (Reading, 1);

  reading->original = cache->original ? fsc_series_ref (cache->original) : NULL;
  reading->reconstruction = cache->reconstruction ? fsc_series_ref (cache->reconstruction) : NULL;
  reading->index = reader->index = index;
  reading->was_wanted = index == cache->wanted;
  fsc_job_start (&reader->job, &kind, cache, reading);
}

static void
schedule (FscSliceCache *cache)
{
  if (cache->waiting)
    read_if_missing (cache, &cache->readers[0], cache->wanted);
  for (int steps = 1; steps <= count_ahead (cache) && !cache->stop_ahead; steps++)
    read_if_missing (cache, &cache->readers[1], index_ahead (cache, steps));
}

FscSliceCache *
fsc_slice_cache_new (FscSeries *original, FscSeries *reconstruction, gsize budget_bytes,
                     FscSliceFunc deliver, gpointer owner)
{
  FscSliceCache *cache = g_new0 (FscSliceCache, 1);
  FscSeries *either = original ? original : reconstruction;
  const FscShape *shape = fsc_series_get_shape (either);
  /* A parsed code weighs about as much as the image that it gives. */
  int images = (original ? 1 : 0) + (reconstruction ? 2 : 0);
  gsize slice_bytes = fsc_shape_get_n_samples (shape) * sizeof (gint32) * images;

  cache->original = original ? fsc_series_ref (original) : NULL;
  cache->reconstruction = reconstruction ? fsc_series_ref (reconstruction) : NULL;
  cache->deliver = deliver;
  cache->owner = owner;
  cache->n_slices = fsc_series_get_n_frames (either);
  cache->capacity = CLAMP (budget_bytes / MAX (slice_bytes, 1), 1, (gsize)cache->n_slices);
  cache->slices = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_slice_unref);
  cache->direction = 1;
  return cache;
}

void
fsc_slice_cache_free (FscSliceCache *cache)
{
  for (int i = 0; i < N_READERS; i++)
    fsc_job_cancel (&cache->readers[i].job);
  g_clear_pointer (&cache->original, fsc_series_unref);
  g_clear_pointer (&cache->reconstruction, fsc_series_unref);
  g_ptr_array_unref (cache->slices);
  g_free (cache);
}

void
fsc_slice_cache_want (FscSliceCache *cache, int index)
{
  FscSlice *slice = find (cache, index);

  g_return_if_fail (index >= 0 && index < cache->n_slices);

  if (index != cache->wanted && index != index_ahead (cache, 1))
    cache->direction = index > cache->wanted ? 1 : -1;
  cache->wanted = index;
  cache->waiting = !slice;
  cache->stop_ahead = FALSE;
  schedule (cache);
  if (slice)
    cache->deliver (cache->owner, slice, NULL);
}
