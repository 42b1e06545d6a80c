#include "ui/widgets/slice-bar.h"

#include "ui/resources.h"
#include "ui/widgets/plot.h"

#include <math.h>

/* For a series that names no frame rate. */
#define USUAL_FRAME_MS 100.0
#define SHORTEST_FRAME_MS 4.0

struct _FscSliceBar
{
  GtkBox parent;
  GtkRange *slice_slider;
  GtkLabel *number_label;
  FscPlot *error_plot;
  FscDocument *document; /* outlives the bar */
  guint cine_timer;
};

G_DEFINE_FINAL_TYPE (FscSliceBar, fsc_slice_bar, GTK_TYPE_BOX)

enum
{
  PROP_CINE = 1,
};

/* A slow decode slows the loop down, and skips nothing. */
static gboolean
on_cine_frame (gpointer data)
{
  FscDocument *document = FSC_SLICE_BAR (data)->document;
  FscSlice *slice = fsc_document_get_slice (document);

  if (slice && slice->index == fsc_document_get_index (document))
    fsc_document_go_to_slice (document, (slice->index + 1) % fsc_document_get_n_slices (document));
  return G_SOURCE_CONTINUE;
}

static void
set_cine (FscSliceBar *self, gboolean running)
{
  g_clear_handle_id (&self->cine_timer, g_source_remove);
  if (!running || fsc_document_get_n_slices (self->document) < 2)
    return;

  FscSeries *series = fsc_entry_get_series (fsc_document_get_entry (self->document));
  double frame_ms = fsc_meta_or_default (fsc_series_get_meta (series, 0))->frame_time_ms;

  frame_ms = frame_ms > 0 ? CLAMP (frame_ms, SHORTEST_FRAME_MS, G_MAXINT) : USUAL_FRAME_MS;
  /* Below drawing in priority, so that every frame is seen. */
  self->cine_timer
      = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, lround (frame_ms), on_cine_frame, self, NULL);
}

static void
on_index_changed (FscSliceBar *self)
{
  int index = fsc_document_get_index (self->document);
  g_autofree char *number = g_strdup_printf ("%d", index + 1);

  gtk_range_set_value (self->slice_slider, index);
  gtk_label_set_text (self->number_label, number);
}

static gboolean
on_slider_moved (FscSliceBar *self, GtkScrollType scroll, double value)
{
  fsc_document_go_to_slice (self->document, lround (value));
  return TRUE;
}

static void
on_series_changed (FscSliceBar *self)
{
  int count = fsc_document_get_n_slices (self->document);

  g_object_set (self, "cine", FALSE, "visible", count > 1, NULL);
  gtk_range_set_range (self->slice_slider, 0, MAX (count - 1, 1));
}

static void
on_report_changed (FscSliceBar *self)
{
  const FscEntry *entry = fsc_document_get_entry (self->document);
  const FscDifference *errors = entry && entry->report ? entry->report->frame_differences : NULL;
  int count = errors ? entry->report->info.frames : 0;
  g_autofree double *typical = g_new (double, count);

  for (int i = 0; i < count; i++)
    typical[i] = sqrt (errors[i].squared_error / errors[i].samples);
  fsc_plot_set_curve (self->error_plot, 1, typical, count, 0);
  gtk_widget_set_visible (GTK_WIDGET (self->error_plot), count > 0);
}

static void
fsc_slice_bar_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, FSC_SLICE_BAR (object)->cine_timer != 0);
}

static void
fsc_slice_bar_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  set_cine (FSC_SLICE_BAR (object), g_value_get_boolean (value));
}

static void
fsc_slice_bar_dispose (GObject *object)
{
  set_cine (FSC_SLICE_BAR (object), FALSE);
  G_OBJECT_CLASS (fsc_slice_bar_parent_class)->dispose (object);
}

static void
fsc_slice_bar_class_init (FscSliceBarClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->get_property = fsc_slice_bar_get_property;
  object_class->set_property = fsc_slice_bar_set_property;
  object_class->dispose = fsc_slice_bar_dispose;
  g_object_class_install_property (
      object_class, PROP_CINE, g_param_spec_boolean ("cine", NULL, NULL, FALSE, G_PARAM_READWRITE));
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
fsc_slice_bar_bind (FscSliceBar *self, FscDocument *document)
{
  self->document = document;
  fsc_follow (document, "series-changed", on_series_changed, self);
  fsc_follow (document, "index-changed", on_index_changed, self);
  fsc_follow (document, "report-changed", on_report_changed, self);
}
