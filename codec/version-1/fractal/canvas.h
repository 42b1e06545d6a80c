/* A frame as canvases of work values, one a plane, and back. */
#pragma once

#include "codec/version-1/fractal/layout.h"

G_BEGIN_DECLS

typedef struct
{
  gint32 *planes[3];
} FscV1Canvases;

/* Values that are not set, to be freed with g_free (). */
gint32 *fsc_v1_canvas_new (const FscV1Layout *layout, GError **error);

/* The frame's last column and row repeat to the edge of the canvas. */
gboolean fsc_v1_canvases_init (FscV1Canvases *canvases, const FscImage *image,
                               const FscV1Layout *layout, FscContext *context, GError **error);

void fsc_v1_canvases_clear (FscV1Canvases *canvases);

/* Rounded and held within the shape's range. */
FscImage *fsc_v1_canvases_to_image (const FscV1Canvases *canvases, const FscShape *shape,
                                    const FscV1Layout *layout, FscContext *context, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscV1Canvases, fsc_v1_canvases_clear)

G_END_DECLS
