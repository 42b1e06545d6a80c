#include "codec/analysis/figures.h"

#include "codec/analysis/rescale.h"
#include "codec/backend/picture.h"
#include "codec/base/portable.h"

static FscDifference
measure_windowed (const FscImage *original, const FscImage *other, const FscRect *region,
                  const guint8 *levels)
{
  const FscShape shape = original->shape;
  guint64 squared = 0;
  int largest = 0;

  for (int channel = 0; channel < shape.channels; channel++)
    for (int y = region->y; y < region->y + region->height; y++)
      {
        const gint32 *a = fsc_image_get_plane (original, channel) + (gsize)y * shape.width;
        const gint32 *b = fsc_image_get_plane (other, channel) + (gsize)y * shape.width;

        for (int x = region->x; x < region->x + region->width; x++)
          {
            int gap = abs (levels[a[x] - shape.lowest]
                           - levels[fsc_clamp (b[x], shape.lowest, shape.highest) - shape.lowest]);

            squared += (guint64)gap * gap;
            largest = MAX (largest, gap);
          }
      }
  return (FscDifference){
    .samples = (guint64)region->width * region->height * shape.channels,
    .squared_error = squared,
    .largest_error = largest,
    .peak = G_MAXUINT8,
  };
}

gboolean
fsc_figures_add_pair (FscFigures *figures, const FscImage *original, const FscImage *other,
                      const FscRect *region, const guint8 *levels, FscContext *context,
                      GError **error)
{
  FscRect area = fsc_region_resolve (region, &original->shape);

  if (!fsc_pair_check (&original->shape, &other->shape, error)
      || !fsc_region_check (&area, &original->shape, error)
      || !fsc_texture_add_image (&figures->original_texture, original, &area, context, error)
      || !fsc_texture_add_image (&figures->other_texture, other, &area, context, error))
    return FALSE;

  g_autoptr (FscImage) converted = fsc_rescale_to_original (original, other, error);

  if (!converted)
    return FALSE;

  FscDifference stored = fsc_difference_measure (original, converted, &area);
  FscDifference windowed = measure_windowed (original, converted, &area, levels);

  fsc_difference_add (&figures->stored, &stored);
  fsc_difference_add (&figures->windowed, &windowed);
  fsc_ssim_add_pair (&figures->ssim, original, converted, &area, NULL, context);
  return TRUE;
}

double
fsc_figures_get_texture_distance (const FscFigures *figures)
{
  return fsc_texture_get_distance (&figures->original_texture, &figures->other_texture);
}
