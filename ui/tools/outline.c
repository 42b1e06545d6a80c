#include "ui/tools/outline.h"

#include "ui/viewport/paint.h"

#include <math.h>

#define REACH 6
#define POINT_RADIUS 3
#define DOT_RADIUS 1
#define ARC_RADIUS 18
#define LABEL_GAP 8

static FscSpot
to_widget (const FscPane *pane, FscSpot spot)
{
  cairo_matrix_transform_point (&pane->to_widget, &spot.x, &spot.y);
  return spot;
}

static void
add_arc (cairo_t *cr, const FscSpot points[FSC_MEASUREMENT_POINTS])
{
  double from = atan2 (points[0].y - points[1].y, points[0].x - points[1].x);
  double turn
      = remainder (atan2 (points[2].y - points[1].y, points[2].x - points[1].x) - from, 2 * G_PI);

  if (points[2].x == points[1].x && points[2].y == points[1].y)
    return;
  cairo_new_sub_path (cr);
  cairo_arc (cr, points[1].x, points[1].y, ARC_RADIUS, from + fmin (turn, 0),
             from + fmax (turn, 0));
}

/* The view turns by right angles only, so a region stays upright. */
static void
add_path (cairo_t *cr, const FscPane *pane, const FscMeasurement *measurement)
{
  FscSpot points[FSC_MEASUREMENT_POINTS];

  for (int i = 0; i < FSC_MEASUREMENT_POINTS; i++)
    points[i] = to_widget (pane, measurement->points[i]);

  double width = points[1].x - points[0].x, height = points[1].y - points[0].y;

  if (measurement->kind == FSC_MEASUREMENT_ELLIPSE && fabs (width * height) > 1)
    {
      cairo_save (cr);
      cairo_translate (cr, points[0].x, points[0].y);
      cairo_scale (cr, width / 2, height / 2);
      cairo_arc (cr, 1, 1, 1, 0, 2 * G_PI);
      cairo_restore (cr);
    }
  else if (fsc_measurement_is_region (measurement))
    cairo_rectangle (cr, points[0].x, points[0].y, width, height);
  else
    {
      cairo_move_to (cr, points[0].x, points[0].y);
      cairo_line_to (cr, points[1].x, points[1].y);
    }
  if (measurement->kind == FSC_MEASUREMENT_ANGLE)
    {
      cairo_line_to (cr, points[2].x, points[2].y);
      add_arc (cr, points);
    }
}

/* Beside a region, on the side with more room; else beside the second point, away from the first.
 */
static FscAnchor
place_label (const FscPane *pane, const FscMeasurement *measurement, cairo_region_t *taken)
{
  FscSpot a = to_widget (pane, measurement->points[0]),
          b = to_widget (pane, measurement->points[1]);
  gboolean left = b.x < a.x;

  if (fsc_measurement_is_region (measurement))
    {
      left = a.x + b.x > 2 * pane->area.x + pane->area.width;
      b = (FscSpot){ left ? fmin (a.x, b.x) : fmax (a.x, b.x), (a.y + b.y) / 2 };
    }
  return (FscAnchor){ b.x + (left ? -LABEL_GAP : LABEL_GAP), b.y, left, 0.5, .taken = taken };
}

static gboolean
is_in_view (cairo_t *cr, const cairo_rectangle_t *area)
{
  double left, top, right, bottom;

  cairo_path_extents (cr, &left, &top, &right, &bottom);
  return right >= area->x && left <= area->x + area->width && bottom >= area->y
         && top <= area->y + area->height;
}

void
fsc_outline_draw (cairo_t *cr, const FscPane *pane, const FscMeasurement *measurement,
                  const char *label, cairo_region_t *taken, gboolean selected)
{
  cairo_new_path (cr);
  add_path (cr, pane, measurement);

  gboolean in_view = is_in_view (cr, &pane->area);

  fsc_paint_stroke (cr, FSC_INK_MEASURE);
  if (selected || !fsc_measurement_is_region (measurement))
    for (int i = 0; i < fsc_measurement_get_n_points (measurement); i++)
      {
        FscSpot point = to_widget (pane, measurement->points[i]);

        cairo_arc (cr, point.x, point.y, selected ? POINT_RADIUS : DOT_RADIUS, 0, 2 * G_PI);
        fsc_paint_stroke (cr, selected ? FSC_INK_SELECTED : FSC_INK_MEASURE);
      }
  if (label && in_view)
    fsc_paint_label (cr, label, FSC_INK_TEXT, place_label (pane, measurement, taken), &pane->area);
}

gboolean
fsc_outline_is_near (const FscPane *pane, FscSpot a, FscSpot b)
{
  a = to_widget (pane, a);
  b = to_widget (pane, b);
  return hypot (a.x - b.x, a.y - b.y) <= REACH;
}

int
fsc_outline_find_grip (const FscPane *pane, const FscMeasurement *measurement, FscSpot pointer)
{
  for (int i = 0; i < fsc_measurement_get_n_points (measurement); i++)
    if (fsc_outline_is_near (pane, measurement->points[i], pointer))
      return i;

  cairo_surface_t *nowhere = cairo_image_surface_create (CAIRO_FORMAT_A8, 0, 0);
  cairo_t *cr = cairo_create (nowhere);

  pointer = to_widget (pane, pointer);
  add_path (cr, pane, measurement);
  cairo_set_line_width (cr, 2 * REACH);

  int grip = cairo_in_stroke (cr, pointer.x, pointer.y) ? FSC_GRIP_WHOLE : FSC_GRIP_NONE;

  cairo_destroy (cr);
  cairo_surface_destroy (nowhere);
  return grip;
}
