/* Draws pictures of a source, on a worker. It keeps its magnifier and its player from one picture
 * to the next. Any thread may call it, and calls take turns. */
#pragma once

#include "ui/viewport/paint-source.h"
#include "ui/viewport/view-state.h"

G_BEGIN_DECLS

typedef struct FscPainter FscPainter;

/* All zero asks for nothing. */
typedef struct
{
  FscView view;
  FscMagnification magnification;
} FscRenderRequest;

/* A picture, or else the group from which OpenGL is to decode it. */
typedef struct
{
  FscPicture *picture;
  FscStackGroup *group;
  int slice; /* within the group */
} FscPainting;

static inline gboolean
fsc_render_request_is_empty (const FscRenderRequest *request)
{
  return request->view.width == 0;
}

gboolean fsc_render_request_equal (const FscRenderRequest *a, const FscRenderRequest *b);

/* Whether its picture has detail that is no measurement. */
gboolean fsc_render_request_synthesises (const FscRenderRequest *request);

/* What to request for showing `view` of the source with the user's magnifier, or the nearest that
 * the source allows. It is empty where the base view already shows as much. */
FscRenderRequest fsc_render_request_make (const FscPaintSource *source, const FscView *view,
                                          FscMagnification chosen);

void fsc_painting_clear (FscPainting *painting);

FscPainter *fsc_painter_new (void);
FscPainter *fsc_painter_ref (FscPainter *painter);
void fsc_painter_unref (FscPainter *painter);

gboolean fsc_painter_paint (FscPainter *painter, const FscPaintSource *source,
                            const FscRenderRequest *request, FscPainting *painting,
                            const FscProgress *progress, GError **error);

G_END_DECLS
