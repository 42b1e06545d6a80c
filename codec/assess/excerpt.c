#include "codec/assess/excerpt.h"

#define DEFAULT_FRAMES (3 * FSC_EXCERPT_RUN)
#define DEFAULT_PIXELS ((gsize)DEFAULT_FRAMES * 512 * 512)

typedef struct
{
  FscFrameWork func;
  gpointer data;
  const FscProgress *progress;
  int count, done;
  GError *error; /* the first */
} Loop;

static void
run_frame (int frame, gpointer data)
{
  Loop *loop = data;
  g_autoptr (GError) error = NULL;

  if (g_atomic_pointer_get (&loop->error))
    return;
  if (loop->func (frame, loop->data, &error))
    fsc_progress_report (loop->progress, (g_atomic_int_add (&loop->done, 1) + 1.0) / loop->count,
                         &error);
  if (error && g_atomic_pointer_compare_and_exchange (&loop->error, NULL, error))
    error = NULL;
}

gboolean
fsc_frames_for_each (int count, FscFrameWork func, gpointer data, FscContext *context,
                     const FscProgress *progress, GError **error)
{
  Loop loop = { func, data, progress, count };

  fsc_context_for_each (context, count, run_frame, &loop);
  if (!loop.error)
    return TRUE;
  g_propagate_error (error, loop.error);
  return FALSE;
}

typedef struct
{
  FscExcerpt *excerpt;
  FscSeries *series;
  const int *frames; /* NULL for all */
} Reading;

static gboolean
read_frame (int frame, gpointer data, GError **error)
{
  const Reading *reading = data;

  reading->excerpt->images[frame]
      = fsc_series_read (reading->series, reading->frames ? reading->frames[frame] : frame, error);
  return reading->excerpt->images[frame] != NULL;
}

static FscExcerpt *
excerpt_new (int count, int source_count)
{
  FscExcerpt excerpt = { count, g_new0 (FscImage *, count), g_new0 (int, count), source_count };

  return g_memdup2 (&excerpt, sizeof excerpt);
}

FscExcerpt *
fsc_excerpt_new (FscSeries *series, int most_frames, FscContext *context,
                 const FscProgress *progress, GError **error)
{
  int total = fsc_series_get_n_frames (series);
  int fitting = DEFAULT_PIXELS / fsc_shape_get_area (fsc_series_get_shape (series));
  int most = most_frames > 0 ? most_frames : MAX (fitting, 1);
  int run = total <= most ? total : MIN (most, FSC_EXCERPT_RUN);
  int runs = total <= most ? 1 : most / run;
  g_autoptr (FscExcerpt) excerpt = excerpt_new (runs * run, total);
  Reading reading = { excerpt, series, excerpt->source_frames };

  /* The frames left out are shared evenly, half a share lying at each end. */
  for (int i = 0; i < excerpt->count; i++)
    excerpt->source_frames[i]
        = i + (gint64)(total - excerpt->count) * (i / run * 2 + 1) / (2 * (gint64)runs);
  if (!fsc_frames_for_each (excerpt->count, read_frame, &reading, context, progress, error))
    return NULL;
  return g_steal_pointer (&excerpt);
}

FscExcerpt *
fsc_excerpt_new_like (const FscExcerpt *model)
{
  FscExcerpt *excerpt = excerpt_new (model->count, model->source_count);

  memcpy (excerpt->source_frames, model->source_frames, model->count * sizeof (int));
  return excerpt;
}

gboolean
fsc_excerpt_fill (FscExcerpt *excerpt, FscSeries *series, FscContext *context,
                  const FscProgress *progress, GError **error)
{
  return fsc_frames_for_each (excerpt->count, read_frame, &(Reading){ excerpt, series }, context,
                              progress, error);
}

FscExcerpt *
fsc_excerpt_copy (const FscExcerpt *excerpt, GError **error)
{
  g_autoptr (FscExcerpt) copy = fsc_excerpt_new_like (excerpt);

  for (int i = 0; i < excerpt->count; i++)
    {
      const FscImage *image = excerpt->images[i];

      copy->images[i] = fsc_image_new (&image->shape, error);
      if (!copy->images[i])
        return NULL;
      memcpy (copy->images[i]->samples, image->samples,
              fsc_shape_get_n_samples (&image->shape) * sizeof *image->samples);
      fsc_image_set_meta (copy->images[i], image->meta);
    }
  return g_steal_pointer (&copy);
}

FscSeries *
fsc_excerpt_to_series (const FscExcerpt *excerpt)
{
  return fsc_series_new_from_images (excerpt->images, excerpt->count);
}

char *
fsc_excerpt_describe (const FscExcerpt *excerpt)
{
  const int *frames = excerpt->source_frames;

  if (excerpt->source_count == 1)
    return g_strdup ("one frame");
  if (excerpt->count == excerpt->source_count)
    return g_strdup_printf ("all %d frames", excerpt->count);

  GString *text = g_string_new (NULL);

  g_string_printf (text, "%d of %d frames (", excerpt->count, excerpt->source_count);
  for (int first = 0, last = 0; first < excerpt->count; first = ++last)
    {
      while (last + 1 < excerpt->count && frames[last + 1] == frames[last] + 1)
        last++;
      g_string_append_printf (text, "%s%d", first ? ", " : "", frames[first] + 1);
      if (last > first)
        g_string_append_printf (text, " to %d", frames[last] + 1);
    }
  return g_string_free (g_string_append_c (text, ')'), FALSE);
}

void
fsc_excerpt_free (FscExcerpt *excerpt)
{
  for (int i = 0; i < excerpt->count; i++)
    g_clear_pointer (&excerpt->images[i], fsc_image_unref);
  g_free (excerpt->images);
  g_free (excerpt->source_frames);
  g_free (excerpt);
}
