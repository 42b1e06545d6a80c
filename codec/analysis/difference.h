/* How far a reconstruction lies from its original, sample by sample. Every channel and every
 * pixel counts, padding too. A `region` lies inside the images; NULL stands for all of them. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

/* Sums, so that frames add up to a series. All zero is the empty sum. */
typedef struct
{
  guint64 samples;
  double squared_error;
  int largest_error;
  int peak; /* 2^bits - 1 of the original */
} FscDifference;

/* Refuses images of different sizes or channels. Their depths may differ. */
gboolean fsc_pair_check (const FscShape *original, const FscShape *other, GError **error);

/* `region`, or all of `shape` for NULL. */
static inline FscRect
fsc_region_resolve (const FscRect *region, const FscShape *shape)
{
  FscRect whole = { 0, 0, shape->width, shape->height };

  return region ? *region : whole;
}

/* Of a pair that passes fsc_pair_check (). */
FscDifference fsc_difference_measure (const FscImage *original, const FscImage *other,
                                      const FscRect *region);

void fsc_difference_add (FscDifference *total, const FscDifference *part);

/* In dB; INFINITY where nothing differs. */
double fsc_difference_get_psnr (const FscDifference *difference);

G_END_DECLS
