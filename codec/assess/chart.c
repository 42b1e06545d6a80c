#include "codec/assess/chart.h"

#include "codec/analysis/rescale.h"
#include "codec/file/ratio-limits.h"

#include <math.h>

#define MOST_TICKS 5
#define GRID_OPACITY 0.14
#define AXIS_OPACITY 0.6
/* The ratio axis reaches this factor past the outermost points. */
#define RATIO_MARGIN 1.12

/* Okabe and Ito's colours, which colour-blind readers can tell apart; the markers differ too. */
static const double colours[FSC_N_ASSESS_METHODS][3]
    = { { 0.90, 0.62, 0 }, { 0.20, 0.58, 0.84 }, { 0, 0.62, 0.45 }, { 0.80, 0.47, 0.65 } };
static const int marker_corners[FSC_N_ASSESS_METHODS] = { 3, 24, 4, 5 };

typedef struct
{
  cairo_t *cr;
  PangoLayout *layout;
  double line;                     /* the height of a line of text, the unit of all sizes */
  double left, top, right, bottom; /* of the area inside the axes */
  double least_ratio, most_ratio, least, most, tick;
} Axes;

static double
get_value (const FscAssessmentRow *row, FscChart chart)
{
  const double values[FSC_N_CHARTS] = {
    row->lesions.planted ? 100.0 * row->lesions.lost / row->lesions.planted : NAN,
    row->headline.rms_error,
    row->headline.windowed_psnr,
    row->headline.windowed_ssim,
  };

  return values[chart];
}

static char *
make_title (const FscAssessment *assessment, FscChart chart)
{
  static const char *const titles[FSC_N_CHARTS]
      = { "Lesions lost (%)", NULL, "PSNR in the window (dB)", "SSIM in the window (1 is equal)" };

  return titles[chart]
             ? g_strdup (titles[chart])
             : g_strdup_printf ("RMS error (%s)", fsc_rescale_get_units (assessment->meta));
}

/* The point of the text that lies at these shares of its width and height comes to (x, y). */
static void
show_text (const Axes *axes, double x, double y, double across, double down, const char *text)
{
  PangoRectangle box;

  pango_layout_set_text (axes->layout, text, -1);
  pango_layout_get_extents (axes->layout, NULL, &box);
  cairo_move_to (axes->cr, x - across * box.width / PANGO_SCALE,
                 y - down * box.height / PANGO_SCALE);
  pango_cairo_show_layout (axes->cr, axes->layout);
  cairo_new_path (axes->cr);
}

static Axes
make_axes (cairo_t *cr, PangoLayout *layout)
{
  PangoRectangle box;

  pango_layout_set_text (layout, "0", -1);
  pango_layout_get_extents (layout, NULL, &box);
  return (Axes){ cr, layout, (double)box.height / PANGO_SCALE };
}

static void
fit_ranges (Axes *axes, const FscAssessment *assessment, FscChart chart)
{
  double least = chart <= FSC_CHART_RMS_ERROR ? 0 : INFINITY;
  double most = chart == FSC_CHART_LESIONS_LOST ? 100 : chart == FSC_CHART_SSIM ? 1 : -INFINITY;

  axes->least_ratio = INFINITY;
  for (guint i = 0; i < assessment->rows->len; i++)
    {
      const FscAssessmentRow *row = fsc_assessment_get_row (assessment, i);
      double value = get_value (row, chart);

      axes->least_ratio
          = MIN (axes->least_ratio, MIN (row->ratio, row->asked_ratio) / RATIO_MARGIN);
      axes->most_ratio = MAX (axes->most_ratio, MAX (row->ratio, row->asked_ratio) * RATIO_MARGIN);
      if (isfinite (value))
        {
          least = MIN (least, value);
          most = MAX (most, value);
        }
    }
  if (!(most > least))
    {
      most = isfinite (most) ? MAX (most, 1) : 1;
      least = most - 1;
    }

  /* Ticks are 1, 2 or 5 times a power of ten apart. */
  double rough = (most - least) / MOST_TICKS, power = pow (10, floor (log10 (rough)));

  axes->tick = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
  axes->least = floor (least / axes->tick + 1e-9) * axes->tick;
  axes->most = ceil (most / axes->tick - 1e-9) * axes->tick;
}

static double
get_x (const Axes *axes, double ratio)
{
  return axes->left
         + (axes->right - axes->left) * log (ratio / axes->least_ratio)
               / log (axes->most_ratio / axes->least_ratio);
}

static double
get_y (const Axes *axes, double value)
{
  return axes->bottom
         - (axes->bottom - axes->top) * (value - axes->least) / (axes->most - axes->least);
}

static void
draw_line (const Axes *axes, double x0, double y0, double x1, double y1, double opacity)
{
  double red = 0, green = 0, blue = 0;

  cairo_pattern_get_rgba (cairo_get_source (axes->cr), &red, &green, &blue, NULL);
  cairo_save (axes->cr);
  cairo_set_source_rgba (axes->cr, red, green, blue, opacity);
  cairo_set_line_width (axes->cr, axes->line / 16);
  cairo_move_to (axes->cr, x0, y0);
  cairo_line_to (axes->cr, x1, y1);
  cairo_stroke (axes->cr);
  cairo_restore (axes->cr);
}

static void
draw_grid (const Axes *axes, const FscAssessOptions *options)
{
  double last_label = -INFINITY;
  char text[32];

  for (int i = 0; i <= lround ((axes->most - axes->least) / axes->tick); i++)
    {
      double value = axes->least + i * axes->tick, y = get_y (axes, value);

      draw_line (axes, axes->left, y, axes->right, y, i ? GRID_OPACITY : AXIS_OPACITY);
      g_snprintf (text, sizeof text, "%.6g", value);
      show_text (axes, axes->left - axes->line / 3, y, 1, 0.5, text);
    }
  for (int i = 0; i < options->n_ratios; i++)
    {
      double x = get_x (axes, options->ratios[i]);

      if (x < MAX (axes->left, last_label + 2.2 * axes->line) || x > axes->right)
        continue;
      draw_line (axes, x, axes->top, x, axes->bottom, GRID_OPACITY);
      g_snprintf (text, sizeof text, "%g:1", options->ratios[i]);
      show_text (axes, x, axes->bottom + axes->line / 4, 0.5, 0, text);
      last_label = x;
    }
  draw_line (axes, axes->left, axes->top, axes->left, axes->bottom, AXIS_OPACITY);
  show_text (axes, (axes->left + axes->right) / 2, axes->bottom + 1.3 * axes->line, 0.5, 0,
             "Compression ratio");
}

static void
draw_limit (const Axes *axes, const FscMeta *meta)
{
  const char *kind = NULL;
  int limit = fsc_ratio_limit_find (meta, &kind);
  double dash = axes->line / 4;

  if (limit < axes->least_ratio || limit > axes->most_ratio)
    return;

  double x = get_x (axes, limit);

  cairo_set_dash (axes->cr, &dash, 1, 0);
  draw_line (axes, x, axes->top, x, axes->bottom, AXIS_OPACITY);
  cairo_set_dash (axes->cr, NULL, 0, 0);
}

static void
use_pen (const Axes *axes, FscAssessMethod method)
{
  cairo_set_source_rgb (axes->cr, colours[method][0], colours[method][1], colours[method][2]);
  cairo_set_line_width (axes->cr, axes->line / 9);
  cairo_set_line_join (axes->cr, CAIRO_LINE_JOIN_ROUND);
}

static void
draw_marker (const Axes *axes, FscAssessMethod method, double x, double y)
{
  int corners = marker_corners[method];
  double radius = axes->line * (0.17 + 0.4 / corners);

  for (int i = 0; i < corners; i++)
    cairo_line_to (axes->cr, x + radius * sin (2 * G_PI * i / corners),
                   y - radius * cos (2 * G_PI * i / corners));
  cairo_fill (axes->cr);
}

static void
draw_curve (const Axes *axes, const FscAssessment *assessment, FscChart chart,
            FscAssessMethod method)
{
  double x[FSC_MOST_RATIOS], y[FSC_MOST_RATIOS];
  int count = 0;

  for (guint i = 0; i < assessment->rows->len; i++)
    {
      const FscAssessmentRow *row = fsc_assessment_get_row (assessment, i);

      if (row->method != method || !isfinite (get_value (row, chart)))
        continue;
      x[count] = get_x (axes, row->ratio);
      y[count] = get_y (axes, get_value (row, chart));
      cairo_line_to (axes->cr, x[count], y[count]);
      count++;
    }
  use_pen (axes, method);
  cairo_stroke (axes->cr);
  for (int i = 0; i < count; i++)
    draw_marker (axes, method, x[i], y[i]);
}

void
fsc_chart_draw (cairo_t *cr, PangoLayout *layout, const FscAssessment *assessment, FscChart chart,
                double width, double height)
{
  g_autofree char *title = make_title (assessment, chart);
  Axes axes = make_axes (cr, layout);

  axes.left = 3 * axes.line;
  axes.top = 1.8 * axes.line;
  axes.right = width - axes.line;
  axes.bottom = height - 2.5 * axes.line;
  fit_ranges (&axes, assessment, chart);
  cairo_save (cr);
  show_text (&axes, axes.left, 0, 0, 0, title);
  draw_grid (&axes, &assessment->options);
  draw_limit (&axes, assessment->meta);
  for (FscAssessMethod method = 0; method < FSC_N_ASSESS_METHODS; method++)
    draw_curve (&axes, assessment, chart, method);
  cairo_restore (cr);
}

void
fsc_chart_draw_legend (cairo_t *cr, PangoLayout *layout, double width)
{
  Axes axes = make_axes (cr, layout);
  double pitch = MIN (7 * axes.line, width / FSC_N_ASSESS_METHODS), y = axes.line / 2;

  for (FscAssessMethod method = 0; method < FSC_N_ASSESS_METHODS; method++)
    {
      double x = (width - FSC_N_ASSESS_METHODS * pitch) / 2 + method * pitch;

      show_text (&axes, x + 1.8 * axes.line, 0, 0, 0, fsc_assess_method_get_name (method));
      cairo_save (cr);
      use_pen (&axes, method);
      cairo_move_to (cr, x, y);
      cairo_line_to (cr, x + 1.4 * axes.line, y);
      cairo_stroke (cr);
      draw_marker (&axes, method, x + 0.7 * axes.line, y);
      cairo_restore (cr);
    }
}
