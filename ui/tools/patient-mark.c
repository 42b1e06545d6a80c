#include "ui/tools/patient-mark.h"

#define FRAME_WIDTH 4

struct _FscPatientMark
{
  FscTool parent;
};

G_DEFINE_FINAL_TYPE (FscPatientMark, fsc_patient_mark, FSC_TYPE_TOOL)

static int
find_number (const FscTool *tool, int *count)
{
  int numbers[FSC_MAX_VIEWPORTS];

  *count = fsc_workspace_count_patients (tool->workspace, numbers);
  return numbers[fsc_workspace_get_place (tool->workspace, tool->viewport)];
}

char *
fsc_patient_mark_describe (const FscTool *tool)
{
  int count, number = find_number (tool, &count);

  if (count < 2)
    return NULL;
  return number ? g_strdup_printf ("PATIENT %d OF %d", number, count)
                : g_strdup ("PATIENT NOT NAMED");
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  /* Solid, and three kinds of dashes, so that the frames differ without an eye for hue. */
  static const double dashes[FSC_MAX_VIEWPORTS][2] = { { 1, 0 }, { 16, 10 }, { 4, 6 }, { 40, 10 } };
  const cairo_rectangle_t *area = &pane->area;
  int count, number = find_number (tool, &count);

  if (count < 2)
    return;
  cairo_rectangle (cr, area->x, area->y, area->width, area->height);
  cairo_set_line_width (cr, 2 * FRAME_WIDTH);
  cairo_set_dash (cr, dashes[MAX (number - 1, 0)], number > 1 ? 2 : 0, 0);
  fsc_paint_set_ink (cr, FSC_INK_ALARM, 1);
  cairo_stroke (cr);
}

static void
attach (FscTool *tool)
{
  for (int place = 0; place < FSC_MAX_VIEWPORTS; place++)
    fsc_follow (fsc_workspace_get_model (tool->workspace, place), "series-changed", fsc_tool_redraw,
                tool);
}

static void
fsc_patient_mark_class_init (FscPatientMarkClass *class)
{
  FSC_TOOL_CLASS (class)->attach = attach;
  FSC_TOOL_CLASS (class)->draw = draw;
}

static void
fsc_patient_mark_init (FscPatientMark *self)
{
}
