#include "ui/tools/edge-marks.h"

#include "ui/study/units.h"
#include "ui/viewport/captions.h"
#include "ui/viewport/paint.h"

#include <math.h>

#define SCALE_LONGEST 120
#define SCALE_TICK 5
#define SCALE_RISE 58 /* from the bottom edge, clear of the corner text */

struct _FscEdgeMarks
{
  FscTool parent;
};

G_DEFINE_FINAL_TYPE (FscEdgeMarks, fsc_edge_marks, FSC_TYPE_TOOL)

/* At the edge that lies in direction (dx, dy) on the screen. */
static void
draw_letters (cairo_t *cr, const FscPane *pane, const FscMeta *meta, double dx, double dy)
{
  const cairo_rectangle_t *area = &pane->area;
  FscAnchor anchor = { area->x + area->width / 2 + dx * (area->width / 2 - FSC_PAINT_MARGIN),
                       area->y + area->height / 2 + dy * (area->height / 2 - FSC_PAINT_MARGIN),
                       (dx + 1) / 2, (dy + 1) / 2 };

  cairo_matrix_transform_distance (&pane->to_image, &dx, &dy);

  g_autofree char *letters = fsc_caption_direction (meta, dx, dy);

  fsc_paint_text (cr, letters, FSC_INK_TEXT, anchor);
}

static void
draw_scale (cairo_t *cr, const FscPane *pane, const FscMeta *meta)
{
  FscSpacing spacing = fsc_spacing_get (&fsc_meta_or_default (meta)->geometry);
  double units_per_point = hypot (pane->to_image.xx * spacing.x, pane->to_image.yx * spacing.y);
  double units
      = fsc_number_round_down (fmin (SCALE_LONGEST, pane->area.width / 3) * units_per_point);
  double right = pane->area.x + pane->area.width - FSC_PAINT_MARGIN - 1;
  double y = pane->area.y + pane->area.height - SCALE_RISE;
  g_autofree char *text = units < 1 && g_str_equal (spacing.unit, "mm")
                              ? g_strdup_printf ("%g µm", 1000 * units)
                              : g_strdup_printf ("%g %s", units, spacing.unit);

  cairo_move_to (cr, right, y - SCALE_TICK);
  cairo_line_to (cr, right, y);
  cairo_rel_line_to (cr, -units / units_per_point, 0);
  cairo_rel_line_to (cr, 0, -SCALE_TICK);
  fsc_paint_stroke (cr, FSC_INK_QUIET);
  fsc_paint_text (cr, text, FSC_INK_QUIET,
                  (FscAnchor){ right - units / units_per_point / 2, y - SCALE_TICK, 0.5, 1 });
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  const FscMeta *meta = fsc_slice_get_image (slice)->meta;

  if (!fsc_tool_is_on (tool, "corner-text"))
    return;
  for (int side = -1; side <= 1; side += 2)
    {
      draw_letters (cr, pane, meta, side, 0);
      draw_letters (cr, pane, meta, 0, side);
    }
  draw_scale (cr, pane, meta);
}

static void
fsc_edge_marks_class_init (FscEdgeMarksClass *class)
{
  FSC_TOOL_CLASS (class)->draw = draw;
}

static void
fsc_edge_marks_init (FscEdgeMarks *self)
{
}
