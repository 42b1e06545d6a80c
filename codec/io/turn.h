/* Stands up an image whose file stores it mirrored or on its side. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

/* The mirrors come first. */
typedef struct
{
  gboolean mirror_x, mirror_y, transpose;
} FscTurn;

/* From the Orientation tag of TIFF and Exif. */
FscTurn fsc_turn_from_orientation (int orientation);

FscShape fsc_turn_shape (FscTurn turn, const FscShape *shape);

/* A new image under the same metadata, or a reference to `image` where there is nothing to do. */
FscImage *fsc_turn_apply (FscTurn turn, FscImage *image, GError **error);

G_END_DECLS
