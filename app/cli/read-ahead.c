#include "app/cli/read-ahead.h"

#define MAX_SAMPLES_AHEAD (8 << 20)
#define MAX_FRAMES_AHEAD 32

typedef struct
{
  FscSeries *series;
  int first, count;
  FscContext *context;
  int capacity;

  GMutex mutex; /* guards the rest */
  int start;    /* the index of the frame in the first slot */
  struct
  {
    FscImage *image;
    GError *error;
  } slots[MAX_FRAMES_AHEAD];
} ReadAhead;

static void
empty_slots (ReadAhead *ahead)
{
  for (int i = 0; i < ahead->capacity; i++)
    {
      g_clear_pointer (&ahead->slots[i].image, fsc_image_unref);
      g_clear_error (&ahead->slots[i].error);
    }
}

static void
fill_slot (int slot, gpointer data)
{
  ReadAhead *ahead = data;

  ahead->slots[slot].image = fsc_series_read (ahead->series, ahead->first + ahead->start + slot,
                                              &ahead->slots[slot].error);
}

static FscImage *
read_frame (gpointer data, int index, GError **error)
{
  ReadAhead *ahead = data;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&ahead->mutex);
  int slot = index - ahead->start;

  if (slot < 0 || slot >= ahead->capacity
      || !(ahead->slots[slot].image || ahead->slots[slot].error))
    {
      empty_slots (ahead);
      ahead->start = index;
      slot = 0;
      fsc_context_for_each (ahead->context, MIN (ahead->capacity, ahead->count - index), fill_slot,
                            ahead);
    }
  if (ahead->slots[slot].error)
    g_propagate_error (error, g_steal_pointer (&ahead->slots[slot].error));
  return g_steal_pointer (&ahead->slots[slot].image);
}

static FscMeta *
get_frame_meta (gpointer data, int index)
{
  ReadAhead *ahead = data;

  return fsc_series_get_meta (ahead->series, ahead->first + index);
}

static void
read_ahead_free (gpointer data)
{
  ReadAhead *ahead = data;

  empty_slots (ahead);
  fsc_series_unref (ahead->series);
  g_mutex_clear (&ahead->mutex);
  g_free (ahead);
}

FscSeries *
fsc_read_ahead_new (FscSeries *series, int first, int count, FscContext *context)
{
  static const FscSeriesSource source = { read_frame, get_frame_meta, read_ahead_free };
  const FscShape *shape = fsc_series_get_shape (series);
  gsize fitting = MAX_SAMPLES_AHEAD / (fsc_shape_get_n_samples (shape));
  gsize useful = MIN (2 * fsc_count_cores (), MAX_FRAMES_AHEAD);
  ReadAhead *ahead = g_new (ReadAhead, 1);

  *ahead
      = (ReadAhead){ fsc_series_ref (series), first, count, context, CLAMP (fitting, 1, useful) };
  g_mutex_init (&ahead->mutex);
  return fsc_series_new (&source, ahead, shape, count);
}
