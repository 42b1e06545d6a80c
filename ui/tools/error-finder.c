#include "ui/tools/error-finder.h"

#include "codec/analysis/worst.h"
#include "ui/study/units.h"
#include "ui/viewport/paint.h"

#include <math.h>

#define JOB_TITLE "Searching"
#define LEAST_ZOOM 8.0
#define FLIGHT_SECONDS 0.4
#define RING_RADIUS 18

struct _FscErrorFinder
{
  FscTool parent;
  gboolean searched;
  FscWorst worst;
  int current; /* among those places; -1 for none */
};

G_DEFINE_FINAL_TYPE (FscErrorFinder, fsc_error_finder, FSC_TYPE_TOOL)

static void
step (FscErrorFinder *self, int direction)
{
  FscTool *tool = FSC_TOOL (self);
  int count = self->worst.count;

  if (count == 0)
    {
      fsc_workspace_show_message (tool->workspace, GTK_MESSAGE_INFO, "Every pixel is exact");
      return;
    }
  self->current = self->current < 0 ? 0 : (self->current + direction + count) % count;

  const FscPlace *place = &self->worst.places[self->current];
  double zoom = fmax (fsc_view_state_get_camera (tool->view).zoom, LEAST_ZOOM);

  fsc_viewport_model_go_to (tool->model, place->frame);
  fsc_view_state_fly_to (tool->view, (FscCamera){ place->x + 0.5, place->y + 0.5, zoom },
                         FLIGHT_SECONDS);
}

typedef struct
{
  FscSeriesPair pair;
  FscWorst worst;
} Search;

static gboolean
search_series (gpointer data, const FscProgress *progress, GError **error)
{
  Search *search = data;
  int count = fsc_series_get_n_frames (search->pair.original);

  for (int frame = 0; frame < count; frame++)
    {
      g_autoptr (FscImage) original = NULL;
      g_autoptr (FscImage) reconstruction = NULL;

      if (!fsc_series_pair_read (&search->pair, frame, &original, &reconstruction, error)
          || !fsc_progress_report (progress, (frame + 1.0) / count, error))
        return FALSE;
      fsc_worst_add_pair (&search->worst, original, reconstruction, frame);
    }
  return TRUE;
}

static void
search_done (gpointer owner, gpointer data, const GError *error)
{
  FscErrorFinder *self = owner;

  if (error)
    return;
  self->worst = ((Search *)data)->worst;
  self->searched = TRUE;
  step (self, 1);
}

static void
search_free (gpointer data)
{
  fsc_series_pair_clear (&((Search *)data)->pair);
  g_free (data);
}

static void
go_to_error (GSimpleAction *action, GVariant *direction, gpointer data)
{
  static const FscJobKind kind = { search_series, search_done, search_free };
  FscErrorFinder *self = data;
  FscTool *tool = data;

  if (self->searched)
    step (self, g_variant_get_int32 (direction));
  else if (!fsc_job_queue_find (tool->model->store->jobs, JOB_TITLE))
    {
      Search *search = g_new0 (Search, 1);

      search->pair = fsc_series_pair_ref (&tool->model->pair);
      fsc_tool_start_job (tool, JOB_TITLE, &kind, search);
    }
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  FscErrorFinder *self = FSC_ERROR_FINDER (tool);

  if (self->current < 0 || self->worst.places[self->current].frame != slice->index)
    return;

  const FscPlace *place = &self->worst.places[self->current];
  double x = place->x + 0.5, y = place->y + 0.5;
  double radius = fmax (RING_RADIUS, hypot (pane->to_widget.xx, pane->to_widget.yx));
  g_autofree char *size = fsc_amount_describe (fsc_slice_get_image (slice)->meta, place->error);
  g_autofree char *text
      = g_strdup_printf ("Error %s · %d of %d", size, self->current + 1, self->worst.count);

  cairo_matrix_transform_point (&pane->to_widget, &x, &y);
  cairo_arc (cr, x, y, radius, 0, 2 * G_PI);
  fsc_paint_stroke (cr, FSC_INK_WARNING);
  fsc_paint_text (cr, text, FSC_INK_WARNING,
                  (FscAnchor){ x, y + radius + FSC_PAINT_PADDING, 0.5, 0 });
}

static void
unmark (FscErrorFinder *self)
{
  self->current = -1;
  fsc_tool_redraw (FSC_TOOL (self));
}

static void
forget (FscErrorFinder *self)
{
  fsc_job_queue_cancel (self->parent.model->store->jobs, JOB_TITLE);
  self->searched = FALSE;
  unmark (self);
}

static void
attach (FscTool *tool)
{
  fsc_follow (tool->model, "series-changed", forget, tool);
  fsc_follow (tool->model, "encoding-changed", forget, tool);
  fsc_follow (fsc_tool_get_action (tool, "reset"), "activate", unmark, tool);
}

static void
refresh (FscTool *tool, const FscSlice *slice)
{
  fsc_tool_enable (tool, "largest-error",
                   tool->model->pair.original && tool->model->pair.reconstruction);
}

static void
fsc_error_finder_class_init (FscErrorFinderClass *class)
{
  static const GActionEntry actions[] = { { "largest-error", go_to_error, "i" } };
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  tool_class->actions = actions;
  tool_class->n_actions = G_N_ELEMENTS (actions);
  tool_class->attach = attach;
  tool_class->refresh = refresh;
  tool_class->draw = draw;
}

static void
fsc_error_finder_init (FscErrorFinder *self)
{
  self->current = -1;
}
