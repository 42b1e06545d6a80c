#include "codec/analysis/difference.h"

#include "codec/base/error.h"
#include "codec/base/portable.h"

#include <math.h>

gboolean
fsc_pair_check (const FscShape *original, const FscShape *other, GError **error)
{
  if (original->width != other->width || original->height != other->height)
    return fsc_fail (error, FSC_ERROR_REQUEST, "The images differ in size: %dx%d and %dx%d",
                     original->width, original->height, other->width, other->height);
  if (original->channels != other->channels)
    return fsc_fail (error, FSC_ERROR_REQUEST, "One image is grey and the other is in colour");
  return TRUE;
}

FSC_VECTORISED static void
add_row (FscDifference *difference, const gint32 *a, const gint32 *b, int count)
{
  guint64 squared = 0;
  guint32 largest = difference->largest_error;

  for (int i = 0; i < count; i++)
    {
      guint32 gap = abs (a[i] - b[i]);

      squared += (guint64)gap * gap;
      largest = MAX (largest, gap);
    }
  difference->samples += count;
  difference->squared_error += squared;
  difference->largest_error = largest;
}

FscDifference
fsc_difference_measure (const FscImage *original, const FscImage *other, const FscRect *region)
{
  const FscShape *shape = &original->shape;
  FscDifference difference = { .peak = fsc_shape_get_peak (shape) };
  FscRect area = fsc_region_resolve (region, shape);

  g_return_val_if_fail (fsc_pair_check (shape, &other->shape, NULL), difference);

  for (int channel = 0; channel < shape->channels; channel++)
    for (int y = area.y; y < area.y + area.height; y++)
      {
        gsize start = (gsize)y * shape->width + area.x;

        add_row (&difference, fsc_image_get_plane (original, channel) + start,
                 fsc_image_get_plane (other, channel) + start, area.width);
      }
  return difference;
}

void
fsc_difference_add (FscDifference *total, const FscDifference *part)
{
  total->samples += part->samples;
  total->squared_error += part->squared_error;
  total->largest_error = MAX (total->largest_error, part->largest_error);
  total->peak = MAX (total->peak, part->peak);
}

double
fsc_difference_get_psnr (const FscDifference *difference)
{
  double peak = difference->peak;

  if (difference->squared_error == 0)
    return INFINITY;
  return 10 * log10 (peak * peak * difference->samples / difference->squared_error);
}
