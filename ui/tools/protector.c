#include "ui/tools/protector.h"

#include "ui/study/measurement.h"
#include "ui/viewport/paint.h"

struct _FscProtector
{
  FscTool parent;
  gboolean dragging;
  FscMeasurement box;
};

G_DEFINE_FINAL_TYPE (FscProtector, fsc_protector, FSC_TYPE_TOOL)

static FscRect
get_dragged (FscProtector *self, const FscSlice *slice)
{
  FscRoi roi = fsc_measurement_to_roi (&self->box);

  return fsc_roi_get_pixels (&roi, &fsc_slice_get_image (slice)->shape);
}

/* A region is called exact only where the code on screen keeps it so. */
static gboolean
is_kept (const FscSlice *slice, const FscRect *region)
{
  return slice->code
         && memcmp (&fsc_code_get_summary (slice->code)->protect, region, sizeof *region) == 0;
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  static const double dashes[] = { 5, 4 };
  FscProtector *self = FSC_PROTECTOR (tool);
  FscRect region
      = self->dragging ? get_dragged (self, slice) : fsc_viewport_model_get_protect (tool->model);
  double left, top, right, bottom;

  if (region.width == 0 || region.height == 0 || fsc_cut_is_resliced (tool->model->cut))
    return;

  gboolean kept = is_kept (slice, &region);

  fsc_paint_add_rect (cr, &pane->to_widget, &region);
  cairo_path_extents (cr, &left, &top, &right, &bottom);
  cairo_set_dash (cr, dashes, kept ? 0 : G_N_ELEMENTS (dashes), 0);
  fsc_paint_stroke (cr, FSC_INK_PROTECT);
  fsc_paint_text (cr, kept ? "Protected: exact" : "To be protected", FSC_INK_PROTECT,
                  (FscAnchor){ left, top - FSC_PAINT_PADDING / 2.0, 0, 1 });
}

static gboolean
handle_event (FscTool *tool, const GdkEvent *event, const FscPane *pane, double x, double y)
{
  FscProtector *self = FSC_PROTECTOR (tool);
  gboolean in_hand = fsc_tool_is_chosen (tool, "tool", "protect");

  if (in_hand && fsc_event_is_primary (event, GDK_BUTTON_PRESS)
      && fsc_cut_is_resliced (tool->model->cut))
    {
      fsc_workspace_show_message (
          tool->workspace, GTK_MESSAGE_INFO,
          "The protected region is drawn on the slices as they were acquired");
      return GDK_EVENT_STOP;
    }
  self->box.points[1] = (FscSpot){ x, y };
  if (in_hand && fsc_event_is_primary (event, GDK_BUTTON_PRESS))
    {
      self->box.points[0] = self->box.points[1];
      self->dragging = TRUE;
    }
  if (!self->dragging)
    return GDK_EVENT_PROPAGATE;
  self->dragging = in_hand && !fsc_event_is_primary (event, GDK_BUTTON_RELEASE);

  FscRect region = get_dragged (self, tool->model->slice);

  if (in_hand && !self->dragging && region.width > 0 && region.height > 0)
    {
      fsc_store_set_protect (tool->model->store, tool->model->item, region);
      fsc_tool_choose (tool, "tool", "pointer");
    }
  fsc_tool_redraw (tool);
  return GDK_EVENT_STOP;
}

static void
clear (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscViewportModel *model = FSC_TOOL (data)->model;

  fsc_store_set_protect (model->store, model->item, (FscRect){ 0 });
}

static void
refresh (FscTool *tool, const FscSlice *slice)
{
  fsc_tool_enable (tool, "clear-protect", fsc_viewport_model_get_protect (tool->model).width > 0);
}

static void
on_protect_changed (FscTool *tool)
{
  refresh (tool, NULL);
  fsc_tool_redraw (tool);
}

static void
attach (FscTool *tool)
{
  fsc_follow (tool->model, "protect-changed", on_protect_changed, tool);
}

static void
fsc_protector_class_init (FscProtectorClass *class)
{
  static const GActionEntry actions[] = { { "clear-protect", clear } };
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  tool_class->actions = actions;
  tool_class->n_actions = G_N_ELEMENTS (actions);
  tool_class->attach = attach;
  tool_class->refresh = refresh;
  tool_class->draw = draw;
  tool_class->handle_event = handle_event;
}

static void
fsc_protector_init (FscProtector *self)
{
}
