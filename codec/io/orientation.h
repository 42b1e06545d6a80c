/* Stands up an image whose file stores it mirrored or on its side. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

/* The mirrors come first. */
typedef struct
{
  gboolean mirror_x, mirror_y, transpose;
} FscOrientation;

/* From the Orientation tag of TIFF and Exif. */
FscOrientation fsc_orientation_from_tag (int orientation);

FscShape fsc_orientation_get_shape (FscOrientation turn, const FscShape *shape);

/* A new image under the same metadata, or a reference to `image` where there is nothing to do. */
FscImage *fsc_orientation_apply (FscOrientation turn, FscImage *image, GError **error);

G_END_DECLS
