#include "codec/analysis/roi.h"

#include "codec/image/meta.h"

#include <math.h>

/* The first pixel whose centre is not before `edge`. */
static int
first_pixel (double edge, int length)
{
  return fmin (fmax (ceil (edge - 0.5), 0), length);
}

FscRect
fsc_roi_get_pixels (const FscRoi *roi, const FscShape *shape)
{
  int x = first_pixel (roi->left, shape->width), y = first_pixel (roi->top, shape->height);

  return (FscRect){ x, y, first_pixel (roi->right, shape->width) - x,
                    first_pixel (roi->bottom, shape->height) - y };
}

static gboolean
ellipse_contains (const FscRoi *roi, int x, int y)
{
  double u = (2 * x + 1 - roi->left - roi->right) / (roi->right - roi->left);
  double v = (2 * y + 1 - roi->top - roi->bottom) / (roi->bottom - roi->top);

  return u * u + v * v <= 1;
}

/* Welford's update, which stays accurate where the mean dwarfs the deviation. */
static void
add_value (FscRoiStatistics *statistics, double *scatter, double value)
{
  double step = value - statistics->mean;

  statistics->min = statistics->count ? MIN (statistics->min, value) : value;
  statistics->max = statistics->count ? MAX (statistics->max, value) : value;
  statistics->mean += step / ++statistics->count;
  *scatter += step * (value - statistics->mean);
}

FscRoiStatistics
fsc_roi_measure (const FscRoi *roi, const FscImage *image)
{
  const FscShape *shape = &image->shape;
  FscRect box = fsc_roi_get_pixels (roi, shape);
  FscRoiStatistics statistics = { 0 };
  double scatter = 0;

  for (int channel = 0; channel < shape->channels; channel++)
    for (int y = box.y; y < box.y + box.height; y++)
      for (int x = box.x; x < box.x + box.width; x++)
        {
          gsize index = ((gsize)channel * shape->height + y) * shape->width + x;

          if ((roi->is_ellipse && !ellipse_contains (roi, x, y))
              || fsc_padding_contains (&image->padding, image->samples[index]))
            continue;

          const char *units;
          double value
              = fsc_meta_get_real_value (image->meta, fsc_image_get_stored (image, index), &units);

          if (isfinite (value))
            add_value (&statistics, &scatter, value);
        }
  if (statistics.count)
    statistics.deviation = sqrt (scatter / statistics.count);
  return statistics;
}
