/* Draws pictures of a source, on a worker. It keeps its magnifier and its player from one picture
 * to the next. Any thread may call it, and calls take turns. */
#pragma once

#include "ui/model/view-state.h"
#include "ui/render/paint-source.h"

G_BEGIN_DECLS

typedef struct FscPainter FscPainter;

/* All zero orders nothing. */
typedef struct
{
  FscView view;
  FscMagnification magnification;
} FscOrder;

/* A picture, or else the group from which OpenGL is to decode it. */
typedef struct
{
  FscPicture *picture;
  FscStackGroup *group;
  int slice; /* within the group */
} FscPainting;

static inline gboolean
fsc_order_is_empty (const FscOrder *order)
{
  return order->view.width == 0;
}

gboolean fsc_order_equal (const FscOrder *a, const FscOrder *b);

/* Whether its picture has detail that is no measurement. */
gboolean fsc_order_synthesises (const FscOrder *order);

/* What to order for showing `view` of the source with the user's magnifier, or the nearest that
 * the source allows. It is empty where the base view already shows as much. */
FscOrder fsc_order_make (const FscPaintSource *source, const FscView *view,
                         FscMagnification chosen);

void fsc_painting_clear (FscPainting *painting);

FscPainter *fsc_painter_new (void);
FscPainter *fsc_painter_ref (FscPainter *painter);
void fsc_painter_unref (FscPainter *painter);

gboolean fsc_painter_paint (FscPainter *painter, const FscPaintSource *source,
                            const FscOrder *order, FscPainting *painting,
                            const FscProgress *progress, GError **error);

G_END_DECLS
