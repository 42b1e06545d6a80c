#include "ui/viewport/convergence.h"

#include "codec/fractal/player.h"

#include <math.h>

typedef struct
{
  FscSlice *slice;
  FscImage *start;
  FscContext *context;
  int length;
  GArray *points;
  FscConvergenceFunc deliver;
} Measuring;

static FscConvergencePoint
measure_point (const FscSlice *slice, const FscImage *image, const FscImage *before)
{
  FscDifference error = fsc_difference_measure (fsc_slice_get_image (slice), image, NULL);
  FscConvergencePoint point = { sqrt (error.squared_error / MAX (error.samples, 1)) };

  if (before)
    {
      FscDifference change = fsc_difference_measure (before, image, NULL);

      point.change = sqrt (change.squared_error / change.samples);
    }
  return point;
}

static gboolean
measuring_work (gpointer data, const FscProgress *progress, GError **error)
{
  Measuring *measuring = data;
  FscSlice *slice = measuring->slice;
  g_autoptr (FscPlayer) player
      = fsc_player_new (slice->code, measuring->start, measuring->context, error);
  g_autoptr (FscImage) before = NULL;

  if (!player)
    return FALSE;
  for (int position = 0; position <= measuring->length; position++)
    {
      FscImage *image = position < measuring->length
                            ? fsc_player_get_image (player, position, progress, error)
                            : fsc_image_ref (slice->reconstruction);

      if (!image)
        return FALSE;

      FscConvergencePoint point = measure_point (slice, image, before);

      g_array_append_val (measuring->points, point);
      g_clear_pointer (&before, fsc_image_unref);
      before = image;
    }
  return TRUE;
}

static void
measuring_done (gpointer owner, gpointer data, const GError *error)
{
  Measuring *measuring = data;

  if (!error)
    measuring->deliver (owner, measuring->points);
}

static void
measuring_free (gpointer data)
{
  Measuring *measuring = data;

  fsc_slice_unref (measuring->slice);
  g_clear_pointer (&measuring->start, fsc_image_unref);
  g_array_unref (measuring->points);
  g_free (measuring);
}

void
fsc_convergence_measure (FscJob **slot, FscViewportModel *model, FscPlayback *playback,
                         FscConvergenceFunc deliver, gpointer owner)
{
  static const FscJobKind kind = { measuring_work, measuring_done, measuring_free };
  Measuring *measuring = g_new0 (Measuring, 1);
  FscImage *start = fsc_playback_get_start (playback);

  measuring->slice = fsc_slice_ref (model->slice);
  measuring->start = start ? fsc_image_ref (start) : NULL;
  measuring->context = fsc_store_get_context (model->store);
  measuring->length = fsc_playback_get_length (playback);
  measuring->points = g_array_new (FALSE, FALSE, sizeof (FscConvergencePoint));
  measuring->deliver = deliver;
  fsc_job_start (slot, &kind, owner, measuring);
}
