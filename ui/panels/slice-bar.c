#include "ui/panels/slice-bar.h"

#include "ui/panels/plot.h"
#include "ui/resources.h"
#include "ui/study/units.h"

#include <math.h>

#define MARK_WIDTH 12

struct _FscSliceBar
{
  GtkBox parent;
  GtkRange *slice_slider;
  GtkLabel *number_label;
  FscPlot *error_plot;
  int plotted_first;       /* the frame at which the plot begins */
  FscWorkspace *workspace; /* outlives it */
};

G_DEFINE_FINAL_TYPE (FscSliceBar, fsc_slice_bar, GTK_TYPE_BOX)

static gboolean
any_has_errors (FscWorkspace *workspace)
{
  for (int i = 0; i < workspace->n_viewports; i++)
    {
      const FscViewportModel *model = fsc_workspace_get_model (workspace, i);

      if (model->item && model->item->report && model->item->report->difference.largest_error > 0
          && !fsc_cut_is_resliced (model->cut))
        return TRUE;
    }
  return FALSE;
}

static void
plot_errors (FscSliceBar *self)
{
  const FscViewportModel *model = self->workspace->model;
  const FscReport *report
      = model->item && !fsc_cut_is_resliced (model->cut) ? model->item->report : NULL;
  int count = report && report->frame_differences ? model->n_slices : 0;
  g_autofree double *typical = g_new (double, count);
  double top = 0;

  for (int i = 0; i < count; i++)
    {
      const FscDifference *errors = &report->frame_differences[model->first + i];

      typical[i] = sqrt (errors->squared_error / MAX (errors->samples, 1));
      top = fmax (top, typical[i]);
    }
  for (int i = 0; top > 0 && i < count; i++)
    typical[i] /= top;
  fsc_plot_set_curve (self->error_plot, 1, typical, count);

  FscAmount amount = fsc_amount_make (
      count ? fsc_series_get_meta (fsc_store_item_get_series (model->item), 0) : NULL, top);
  g_autofree char *legend
      = g_strdup_printf ("RMS error of each whole slice, 0 to %s %s",
                         fsc_number_format (fabs (amount.value)).text, amount.units);

  fsc_plot_set_legend (self->error_plot, top > 0 ? legend : NULL);
  /* Among several viewports it keeps its room, so that choosing another does not resize them. */
  gtk_widget_set_visible (
      GTK_WIDGET (self->error_plot),
      top > 0 || (self->workspace->n_viewports > 1 && any_has_errors (self->workspace)));
  gtk_widget_set_opacity (GTK_WIDGET (self->error_plot), top > 0);
  self->plotted_first = model->first;
}

static void
on_index_changed (FscSliceBar *self)
{
  const FscViewportModel *model = self->workspace->model;
  g_autofree char *number = g_strdup_printf ("%d", model->index - model->first + 1);

  /* Among several viewports it stays, so that choosing another does not resize them. */
  gtk_widget_set_visible (GTK_WIDGET (self),
                          model->n_slices > 1 || self->workspace->n_viewports > 1);
  gtk_widget_set_sensitive (GTK_WIDGET (self), model->n_slices > 1);
  gtk_range_set_range (self->slice_slider, 0, MAX (model->n_slices - 1, 1));
  gtk_range_set_value (self->slice_slider, model->index - model->first);
  gtk_label_set_text (self->number_label, number);
  if (model->first != self->plotted_first)
    plot_errors (self);
}

static gboolean
mark_damage (FscSliceBar *self, cairo_t *cr)
{
  const FscViewportModel *model = self->workspace->model;
  GdkRectangle trough;

  if (!model->item || !model->item->damaged || fsc_cut_is_resliced (model->cut))
    return GDK_EVENT_PROPAGATE;
  gtk_range_get_range_rect (self->slice_slider, &trough);

  double step = (double)trough.height / MAX (model->n_slices - 1, 1), height = CLAMP (step, 2, 4);

  for (int i = 0; i < model->n_slices; i++)
    if (model->item->damaged[model->first + i])
      cairo_rectangle (cr, trough.x + (trough.width - MARK_WIDTH) / 2.0,
                       trough.y + i * step - height / 2, MARK_WIDTH, height);
  fsc_paint_set_ink (cr, FSC_INK_ALARM, 1);
  cairo_fill (cr);
  return GDK_EVENT_PROPAGATE;
}

static gboolean
on_slider_moved (FscSliceBar *self, GtkScrollType scroll, double value)
{
  fsc_viewport_model_go_to_slice (self->workspace->model, lround (value));
  return TRUE;
}

static void
fsc_slice_bar_class_init (FscSliceBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (FSC_TYPE_PLOT);
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("slice-bar"));
  gtk_widget_class_bind_template_child (widget_class, FscSliceBar, slice_slider);
  gtk_widget_class_bind_template_child (widget_class, FscSliceBar, number_label);
  gtk_widget_class_bind_template_child (widget_class, FscSliceBar, error_plot);
  gtk_widget_class_bind_template_callback (widget_class, on_slider_moved);
}

static void
fsc_slice_bar_init (FscSliceBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fsc_plot_set_slider (self->error_plot, self->slice_slider);
}

void
fsc_slice_bar_bind (FscSliceBar *self, FscWorkspace *workspace)
{
  self->workspace = workspace;
  fsc_follow (workspace, "series-changed", on_index_changed, self);
  fsc_follow (workspace, "layout-changed", on_index_changed, self);
  fsc_follow (workspace, "layout-changed", plot_errors, self);
  fsc_follow (workspace, "damage-changed", gtk_widget_queue_draw, self);
  g_signal_connect_object (self->slice_slider, "draw", G_CALLBACK (mark_damage), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  fsc_follow (workspace, "index-changed", on_index_changed, self);
  fsc_follow (workspace, "report-changed", plot_errors, self);
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    fsc_follow (fsc_workspace_get_model (workspace, i), "plane-changed", plot_errors, self);
}
