#include "ui/demonstration/dive.h"

#include "codec/base/limits.h"

#include <math.h>

/* At the end the pane is this many pixels of the image across, or a quarter of the image. */
#define LAST_SPAN 64

FscArea
fsc_dive_get_area (const FscDive *dive, double way)
{
  const FscArea *first = &dive->first, *last = &dive->last;
  double shrink = pow (last->width / first->width, way);
  double left = (shrink * first->width - last->width) / (first->width - last->width);

  return (FscArea){ last->x + left * (first->x - last->x), last->y + left * (first->y - last->y),
                    shrink * first->width, shrink * first->height };
}

const FscDiveLevel *
fsc_dive_get_level (const FscDive *dive, double way)
{
  return &dive->levels[MIN ((int)(way * dive->n_levels), dive->n_levels - 1)];
}

/* A level is as sharp as the pane halfway through its share of the way, and the last at its end.
 * Just above a power of two the magnifier has four times the work, so the others stop at one. */
static FscView
get_view (const FscDive *dive, int level, double pane_pixels)
{
  FscArea area = fsc_dive_get_area (dive, (double)level / dive->n_levels);
  gboolean is_last = level == dive->n_levels - 1;
  FscArea sharp = fsc_dive_get_area (dive, is_last ? 1 : (level + 0.5) / dive->n_levels);
  double scale = fmin (pane_pixels / fmax (sharp.width, sharp.height), FSC_MAX_SCALE);

  if (scale > 1 && !is_last)
    scale = fmin (scale, exp2 (floor (log2 (scale) + 0.3)));
  return (FscView){ area.x, area.y, scale, ceil (area.width * scale), ceil (area.height * scale) };
}

gboolean
fsc_dive_init (FscDive *dive, FscMagnifier *magnifier, const FscShape *shape, double pixel_aspect,
               double x, double y, double pane_pixels, const FscProgress *progress, GError **error)
{
  double height = fmin (shape->height, shape->width * pixel_aspect), width = height / pixel_aspect;
  double power = fmax (4, fmax (width, height) / LAST_SPAN);
  FscArea first = { (shape->width - width) / 2, (shape->height - height) / 2, width, height };
  FscArea last = { .width = width / power, .height = height / power };

  last.x = CLAMP (x - last.width / 2, first.x, first.x + width - last.width);
  last.y = CLAMP (y - last.height / 2, first.y, first.y + height - last.height);
  *dive = (FscDive){ first, last, ceil (log2 (power)) };
  dive->levels = g_new0 (FscDiveLevel, dive->n_levels);

  for (int i = 0; i < dive->n_levels; i++)
    {
      FscProgress part
          = fsc_progress_part (progress, (double)i / dive->n_levels, (i + 1.0) / dive->n_levels);
      FscView view = get_view (dive, i, pane_pixels);
      FscDiveLevel *level = &dive->levels[i];

      level->fractal = fsc_magnifier_draw (magnifier, FSC_ZOOM_FRACTAL, &view, &part, error);
      if (level->fractal)
        level->lanczos = fsc_magnifier_draw (magnifier, FSC_ZOOM_LANCZOS, &view, NULL, error);
      if (!level->lanczos)
        return FALSE;
    }
  return TRUE;
}

void
fsc_dive_clear (FscDive *dive)
{
  for (int i = 0; i < dive->n_levels; i++)
    {
      g_clear_pointer (&dive->levels[i].lanczos, fsc_picture_unref);
      g_clear_pointer (&dive->levels[i].fractal, fsc_picture_unref);
    }
  g_free (dive->levels);
  *dive = (FscDive){ 0 };
}
