/* A frame as canvases of work values, one a plane, and back. */
#pragma once

#include "codec/fractal/layout.h"

G_BEGIN_DECLS

typedef struct
{
  gint32 *planes[3];
} FscCanvases;

/* Values that are not set, to be freed with g_free (). */
gint32 *fsc_canvas_new (const FscLayout *layout, GError **error);

/* The frame's last column and row repeat to the edge of the canvas. */
gboolean fsc_canvases_init (FscCanvases *canvases, const FscImage *image, const FscLayout *layout,
                            FscContext *context, GError **error);

void fsc_canvases_clear (FscCanvases *canvases);

/* Rounded and held within the shape's range. */
FscImage *fsc_canvases_to_image (const FscCanvases *canvases, const FscShape *shape,
                                 const FscLayout *layout, FscContext *context, GError **error);

/* Gives each pixel that `hidden` marks (a byte a pixel of the frame) the mean of the smallest block
 * around it that has others, which is the value that costs least to code. */
void fsc_canvas_fill_hidden (gint32 *canvas, const guint8 *hidden, const FscShape *shape,
                             const FscLayout *layout, FscContext *context);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscCanvases, fsc_canvases_clear)

G_END_DECLS
