#include "ui/panels/slice-bar.h"

#include "ui/panels/plot.h"
#include "ui/resources.h"

#include <math.h>

struct _FscSliceBar
{
  GtkBox parent;
  GtkRange *slice_slider;
  GtkLabel *number_label;
  FscPlot *error_plot;
  FscWorkspace *workspace; /* outlives it */
};

G_DEFINE_FINAL_TYPE (FscSliceBar, fsc_slice_bar, GTK_TYPE_BOX)

static void
on_index_changed (FscSliceBar *self)
{
  int index = self->workspace->model->index;
  g_autofree char *number = g_strdup_printf ("%d", index + 1);

  gtk_range_set_value (self->slice_slider, index);
  gtk_label_set_text (self->number_label, number);
}

static gboolean
on_slider_moved (FscSliceBar *self, GtkScrollType scroll, double value)
{
  fsc_viewport_model_go_to (self->workspace->model, lround (value));
  return TRUE;
}

static void
on_series_changed (FscSliceBar *self)
{
  int count = self->workspace->model->n_frames;

  gtk_widget_set_visible (GTK_WIDGET (self), count > 1);
  gtk_range_set_range (self->slice_slider, 0, MAX (count - 1, 1));
}

static void
on_report_changed (FscSliceBar *self)
{
  const FscStoreItem *item = self->workspace->model->item;
  const FscDifference *errors = item && item->report ? item->report->frame_differences : NULL;
  int count = errors ? item->report->info.frames : 0;
  g_autofree double *typical = g_new (double, count);

  for (int i = 0; i < count; i++)
    typical[i] = sqrt (errors[i].squared_error / errors[i].samples);
  fsc_plot_set_curve (self->error_plot, 1, typical, count, 0);
  gtk_widget_set_visible (GTK_WIDGET (self->error_plot), count > 0);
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
  fsc_follow (workspace, "series-changed", on_series_changed, self);
  fsc_follow (workspace, "index-changed", on_index_changed, self);
  fsc_follow (workspace, "report-changed", on_report_changed, self);
}
