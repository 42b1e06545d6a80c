#include "ui/tools/quadtree.h"

#include "ui/tools/block-card.h"
#include "ui/viewport/paint.h"

#include <math.h>

/* Lines fade as blocks shrink on the screen, so that the finest ones tint the image and do not
 * hide it. */
#define FULL_OPACITY 130
#define FULL_OPACITY_SIDE 16.0

struct _FscQuadtree
{
  FscTool parent;
  gboolean pointing;
  double pointer_x, pointer_y; /* in image coordinates */

  /* The lines of the last drawing, which pointing at another block does not change. */
  cairo_surface_t *lines;
  cairo_matrix_t to_lines;

  FscSlice *neighbour; /* the other slice in which the last domain lay, or NULL */
};

G_DEFINE_FINAL_TYPE (FscQuadtree, fsc_quadtree, FSC_TYPE_TOOL)

/* The top and left edges on the screen; its neighbours draw the others. Set directly, because a
 * path of a million blocks would take cairo seconds. */
static void
trace_block (cairo_surface_t *lines, const cairo_matrix_t *to_lines, const FscRect *range)
{
  int width = cairo_image_surface_get_width (lines),
      height = cairo_image_surface_get_height (lines);
  gsize stride = cairo_image_surface_get_stride (lines);
  guint8 *pixels = cairo_image_surface_get_data (lines);
  double x = range->x, y = range->y, across = range->width, down = range->height;

  cairo_matrix_transform_point (to_lines, &x, &y);
  cairo_matrix_transform_distance (to_lines, &across, &down);

  int left = lrint (x + fmin (across, 0)), right = MIN (lrint (x + fmax (across, 0)), width);
  int top = lrint (y + fmin (down, 0)), bottom = MIN (lrint (y + fmax (down, 0)), height);
  guint8 opacity = FULL_OPACITY * sqrt (fmin (fabs (across) / FULL_OPACITY_SIDE, 1));

  if (right <= MAX (left, 0) || bottom <= MAX (top, 0))
    return;
  if (top >= 0)
    memset (pixels + top * stride + MAX (left, 0), opacity, right - MAX (left, 0));
  for (int row = MAX (top, 0); left >= 0 && row < bottom; row++)
    pixels[row * stride + left] = opacity;
}

static gboolean
is_same_matrix (const cairo_matrix_t *a, const cairo_matrix_t *b)
{
  return a->xx == b->xx && a->yx == b->yx && a->xy == b->xy && a->yy == b->yy && a->x0 == b->x0
         && a->y0 == b->y0;
}

static void
update_lines (FscQuadtree *self, const FscPane *pane, const FscCode *code)
{
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (self->parent.viewport));
  int width = ceil (pane->area.width * scale), height = ceil (pane->area.height * scale);
  cairo_matrix_t to_lines = { scale, 0, 0, scale, -pane->area.x * scale, -pane->area.y * scale };

  cairo_matrix_multiply (&to_lines, &pane->to_widget, &to_lines);
  if (self->lines && cairo_image_surface_get_width (self->lines) == width
      && cairo_image_surface_get_height (self->lines) == height
      && is_same_matrix (&to_lines, &self->to_lines))
    return;
  cairo_surface_destroy (self->lines);
  self->lines = cairo_image_surface_create (CAIRO_FORMAT_A8, width, height);
  self->to_lines = to_lines;
  for (gsize i = 0; i < fsc_code_get_n_blocks (code); i++)
    {
      FscBlockInfo block = fsc_code_get_block (code, i);

      trace_block (self->lines, &to_lines, &block.range);
    }
  cairo_surface_mark_dirty (self->lines);
  cairo_surface_set_device_scale (self->lines, scale, scale);
}

typedef struct
{
  FscFrameCache *cache;
  int index;
  FscSlice *slice;
} Reading;

static gboolean
read_neighbour (gpointer data, const FscProgress *progress, GError **error)
{
  Reading *reading = data;

  reading->slice = fsc_frame_cache_get (reading->cache, reading->index, error);
  return reading->slice != NULL;
}

/* After a failure the outlines show without the card. */
static void
neighbour_done (gpointer owner, gpointer data, const GError *error)
{
  FscQuadtree *self = owner;

  g_clear_pointer (&self->neighbour, fsc_slice_unref);
  self->neighbour = g_steal_pointer (&((Reading *)data)->slice);
  if (!error)
    fsc_tool_redraw (owner);
}

static void
reading_free (gpointer data)
{
  Reading *reading = data;

  g_clear_pointer (&reading->slice, fsc_slice_unref);
  fsc_frame_cache_unref (reading->cache);
  g_free (reading);
}

/* The decoded frame at `index`; or NULL, and it draws again once it has that. */
static const FscImage *
get_frame (FscQuadtree *self, int index)
{
  static const FscJobKind kind = { read_neighbour, neighbour_done, reading_free };
  FscTool *tool = FSC_TOOL (self);

  if (index == tool->model->slice->index)
    return tool->model->slice->reconstruction;
  if (self->neighbour && self->neighbour->index == index)
    return self->neighbour->reconstruction;
  if (!tool->job && index >= 0 && index < tool->model->n_frames)
    fsc_job_start (&tool->job, &kind, tool,
                   g_memdup2 (&(Reading){ fsc_frame_cache_ref (tool->model->cache), index },
                              sizeof (Reading)));
  return NULL;
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  FscQuadtree *self = FSC_QUADTREE (tool);

  if (!slice->code || fsc_code_get_n_blocks (slice->code) == 0 || !fsc_tool_is_on (tool, "quadtree")
      || pane->index != pane->count - 1)
    return;

  const FscShape *shape = fsc_code_get_shape (slice->code);

  update_lines (self, pane, slice->code);
  cairo_save (cr);
  fsc_paint_add_rect (cr, &pane->to_widget, &(FscRect){ 0, 0, shape->width, shape->height });
  cairo_clip (cr);
  fsc_paint_set_ink (cr, FSC_INK_MEASURE, 1);
  cairo_mask_surface (cr, self->lines, pane->area.x, pane->area.y);
  cairo_restore (cr);

  if (self->pointing && self->pointer_x >= 0 && self->pointer_x < shape->width
      && self->pointer_y >= 0 && self->pointer_y < shape->height)
    {
      FscBlockInfo block = fsc_code_find_block (slice->code, self->pointer_x, self->pointer_y);

      fsc_block_card_draw (
          cr, pane,
          &(FscBlockCard){
              block, slice->index % fsc_series_get_run_length (tool->model->pair.reconstruction),
              slice->reconstruction, get_frame (self, slice->index + block.slice_offset),
              fsc_view_state_get_display (tool->view).invert });
    }
}

static gboolean
handle_event (FscTool *tool, const GdkEvent *event, const FscPane *pane, double x, double y)
{
  FscQuadtree *self = FSC_QUADTREE (tool);

  self->pointing = event->type != GDK_LEAVE_NOTIFY;
  self->pointer_x = x;
  self->pointer_y = y;
  if (fsc_tool_is_on (tool, "quadtree"))
    fsc_tool_redraw (tool);
  return GDK_EVENT_PROPAGATE;
}

static void
refresh (FscTool *tool, const FscSlice *slice)
{
  g_clear_pointer (&FSC_QUADTREE (tool)->lines, cairo_surface_destroy);
  fsc_job_cancel (&tool->job);
  g_clear_pointer (&FSC_QUADTREE (tool)->neighbour, fsc_slice_unref);
  fsc_tool_enable (tool, "quadtree",
                   slice && slice->code && fsc_code_get_n_blocks (slice->code) > 0);
}

static void
change_shown (GSimpleAction *action, GVariant *shown, gpointer data)
{
  g_simple_action_set_state (action, shown);
  fsc_tool_redraw (data);
}

static void
fsc_quadtree_finalize (GObject *object)
{
  cairo_surface_destroy (FSC_QUADTREE (object)->lines);
  g_clear_pointer (&FSC_QUADTREE (object)->neighbour, fsc_slice_unref);
  G_OBJECT_CLASS (fsc_quadtree_parent_class)->finalize (object);
}

static void
fsc_quadtree_class_init (FscQuadtreeClass *class)
{
  static const GActionEntry actions[] = { { "quadtree", NULL, NULL, "false", change_shown } };
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = fsc_quadtree_finalize;
  tool_class->actions = actions;
  tool_class->n_actions = G_N_ELEMENTS (actions);
  tool_class->refresh = refresh;
  tool_class->draw = draw;
  tool_class->handle_event = handle_event;
}

static void
fsc_quadtree_init (FscQuadtree *self)
{
}
