#include "codec/image/statistics.h"

#include <math.h>

void
fsc_statistics_add (FscStatistics *statistics, const FscImage *image, FscPaddingRule rule)
{
  FscStatistics sums = *statistics;
  gsize n_samples = fsc_shape_get_n_samples (&image->shape);

  for (gsize i = 0; i < n_samples; i++)
    {
      double value = fsc_image_get_stored (image, i);

      if (!isfinite (value)
          || (rule == FSC_WITHOUT_PADDING
              && fsc_padding_contains (&image->padding, image->samples[i])))
        continue;
      if (sums.count++ == 0)
        sums.min = sums.max = value;
      sums.min = MIN (sums.min, value);
      sums.max = MAX (sums.max, value);
      sums.sum += value;
    }
  *statistics = sums;
}

double
fsc_statistics_get_mean (const FscStatistics *statistics)
{
  return statistics->count > 0 ? statistics->sum / statistics->count : 0;
}
