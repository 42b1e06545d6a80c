#include "ui/tools/measurer.h"

#include "ui/study/annotations.h"
#include "ui/tools/outline.h"
#include "ui/viewport/view-labels.h"

/* While it is dragged, a region of more pixels than this shows its area alone. */
#define LIVE_PIXELS 500000

struct _FscMeasurer
{
  FscTool parent;
  FscAnnotations *annotations;
  GPtrArray *labels; /* by index, for this slice; NULL until one is first drawn */
  int selected;      /* an index, the length of the annotations for a new measurement, or -1 */

  gboolean publishing; /* the change of the notes is its own */

  /* The selected measurement while the pointer changes it. */
  int grip;
  FscMeasurement dragged;
  FscSpot grabbed_at;
};

G_DEFINE_FINAL_TYPE (FscMeasurer, fsc_measurer, FSC_TYPE_TOOL)

static guint changed_signal;

static gboolean
is_new (FscMeasurer *self)
{
  return self->selected == fsc_annotations_get_length (self->annotations);
}

static gboolean
lies_on (FscMeasurer *self, const FscMeasurement *measurement, int slice)
{
  const FscViewportModel *model = self->parent.model;

  return measurement->slice == slice
         && fsc_measurement_lies_in (measurement, model->cut, model->volume);
}

static void
bring_into_view (FscMeasurer *self, const FscMeasurement *measurement)
{
  FscViewportModel *model = self->parent.model;
  FscCut cut = measurement->cut;
  g_autoptr (GError) error = NULL;

  if ((cut.plane != model->cut.plane || cut.thickness != model->cut.thickness
       || (cut.thickness > 0 && cut.projection != model->cut.projection))
      && !fsc_viewport_model_set_cut (model, cut, &error))
    {
      fsc_workspace_show_message (self->parent.workspace, GTK_MESSAGE_ERROR, error->message);
      return;
    }
  if (fsc_cut_is_resliced (cut))
    fsc_viewport_model_go_to_volume (model, measurement->volume);
  fsc_viewport_model_go_to (model, measurement->slice);
}

/* Ends any drag, without keeping it. */
static void
select_index (FscMeasurer *self, int index)
{
  FscTool *tool = FSC_TOOL (self);

  self->selected = index;
  self->grip = FSC_GRIP_NONE;
  fsc_tool_enable (tool, "delete-measurement", index >= 0);
  fsc_tool_enable (tool, "clear-measurements", fsc_annotations_get_length (self->annotations) > 0);
  fsc_tool_enable (tool, "undo", fsc_annotations_can_undo (self->annotations));
  fsc_tool_enable (tool, "redo", fsc_annotations_can_redo (self->annotations));
  fsc_tool_redraw (tool);
  g_signal_emit (self, changed_signal, 0);
}

static void
forget_labels (FscMeasurer *self)
{
  g_ptr_array_set_size (self->labels, 0);
  g_ptr_array_set_size (self->labels, fsc_annotations_get_length (self->annotations));
}

/* After any change of the annotations. */
static void
publish (FscMeasurer *self, int selected)
{
  g_autoptr (GBytes) notes = fsc_annotations_to_notes (self->annotations);

  self->publishing = TRUE;
  fsc_store_set_notes (self->parent.model->store, self->parent.model->item, notes);
  self->publishing = FALSE;
  forget_labels (self);
  select_index (self, selected);
}

static void
draw_dragged (FscMeasurer *self, cairo_t *cr, const FscPane *pane, const FscSlice *slice,
              cairo_region_t *taken)
{
  const FscMeasurement *dragged = &self->dragged;
  FscRoi box = fsc_measurement_to_roi (dragged);
  g_autofree char *label = NULL;

  if ((box.right - box.left) * (box.bottom - box.top) > LIVE_PIXELS)
    label = fsc_measurement_describe_size (dragged, fsc_slice_get_image (slice)->meta);
  else if (dragged->kind != FSC_MEASUREMENT_ANGLE || !is_new (self) || self->grip > 1)
    label = fsc_measurement_describe (dragged, slice->original, slice->reconstruction,
                                      self->parent.model->names);
  fsc_outline_draw (cr, pane, dragged, pane->index == pane->count - 1 ? label : NULL, taken, TRUE);
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  FscMeasurer *self = FSC_MEASURER (tool);
  gboolean dragging = self->grip != FSC_GRIP_NONE;
  cairo_rectangle_int_t names
      = fsc_view_labels_get_name_row (fsc_viewport_get_layout (tool->viewport));
  cairo_region_t *taken = cairo_region_create_rectangle (&names);

  for (int i = 0; i < fsc_annotations_get_length (self->annotations); i++)
    {
      const FscMeasurement *measurement = fsc_annotations_get (self->annotations, i);
      gpointer *label = &g_ptr_array_index (self->labels, i);

      if (!lies_on (self, measurement, slice->index) || (dragging && i == self->selected))
        continue;
      if (!*label)
        *label = fsc_measurement_describe (measurement, slice->original, slice->reconstruction,
                                           tool->model->names);
      fsc_outline_draw (cr, pane, measurement, pane->index == pane->count - 1 ? *label : NULL,
                        taken, i == self->selected);
    }
  if (dragging)
    draw_dragged (self, cr, pane, slice, taken);
  cairo_region_destroy (taken);
}

static void
follow_pointer (FscMeasurer *self, FscSpot pointer, const FscShape *shape)
{
  if (self->grip == FSC_GRIP_WHOLE)
    {
      FscSpot offset = { pointer.x - self->grabbed_at.x, pointer.y - self->grabbed_at.y };

      self->dragged = *fsc_annotations_get (self->annotations, self->selected);
      fsc_measurement_move (&self->dragged, offset, shape);
    }
  else
    /* The points of a new measurement that are still to come go along. */
    for (int i = self->grip; i < (is_new (self) ? FSC_MEASUREMENT_POINTS : self->grip + 1); i++)
      self->dragged.points[i] = fsc_spot_clamp (pointer, shape);
  fsc_tool_redraw (FSC_TOOL (self));
}

/* Fixes the point that the pointer holds. A new measurement may be dragged or clicked out: a
 * release where its last point lies leaves the next one following the pointer. */
static void
release (FscMeasurer *self, const FscPane *pane, FscSpot pointer)
{
  gboolean creating = is_new (self);
  int index = self->selected;

  if (creating)
    {
      const FscSpot *point = &self->dragged.points[self->grip];

      if (fsc_outline_is_near (pane, point[-1], point[0])
          || ++self->grip < fsc_measurement_get_n_points (&self->dragged))
        return;
    }
  else if (pointer.x == self->grabbed_at.x && pointer.y == self->grabbed_at.y)
    {
      select_index (self, index);
      return;
    }
  fsc_annotations_set (self->annotations, index, &self->dragged);
  publish (self, index);
  if (creating)
    fsc_tool_choose (FSC_TOOL (self), "tool", "pointer");
}

static gboolean
start_new (FscMeasurer *self, const FscSlice *slice, FscSpot pointer)
{
  FscSpot start = fsc_spot_clamp (pointer, &fsc_slice_get_image (slice)->shape);

  for (FscMeasurementKind kind = 0; kind < FSC_N_MEASUREMENT_KINDS; kind++)
    if (fsc_tool_is_chosen (FSC_TOOL (self), "tool", fsc_measurement_kind_to_name (kind)))
      {
        select_index (self, -1);
        self->selected = fsc_annotations_get_length (self->annotations);
        self->dragged = (FscMeasurement){ kind,
                                          slice->index,
                                          { start, start, start },
                                          self->parent.model->cut,
                                          self->parent.model->volume };
        self->grip = 1;
        return TRUE;
      }
  return FALSE;
}

/* The topmost measurement under the pointer, or -1. */
static int
find_under (FscMeasurer *self, const FscPane *pane, int slice, FscSpot pointer, int *grip)
{
  for (int i = fsc_annotations_get_length (self->annotations) - 1; i >= 0; i--)
    {
      const FscMeasurement *measurement = fsc_annotations_get (self->annotations, i);

      *grip = lies_on (self, measurement, slice)
                  ? fsc_outline_find_grip (pane, measurement, pointer)
                  : FSC_GRIP_NONE;
      if (*grip != FSC_GRIP_NONE)
        return i;
    }
  return -1;
}

static gboolean
pick_up (FscMeasurer *self, const FscPane *pane, int slice, FscSpot pointer)
{
  int grip, index = find_under (self, pane, slice, pointer, &grip);

  if (index != self->selected)
    select_index (self, index);
  if (index < 0)
    return FALSE;
  self->dragged = *fsc_annotations_get (self->annotations, index);
  self->grabbed_at = pointer;
  self->grip = grip;
  return TRUE;
}

static gboolean
handle_event (FscTool *tool, const GdkEvent *event, const FscPane *pane, double x, double y)
{
  FscMeasurer *self = FSC_MEASURER (tool);
  const FscSlice *slice = tool->model->slice;
  gboolean dragging = self->grip != FSC_GRIP_NONE;
  FscSpot pointer = { x, y };

  if (fsc_event_is_primary (event, GDK_BUTTON_PRESS))
    return dragging || start_new (self, slice, pointer)
           || pick_up (self, pane, slice->index, pointer);
  if (!dragging
      || (event->type != GDK_MOTION_NOTIFY && !fsc_event_is_primary (event, GDK_BUTTON_RELEASE)))
    return GDK_EVENT_PROPAGATE;
  follow_pointer (self, pointer, &fsc_slice_get_image (slice)->shape);
  if (event->type == GDK_BUTTON_RELEASE)
    release (self, pane, pointer);
  return GDK_EVENT_STOP;
}

static void
on_tool_changed (FscMeasurer *self)
{
  if (self->grip != FSC_GRIP_NONE)
    select_index (self, -1);
  fsc_viewport_set_cursor (self->parent.viewport,
                           fsc_tool_is_chosen (FSC_TOOL (self), "tool", "pointer") ? NULL
                                                                                   : "crosshair");
}

static void
delete_selected (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscMeasurer *self = data;

  fsc_annotations_remove (self->annotations, self->selected);
  publish (self, -1);
}

static void
delete_all (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscMeasurer *self = data;

  fsc_annotations_remove_all (self->annotations);
  publish (self, -1);
}

static void
step_history (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscMeasurer *self = data;
  gboolean back = g_str_equal (g_action_get_name (G_ACTION (action)), "undo");

  if (!back)
    fsc_annotations_redo (self->annotations);

  FscMeasurement changed = fsc_annotations_get_changed (self->annotations);

  if (back)
    fsc_annotations_undo (self->annotations);
  publish (self, -1);
  bring_into_view (self, &changed);
}

/* While a tool is in hand, Escape puts it down and leaves the view alone. */
static gboolean
on_key_press (FscTool *tool, const GdkEventKey *event)
{
  if (event->keyval != GDK_KEY_Escape || fsc_tool_is_chosen (tool, "tool", "pointer"))
    return GDK_EVENT_PROPAGATE;
  fsc_tool_choose (tool, "tool", "pointer");
  return GDK_EVENT_STOP;
}

static void
load_notes (FscMeasurer *self)
{
  if (self->publishing)
    return;
  g_clear_pointer (&self->annotations, fsc_annotations_free);
  self->annotations = fsc_annotations_new (fsc_viewport_model_get_notes (self->parent.model));
  forget_labels (self);
  select_index (self, -1);
}

static void
attach (FscTool *tool)
{
  fsc_follow (tool->model, "series-changed", load_notes, tool);
  fsc_follow (tool->model, "notes-changed", load_notes, tool);
  fsc_follow (fsc_tool_get_action (tool, "tool"), "notify::state", on_tool_changed, tool);
  fsc_follow (tool->workspace->window, "key-press-event", on_key_press, tool);
  load_notes (FSC_MEASURER (tool));
}

static void
refresh (FscTool *tool, const FscSlice *slice)
{
  FscMeasurer *self = FSC_MEASURER (tool);
  const FscMeasurement *selected = is_new (self) ? &self->dragged
                                   : self->selected >= 0
                                       ? fsc_annotations_get (self->annotations, self->selected)
                                       : NULL;

  forget_labels (self);
  if (selected && !lies_on (self, selected, tool->model->index))
    select_index (self, -1);
}

static void
fsc_measurer_finalize (GObject *object)
{
  FscMeasurer *self = FSC_MEASURER (object);

  fsc_annotations_free (self->annotations);
  g_ptr_array_unref (self->labels);
  G_OBJECT_CLASS (fsc_measurer_parent_class)->finalize (object);
}

static void
fsc_measurer_class_init (FscMeasurerClass *class)
{
  static const GActionEntry actions[] = {
    { "delete-measurement", delete_selected },
    { "clear-measurements", delete_all },
    { "undo", step_history },
    { "redo", step_history },
  };
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = fsc_measurer_finalize;
  tool_class->actions = actions;
  tool_class->n_actions = G_N_ELEMENTS (actions);
  tool_class->attach = attach;
  tool_class->refresh = refresh;
  tool_class->draw = draw;
  tool_class->handle_event = handle_event;
  changed_signal = g_signal_new ("changed", FSC_TYPE_MEASURER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
fsc_measurer_init (FscMeasurer *self)
{
  self->labels = g_ptr_array_new_with_free_func (g_free);
}

int
fsc_measurer_get_selected (FscMeasurer *self)
{
  return is_new (self) ? -1 : self->selected;
}

void
fsc_measurer_go_to (FscMeasurer *self, int index)
{
  g_return_if_fail (index >= 0 && index < fsc_annotations_get_length (self->annotations));

  FscMeasurement measurement = *fsc_annotations_get (self->annotations, index);

  bring_into_view (self, &measurement);
  select_index (self, index);
}

void
fsc_measurer_rename (FscMeasurer *self, const char *name)
{
  int index = fsc_measurer_get_selected (self);

  if (index < 0)
    return;

  FscMeasurement measurement = *fsc_annotations_get (self->annotations, index);

  fsc_measurement_set_name (&measurement, name);
  fsc_annotations_set (self->annotations, index, &measurement);
  publish (self, index);
}

FscRect
fsc_measurer_get_region (FscMeasurer *self)
{
  const FscSlice *slice = self->parent.model->slice;
  FscRoi roi = { 0 };

  if (!slice)
    return (FscRect){ 0 };
  for (int i = 0; i < fsc_annotations_get_length (self->annotations); i++)
    {
      const FscMeasurement *measurement = fsc_annotations_get (self->annotations, i);

      if (!lies_on (self, measurement, slice->index) || !fsc_measurement_is_region (measurement))
        continue;
      roi = fsc_measurement_to_roi (measurement);
      if (i == self->selected)
        break;
    }
  return fsc_roi_get_pixels (&roi, &fsc_slice_get_image (slice)->shape);
}
