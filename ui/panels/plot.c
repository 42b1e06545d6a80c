#include "ui/panels/plot.h"
#include "ui/study/follow.h"
#include "ui/viewport/paint.h"

#include <math.h>

#define INSET 3
#define DOT_RADIUS 2.5
#define LEGEND_HEIGHT 11
#define TICK 3
#define MOST_TICKS 40
#define LEGEND_FONT "Sans 10px"
#define FILL_OPACITY 0.14

struct _FscPlot
{
  GtkDrawingArea parent;
  GtkRange *slider; /* a sibling, destroyed with the plot */
  char *legend;
  GArray *curves[FSC_PLOT_CURVES]; /* heights from 0 to 1 */
};

G_DEFINE_FINAL_TYPE (FscPlot, fsc_plot, GTK_TYPE_DRAWING_AREA)

/* The plot's size along the slider and across it, with the matrix from there to the widget. */
typedef struct
{
  double length, depth;
  cairo_matrix_t to_widget;
} Axes;

static Axes
get_axes (FscPlot *self)
{
  double width = gtk_widget_get_allocated_width (GTK_WIDGET (self));
  double height = gtk_widget_get_allocated_height (GTK_WIDGET (self));
  GdkRectangle trough;

  gtk_range_get_range_rect (self->slider, &trough);
  if (gtk_orientable_get_orientation (GTK_ORIENTABLE (self->slider)) == GTK_ORIENTATION_VERTICAL)
    return (Axes){ trough.height,
                   width - 2 * INSET - LEGEND_HEIGHT,
                   { 0, 1, -1, 0, width - INSET, trough.y } };
  return (Axes){ trough.width, height - 2 * INSET, { 1, 0, 0, -1, trough.x, height - INSET } };
}

static GdkRGBA
get_colour (FscPlot *self, int curve)
{
  GtkStyleContext *style = gtk_widget_get_style_context (GTK_WIDGET (self));
  GdkRGBA colour = { 1, 1, 1, 1 };

  gtk_style_context_lookup_color (style, curve == 0 ? "fsc_accent" : "fsc_warning", &colour);
  return colour;
}

static void
draw_curve (cairo_t *cr, const Axes *axes, const GArray *curve, GdkRGBA colour, double position)
{
  const double *heights = (const double *)curve->data;
  double step = axes->length / (curve->len - 1);
  guint first = isnan (heights[0]) ? 1 : 0;
  guint marked = CLAMP (lround (position), first, curve->len - 1);

  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_arc (cr, marked * step, heights[marked] * axes->depth, DOT_RADIUS, 0, 2 * G_PI);
  cairo_fill (cr);
  for (guint i = first; i < curve->len; i++)
    cairo_line_to (cr, i * step, heights[i] * axes->depth);
  cairo_stroke_preserve (cr);
  cairo_line_to (cr, axes->length, -INSET);
  cairo_line_to (cr, first * step, -INSET);
  colour.alpha = FILL_OPACITY;
  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_fill (cr);
}

/* With a tick for each step, where they are few. */
static void
draw_axes (cairo_t *cr, const Axes *axes, guint count)
{
  cairo_move_to (cr, TICK, axes->depth);
  cairo_line_to (cr, 0, axes->depth);
  cairo_line_to (cr, 0, 0);
  cairo_line_to (cr, axes->length, 0);
  for (guint i = 0; count > 1 && count <= MOST_TICKS && i < count; i++)
    {
      cairo_move_to (cr, i * axes->length / (count - 1), 0);
      cairo_rel_line_to (cr, 0, -TICK);
    }
  fsc_paint_set_ink (cr, FSC_INK_RULE, 1);
  cairo_set_line_width (cr, 1);
  cairo_stroke (cr);
}

/* At the far end, along the edge that the curves reach last. */
static void
draw_legend (FscPlot *self, cairo_t *cr, const Axes *axes)
{
  g_autoptr (PangoLayout) text = gtk_widget_create_pango_layout (GTK_WIDGET (self), self->legend);
  PangoFontDescription *font = pango_font_description_from_string (LEGEND_FONT);
  gboolean upright = axes->to_widget.xx == 0;
  double x = upright ? axes->length : 0, y = axes->depth + INSET + (upright ? LEGEND_HEIGHT : 0);

  pango_layout_set_font_description (text, font);
  pango_font_description_free (font);
  pango_layout_set_width (text, axes->length * PANGO_SCALE);
  pango_layout_set_ellipsize (text, PANGO_ELLIPSIZE_END);
  pango_layout_set_alignment (text, PANGO_ALIGN_RIGHT);

  cairo_matrix_transform_point (&axes->to_widget, &x, &y);
  cairo_move_to (cr, x, y);
  cairo_rotate (cr, upright ? -G_PI_2 : 0);
  fsc_paint_set_ink (cr, FSC_INK_QUIET, 1);
  pango_cairo_update_layout (cr, text);
  pango_cairo_show_layout (cr, text);
}

static gboolean
fsc_plot_draw (GtkWidget *widget, cairo_t *cr)
{
  FscPlot *self = FSC_PLOT (widget);
  Axes axes = get_axes (self);

  cairo_save (cr);
  cairo_transform (cr, &axes.to_widget);
  draw_axes (cr, &axes, MAX (self->curves[0]->len, self->curves[1]->len));
  cairo_set_line_width (cr, 1.25);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  for (int i = 0; i < FSC_PLOT_CURVES; i++)
    if (self->curves[i]->len > 1)
      draw_curve (cr, &axes, self->curves[i], get_colour (self, i),
                  gtk_range_get_value (self->slider));
  cairo_restore (cr);
  draw_legend (self, cr, &axes);
  return FALSE;
}

static void
fsc_plot_finalize (GObject *object)
{
  for (int i = 0; i < FSC_PLOT_CURVES; i++)
    g_array_unref (FSC_PLOT (object)->curves[i]);
  g_free (FSC_PLOT (object)->legend);
  G_OBJECT_CLASS (fsc_plot_parent_class)->finalize (object);
}

static void
fsc_plot_class_init (FscPlotClass *class)
{
  G_OBJECT_CLASS (class)->finalize = fsc_plot_finalize;
  GTK_WIDGET_CLASS (class)->draw = fsc_plot_draw;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), ATK_ROLE_CHART);
}

static void
fsc_plot_init (FscPlot *self)
{
  for (int i = 0; i < FSC_PLOT_CURVES; i++)
    self->curves[i] = g_array_new (FALSE, FALSE, sizeof (double));
}

void
fsc_plot_set_curve (FscPlot *self, int curve, const double *values, int count)
{
  g_array_set_size (self->curves[curve], 0);
  g_array_append_vals (self->curves[curve], values, count);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
fsc_plot_set_legend (FscPlot *self, const char *legend)
{
  g_free (self->legend);
  self->legend = g_strdup (legend);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
fsc_plot_set_slider (FscPlot *self, GtkRange *slider)
{
  self->slider = slider;
  fsc_follow (slider, "value-changed", gtk_widget_queue_draw, self);
}
