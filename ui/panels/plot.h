/* A small plot that runs along a slider, with a point for each of its steps. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_PLOT (fsc_plot_get_type ())
G_DECLARE_FINAL_TYPE (FscPlot, fsc_plot, FSC, PLOT, GtkDrawingArea)

#define FSC_PLOT_CURVES 2

/* Copies `values`, which run from 0 at the plot's foot to 1 at its top. The first may be NAN to
 * leave it out. */
void fsc_plot_set_curve (FscPlot *self, int curve, const double *values, int count);

/* What the axes span, with their units; it is written along the plot. May be NULL. */
void fsc_plot_set_legend (FscPlot *self, const char *legend);

/* The slider that it lies beside, whose direction and position it follows. */
void fsc_plot_set_slider (FscPlot *self, GtkRange *slider);

G_END_DECLS
