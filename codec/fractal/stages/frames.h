/* Frames into a back end's canvases, and out again. They cross the bus as 16-bit samples. */
#pragma once

#include "codec/fractal/stages/batch.h"

G_BEGIN_DECLS

/* Frames as they went up. */
typedef struct
{
  FscBuffer samples;
  int range[2];     /* the least and the greatest, less the shape's lowest value */
  gboolean clamped; /* some lay outside the shape's range */
} FscUploadedFrames;

/* Makes `canvases` those of `count` frames of the header's shape. `masks` is NULL, or has for each
 * frame NULL or the padding to fill. `uploaded` is optional, and the caller clears its samples. */
gboolean fsc_frames_upload (const FscGroupHeader *header, FscImage *const *images,
                            FscPaddingMask *const *masks, int count, FscBuffer *canvases,
                            FscUploadedFrames *uploaded, FscContext *context, GError **error);

/* On a device, the figures of all the header's frames, whose canvases lie at `canvases`. Each has a
 * mask or NULL, and its original may hold anything under that. */
gboolean fsc_frames_measure (const FscGroupHeader *header, const gint32 *canvases,
                             FscPaddingMask *const *masks, const FscUploadedFrames *originals,
                             FscFrameFigures *figures, GError **error);

/* New images, without metadata, of the `count` frames whose canvases lie at `canvases`. After a
 * failure some may be set, which the caller frees. */
gboolean fsc_frames_download (const FscGroupHeader *header, const gint32 *canvases, int count,
                              FscImage **images, FscContext *context, GError **error);

/* Makes `rounded` the canvases of the frame that `canvases` decode to, within the back end. `mask`
 * may be NULL. */
gboolean fsc_frames_round (const FscGroupHeader *header, const gint32 *canvases,
                           const FscPaddingMask *mask, FscBuffer *rounded, FscContext *context,
                           GError **error);

G_END_DECLS
