#include "ui/tools/crosshair.h"

#include <math.h>

/* The lines leave the crossing free, so that they hide nothing of what it points at. */
#define GAP_RADIUS 14
#define LINE_ALPHA 0.8
#define SLAB_ALPHA 0.55

/* The sine of the least angle at which two lines on screen have a crossing. */
#define LEAST_CROSSING 0.3

struct _FscCrosshair
{
  FscTool parent;
  gboolean dragging;
};

G_DEFINE_FINAL_TYPE (FscCrosshair, fsc_crosshair, FSC_TYPE_TOOL)

/* The line of the viewport at `place`, moved `offset` along its normal, in widget coordinates and
 * with a normal of unit length. FALSE where it does not cut this one. */
static gboolean
find_line (FscTool *tool, const FscPane *pane, int place, double offset, FscVector *line)
{
  const FscViewportModel *other = fsc_workspace_get_model (tool->workspace, place);

  if (other == tool->model || !fsc_viewport_model_shares_space (tool->model, other)
      || !fsc_tool_is_on (tool, "reference-lines"))
    return FALSE;

  FscPlacement own = fsc_viewport_model_get_placement (tool->model),
               others = fsc_viewport_model_get_placement (other);

  if (fsc_placement_is_parallel (&own, &others))
    return FALSE;

  const cairo_matrix_t *to_image = &pane->to_image;
  FscVector cut = fsc_placement_intersect (&own, &others, offset);
  FscVector seen
      = { cut.x * to_image->xx + cut.y * to_image->yx, cut.x * to_image->xy + cut.y * to_image->yy,
          cut.x * to_image->x0 + cut.y * to_image->y0 + cut.z };

  *line = fsc_vector_step ((FscVector){ 0 }, seen, 1 / hypot (seen.x, seen.y));
  return TRUE;
}

static gboolean
find_crossing (FscTool *tool, const FscPane *pane, double *x, double *y)
{
  FscVector a = { 0 }, b;

  for (int place = 0; place < tool->workspace->n_viewports; place++)
    {
      if (!find_line (tool, pane, place, 0, &b))
        continue;

      double sine = a.x * b.y - a.y * b.x;

      if (fabs (sine) > LEAST_CROSSING)
        {
          *x = (a.y * b.z - a.z * b.y) / sine;
          *y = (a.z * b.x - a.x * b.z) / sine;
          return TRUE;
        }
      a = a.x == 0 && a.y == 0 ? b : a;
    }
  return FALSE;
}

static void
stroke_line (cairo_t *cr, const FscPane *pane, FscVector line, FscInk ink, double alpha)
{
  const cairo_rectangle_t *area = &pane->area;
  double reach = hypot (area->width, area->height) / 2;
  double x = area->x + area->width / 2, y = area->y + area->height / 2;
  double distance = line.x * x + line.y * y + line.z;

  if (!(fabs (distance) < reach))
    return;
  /* On the middle of a pixel, an upright line is sharp. */
  x = floor (x - distance * line.x) + 0.5;
  y = floor (y - distance * line.y) + 0.5;
  cairo_move_to (cr, x - line.y * reach, y + line.x * reach);
  cairo_line_to (cr, x + line.y * reach, y - line.x * reach);
  fsc_paint_set_ink (cr, ink, alpha);
  cairo_stroke (cr);
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  static const double dashes[] = { 3, 5 };
  const FscShape *shape = &fsc_slice_get_image (slice)->shape;
  FscVector line;
  double x, y;

  if (tool->workspace->n_viewports == 1)
    return;
  fsc_paint_add_rect (cr, &pane->to_widget, &(FscRect){ 0, 0, shape->width, shape->height });
  cairo_clip (cr);
  if (find_crossing (tool, pane, &x, &y))
    {
      cairo_rectangle (cr, pane->area.x, pane->area.y, pane->area.width, pane->area.height);
      cairo_rectangle (cr, round (x) - GAP_RADIUS, round (y) - GAP_RADIUS, 2 * GAP_RADIUS,
                       2 * GAP_RADIUS);
      cairo_set_fill_rule (cr, CAIRO_FILL_RULE_EVEN_ODD);
      cairo_clip (cr);
    }
  cairo_set_line_width (cr, 1);
  /* From the last, so that where two lines coincide the first shows. */
  for (int place = tool->workspace->n_viewports; place-- > 0;)
    {
      double half = fsc_workspace_get_model (tool->workspace, place)->cut.thickness / 2;

      for (int side = half > 0 ? -1 : 0; side <= (half > 0); side++)
        if (find_line (tool, pane, place, side * half, &line))
          {
            cairo_set_dash (cr, dashes, side ? G_N_ELEMENTS (dashes) : 0, 0);
            stroke_line (cr, pane, line, fsc_workspace_get_ink (place),
                         side ? SLAB_ALPHA : LINE_ALPHA);
          }
    }
}

static gboolean
takes_press (FscTool *tool, const GdkEventButton *press, const FscPane *pane)
{
  double x, y;

  return fsc_tool_is_chosen (tool, "tool", "crosshair")
         || (fsc_tool_is_chosen (tool, "tool", "pointer") && find_crossing (tool, pane, &x, &y)
             && hypot (press->x - x, press->y - y) <= GAP_RADIUS);
}

static gboolean
handle_event (FscTool *tool, const GdkEvent *event, const FscPane *pane, double x, double y)
{
  FscCrosshair *self = FSC_CROSSHAIR (tool);

  if (fsc_event_is_primary (event, GDK_BUTTON_PRESS))
    self->dragging = takes_press (tool, &event->button, pane);
  if (!self->dragging || event->type == GDK_SCROLL)
    return GDK_EVENT_PROPAGATE;
  self->dragging = !fsc_event_is_primary (event, GDK_BUTTON_RELEASE);

  FscPlacement placement = fsc_viewport_model_get_placement (tool->model);
  FscVector point = fsc_placement_to_space (&placement, x, y);

  for (int place = 0; place < tool->workspace->n_viewports; place++)
    {
      FscViewportModel *other = fsc_workspace_get_model (tool->workspace, place);

      if (other != tool->model && fsc_viewport_model_shares_space (tool->model, other))
        fsc_viewport_model_go_to_point (other, point);
    }
  return GDK_EVENT_STOP;
}

static void
on_other_moved (FscTool *tool, const FscViewportModel *other)
{
  if (fsc_viewport_model_shares_space (tool->model, other))
    fsc_tool_redraw (tool);
}

static void
attach (FscTool *tool)
{
  for (int place = 0; place < FSC_MAX_VIEWPORTS; place++)
    {
      fsc_follow (fsc_workspace_get_model (tool->workspace, place), "index-changed", on_other_moved,
                  tool);
      fsc_follow (fsc_workspace_get_model (tool->workspace, place), "series-changed",
                  fsc_tool_redraw, tool);
    }
  fsc_follow (fsc_tool_get_action (tool, "reference-lines"), "notify::state", fsc_tool_redraw,
              tool);
}

static void
fsc_crosshair_class_init (FscCrosshairClass *class)
{
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  tool_class->attach = attach;
  tool_class->draw = draw;
  tool_class->handle_event = handle_event;
}

static void
fsc_crosshair_init (FscCrosshair *self)
{
}
