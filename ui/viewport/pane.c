#include "ui/viewport/pane.h"

#include <math.h>

cairo_rectangle_t
fsc_rectangle_transform (cairo_rectangle_t rectangle, const cairo_matrix_t *matrix)
{
  cairo_matrix_transform_point (matrix, &rectangle.x, &rectangle.y);
  cairo_matrix_transform_distance (matrix, &rectangle.width, &rectangle.height);
  return (cairo_rectangle_t){ rectangle.x + fmin (rectangle.width, 0),
                              rectangle.y + fmin (rectangle.height, 0), fabs (rectangle.width),
                              fabs (rectangle.height) };
}

cairo_rectangle_t
fsc_rectangle_intersect (cairo_rectangle_t a, cairo_rectangle_t b)
{
  double left = fmax (a.x, b.x), right = fmin (a.x + a.width, b.x + b.width);
  double top = fmax (a.y, b.y), bottom = fmin (a.y + a.height, b.y + b.height);

  return (cairo_rectangle_t){ left, top, fmax (right - left, 0), fmax (bottom - top, 0) };
}

gboolean
fsc_rectangle_contains (cairo_rectangle_t rectangle, double x, double y)
{
  return x >= rectangle.x && x < rectangle.x + rectangle.width && y >= rectangle.y
         && y < rectangle.y + rectangle.height;
}
