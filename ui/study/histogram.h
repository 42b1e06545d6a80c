/* How the samples of an image are spread, without its padding. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

#define FSC_HISTOGRAM_BINS 128

/* Bins are a whole number of samples wide, so that none is fuller for its width alone. */
typedef struct
{
  int first;     /* the lowest sample of the first bin */
  int bin_width; /* in samples */
  int n_bins;
  guint counts[FSC_HISTOGRAM_BINS];
} FscHistogram;

/* With the bins of `like`, or for NULL with bins that span the image. An image of more than a
 * million samples is counted on evenly spaced rows. */
FscHistogram fsc_histogram_count (const FscImage *image, const FscHistogram *like);

G_END_DECLS
