#include "codec/fractal/stages/frames.h"

/* A task moves this many samples. */
#define RUN_LENGTH (1 << 18)

typedef struct
{
  FscImage *const *images;
  const FscBuffer *samples;
  gsize frame_length;
  int runs; /* of a frame */
  GMutex lock;
  int range[2];
  GError *error;
} Transfer;

/* One task's samples, on the host and in the buffer. */
typedef struct
{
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
  const FscImage *image = transfer->images[task / transfer->runs];
  gsize start = (gsize)(task % transfer->runs) * RUN_LENGTH;

  return (Run){ image->samples + start, task / transfer->runs * transfer->frame_length + start,
                MIN (transfer->frame_length - start, RUN_LENGTH), image->shape };
}

static void
end_run (Transfer *transfer, int least, int greatest, GError *error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&transfer->lock);

  transfer->range[0] = MIN (transfer->range[0], least);
  transfer->range[1] = MAX (transfer->range[1], greatest);
  if (!transfer->error)
    transfer->error = g_steal_pointer (&error);
  g_clear_error (&error);
}

FSC_VECTORISED static void
upload_run (int task, gpointer data)
{
  Transfer *transfer = data;
  Run run = get_run (transfer, task);
  g_autofree guint16 *narrow = g_new (guint16, run.length);
  int least = G_MAXINT, greatest = G_MININT;
  GError *error = NULL;

  for (gsize i = 0; i < run.length; i++)
    {
      narrow[i] = fsc_clamp (run.wide[i], run.shape.lowest, run.shape.highest) - run.shape.lowest;
      least = MIN (least, run.wide[i]);
      greatest = MAX (greatest, run.wide[i]);
    }
  fsc_buffer_upload (transfer->samples, run.first, run.length, narrow, &error);
  end_run (transfer, least, greatest, error);
}

FSC_VECTORISED static void
download_run (int task, gpointer data)
{
  Transfer *transfer = data;
  Run run = get_run (transfer, task);
  g_autofree guint16 *narrow = g_new (guint16, run.length);
  GError *error = NULL;

  if (fsc_buffer_download (transfer->samples, run.first, run.length, narrow, &error))
    for (gsize i = 0; i < run.length; i++)
      run.wide[i] = narrow[i] + run.shape.lowest;
  end_run (transfer, 0, 0, error);
}

static gboolean
transfer_frames (FscImage *const *images, int count, const FscBuffer *samples, FscWorkFunc work,
                 int range[2], GError **error)
{
  FscContext *context = samples->context;
  gsize length = samples->count / count;
  Transfer transfer
      = { images, samples, length, (length - 1) / RUN_LENGTH + 1, .range = { G_MAXINT, G_MININT } };

  if (!context->backend->get_fractal ()->wait (context, error))
    return FALSE;
  g_mutex_init (&transfer.lock);
  fsc_context_for_each (context, count * transfer.runs, work, &transfer);
  g_mutex_clear (&transfer.lock);
  if (range)
    memcpy (range, transfer.range, sizeof transfer.range);
  if (transfer.error)
    g_propagate_error (error, transfer.error);
  return !transfer.error;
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
fsc_frames_upload (const FscGroupHeader *header, FscImage *const *images, int count,
                   FscBuffer *canvases, FscUploadedFrames *uploaded, FscContext *context,
                   GError **error)
{
  const FscShape *shape = &header->shape;
  g_auto (FscBuffer) samples = { 0 };
  int range[2];

  fsc_context_take_turn (context);

  gboolean done = init_samples (&samples, header, count, context, error)
                  && transfer_frames (images, count, &samples, upload_run, range, error);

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
  return transfer_frames (images, count, &stored.samples, download_run, NULL, error);
}

gboolean
fsc_frames_round (const FscGroupHeader *header, const gint32 *canvases, const FscPaddingMask *mask,
                  FscBuffer *rounded, FscContext *context, GError **error)
{
  g_auto (Stored) stored = { 0 };

  return store (header, canvases, &mask, 1, &stored, context, error)
         && load (header, &stored.samples, 1, rounded, error);
}
