#include "ui/viewport/painter.h"

#include "codec/fractal/player.h"
#include "codec/zoom/magnifier.h"

/* Below this zoom the screen could show next to none of the detail that it would synthesise. */
#define LEAST_FRACTAL_SCALE 1.5

struct FscPainter
{
  GMutex mutex;
  FscPaintSource source; /* for which the two below were made */
  FscMagnifier *magnifier;
  FscPlayer *player;
};

gboolean
fsc_render_request_equal (const FscRenderRequest *a, const FscRenderRequest *b)
{
  return a->magnification == b->magnification && a->view.x == b->view.x && a->view.y == b->view.y
         && a->view.scale == b->view.scale && a->view.width == b->view.width
         && a->view.height == b->view.height;
}

gboolean
fsc_render_request_synthesises (const FscRenderRequest *request)
{
  return request->view.scale > 1
         && (request->magnification == FSC_MAGNIFICATION_FRACTAL
             || request->magnification == FSC_MAGNIFICATION_STORED_CODE);
}

static gboolean
can_magnify (const FscPaintSource *source)
{
  return source->image || (source->archive && !fsc_paint_source_is_stack (source));
}

FscRenderRequest
fsc_render_request_make (const FscPaintSource *source, const FscView *view, FscMagnification chosen)
{
  double base_scale = fsc_paint_source_get_base_view (source).scale;
  gboolean is_iterate = source->code && source->iteration != FSC_ITERATION_FINISHED;
  FscRenderRequest request = { *view, source->is_substitute ? FSC_MAGNIFICATION_PIXELS : chosen };

  if (request.magnification == FSC_MAGNIFICATION_FRACTAL && view->scale < LEAST_FRACTAL_SCALE)
    request.magnification = FSC_MAGNIFICATION_LANCZOS;
  if (request.magnification == FSC_MAGNIFICATION_FRACTAL && !can_magnify (source))
    request.magnification = FSC_MAGNIFICATION_STORED_CODE;
  if (request.magnification == FSC_MAGNIFICATION_STORED_CODE && !source->code)
    request.magnification = FSC_MAGNIFICATION_LANCZOS;

  /* An iterate never leaves the device, and so only its own maps can magnify it. */
  gboolean base_will_do = is_iterate ? request.magnification != FSC_MAGNIFICATION_STORED_CODE
                                     : request.magnification == FSC_MAGNIFICATION_PIXELS;

  if (view->width == 0 || view->scale <= base_scale || (base_scale == 1 && base_will_do))
    return (FscRenderRequest){ 0 };
  return request;
}

void
fsc_painting_clear (FscPainting *painting)
{
  g_clear_pointer (&painting->picture, fsc_picture_unref);
  g_clear_pointer (&painting->group, fsc_stack_group_unref);
}

FscPainter *
fsc_painter_new (void)
{
  FscPainter *painter = g_atomic_rc_box_new0 (FscPainter);

  g_mutex_init (&painter->mutex);
  return painter;
}

FscPainter *
fsc_painter_ref (FscPainter *painter)
{
  return g_atomic_rc_box_acquire (painter);
}

static void
painter_clear (gpointer data)
{
  FscPainter *painter = data;

  g_clear_pointer (&painter->magnifier, fsc_magnifier_free);
  g_clear_pointer (&painter->player, fsc_player_free);
  fsc_paint_source_clear (&painter->source);
  g_mutex_clear (&painter->mutex);
}

void
fsc_painter_unref (FscPainter *painter)
{
  g_atomic_rc_box_release_full (painter, painter_clear);
}

static void
turn_to (FscPainter *painter, const FscPaintSource *source)
{
  const FscPaintSource *old = &painter->source;

  if (source->context != old->context || source->image != old->image
      || source->archive != old->archive || source->index != old->index)
    g_clear_pointer (&painter->magnifier, fsc_magnifier_free);
  if (source->context != old->context || source->code != old->code || source->start != old->start)
    g_clear_pointer (&painter->player, fsc_player_free);
  fsc_paint_source_set (&painter->source, source);
}

/* Decodes the frame in the back end's memory, and leaves it there. */
static FscMagnifier *
make_magnifier (const FscPaintSource *source, const FscProgress *progress, GError **error)
{
  if (source->image)
    return fsc_magnifier_new (source->image, source->context, error);

  FscView whole = { 0, 0, 1, source->shape.width, source->shape.height };
  g_autoptr (FscCode) code = fsc_archive_read_code (source->archive, source->index, error);
  g_autoptr (FscPlayer) player = code ? fsc_player_new (code, NULL, source->context, error) : NULL;
  g_autoptr (FscPicture) frame
      = player ? fsc_player_draw (player, FSC_ITERATION_FINISHED, &whole, progress, error) : NULL;

  return frame ? fsc_magnifier_new_from_picture (frame, &source->shape) : NULL;
}

static FscPicture *
magnify (FscPainter *painter, const FscRenderRequest *request, const FscProgress *progress,
         GError **error)
{
  static const FscZoomMethod methods[] = {
    [FSC_MAGNIFICATION_FRACTAL] = FSC_ZOOM_FRACTAL,
    [FSC_MAGNIFICATION_LANCZOS] = FSC_ZOOM_LANCZOS,
    [FSC_MAGNIFICATION_PIXELS] = FSC_ZOOM_PIXELS,
  };

  if (!painter->magnifier)
    painter->magnifier = make_magnifier (&painter->source, progress, error);
  if (!painter->magnifier)
    return NULL;
  return fsc_magnifier_draw (painter->magnifier, methods[request->magnification], &request->view,
                             progress, error);
}

static FscPicture *
play (FscPainter *painter, const FscRenderRequest *request, const FscProgress *progress,
      GError **error)
{
  const FscPaintSource *source = &painter->source;

  if (!painter->player)
    painter->player = fsc_player_new (source->code, source->start, source->context, error);
  if (!painter->player)
    return NULL;
  return fsc_player_draw (painter->player, source->iteration, &request->view, progress, error);
}

static gboolean
paint_stack (const FscPaintSource *source, const FscRenderRequest *request, FscPainting *painting,
             GError **error)
{
  g_autoptr (FscStackGroup) group = fsc_archive_read_group (source->archive, source->index, error);

  if (!group)
    return FALSE;
  painting->slice = fsc_archive_get_slice (source->archive, source->index);
  if (source->context->device)
    painting->picture = fsc_stack_group_draw (group, painting->slice, &request->view, error);
  else
    painting->group = g_steal_pointer (&group);
  return painting->picture || painting->group;
}

gboolean
fsc_painter_paint (FscPainter *painter, const FscPaintSource *source,
                   const FscRenderRequest *request, FscPainting *painting,
                   const FscProgress *progress, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&painter->mutex);

  if (!fsc_progress_report (progress, 0, error))
    return FALSE;
  turn_to (painter, source);
  if (fsc_paint_source_is_stack (source) && (!source->image || request->view.scale <= 1))
    return paint_stack (source, request, painting, error);
  if (!can_magnify (source) || request->magnification == FSC_MAGNIFICATION_STORED_CODE)
    painting->picture = play (painter, request, progress, error);
  else
    painting->picture = magnify (painter, request, progress, error);
  return painting->picture != NULL;
}
