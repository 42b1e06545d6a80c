#include "ui/panels/histogram-plot.h"

#include "ui/study/histogram.h"
#include "ui/study/units.h"
#include "ui/viewport/paint.h"

#include <math.h>

#define AXIS_HEIGHT 20
#define BARS_ALPHA 0.45

struct _FscHistogramPlot
{
  GtkDrawingArea parent;
  FscSlice *slice;
  FscDisplay display;
  FscHistogram bars; /* of the original, where there is one */
  FscHistogram line; /* of the reconstruction, where there are both */
};

G_DEFINE_FINAL_TYPE (FscHistogramPlot, fsc_histogram_plot, GTK_TYPE_DRAWING_AREA)

static guint
count_fullest (const FscHistogram *histogram)
{
  guint most = 1;

  for (int bin = 0; bin < histogram->n_bins; bin++)
    most = MAX (most, histogram->counts[bin]);
  return most;
}

/* Adds the outline of `histogram`, at the scale on which `bars` fills the plot. */
static void
add_outline (FscHistogramPlot *self, cairo_t *cr, const FscHistogram *histogram, double width,
             double height)
{
  guint most = count_fullest (&self->bars);

  cairo_move_to (cr, 0, height);
  for (int bin = 0; bin < histogram->n_bins; bin++)
    {
      double top = height - (height - 1) * log1p (histogram->counts[bin]) / log1p (most);

      cairo_line_to (cr, width * bin / histogram->n_bins, top);
      cairo_line_to (cr, width * (bin + 1) / histogram->n_bins, top);
    }
  cairo_line_to (cr, width, height);
}

static void
draw_curve (FscHistogramPlot *self, cairo_t *cr, const FscImage *image, double width, double height)
{
  const FscShape *shape = &image->shape;
  g_autofree guint8 *levels = fsc_display_make_table (&self->display, shape, image->meta);

  for (int x = 0; x < width; x++)
    {
      int sample = self->bars.first + x / width * self->bars.n_bins * self->bars.bin_width;

      cairo_line_to (cr, x,
                     height - 1
                         - (height - 2) * levels[MIN (sample, shape->highest) - shape->lowest]
                               / G_MAXUINT8);
    }
  fsc_paint_stroke (cr, FSC_INK_TEXT);
}

static void
draw_axis (FscHistogramPlot *self, cairo_t *cr, const FscMeta *meta, double width, double y)
{
  const FscHistogram *bars = &self->bars;

  for (int end = 0; end <= 1; end++)
    {
      int sample = bars->first + end * (bars->n_bins * bars->bin_width - 1);

      fsc_paint_text (cr, fsc_number_format (fsc_meta_rescale_sample (meta, sample)).text,
                      FSC_INK_QUIET, (FscAnchor){ end * width, y, end, 1 });
    }
  fsc_paint_text (cr, fsc_amount_make (meta, 0).units, FSC_INK_QUIET,
                  (FscAnchor){ width / 2, y, 0.5, 1 });
}

static gboolean
fsc_histogram_plot_draw (GtkWidget *widget, cairo_t *cr)
{
  FscHistogramPlot *self = FSC_HISTOGRAM_PLOT (widget);
  double width = gtk_widget_get_allocated_width (widget);
  double height = gtk_widget_get_allocated_height (widget) - AXIS_HEIGHT;

  fsc_paint_card (cr, &(cairo_rectangle_t){ 0, 0, width, height });
  if (!self->slice)
    return GDK_EVENT_PROPAGATE;

  const FscImage *image = fsc_slice_get_image (self->slice);

  add_outline (self, cr, &self->bars, width, height);
  fsc_paint_set_ink (cr, FSC_INK_QUIET, BARS_ALPHA);
  cairo_fill (cr);
  if (self->slice->original && self->slice->reconstruction)
    {
      add_outline (self, cr, &self->line, width, height);
      fsc_paint_set_ink (cr, FSC_INK_MEASURE, 1);
      cairo_set_line_width (cr, 1);
      cairo_stroke (cr);
    }
  draw_curve (self, cr, image, width, height);
  g_autofree char *legend = g_strdup_printf ("0 to %u pixels, log", count_fullest (&self->bars));

  fsc_paint_text (cr, legend, FSC_INK_QUIET,
                  (FscAnchor){ width - FSC_PAINT_PADDING, FSC_PAINT_PADDING, 1, 0 });
  draw_axis (self, cr, image->meta, width, height + AXIS_HEIGHT);
  return GDK_EVENT_PROPAGATE;
}

static void
fsc_histogram_plot_finalize (GObject *object)
{
  g_clear_pointer (&FSC_HISTOGRAM_PLOT (object)->slice, fsc_slice_unref);
  G_OBJECT_CLASS (fsc_histogram_plot_parent_class)->finalize (object);
}

static void
fsc_histogram_plot_class_init (FscHistogramPlotClass *class)
{
  G_OBJECT_CLASS (class)->finalize = fsc_histogram_plot_finalize;
  GTK_WIDGET_CLASS (class)->draw = fsc_histogram_plot_draw;
}

static void
fsc_histogram_plot_init (FscHistogramPlot *self)
{
}

void
fsc_histogram_plot_set_slice (FscHistogramPlot *self, FscSlice *slice)
{
  g_clear_pointer (&self->slice, fsc_slice_unref);
  if (slice)
    {
      self->slice = fsc_slice_ref (slice);
      self->bars = fsc_histogram_count (fsc_slice_get_image (slice), NULL);
      if (slice->original && slice->reconstruction)
        self->line = fsc_histogram_count (slice->reconstruction, &self->bars);
    }
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
fsc_histogram_plot_set_display (FscHistogramPlot *self, const FscDisplay *display)
{
  self->display = *display;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
