#include "ui/tools/navigator.h"

#include <math.h>

/* How far a drag goes to double the window's width, to move its centre by its width, and to double
 * the zoom. */
#define PIXELS_PER_WIDENING 150.0
#define PIXELS_PER_WIDTH 300.0
#define PIXELS_PER_DOUBLING 120.0

/* A window is at least half a stored value wide, and at most this many times their range. */
#define WIDEST_WINDOW 4

#define WHEEL_ZOOM G_SQRT2

typedef enum
{
  DRAG_NONE,
  DRAG_WINDOW,
  DRAG_PAN,
  DRAG_ZOOM,
  DRAG_DIVIDER,
  DRAG_OVERVIEW,
} Drag;

struct _FscNavigator
{
  FscTool parent;
  Drag drag;
  /* At the press. */
  double press_x, press_y;
  double image_x, image_y;
  FscDisplay display;
  FscCamera camera;
};

G_DEFINE_FINAL_TYPE (FscNavigator, fsc_navigator, FSC_TYPE_TOOL)

static Drag
choose_drag (FscNavigator *self, const GdkEventButton *press)
{
  const FscPaneLayout *layout = fsc_viewport_get_layout (self->parent.viewport);

  if (press->button == GDK_BUTTON_SECONDARY)
    return DRAG_ZOOM;
  if (press->button == GDK_BUTTON_MIDDLE)
    return DRAG_PAN;
  if (press->button != GDK_BUTTON_PRIMARY)
    return DRAG_NONE;
  if (layout->has_overview && fsc_rectangle_contains (layout->overview.clip, press->x, press->y))
    return DRAG_OVERVIEW;
  if (fsc_pane_layout_is_on_divider (layout, press->x))
    return DRAG_DIVIDER;
  return press->state & GDK_SHIFT_MASK ? DRAG_PAN : DRAG_WINDOW;
}

static void
drag_window (FscNavigator *self, double right, double down)
{
  const FscImage *image = fsc_slice_get_image (self->parent.model->slice);
  const FscShape *shape = &image->shape;
  double span = fabs (fsc_meta_rescale_sample (image->meta, shape->highest)
                      - fsc_meta_rescale_sample (image->meta, shape->lowest));
  double narrowest = span / MAX (shape->highest - shape->lowest, 1) / 2;
  FscVoi from = self->display.window;
  double width = from.width * exp2 (right / PIXELS_PER_WIDENING);
  FscDisplay display = { .invert = self->display.invert };

  if (span > 0)
    width = CLAMP (width, narrowest, WIDEST_WINDOW * span);
  display.window
      = fsc_voi_make (image->meta, from.centre + from.width * down / PIXELS_PER_WIDTH, width);
  fsc_view_state_set_display (self->parent.view, &display);
}

static void
drag_to (FscNavigator *self, const FscPane *pane, double x, double y)
{
  const FscPaneLayout *layout = fsc_viewport_get_layout (self->parent.viewport);
  FscCamera camera = fsc_view_state_get_camera (self->parent.view);
  double right = x - self->press_x, down = y - self->press_y;

  switch (self->drag)
    {
    case DRAG_WINDOW:
      drag_window (self, right, down);
      break;
    case DRAG_PAN:
      cairo_matrix_transform_distance (&pane->to_image, &right, &down);
      fsc_view_state_fly_to (
          self->parent.view,
          (FscCamera){ self->camera.x - right, self->camera.y - down, camera.zoom }, 0);
      break;
    case DRAG_ZOOM:
      fsc_view_state_zoom_about (
          self->parent.view, self->camera.zoom * exp2 (-down / PIXELS_PER_DOUBLING) / camera.zoom,
          self->image_x, self->image_y, 0);
      break;
    case DRAG_DIVIDER:
      fsc_view_state_set_divider (self->parent.view, x / layout->width);
      break;
    case DRAG_OVERVIEW:
      cairo_matrix_transform_point (&layout->overview.pane.to_image, &x, &y);
      fsc_view_state_fly_to (self->parent.view, (FscCamera){ x, y, camera.zoom }, 0);
      break;
    case DRAG_NONE:
      break;
    }
}

static void
begin_drag (FscNavigator *self, const GdkEventButton *press, const FscPane *pane, double x,
            double y)
{
  self->drag = choose_drag (self, press);
  self->press_x = press->x;
  self->press_y = press->y;
  self->image_x = x;
  self->image_y = y;
  self->display = fsc_view_state_get_display (self->parent.view);
  self->camera = fsc_view_state_get_camera (self->parent.view);
  if (self->drag == DRAG_OVERVIEW)
    drag_to (self, pane, press->x, press->y);
}

static void
scroll (FscNavigator *self, const GdkEventScroll *event, double x, double y)
{
  const FscViewChoices *choices = fsc_view_state_get_choices (self->parent.view);
  gboolean with_control = event->state & GDK_CONTROL_MASK;
  int down = (event->direction == GDK_SCROLL_DOWN) - (event->direction == GDK_SCROLL_UP);
  double factor = pow (WHEEL_ZOOM, -down);

  if (down == 0)
    return;
  if (choices->loupe && !with_control)
    fsc_view_state_set_loupe_power (self->parent.view, choices->loupe_power * factor);
  else if (with_control || self->parent.model->n_frames == 1)
    fsc_view_state_zoom_about (self->parent.view, factor, x, y, FSC_HOP_SECONDS);
  else
    fsc_viewport_model_scroll (self->parent.model, down);
}

static gboolean
handle_event (FscTool *tool, const GdkEvent *event, const FscPane *pane, double x, double y)
{
  FscNavigator *self = FSC_NAVIGATOR (tool);

  switch (event->type)
    {
    case GDK_BUTTON_PRESS:
      begin_drag (self, &event->button, pane, x, y);
      return TRUE;
    case GDK_BUTTON_RELEASE:
      self->drag = DRAG_NONE;
      return TRUE;
    case GDK_MOTION_NOTIFY:
      drag_to (self, pane, event->motion.x, event->motion.y);
      return TRUE;
    case GDK_SCROLL:
      scroll (self, &event->scroll, x, y);
      return TRUE;
    default:
      return FALSE;
    }
}

static void
fsc_navigator_class_init (FscNavigatorClass *class)
{
  FSC_TOOL_CLASS (class)->handle_event = handle_event;
}

static void
fsc_navigator_init (FscNavigator *self)
{
}
