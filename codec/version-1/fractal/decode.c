/* The finished frame of a code: iterate, smooth, and apply the bound. */
#include "codec/version-1/fractal/code.h"
#include "codec/version-1/fractal/iterator.h"

static gint32 *
decode_plane (const FscV1Code *code, const FscV1Plane *plane, FscContext *context,
              const FscProgress *progress, GError **error)
{
  g_autofree gint32 *canvas = fsc_v1_plane_iterate (plane, &code->layout, code->summary.iterations,
                                                    context, progress, error);
  g_auto (FscV1Smoother) smoother = { 0 };

  if (canvas && plane->smoothing.enabled)
    {
      if (!fsc_v1_smoother_init (&smoother, &code->layout, plane, canvas, context, error))
        return NULL;
      fsc_v1_smoother_apply (&smoother, &plane->smoothing);
    }
  return g_steal_pointer (&canvas);
}

FscImage *
fsc_v1_code_make_frame (const FscV1Code *code, const FscV1Canvases *canvases, FscContext *context,
                        GError **error)
{
  FscImage *frame
      = fsc_v1_canvases_to_image (canvases, &code->shape, &code->layout, context, error);

  if (frame && code->padding)
    fsc_padding_mask_apply (code->padding, frame);
  return frame;
}

FscImage *
fsc_v1_code_decode (const FscV1Code *code, FscContext *context, const FscProgress *progress,
                    GError **error)
{
  g_auto (FscV1Canvases) canvases = { 0 };
  double share = (code->bounded_bytes ? 0.1 : 1.0) / code->shape.channels;

  for (int channel = 0; channel < code->shape.channels; channel++)
    {
      FscProgress part = fsc_progress_part (progress, channel * share, (channel + 1) * share);

      canvases.planes[channel] = decode_plane (code, &code->planes[channel], context, &part, error);
      if (!canvases.planes[channel])
        return NULL;
    }

  g_autoptr (FscImage) frame = fsc_v1_code_make_frame (code, &canvases, context, error);
  FscProgress rest = fsc_progress_part (progress, code->shape.channels * share, 1);
  FscV1Bound bound = fsc_v1_code_get_bound (code);

  if (!frame)
    return NULL;
  if (code->bounded_bytes
      && !fsc_v1_bounded_decode (code->bounded_bytes, frame, &bound, context, &rest, error))
    return NULL;
  return g_steal_pointer (&frame);
}
