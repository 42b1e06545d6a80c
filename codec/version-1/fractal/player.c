#include "codec/version-1/fractal/player.h"

#include "codec/base/error.h"
#include "codec/image/colour.h"
#include "codec/version-1/fractal/canvas.h"
#include "codec/version-1/fractal/code.h"
#include "codec/version-1/fractal/iterator.h"

#include <math.h>

/* One plane's buffers, in the back end's memory; each is made when it is first needed. */
typedef struct
{
  FscV1Iterator iterator;
  gint32 *owners;
  gint32 *finished, *finish;
  /* The iterations after the iterator's own are run for their domain means; the last stays here. */
  gint32 *scratch;
  gint32 *domain_means[FSC_V1_MAX_DEPTH];
  int means_after, means_depth;
} Track;

struct FscV1Player
{
  FscV1Code *code;
  FscContext *context;
  FscV1Canvases start; /* empty for the fixed start */
  FscImage *finished;
  Track tracks[3];
};

typedef struct
{
  guint32 *owners;
  gsize stride;
} Owning;

static gsize
get_canvas_bytes (const FscV1Player *player)
{
  return fsc_v1_layout_get_area (&player->code->layout) * sizeof (gint32);
}

FscV1Player *
fsc_v1_player_new (FscV1Code *code, const FscImage *start, FscImage *finished, FscContext *context,
                   GError **error)
{
  g_autoptr (FscV1Player) player = g_new0 (FscV1Player, 1);

  player->code = fsc_v1_code_ref (code);
  player->context = context;
  player->finished = finished ? fsc_image_ref (finished) : NULL;
  if (start && !fsc_v1_canvases_init (&player->start, start, &code->layout, context, error))
    return NULL;
  for (int channel = 0; channel < code->shape.channels; channel++)
    if (!fsc_v1_iterator_init (&player->tracks[channel].iterator, &code->layout,
                               &code->planes[channel], NULL, context, error))
      return NULL;
  return context->backend->version_1->wait (context, error) ? g_steal_pointer (&player) : NULL;
}

void
fsc_v1_player_free (FscV1Player *player)
{
  for (Track *track = player->tracks; track < player->tracks + G_N_ELEMENTS (player->tracks);
       track++)
    {
      fsc_v1_iterator_clear (&track->iterator);
      fsc_context_release (player->context, track->owners);
      fsc_context_release (player->context, track->finished);
      fsc_context_release (player->context, track->finish);
      fsc_context_release (player->context, track->scratch);
      for (int i = 0; i < FSC_V1_MAX_DEPTH; i++)
        fsc_context_release (player->context, track->domain_means[i]);
    }
  fsc_v1_canvases_clear (&player->start);
  g_clear_pointer (&player->finished, fsc_image_unref);
  fsc_v1_code_unref (player->code);
  g_free (player);
}

static gboolean
seek (Track *track, const gint32 *start, int iteration, const FscProgress *progress, GError **error)
{
  if (track->iterator.start != start)
    {
      track->iterator.start = start;
      track->iterator.iteration = -1;
      track->means_depth = 0;
    }
  return fsc_v1_iterator_seek (&track->iterator, iteration, progress, error);
}

static void
own_cells (const FscV1Leaf *leaf, gsize index, gpointer data)
{
  const Owning *job = data;
  int cells = 1 << (leaf->level - 1);

  for (int y = leaf->y / 2; y < leaf->y / 2 + cells; y++)
    for (int x = leaf->x / 2; x < leaf->x / 2 + cells; x++)
      job->owners[y * job->stride + x] = index;
}

static gboolean
ensure_owners (FscV1Player *player, int channel, GError **error)
{
  Track *track = &player->tracks[channel];
  gsize size = get_canvas_bytes (player) / 4;

  if (track->owners)
    return TRUE;

  g_autofree guint32 *owners = fsc_host_allocate (size, error);
  Owning job = { owners, player->code->layout.width / 2 };

  if (!owners)
    return FALSE;
  fsc_v1_plane_for_each_leaf (&player->code->planes[channel], player->context, own_cells, &job);
  track->owners = fsc_context_copy_in (player->context, owners, size, error);
  return track->owners != NULL;
}

static gboolean
ensure (FscV1Player *player, gint32 **values, gsize size, GError **error)
{
  if (!*values)
    *values = fsc_context_allocate (player->context, size, error);
  return *values != NULL;
}

static gboolean
ensure_domain_means (FscV1Player *player, Track *track, int depth, const FscProgress *progress,
                     GError **error)
{
  const FscV1Iterator *iterator = &track->iterator;
  const gint32 *from = iterator->current;

  if (track->means_after == iterator->iteration && track->means_depth == depth)
    return TRUE;
  track->means_depth = 0;
  if (!ensure (player, &track->scratch, get_canvas_bytes (player), error))
    return FALSE;
  for (int i = 0; i < depth; i++)
    {
      gint32 *to = (depth - i) % 2 ? track->scratch : iterator->spare;

      if (!fsc_progress_report (progress, 1, error)
          || !ensure (player, &track->domain_means[i], iterator->op.n_leaves * sizeof (gint32),
                      error)
          || !player->context->backend->version_1->iterate (player->context, &iterator->op, from,
                                                            to, track->domain_means[i], error))
        return FALSE;
      from = to;
    }
  track->means_after = iterator->iteration;
  track->means_depth = depth;
  return TRUE;
}

static gboolean
ensure_finished_frame (FscV1Player *player, const FscProgress *progress, GError **error)
{
  if (!player->finished)
    player->finished = fsc_v1_code_decode (player->code, player->context, progress, error);
  return player->finished != NULL;
}

/* Uploads the finished frame's plane to `*uploaded`, less the last iterate if `difference`. */
static gboolean
ensure_finished_plane (FscV1Player *player, int channel, gboolean difference, gint32 **uploaded,
                       const FscProgress *progress, GError **error)
{
  const FscV1Code *code = player->code;
  g_auto (FscV1Canvases) canvases = { 0 };

  if (*uploaded)
    return TRUE;
  if (!ensure_finished_frame (player, progress, error)
      || !fsc_v1_canvases_init (&canvases, player->finished, &code->layout, player->context, error))
    return FALSE;

  gint32 *canvas = canvases.planes[channel];

  if (difference)
    {
      g_autofree gint32 *last
          = fsc_v1_plane_iterate (&code->planes[channel], &code->layout, code->summary.iterations,
                                  player->context, progress, error);

      if (!last)
        return FALSE;
      for (gsize i = 0; i < fsc_v1_layout_get_area (&code->layout); i++)
        canvas[i] -= last[i];
    }
  *uploaded = fsc_context_copy_in (player->context, canvas, get_canvas_bytes (player), error);
  return *uploaded != NULL;
}

/* How many maps must be followed back before a picture's pixels are no smaller than the frame's. */
static int
get_depth (const FscV1Layout *layout, double scale)
{
  int depth = 0;

  while (depth < FSC_V1_MAX_DEPTH && ldexp (1, depth * layout->shrink_bits) < scale)
    depth++;
  return depth;
}

static gboolean
prepare_plane (FscV1Player *player, int channel, int iteration, double scale,
               FscV1DrawnPlane *drawn, const FscProgress *progress, GError **error)
{
  Track *track = &player->tracks[channel];
  const gint32 *start = player->start.planes[channel];

  *drawn = (FscV1DrawnPlane){ .op = track->iterator.op,
                              .depth = get_depth (&player->code->layout, scale) };
  if (iteration == FSC_ITERATION_FINISHED && drawn->depth == 0)
    {
      gboolean ready
          = ensure_finished_plane (player, channel, FALSE, &track->finished, progress, error);

      /* Padding and the bound may leave the range of the iterates. */
      drawn->op.low = 0;
      drawn->op.high = FSC_WORK_MAX;
      drawn->source = track->finished;
      return ready;
    }
  if (iteration == FSC_ITERATION_FINISHED)
    {
      if (!ensure_finished_plane (player, channel, TRUE, &track->finish, progress, error))
        return FALSE;
      drawn->finish = track->finish;
      iteration = player->code->summary.iterations;
      start = NULL;
    }
  drawn->depth = MIN (drawn->depth, iteration);
  if (!seek (track, start, iteration - drawn->depth, progress, error))
    return FALSE;
  if (drawn->depth > 0
      && (!ensure_owners (player, channel, error)
          || !ensure_domain_means (player, track, drawn->depth, progress, error)))
    return FALSE;
  drawn->owners = (const guint32 *)track->owners;
  drawn->source = track->iterator.current;
  /* One map has nothing to multiply, and the classic form's contrasts are below 1. */
  if (drawn->depth > 1 && !drawn->op.classic)
    drawn->iterate = track->scratch;
  memcpy (drawn->domain_means, track->domain_means, sizeof drawn->domain_means);
  return TRUE;
}

static gboolean
check_iteration (int iteration, GError **error)
{
  return (iteration >= FSC_ITERATION_FINISHED && iteration <= FSC_MAX_ITERATIONS)
         || fsc_fail (error, FSC_ERROR_LIMIT, "A decode has from 0 to %d iterations, not %d",
                      FSC_MAX_ITERATIONS, iteration);
}

FscPicture *
fsc_v1_player_draw (FscV1Player *player, int iteration, const FscView *view,
                    const FscProgress *progress, GError **error)
{
  FscContext *context = player->context;
  FscV1Drawing drawing = { .view = *view, .shape = player->code->shape };
  gboolean ready = check_iteration (iteration, error);

  for (int channel = 0; ready && channel < drawing.shape.channels; channel++)
    ready = prepare_plane (player, channel, iteration, view->scale, &drawing.planes[channel],
                           progress, error);
  if (!ready)
    {
      context->backend->version_1->wait (context, NULL);
      return NULL;
    }

  g_autoptr (FscPicture) picture = fsc_picture_new (context, view, drawing.shape.channels, error);

  if (!picture || !context->backend->version_1->draw (context, &drawing, picture->values, error))
    return NULL;
  return g_steal_pointer (&picture);
}

FscImage *
fsc_v1_player_get_image (FscV1Player *player, int iteration, const FscProgress *progress,
                         GError **error)
{
  const FscV1Code *code = player->code;
  g_auto (FscV1Canvases) canvases = { 0 };

  if (!check_iteration (iteration, error))
    return NULL;
  if (iteration == FSC_ITERATION_FINISHED)
    return ensure_finished_frame (player, progress, error) ? fsc_image_ref (player->finished)
                                                           : NULL;
  for (int channel = 0; channel < code->shape.channels; channel++)
    {
      Track *track = &player->tracks[channel];

      if (seek (track, player->start.planes[channel], iteration, progress, error))
        canvases.planes[channel] = fsc_v1_iterator_download (&track->iterator, error);
      if (!canvases.planes[channel])
        {
          player->context->backend->version_1->wait (player->context, NULL);
          return NULL;
        }
    }
  return fsc_v1_code_make_frame (code, &canvases, player->context, error);
}
