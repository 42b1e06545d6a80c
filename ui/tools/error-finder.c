/* Steps through the places where a finding may have gone, in the window in force; after those,
 * through the largest errors. */
#include "ui/tools/error-finder.h"

#include "codec/analysis/contrast-loss.h"
#include "codec/analysis/worst.h"
#include "codec/assess/excerpt.h"
#include "ui/study/presets.h"
#include "ui/study/units.h"
#include "ui/viewport/paint.h"

#include <math.h>

#define JOB_TITLE "Searching"
/* A spot comes to about this many pixels on the screen, unless the view is closer already. */
#define SPOT_PIXELS 32.0
#define MOST_ZOOM 8.0
#define FLIGHT_SECONDS 0.4
#define RING_RADIUS 18

typedef struct
{
  FscDisplay display;
  FscContrastLosses losses;
  FscWorst worst;
} Places;

struct _FscErrorFinder
{
  FscTool parent;
  gboolean searched, in_own_window;
  Places places;
  int current; /* among the losses and then the errors; -1 for none */
};

G_DEFINE_FINAL_TYPE (FscErrorFinder, fsc_error_finder, FSC_TYPE_TOOL)

/* An error is a spot of one pixel. */
static FscContrastLoss
get_current (FscErrorFinder *self)
{
  const Places *places = &self->places;

  if (self->current < places->losses.count)
    return places->losses.places[self->current];

  const FscPlace *error = &places->worst.places[self->current - places->losses.count];

  return (FscContrastLoss){ error->frame, error->x, error->y, .side = 1 };
}

static void
step (FscErrorFinder *self, int direction)
{
  FscTool *tool = FSC_TOOL (self);
  int count = self->places.losses.count + self->places.worst.count;

  if (count == 0)
    {
      fsc_workspace_show_message (tool->workspace, GTK_MESSAGE_INFO, "Every pixel is exact");
      return;
    }
  if (self->current < 0 && self->places.losses.count == 0)
    fsc_workspace_show_message (tool->workspace, GTK_MESSAGE_INFO,
                                "No spot has faded in this window. These "
                                "are the largest errors.");
  self->current = self->current < 0 ? 0 : (self->current + direction + count) % count;

  FscContrastLoss place = get_current (self);
  double zoom = fmax (
      fsc_view_state_get_camera (tool->view).zoom,
      fmin (SPOT_PIXELS * gtk_widget_get_scale_factor (GTK_WIDGET (tool->viewport)) / place.side,
            MOST_ZOOM));

  fsc_viewport_model_go_to (tool->model, place.frame);
  fsc_view_state_fly_to (tool->view, (FscCamera){ place.x + 0.5, place.y + 0.5, zoom },
                         FLIGHT_SECONDS);
}

typedef struct
{
  FscSeriesPair pair;
  FscContext *context;
  Places places;
  FscContrastLosses *frame_losses; /* merged in order, so that threads cannot change the result */
  GMutex lock;                     /* of the largest errors */
} Search;

static gboolean
search_frame (int frame, gpointer data, GError **error)
{
  Search *search = data;
  g_autoptr (FscImage) original = NULL;
  g_autoptr (FscImage) other = NULL;

  if (!fsc_series_pair_read (&search->pair, frame, &original, &other, error))
    return FALSE;
  g_mutex_lock (&search->lock);
  fsc_worst_add_pair (&search->places.worst, original, other, frame);
  g_mutex_unlock (&search->lock);
  return fsc_contrast_losses_add_pair (&search->frame_losses[frame], original, other,
                                       &search->places.display, frame, error);
}

static gboolean
search_series (gpointer data, const FscProgress *progress, GError **error)
{
  Search *search = data;
  int count = fsc_series_get_n_frames (search->pair.original);

  search->frame_losses = g_new0 (FscContrastLosses, count);
  if (!fsc_frames_for_each (count, search_frame, search, search->context, progress, error))
    return FALSE;
  for (int frame = 0; frame < count; frame++)
    fsc_contrast_losses_add (&search->places.losses, &search->frame_losses[frame]);
  return TRUE;
}

static void
search_done (gpointer owner, gpointer data, const GError *error)
{
  FscErrorFinder *self = owner;

  if (error)
    return;
  self->places = ((Search *)data)->places;
  self->searched = TRUE;
  self->current = -1;
  step (self, 1);
}

static void
search_free (gpointer data)
{
  Search *search = data;

  fsc_series_pair_clear (&search->pair);
  g_mutex_clear (&search->lock);
  g_free (search->frame_losses);
  g_free (search);
}

/* A file's own window may change from slice to slice, which calls for no new search. */
static gboolean
has_other_window (FscErrorFinder *self, const FscDisplay *display)
{
  const FscSlice *slice = self->parent.model->slice;

  return !fsc_display_is_same (display, &self->places.display)
         && !(self->in_own_window && slice && fsc_display_is_same (display, &slice->display));
}

static void
go_to_place (GSimpleAction *action, GVariant *direction, gpointer data)
{
  static const FscJobKind kind = { search_series, search_done, search_free };
  FscErrorFinder *self = data;
  FscTool *tool = data;
  FscDisplay display = fsc_view_state_get_display (tool->view);

  if (self->searched && !has_other_window (self, &display))
    step (self, g_variant_get_int32 (direction));
  else if (tool->model->slice && !fsc_job_queue_find (tool->model->store->jobs, JOB_TITLE))
    {
      Search *search = g_new0 (Search, 1);

      search->pair = fsc_series_pair_ref (&tool->model->pair);
      search->context = fsc_store_get_context (tool->model->store);
      search->places.display = display;
      g_mutex_init (&search->lock);
      self->searched = FALSE;
      self->in_own_window = fsc_display_is_same (&display, &tool->model->slice->display);
      fsc_tool_start_job (tool, JOB_TITLE, &kind, search);
    }
}

static char *
describe_current (FscErrorFinder *self, const FscMeta *meta)
{
  const Places *places = &self->places;
  FscContrastLoss place = get_current (self);
  int index = self->current - places->losses.count;

  if (index < 0)
    return g_strdup_printf ("Contrast falls from %.0f to %.0f grey levels · %d of %d",
                            fabs (place.contrast), fabs (place.contrast) * place.kept,
                            self->current + 1, places->losses.count);

  g_autofree char *size = fsc_amount_describe (meta, places->worst.places[index].error);

  return g_strdup_printf ("Error %s · %d of %d", size, index + 1, places->worst.count);
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  FscErrorFinder *self = FSC_ERROR_FINDER (tool);

  if (self->current < 0 || get_current (self).frame != slice->index)
    return;

  FscContrastLoss place = get_current (self);
  double x = place.x + 0.5, y = place.y + 0.5;
  double radius
      = fmax (RING_RADIUS, 1.3 * place.side * hypot (pane->to_widget.xx, pane->to_widget.yx));
  g_autofree char *text = describe_current (self, fsc_slice_get_image (slice)->meta);

  cairo_matrix_transform_point (&pane->to_widget, &x, &y);
  cairo_arc (cr, x, y, radius, 0, 2 * G_PI);
  fsc_paint_stroke (cr, FSC_INK_WARNING);
  fsc_paint_label (cr, text, FSC_INK_WARNING,
                   (FscAnchor){ x, y + radius + FSC_PAINT_PADDING, 0.5, 0 }, &pane->area);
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
  static const GActionEntry actions[] = { { "largest-error", go_to_place, "i" } };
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
