#include "app/cli/preload.h"

#define MOST_SAMPLES (128 << 20)

typedef struct
{
  const FscInvocation *invocation;
  FscSeries *series;
  int count;
  FscImage **frames;
} Preload;

/* A frame that fails here is read again, and reported then. */
static void
read_early (int index, gpointer data)
{
  Preload *preload = data;

  if (fsc_invocation_is_starting (preload->invocation)
      && !fsc_progress_is_cancelled (&preload->invocation->progress))
    preload->frames[index] = fsc_series_read (preload->series, index, NULL);
}

static FscImage *
read_frame (FscSeries *source, int index, gpointer data, GError **error)
{
  Preload *preload = data;
  FscImage *frame = index < preload->count ? g_atomic_pointer_get (&preload->frames[index]) : NULL;

  if (frame && g_atomic_pointer_compare_and_exchange (&preload->frames[index], frame, NULL))
    return frame;
  return fsc_series_read (source, index, error);
}

static void
preload_free (gpointer data)
{
  Preload *preload = data;

  for (int i = 0; i < preload->count; i++)
    g_clear_pointer (&preload->frames[i], fsc_image_unref);
  g_free (preload->frames);
  g_free (preload);
}

FscSeries *
fsc_preload (const FscInvocation *invocation, FscSeries *series)
{
  if (!fsc_invocation_is_starting (invocation))
    return fsc_series_ref (series);

  int fitting = MOST_SAMPLES / fsc_shape_get_n_samples (fsc_series_get_shape (series));
  Preload *preload = g_new (Preload, 1);

  *preload = (Preload){ invocation, series, MIN (fitting, fsc_series_get_n_frames (series)) };
  preload->frames = g_new0 (FscImage *, preload->count);
  fsc_context_for_each (invocation->host, preload->count, read_early, preload);
  return fsc_series_new_mapped (
      series, &(FscSeriesMap){ .read = read_frame, .data = preload, .free = preload_free });
}
