#include "ui/tools/corner-text.h"

#include "ui/tools/patient-mark.h"
#include "ui/viewport/captions.h"
#include "ui/viewport/paint.h"

#define CORNER_SHARE 0.42 /* of the width of a pane */
#define PARAGRAPH_GAP 8

/* A narrower pane has room for one column of text, clear of its label and orientation letters. */
#define NARROW_WIDTH 300
#define NARROW_TOP 62
#define NARROW_RISE 30

#define CROSS_ARM 7

struct _FscCornerText
{
  FscTool parent;
  FscPrivacy privacy;
  /* The pointer in widget coordinates, which stay right while the image moves under it. */
  int pointer_pane; /* -1 while it is elsewhere */
  double pointer_x, pointer_y;
};

G_DEFINE_FINAL_TYPE (FscCornerText, fsc_corner_text, FSC_TYPE_TOOL)

/* `right` and `bottom` are 0 or 1. */
static FscAnchor
get_corner (const FscPane *pane, int right, int bottom)
{
  const cairo_rectangle_t *area = &pane->area;

  return (FscAnchor){ area->x + FSC_PAINT_MARGIN + right * (area->width - 2 * FSC_PAINT_MARGIN),
                      area->y + FSC_PAINT_MARGIN + bottom * (area->height - 2 * FSC_PAINT_MARGIN),
                      right, bottom, area->width * CORNER_SHARE };
}

/* Takes `text`, and moves the anchor on, away from its edge. */
static void
write_paragraph (cairo_t *cr, char *text, FscInk ink, FscAnchor *anchor)
{
  double height = fsc_paint_text (cr, text, ink, *anchor);

  if (height > 0)
    anchor->y += (height + PARAGRAPH_GAP) * (1 - 2 * anchor->y_align);
  g_free (text);
}

/* The pointer in image coordinates; FALSE where it is not on the image. */
static gboolean
locate_pointer (FscCornerText *self, const FscShape *shape, double *x, double *y)
{
  FscPane panes[FSC_MAX_PANES];
  int count = fsc_viewport_get_panes (self->parent.viewport, panes);

  if (self->pointer_pane < 0 || self->pointer_pane >= count || self->privacy != FSC_PRIVACY_AS_SET)
    return FALSE;
  *x = self->pointer_x;
  *y = self->pointer_y;
  cairo_matrix_transform_point (&panes[self->pointer_pane].to_image, x, y);
  return *x >= 0 && *y >= 0 && *x < shape->width && *y < shape->height;
}

static void
draw_probe (FscCornerText *self, cairo_t *cr, const FscPane *pane, const FscSlice *slice,
            FscAnchor *anchor)
{
  double x, y;

  if (!locate_pointer (self, &fsc_slice_get_image (slice)->shape, &x, &y))
    return;
  if (pane->index == self->pointer_pane)
    {
      write_paragraph (cr, fsc_caption_probe (self->parent.model->names, slice, x, y), FSC_INK_TEXT,
                       anchor);
      return;
    }
  cairo_matrix_transform_point (&pane->to_widget, &x, &y);
  cairo_move_to (cr, x - CROSS_ARM, y);
  cairo_line_to (cr, x + CROSS_ARM, y);
  cairo_move_to (cr, x, y - CROSS_ARM);
  cairo_line_to (cr, x, y + CROSS_ARM);
  fsc_paint_stroke (cr, FSC_INK_TEXT);
}

/* Takes `text`, and keeps its first line or its last. */
static char *
keep_line (char *text, gboolean last)
{
  g_autofree char *whole = text;

  if (last && strchr (whole, '\n'))
    return g_strdup (strrchr (whole, '\n') + 1);
  return g_strndup (whole, strcspn (whole, "\n"));
}

/* The warnings stay in the pane that they are about. Side by side, the panes share the rest. */
static void
draw_narrow (FscCornerText *self, cairo_t *cr, const FscPane *pane, const FscImage *image,
             gboolean personal)
{
  FscTool *tool = FSC_TOOL (self);
  const FscViewportModel *model = tool->model;
  const FscSeries *series = fsc_store_item_get_series (model->item);
  FscAnchor top = get_corner (pane, 0, 0), bottom = get_corner (pane, 0, 1);
  FscDisplay display = fsc_view_state_get_display (tool->view);
  gboolean shown = fsc_tool_is_on (tool, "corner-text");

  top.y = pane->area.y + NARROW_TOP;
  bottom.y = pane->area.y + pane->area.height - NARROW_RISE;
  top.max_width = bottom.max_width = pane->area.width - 2 * FSC_PAINT_MARGIN;
  write_paragraph (cr, fsc_meta_describe_lossy (image->meta), FSC_INK_WARNING, &top);
  if (pane->index == pane->count - 1)
    {
      write_paragraph (cr, fsc_caption_cut (model->cut, image->meta), FSC_INK_TEXT, &top);
      write_paragraph (cr, shown ? keep_line (fsc_caption_window (&display, 1), TRUE) : NULL,
                       FSC_INK_QUIET, &bottom);
    }
  if (pane->index == 0)
    {
      write_paragraph (cr, fsc_patient_mark_describe (tool), FSC_INK_ALARM, &top);
      write_paragraph (cr, personal ? keep_line (fsc_caption_patient (image->meta), FALSE) : NULL,
                       FSC_INK_TEXT, &top);
      write_paragraph (cr, fsc_caption_missing (series), FSC_INK_ALARM, &top);
    }
  if (pane->index == 0 && shown)
    {
      write_paragraph (cr,
                       keep_line (fsc_caption_slice (image, model->slice->index % model->n_slices,
                                                     model->n_slices),
                                  FALSE),
                       FSC_INK_QUIET, &bottom);
      write_paragraph (cr, fsc_series_describe_volume (series, model->volume), FSC_INK_TEXT,
                       &bottom);
    }
  draw_probe (self, cr, pane, model->slice, &bottom);
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  FscCornerText *self = FSC_CORNER_TEXT (tool);
  const FscImage *image = pane->shows_reconstruction && slice->reconstruction
                              ? slice->reconstruction
                              : fsc_slice_get_image (slice);
  gboolean shown = fsc_tool_is_on (tool, "corner-text");
  gboolean personal = self->privacy == FSC_PRIVACY_AS_SET
                          ? shown && fsc_tool_is_on (tool, "patient-details")
                          : self->privacy == FSC_PRIVACY_PERSONAL;
  FscAnchor top_left = get_corner (pane, 0, 0), top_right = get_corner (pane, 1, 0);
  FscAnchor bottom_left = get_corner (pane, 0, 1), bottom_right = get_corner (pane, 1, 1);
  FscDisplay display = fsc_view_state_get_display (tool->view);
  double zoom = fsc_view_state_get_camera (tool->view).zoom;
  const FscViewportModel *model = tool->model;
  const FscSeries *series = fsc_store_item_get_series (model->item);

  if (pane->area.width < NARROW_WIDTH)
    {
      draw_narrow (self, cr, pane, image, personal);
      return;
    }
  write_paragraph (cr, fsc_patient_mark_describe (tool), FSC_INK_ALARM, &top_left);
  if (personal)
    write_paragraph (cr, fsc_caption_patient (image->meta), FSC_INK_TEXT, &top_left);
  if (shown)
    {
      write_paragraph (cr, fsc_caption_study (image->meta, personal), FSC_INK_QUIET, &top_right);
      write_paragraph (cr,
                       fsc_caption_slice (image, slice->index % model->n_slices, model->n_slices),
                       FSC_INK_QUIET, &bottom_left);
      write_paragraph (cr, fsc_series_describe_volume (series, model->volume), FSC_INK_TEXT,
                       &bottom_left);
      write_paragraph (cr, fsc_caption_window (&display, zoom), FSC_INK_QUIET, &bottom_right);
    }
  write_paragraph (cr, fsc_meta_describe_lossy (image->meta), FSC_INK_WARNING, &top_left);
  write_paragraph (cr, fsc_caption_missing (series), FSC_INK_ALARM, &top_left);
  write_paragraph (cr, fsc_caption_cut (model->cut, image->meta), FSC_INK_TEXT, &top_right);
  draw_probe (self, cr, pane, slice, &bottom_left);
}

static gboolean
handle_event (FscTool *tool, const GdkEvent *event, const FscPane *pane, double x, double y)
{
  FscCornerText *self = FSC_CORNER_TEXT (tool);

  cairo_matrix_transform_point (&pane->to_widget, &x, &y);
  self->pointer_pane = event->type == GDK_LEAVE_NOTIFY ? -1 : pane->index;
  self->pointer_x = x;
  self->pointer_y = y;
  fsc_tool_redraw (tool);
  return GDK_EVENT_PROPAGATE;
}

static void
attach (FscTool *tool)
{
  fsc_follow (tool->workspace->settings, "changed::corner-text", fsc_tool_redraw, tool);
  fsc_follow (tool->workspace->settings, "changed::patient-details", fsc_tool_redraw, tool);
}

static void
fsc_corner_text_class_init (FscCornerTextClass *class)
{
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  tool_class->attach = attach;
  tool_class->draw = draw;
  tool_class->handle_event = handle_event;
}

static void
fsc_corner_text_init (FscCornerText *self)
{
  self->pointer_pane = -1;
}

FscPrivacy
fsc_corner_text_set_privacy (FscCornerText *self, FscPrivacy privacy)
{
  FscPrivacy before = self->privacy;

  self->privacy = privacy;
  fsc_tool_redraw (FSC_TOOL (self));
  return before;
}
