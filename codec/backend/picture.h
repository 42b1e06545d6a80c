/* A picture is part of a frame drawn at some scale, in the memory of the back end that drew it.
 * It is what workers hand to the screen, and is complete and read-only once handed on. */
#pragma once

#include "codec/backend/context.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

/* Frame pixel (i, j) covers the square from (i, j) to (i + 1, j + 1). The centre of picture pixel
 * (u, v) lies at (x + (u + 0.5) / scale, y + (v + 0.5) / scale). */
typedef struct
{
  double x, y;
  double scale;
  int width, height;
} FscView;

typedef struct
{
  FscView view;
  int channels;
  float *values;       /* in stored-value units, a plane a channel, rows without gaps */
  FscContext *context; /* a reference */
} FscPicture;

/* Refuses a region that is empty or reaches outside the frame. */
gboolean fsc_region_check (const FscRect *region, const FscShape *shape, GError **error);

/* The view of `region` (NULL: the whole frame) at `scale`. Refuses a region outside the frame, and
 * a scale or an output beyond the limits. */
gboolean fsc_view_init (FscView *view, const FscShape *shape, const FscRect *region, double scale,
                        GError **error);

/* Its values are not set. */
FscPicture *fsc_picture_new (FscContext *context, const FscView *view, int channels,
                             GError **error);

FscPicture *fsc_picture_ref (FscPicture *picture);
void fsc_picture_unref (FscPicture *picture);
gsize fsc_picture_get_size_bytes (const FscPicture *picture);

/* The picture in host memory: a new reference, or a copy where it is on a device. */
FscPicture *fsc_picture_to_host (FscPicture *picture, GError **error);

/* Rounded, and clamped to the range of `like`. The image has no metadata. */
FscImage *fsc_picture_to_image (FscPicture *picture, const FscShape *like, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscPicture, fsc_picture_unref)

G_END_DECLS
