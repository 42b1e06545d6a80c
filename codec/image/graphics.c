#include "codec/image/graphics.h"

#include <math.h>

gboolean
fsc_overlay_plane_marks (const FscOverlayPlane *plane, int x, int y)
{
  gint64 column = (gint64)x - plane->place.x, row = (gint64)y - plane->place.y;

  if (column < 0 || row < 0 || column >= plane->place.width || row >= plane->place.height)
    return FALSE;

  const guint8 *bits = g_bytes_get_data (plane->bits, NULL);
  gint64 index = row * plane->place.width + column;

  return bits[index / 8] >> index % 8 & 1;
}

/* The even-odd rule, with the outline inside. */
static gboolean
polygon_holds (GBytes *polygon, double x, double y)
{
  gsize size;
  const gint32 *vertices = g_bytes_get_data (polygon, &size);
  gsize count = size / (2 * sizeof *vertices);
  gboolean inside = FALSE;

  for (gsize i = 0, before = count - 1; i < count; before = i++)
    {
      double x0 = vertices[2 * before] - x, y0 = vertices[2 * before + 1] - y;
      double x1 = vertices[2 * i] - x, y1 = vertices[2 * i + 1] - y;
      double cross = x0 * y1 - x1 * y0;

      if (cross == 0 && x0 * x1 + y0 * y1 <= 0)
        return TRUE;
      if ((y0 > 0) != (y1 > 0) && (cross > 0) == (y1 > y0))
        inside = !inside;
    }
  return inside;
}

gboolean
fsc_shutter_hides (const FscShutter *shutter, int x, int y)
{
  double across = (double)x - shutter->centre_x;
  double down = ((double)y - shutter->centre_y) * shutter->row_height;

  if (shutter->has_rectangle
      && (x < shutter->left || x > shutter->right || y < shutter->top || y > shutter->bottom))
    return TRUE;
  if (shutter->has_circle
      && across * across + down * down > (double)shutter->radius * shutter->radius)
    return TRUE;
  return shutter->polygon && !polygon_holds (shutter->polygon, x, y);
}

static int
find_pixel (double start, double step, int index)
{
  return (int)fmin (fmax (floor (start + step * (index + 0.5)), G_MININT), G_MAXINT);
}

int
fsc_source_grid_get_column (const FscSourceGrid *grid, int x)
{
  return find_pixel (grid->x, grid->step_x, x);
}

int
fsc_source_grid_get_row (const FscSourceGrid *grid, int y)
{
  return find_pixel (grid->y, grid->step_y, y);
}
