/* Draws any view of an image, grey or colour, at any scale. One thread at a time may use a
 * magnifier; it need not be the same thread each time. */
#pragma once

#include "codec/backend/picture.h"
#include "codec/base/progress.h"

G_BEGIN_DECLS

/* Below scale 1 they are all the same: each picture pixel is the mean of what it covers. */
typedef enum
{
  FSC_ZOOM_FRACTAL, /* detail synthesised by the image's own maps and a trained filter */
  FSC_ZOOM_LANCZOS, /* three lobes */
  FSC_ZOOM_PIXELS,  /* the nearest pixel */
} FscZoomMethod;

typedef struct FscMagnifier FscMagnifier;

/* Copies the pixels into the back end's memory, and keeps no reference to `image`. */
FscMagnifier *fsc_magnifier_new (const FscImage *image, FscContext *context, GError **error);

/* The same, without a copy, for a whole frame of `shape` that was drawn at scale 1. */
FscMagnifier *fsc_magnifier_new_from_picture (FscPicture *picture, const FscShape *shape);

void fsc_magnifier_free (FscMagnifier *magnifier);

/* The view may have any scale above 0 and up to FSC_MAX_SCALE, and may reach outside the image,
 * where the picture repeats the edge. On CUDA the picture is made and left in device memory.
 *
 * A pixel depends on the image, the method, the scale and where its centre lies: never on the rest
 * of the view or on earlier calls. Fractal tiles are cached, within a few times the memory of the
 * largest recent view. A cancelled call ends within tens of milliseconds, and keeps its tiles. */
FscPicture *fsc_magnifier_draw (FscMagnifier *magnifier, FscZoomMethod method, const FscView *view,
                                const FscProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscMagnifier, fsc_magnifier_free)

G_END_DECLS
