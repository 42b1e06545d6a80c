#include "ui/study/histogram.h"

#include "codec/base/portable.h"

#define MOST_SAMPLES (1 << 20)

/* A count for every value that the shape allows. */
static guint *
tally (const FscImage *image)
{
  const FscShape *shape = &image->shape;
  int rows = shape->height * shape->channels;
  int step = fsc_divide_up (rows * shape->width, MOST_SAMPLES);
  guint *counts = g_new0 (guint, shape->highest - shape->lowest + 1);

  for (gsize row = 0; row < (gsize)rows; row += step)
    for (gsize i = row * shape->width; i < (row + 1) * shape->width; i++)
      counts[image->samples[i] - shape->lowest]
          += !fsc_padding_contains (&image->padding, image->samples[i]);
  return counts;
}

FscHistogram
fsc_histogram_count (const FscImage *image, const FscHistogram *like)
{
  g_autofree guint *counts = tally (image);
  int lowest = image->shape.lowest, first = lowest, last = image->shape.highest;

  while (last > first && counts[last - lowest] == 0)
    last--;
  while (first < last && counts[first - lowest] == 0)
    first++;

  int bin_width = fsc_divide_up (last - first + 1, FSC_HISTOGRAM_BINS);
  FscHistogram histogram = { first, bin_width, fsc_divide_up (last - first + 1, bin_width) };

  if (like)
    histogram = (FscHistogram){ like->first, like->bin_width, like->n_bins };
  for (int sample = first; sample <= last; sample++)
    histogram.counts[fsc_clamp ((sample - histogram.first) / histogram.bin_width, 0,
                                histogram.n_bins - 1)]
        += counts[sample - lowest];
  return histogram;
}
