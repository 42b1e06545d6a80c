/* A region of interest and the statistics of its pixels. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

/* In frame coordinates, where pixel (i, j) reaches from (i, j) to (i + 1, j + 1). A pixel belongs
 * to the region if its centre does. */
typedef struct
{
  double left, top, right, bottom;
  gboolean is_ellipse; /* the one that fills the box */
} FscRoi;

/* Of the values that fsc_meta_get_real_value () gives. Padding and values that are not finite stay
 * out; the channels of a colour image are pooled. All zero where nothing was counted. */
typedef struct
{
  guint64 count;
  double mean, min, max;
  double deviation; /* of the population */
} FscRoiStatistics;

/* The pixels of `shape` in the box; its width or height is 0 where there are none. */
FscRect fsc_roi_get_pixels (const FscRoi *roi, const FscShape *shape);

FscRoiStatistics fsc_roi_measure (const FscRoi *roi, const FscImage *image);

G_END_DECLS
