/* The bounded layer: a pixel-wise predictive code, with the attractor as context, that brings a
 * frame within a bound of its original. */
#pragma once

#include "codec/backend/context.h"
#include "codec/base/progress.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

/* The caller stores this beside the layer's bytes. */
typedef struct
{
  int max_error;   /* of every sample; -1 leaves the frame as it is outside `protect` */
  FscRect protect; /* made exact; inside the frame, or empty */
  /* A byte a pixel, or NULL: pixels marked non-zero are padding, which is neither coded nor
   * changed. */
  const guint8 *skip;
} FscV1Bound;

/* Changes `frame` from the attractor to the finished frame. Safe on any bytes. */
gboolean fsc_v1_bounded_decode (GBytes *bytes, FscImage *frame, const FscV1Bound *bound,
                                FscContext *context, const FscProgress *progress, GError **error);

G_END_DECLS
