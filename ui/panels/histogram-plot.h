/* The histograms of a slice on a logarithmic scale, under the curve of the window. */
#pragma once

#include "codec/image/display.h"
#include "ui/study/slice.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_HISTOGRAM_PLOT (fsc_histogram_plot_get_type ())
G_DECLARE_FINAL_TYPE (FscHistogramPlot, fsc_histogram_plot, FSC, HISTOGRAM_PLOT, GtkDrawingArea)

/* `slice` may be NULL. */
void fsc_histogram_plot_set_slice (FscHistogramPlot *self, FscSlice *slice);
void fsc_histogram_plot_set_display (FscHistogramPlot *self, const FscDisplay *display);

G_END_DECLS
