#include "ui/assess/lesion-tool.h"

#include "codec/assess/assessment-text.h"
#include "ui/study/encode-list.h"
#include "ui/viewport/paint.h"

#include <math.h>

#define JOB_TITLE "Testing lesions"
#define FLIGHT_SECONDS 0.4
#define LEAST_RADIUS 5

struct _FscLesionTool
{
  FscTool parent;
  FscLesionResult result; /* the least kept first */
  char *scope;            /* NULL while there is no result */
  int current;            /* -1 for none */
  gboolean is_running;
};

G_DEFINE_FINAL_TYPE (FscLesionTool, fsc_lesion_tool, FSC_TYPE_TOOL)

typedef struct
{
  FscBackendLoader *loader;
  FscSeries *series;
  FscSetting setting;
  FscLesionOptions options;
  FscDisplay display;
  FscLesionResult result;
  char *frames;
} Testing;

static void
testing_free (gpointer data)
{
  Testing *testing = data;

  g_object_unref (testing->loader);
  fsc_series_unref (testing->series);
  g_free (testing->frames);
  g_free (testing);
}

static gboolean
test_work (gpointer data, const FscProgress *progress, GError **error)
{
  Testing *testing = data;
  FscProgress reading = fsc_progress_part (progress, 0, 0.05);
  FscProgress coding = fsc_progress_part (progress, 0.05, 0.5);
  FscProgress planting = fsc_progress_part (progress, 0.5, 1);
  FscContext *context = fsc_backend_loader_wait (testing->loader, progress, error);
  g_autoptr (FscExcerpt) excerpt
      = context ? fsc_excerpt_new (testing->series, 0, context, &reading, error) : NULL;
  g_autoptr (FscLesionTest) test = excerpt ? fsc_lesion_test_new (excerpt, &testing->options,
                                                                  &testing->display, context, error)
                                           : NULL;
  g_auto (FscRoundTrip) clean = { 0 };

  if (!test)
    return FALSE;
  testing->frames = fsc_excerpt_describe (excerpt);
  return fsc_lesion_test_get_count (test) == 0
         || (fsc_round_trip_run (&clean, excerpt, &testing->setting, context, &coding, error)
             && fsc_lesion_test_run (test, &clean, &testing->result, context, &planting, error));
}

static int
compare_kept (const void *first, const void *second)
{
  const FscLesion *a = first, *b = second;

  return (a->kept > b->kept) - (a->kept < b->kept);
}

static void
tell_change (FscLesionTool *self)
{
  fsc_tool_enable (FSC_TOOL (self), "next-lesion", self->scope && self->result.planted > 0);
  fsc_tool_redraw (FSC_TOOL (self));
  g_signal_emit_by_name (self, "changed");
}

static void
test_done (gpointer owner, gpointer data, const GError *error)
{
  FscLesionTool *self = owner;
  const Testing *testing = data;

  self->is_running = FALSE;
  if (error)
    return;

  const FscMeta *meta = fsc_series_get_meta (testing->series, 0);
  g_autofree char *lesion = fsc_lesion_options_describe (&testing->options, meta);
  g_autofree char *window = fsc_display_describe (&testing->display, meta);

  self->result = testing->result;
  self->current = -1;
  qsort (self->result.lesions, self->result.planted, sizeof (FscLesion), compare_kept);
  g_free (self->scope);
  self->scope = g_strdup_printf ("Discs of %s, in %s, where the window %s shows uniform tissue.",
                                 lesion, testing->frames, window);
  tell_change (self);
}

gboolean
fsc_lesion_tool_can_run (FscLesionTool *self)
{
  const FscViewportModel *model = self->parent.model;
  FscSetting setting;

  return model->slice && model->item->pair.original
         && fsc_encode_list_get_setting (model->item, &setting);
}

void
fsc_lesion_tool_run (FscLesionTool *self, const FscLesionOptions *options)
{
  static const FscJobKind kind = { test_work, test_done, testing_free };
  FscTool *tool = FSC_TOOL (self);

  g_return_if_fail (fsc_lesion_tool_can_run (self));

  Testing *testing = g_new0 (Testing, 1);

  testing->loader = g_object_ref (tool->model->store->loader);
  testing->series = fsc_series_ref (tool->model->item->pair.original);
  testing->options = *options;
  testing->display = fsc_view_state_get_display (tool->view);
  fsc_encode_list_get_setting (tool->model->item, &testing->setting);
  self->is_running = TRUE;
  fsc_tool_start_job (tool, JOB_TITLE, &kind, testing);
}

const FscLesionResult *
fsc_lesion_tool_get_result (FscLesionTool *self, const char **scope)
{
  *scope = self->scope;
  return self->scope ? &self->result : NULL;
}

static void
go_to_lesion (GSimpleAction *action, GVariant *direction, gpointer data)
{
  FscLesionTool *self = data;
  FscTool *tool = data;
  int count = self->result.planted;
  double zoom = fsc_view_state_get_camera (tool->view).zoom;

  self->current
      = self->current < 0 ? 0 : (self->current + g_variant_get_int32 (direction) + count) % count;

  const FscLesionSite *site = &self->result.lesions[self->current].site;

  if (fsc_cut_is_resliced (tool->model->cut))
    fsc_viewport_model_set_cut (tool->model, (FscCut){ 0 }, NULL);
  fsc_viewport_model_go_to (tool->model, site->frame);
  if (zoom > fsc_view_state_get_fit_zoom (tool->view))
    fsc_view_state_fly_to (tool->view, (FscCamera){ site->x + 0.5, site->y + 0.5, zoom },
                           FLIGHT_SECONDS);
  fsc_tool_redraw (tool);
}

/* A lost lesion has a cross as well as its colour. */
static void
draw_lesion (cairo_t *cr, const FscPane *pane, const FscLesion *lesion, const char *label)
{
  gboolean is_lost = lesion->kept < FSC_LESION_THRESHOLD;
  FscInk ink = is_lost || lesion->leak > FSC_LESION_THRESHOLD ? FSC_INK_WARNING : FSC_INK_MEASURE;
  double x = lesion->site.x + 0.5, y = lesion->site.y + 0.5;
  double radius
      = fmax (LEAST_RADIUS, lesion->site.radius_x * hypot (pane->to_widget.xx, pane->to_widget.yx));

  cairo_matrix_transform_point (&pane->to_widget, &x, &y);
  cairo_new_path (cr);
  cairo_arc (cr, x, y, radius, 0, 2 * G_PI);
  for (int side = -1; is_lost && side <= 1; side += 2)
    {
      cairo_move_to (cr, x - radius / G_SQRT2, y - side * radius / G_SQRT2);
      cairo_line_to (cr, x + radius / G_SQRT2, y + side * radius / G_SQRT2);
    }
  fsc_paint_stroke (cr, ink);
  if (label)
    fsc_paint_label (cr, label, ink, (FscAnchor){ x, y + radius + FSC_PAINT_PADDING, 0.5, 0 },
                     &pane->area);
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  FscLesionTool *self = FSC_LESION_TOOL (tool);
  gboolean any = FALSE;

  if (fsc_cut_is_resliced (tool->model->cut))
    return;
  for (int i = 0; self->scope && i < self->result.planted; i++)
    {
      const FscLesion *lesion = &self->result.lesions[i];
      g_autofree char *label
          = i == self->current
                ? g_strdup_printf ("Kept %.0f%%%s · %d of %d", 100 * MAX (lesion->kept, 0),
                                   lesion->leak > FSC_LESION_THRESHOLD ? ", leaked" : "", i + 1,
                                   self->result.planted)
                : NULL;

      if (lesion->site.frame != slice->index)
        continue;
      draw_lesion (cr, pane, lesion, label);
      any = TRUE;
    }
  if (any)
    fsc_paint_label (cr, "Rings mark test lesions, not findings", FSC_INK_QUIET,
                     (FscAnchor){ pane->area.x + pane->area.width / 2,
                                  pane->area.y + FSC_PAINT_CARD_TOP, 0.5, 0 },
                     &pane->area);
}

static void
forget (FscLesionTool *self)
{
  if (self->is_running)
    fsc_job_queue_cancel (self->parent.model->store->jobs, JOB_TITLE);
  self->is_running = FALSE;
  g_clear_pointer (&self->scope, g_free);
  tell_change (self);
}

static void
on_encoding_changed (FscLesionTool *self, FscStoreItem *item)
{
  if (item == self->parent.model->item)
    forget (self);
}

static void
clear_marks (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  forget (data);
}

static void
attach (FscTool *tool)
{
  fsc_follow (tool->model, "series-changed", forget, tool);
  fsc_follow (tool->model->store, "encoding-changed", on_encoding_changed, tool);
  fsc_tool_enable (tool, "next-lesion", FALSE);
}

static void
fsc_lesion_tool_finalize (GObject *object)
{
  g_free (FSC_LESION_TOOL (object)->scope);
  G_OBJECT_CLASS (fsc_lesion_tool_parent_class)->finalize (object);
}

static void
fsc_lesion_tool_class_init (FscLesionToolClass *class)
{
  static const GActionEntry actions[]
      = { { "next-lesion", go_to_lesion, "i" }, { "clear-lesions", clear_marks } };
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = fsc_lesion_tool_finalize;
  tool_class->actions = actions;
  tool_class->n_actions = G_N_ELEMENTS (actions);
  tool_class->attach = attach;
  tool_class->draw = draw;
  fsc_signals_new (FSC_TYPE_LESION_TOOL, "changed", G_TYPE_NONE);
}

static void
fsc_lesion_tool_init (FscLesionTool *self)
{
}
