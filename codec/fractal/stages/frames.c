#include "codec/fractal/stages/frames.h"

#include "codec/backend/attempt.h"
#include "codec/fractal/encode/padding-fill.h"

/* A task moves about this many samples, in whole rows of roots. */
#define RUN_LENGTH (1 << 18)

/* The planes of a frame count as one, whose rows are all of theirs. */
typedef struct
{
  FscImage *const *images;
  FscPaddingMask *const *masks;
  const FscBuffer *samples;
  int grounds[FSC_GROUP_MAX_SLICES]; /* of those that have a mask */
  int run_rows, runs;                /* of a frame */
  GMutex lock;
  int range[2];
} Transfer;

/* One task's samples, on the host and in the buffer. */
typedef struct
{
  int frame, top, rows;
  gint32 *wide;
  gsize first, length;
  FscShape shape;
} Run;

/* Decoded frames as samples, and what `frames` points to in the back end's memory. */
typedef struct
{
  FscFrames frames;
  FscBuffer samples, skips, values;
} Stored;

static Run
get_run (const Transfer *transfer, int task)
{
  int frame = task / transfer->runs, top = task % transfer->runs * transfer->run_rows;
  const FscImage *image = transfer->images[frame];
  FscShape shape = image->shape;
  int rows = MIN (shape.height * shape.channels - top, transfer->run_rows);
  gsize start = (gsize)top * shape.width;

  return (Run){ frame,
                top,
                rows,
                image->samples + start,
                frame * fsc_shape_get_n_samples (&shape) + start,
                (gsize)rows * shape.width,
                shape };
}

/* Widens `range` to hold the values. */
FSC_VECTORISED static void
narrow_samples (guint16 *narrow, const gint32 *wide, gsize count, FscShape shape, int range[2])
{
  int least = range[0], greatest = range[1];

  for (gsize i = 0; i < count; i++)
    {
      narrow[i] = fsc_clamp (wide[i], shape.lowest, shape.highest) - shape.lowest;
      least = MIN (least, wide[i]);
      greatest = MAX (greatest, wide[i]);
    }
  range[0] = least;
  range[1] = greatest;
}

/* A row of roots at a time: a filled copy of the frame would take longer to fault in than to make.
 */
static void
narrow_padded (guint16 *narrow, const Transfer *transfer, const Run *run, int range[2])
{
  gsize width = run->shape.width;
  g_autofree gint32 *filled = g_new (gint32, FSC_ROOT_SIZE * width);

  for (int y = 0; y < run->rows; y += FSC_ROOT_SIZE)
    {
      int rows = MIN (run->rows - y, FSC_ROOT_SIZE);

      fsc_padding_fill_rows (transfer->images[run->frame], transfer->masks[run->frame],
                             transfer->grounds[run->frame], run->top + y, rows, filled);
      narrow_samples (narrow + y * width, filled, rows * width, run->shape, range);
    }
}

static gboolean
upload_run (int task, gpointer data, GError **error)
{
  Transfer *transfer = data;
  Run run = get_run (transfer, task);
  g_autofree guint16 *narrow = g_new (guint16, run.length);
  int range[2] = { G_MAXINT, G_MININT };

  if (transfer->masks && transfer->masks[run.frame])
    narrow_padded (narrow, transfer, &run, range);
  else
    narrow_samples (narrow, run.wide, run.length, run.shape, range);
  g_mutex_lock (&transfer->lock);
  transfer->range[0] = MIN (transfer->range[0], range[0]);
  transfer->range[1] = MAX (transfer->range[1], range[1]);
  g_mutex_unlock (&transfer->lock);
  return fsc_buffer_upload (transfer->samples, run.first, run.length, narrow, error);
}

FSC_VECTORISED static gboolean
download_run (int task, gpointer data, GError **error)
{
  const Transfer *transfer = data;
  Run run = get_run (transfer, task);
  g_autofree guint16 *narrow = g_new (guint16, run.length);

  if (!fsc_buffer_download (transfer->samples, run.first, run.length, narrow, error))
    return FALSE;
  for (gsize i = 0; i < run.length; i++)
    run.wide[i] = narrow[i] + run.shape.lowest;
  return TRUE;
}

/* `transfer` comes with its frames and its buffer. */
static gboolean
transfer_frames (Transfer *transfer, int count, FscAttemptFunc work, GError **error)
{
  FscContext *context = transfer->samples->context;
  const FscShape *shape = &transfer->images[0]->shape;

  if (!context->backend->get_fractal ()->wait (context, error))
    return FALSE;
  transfer->run_rows = fsc_divide_up (RUN_LENGTH, FSC_ROOT_SIZE * shape->width) * FSC_ROOT_SIZE;
  transfer->runs = fsc_divide_up (shape->height * shape->channels, transfer->run_rows);
  g_mutex_init (&transfer->lock);

  gboolean done
      = fsc_attempt_each (context->threads, count * transfer->runs, work, transfer, error);

  g_mutex_clear (&transfer->lock);
  return done;
}

static gboolean
init_samples (FscBuffer *samples, const FscGroupHeader *header, int count, FscContext *context,
              GError **error)
{
  return fsc_buffer_init (samples, context, guint16,
                          count * fsc_shape_get_n_samples (&header->shape), error);
}

static gboolean
load (const FscGroupHeader *header, const FscBuffer *samples, int count, FscBuffer *canvases,
      GError **error)
{
  FscContext *context = samples->context;
  const FscFractalOps *ops = context->backend->get_fractal ();

  return fsc_buffer_init (
             canvases, context, gint32,
             fsc_group_header_get_canvas_area (header) * count * header->shape.channels, error)
         && ops->load (context,
                       &(FscFrames){ header->shape, header->width, header->height, count,
                                     fsc_buffer_get (samples, guint16),
                                     fsc_buffer_get (canvases, gint32) },
                       error)
         && ops->wait (context, error);
}

static void
stored_clear (Stored *stored)
{
  fsc_buffer_clear (&stored->samples);
  fsc_buffer_clear (&stored->skips);
  fsc_buffer_clear (&stored->values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Stored, stored_clear)

/* Copies one frame's plane into its place among those of all. NULL on failure. */
static gpointer
upload_plane (const Stored *stored, FscBuffer *planes, gsize element_bytes, int frame,
              gconstpointer plane, GError **error)
{
  gsize area = fsc_shape_get_area (&stored->frames.shape);

  if ((!planes->data
       && !fsc_buffer_init_sized (planes, stored->samples.context, element_bytes,
                                  stored->frames.count * area, error))
      || !fsc_buffer_upload (planes, frame * area, area, plane, error))
    return NULL;
  return (guint8 *)planes->data + frame * area * element_bytes;
}

static gboolean
upload_mask (Stored *stored, int frame, const FscPaddingMask *mask, GError **error)
{
  FscPaddingMask *own = &stored->frames.masks[frame];

  *own = *mask;
  own->skip = upload_plane (stored, &stored->skips, sizeof *mask->skip, frame, mask->skip, error);
  if (!own->skip || !mask->values)
    return own->skip != NULL;
  own->values
      = upload_plane (stored, &stored->values, sizeof *mask->values, frame, mask->values, error);
  return own->values != NULL;
}

/* `masks` is NULL, or has a mask or NULL for each frame. */
static gboolean
store (const FscGroupHeader *header, const gint32 *canvases, const FscPaddingMask *const *masks,
       int count, Stored *stored, FscContext *context, GError **error)
{
  if (!init_samples (&stored->samples, header, count, context, error))
    return FALSE;
  stored->frames = (FscFrames){ header->shape,
                                header->width,
                                header->height,
                                count,
                                fsc_buffer_get (&stored->samples, guint16),
                                (gint32 *)canvases };
  for (int i = 0; masks && i < count; i++)
    if (masks[i] && !upload_mask (stored, i, masks[i], error))
      return FALSE;
  return context->backend->get_fractal ()->store (context, &stored->frames, error);
}

gboolean
fsc_frames_upload (const FscGroupHeader *header, FscImage *const *images,
                   FscPaddingMask *const *masks, int count, FscBuffer *canvases,
                   FscUploadedFrames *uploaded, FscContext *context, GError **error)
{
  const FscShape *shape = &header->shape;
  g_auto (FscBuffer) samples = { 0 };
  Transfer transfer = { images, masks, &samples, .range = { G_MAXINT, G_MININT } };
  const int *range = transfer.range;

  for (int i = 0; masks && i < count; i++)
    if (masks[i])
      transfer.grounds[i] = fsc_padding_find_ground (images[i], masks[i]);
  fsc_context_take_turn (context);

  gboolean done = init_samples (&samples, header, count, context, error)
                  && transfer_frames (&transfer, count, upload_run, error);

  fsc_context_end_turn (context);
  if (!done || !load (header, &samples, count, canvases, error))
    return FALSE;
  if (uploaded)
    {
      *uploaded = (FscUploadedFrames){ samples, .clamped = range[0] < shape->lowest
                                                           || range[1] > shape->highest };
      samples = (FscBuffer){ 0 };
      for (int i = 0; i < 2; i++)
        uploaded->range[i] = fsc_clamp (range[i], shape->lowest, shape->highest) - shape->lowest;
    }
  return TRUE;
}

gboolean
fsc_frames_measure (const FscGroupHeader *header, const gint32 *canvases,
                    FscPaddingMask *const *masks, const FscUploadedFrames *originals,
                    FscFrameFigures *figures, GError **error)
{
  FscContext *context = originals->samples.context;
  g_auto (Stored) stored = { 0 };

  return store (header, canvases, (const FscPaddingMask *const *)masks, header->count, &stored,
                context, error)
         && context->backend->get_fractal ()->measure (
             context, &stored.frames, fsc_buffer_get (&originals->samples, guint16), figures,
             error);
}

gboolean
fsc_frames_download (const FscGroupHeader *header, const gint32 *canvases, int count,
                     FscImage **images, FscContext *context, GError **error)
{
  g_auto (Stored) stored = { 0 };

  if (!store (header, canvases, NULL, count, &stored, context, error))
    return FALSE;
  for (int i = 0; i < count; i++)
    {
      images[i] = fsc_image_new (&header->shape, error);
      if (!images[i])
        return FALSE;
    }
  return transfer_frames (&(Transfer){ images, NULL, &stored.samples }, count, download_run, error);
}

gboolean
fsc_frames_round (const FscGroupHeader *header, const gint32 *canvases, const FscPaddingMask *mask,
                  FscBuffer *rounded, FscContext *context, GError **error)
{
  g_auto (Stored) stored = { 0 };

  return store (header, canvases, &mask, 1, &stored, context, error)
         && load (header, &stored.samples, 1, rounded, error);
}
