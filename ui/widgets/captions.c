#include "ui/widgets/captions.h"

#include "ui/model/amount.h"
#include "ui/render/difference-scale.h"

#include <math.h>

#define EDGE 34 /* leaves room for the orientation letters */
#define GAP 9
#define PILL_HEIGHT 22
#define PILL_PADDING 10
#define HANDLE_RADIUS 13
#define LEGEND_WIDTH 140
#define LEGEND_HEIGHT 8

static const GdkRGBA backing = { 0.07, 0.08, 0.10, 0.82 };
static const GdkRGBA plain_ink = { 0.88, 0.90, 0.93, 1 };
static const GdkRGBA warning_ink = { 0.96, 0.76, 0.38, 1 };
static const GdkRGBA accent_ink = { 0.35, 0.78, 0.80, 1 };
static const GdkRGBA faint_ink = { 0.30, 0.33, 0.38, 1 };

const char *
fsc_magnification_get_title (FscMagnification magnification)
{
  static const char *const titles[] = {
    [FSC_MAGNIFICATION_FRACTAL] = "Fractal",
    [FSC_MAGNIFICATION_STORED_CODE] = "Stored code",
    [FSC_MAGNIFICATION_LANCZOS] = "Lanczos",
    [FSC_MAGNIFICATION_PIXELS] = "Pixels",
  };

  return titles[magnification];
}

static void
trace_loupe (cairo_t *cr, const FscLayout *layout)
{
  const cairo_rectangle_t *area = &layout->loupe.clip;

  cairo_new_sub_path (cr);
  cairo_arc (cr, area->x + area->width / 2, area->y + area->height / 2, area->width / 2, 0,
             2 * G_PI);
}

static void
trace_rectangle (cairo_t *cr, cairo_rectangle_t area)
{
  cairo_rectangle (cr, area.x, area.y, area.width, area.height);
}

static void
clip_out_loupe (cairo_t *cr, const FscLayout *layout)
{
  if (!layout->has_loupe)
    return;
  cairo_rectangle (cr, 0, 0, layout->width, layout->height);
  trace_loupe (cr, layout);
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_clip (cr);
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_WINDING);
}

void
fsc_captions_clip_to_image (cairo_t *cr, const FscLayout *layout, const FscPane *pane)
{
  trace_rectangle (cr, pane->area);
  if (layout->has_overview)
    trace_rectangle (cr, fsc_rectangle_intersect (layout->overview.clip, pane->area));
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_clip (cr);
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_WINDING);
  clip_out_loupe (cr, layout);
}

static void
fill_pill (cairo_t *cr, double left, double top, double width)
{
  double radius = PILL_HEIGHT / 2.0;

  cairo_new_path (cr);
  cairo_arc (cr, left + radius, top + radius, radius, G_PI_2, -G_PI_2);
  cairo_arc (cr, left + width - radius, top + radius, radius, -G_PI_2, G_PI_2);
  gdk_cairo_set_source_rgba (cr, &backing);
  cairo_fill (cr);
}

static int
get_width (PangoLayout *text)
{
  int width;

  pango_layout_get_pixel_size (text, &width, NULL);
  return width;
}

static void
show_in_pill (cairo_t *cr, PangoLayout *text, double left, double top, const GdkRGBA *ink)
{
  int height;

  pango_layout_get_pixel_size (text, NULL, &height);
  gdk_cairo_set_source_rgba (cr, ink);
  cairo_move_to (cr, round (left), round (top + (PILL_HEIGHT - height) / 2.0));
  pango_cairo_show_layout (cr, text);
}

/* `anchor` is the share of the label's width that lies left of x. */
static void
draw_label (const FscCaptions *captions, cairo_t *cr, const char *words, double x, double top,
            double anchor, const GdkRGBA *ink)
{
  g_autoptr (PangoLayout) text = gtk_widget_create_pango_layout (captions->widget, words);
  double width = get_width (text) + 2 * PILL_PADDING;

  fill_pill (cr, x - anchor * width, top, width);
  show_in_pill (cr, text, x - anchor * width + PILL_PADDING, top, ink);
}

static char *
describe_field (const FscCaptions *captions, const FscField *field)
{
  const FscViewChoices *choices = captions->choices;
  int position = lround (fsc_playback_get_position (captions->playback));
  gboolean is_difference = captions->layout->comparison == FSC_COMPARISON_DIFFERENCE;
  const char *suffix = is_difference ? " − original" : "";

  if (captions->layout->comparison == FSC_COMPARISON_MAGNIFIERS)
    {
      FscMagnification chosen = field->is_second ? choices->second_magnifier : choices->magnifier;

      if (chosen == FSC_MAGNIFICATION_STORED_CODE && !captions->slice->code)
        return g_strdup ("Lanczos (no stored code)");
      return g_strdup (fsc_magnification_get_title (chosen));
    }
  if (field->is_original)
    return g_strdup ("Original");
  if (position >= fsc_playback_get_length (captions->playback))
    return g_strconcat ("Reconstruction", suffix, NULL);
  if (position == 0)
    return g_strconcat ("Start image", suffix, NULL);
  return g_strdup_printf ("Iteration %d%s", position, suffix);
}

static void
draw_names (const FscCaptions *captions, cairo_t *cr)
{
  const FscLayout *layout = captions->layout;

  if (!captions->slice->reconstruction && !layout->has_divider)
    return;
  for (int i = 0; i < layout->n_fields; i++)
    {
      const FscField *field = &layout->fields[i];
      g_autofree char *name = describe_field (captions, field);

      if (layout->has_divider)
        draw_label (captions, cr, name, layout->divider_x + (i == 0 ? -GAP : GAP), EDGE, i == 0,
                    &plain_ink);
      else
        draw_label (captions, cr, name, field->clip.x + field->clip.width / 2, EDGE, 0.5,
                    &plain_ink);
    }
}

static void
draw_rule (cairo_t *cr, const FscLayout *layout, double x, const GdkRGBA *ink)
{
  gdk_cairo_set_source_rgba (cr, ink);
  cairo_rectangle (cr, x, 0, 1, layout->height);
  cairo_fill (cr);
}

static void
draw_divider (cairo_t *cr, const FscLayout *layout)
{
  double x = layout->divider_x + 0.5, y = layout->height / 2.0;
  double arrow = HANDLE_RADIUS / 3.0;

  draw_rule (cr, layout, layout->divider_x, &accent_ink);
  cairo_arc (cr, x, y, HANDLE_RADIUS, 0, 2 * G_PI);
  gdk_cairo_set_source_rgba (cr, &backing);
  cairo_fill_preserve (cr);
  gdk_cairo_set_source_rgba (cr, &accent_ink);
  cairo_stroke (cr);
  for (int side = -1; side <= 1; side += 2)
    {
      cairo_move_to (cr, x + side * arrow * 0.7, y - arrow);
      cairo_line_to (cr, x + side * arrow * 1.9, y);
      cairo_line_to (cr, x + side * arrow * 0.7, y + arrow);
      cairo_fill (cr);
    }
}

static void
draw_overview (cairo_t *cr, const FscLayout *layout)
{
  cairo_rectangle_t visible = fsc_layout_get_visible (layout, &layout->panes[0]);

  gdk_cairo_set_source_rgba (cr, &faint_ink);
  trace_rectangle (cr, layout->overview.clip);
  cairo_stroke (cr);
  gdk_cairo_set_source_rgba (cr, &accent_ink);
  trace_rectangle (cr, fsc_rectangle_transform (visible, &layout->overview.pane.to_widget));
  cairo_stroke (cr);
}

static void
draw_loupe (const FscCaptions *captions, cairo_t *cr)
{
  const FscLayout *layout = captions->layout;
  const cairo_rectangle_t *area = &layout->loupe.clip;
  g_autofree char *power
      = g_strdup_printf ("%.2g×", fsc_layout_get_zoom (layout, &layout->loupe.pane)
                                      / fsc_layout_get_zoom (layout, &layout->panes[0]));

  trace_loupe (cr, layout);
  gdk_cairo_set_source_rgba (cr, &accent_ink);
  cairo_set_line_width (cr, 2);
  cairo_stroke (cr);
  draw_label (captions, cr, power, area->x + area->width / 2,
              area->y + area->height - PILL_HEIGHT / 2.0, 0.5, &plain_ink);
}

static void
draw_colour_bar (cairo_t *cr, double left, double top)
{
  cairo_pattern_t *ramp = cairo_pattern_create_linear (left, 0, left + LEGEND_WIDTH, 0);

  for (int i = 0; i < FSC_N_DIFFERENCE_COLOURS; i++)
    {
      const float *colour = fsc_difference_colours[i];

      cairo_pattern_add_color_stop_rgb (ramp, i / (FSC_N_DIFFERENCE_COLOURS - 1.0), colour[0],
                                        colour[1], colour[2]);
    }
  cairo_new_path (cr);
  cairo_rectangle (cr, left, top, LEGEND_WIDTH, LEGEND_HEIGHT);
  cairo_set_source (cr, ramp);
  cairo_fill (cr);
  cairo_pattern_destroy (ramp);
}

static void
draw_legend (const FscCaptions *captions, cairo_t *cr, double top)
{
  const FscMeta *meta = fsc_slice_get_image (captions->slice)->meta;
  FscAmount range = fsc_amount_make (meta, fsc_difference_get_range (&captions->slice->difference));
  g_autofree char *low_words = g_strdup_printf ("%+.4g", -range.value);
  g_autofree char *high_words = g_strdup_printf ("%+.4g %s", range.value, range.units);
  g_autoptr (PangoLayout) low = gtk_widget_create_pango_layout (captions->widget, low_words);
  g_autoptr (PangoLayout) high = gtk_widget_create_pango_layout (captions->widget, high_words);
  double width = get_width (low) + LEGEND_WIDTH + get_width (high) + 4 * PILL_PADDING;
  double left = (captions->layout->width - width) / 2;
  double bar_left = left + get_width (low) + 2 * PILL_PADDING;

  fill_pill (cr, left, top, width);
  show_in_pill (cr, low, left + PILL_PADDING, top, &plain_ink);
  show_in_pill (cr, high, bar_left + LEGEND_WIDTH + PILL_PADDING, top, &plain_ink);
  draw_colour_bar (cr, bar_left, top + (PILL_HEIGHT - LEGEND_HEIGHT) / 2.0);
}

void
fsc_captions_draw (const FscCaptions *captions, cairo_t *cr)
{
  const FscLayout *layout = captions->layout;
  double foot = layout->height - EDGE - PILL_HEIGHT;

  cairo_save (cr);
  cairo_set_line_width (cr, 1);
  clip_out_loupe (cr, layout);
  if (layout->n_panes > 1)
    draw_rule (cr, layout, layout->panes[1].area.x, &faint_ink);
  if (layout->has_divider)
    draw_divider (cr, layout);
  if (layout->has_overview)
    draw_overview (cr, layout);
  cairo_restore (cr);

  cairo_save (cr);
  if (layout->has_loupe)
    draw_loupe (captions, cr);
  draw_names (captions, cr);
  if (layout->comparison == FSC_COMPARISON_DIFFERENCE && !captions->choices->substitutes[0])
    draw_legend (captions, cr, foot);
  for (int i = 0; captions->synthesised && i < layout->n_panes; i++)
    draw_label (captions, cr,
                layout->n_panes > 1 ? "Synthesised detail"
                                    : "Magnified detail is synthesised, not measured",
                layout->width * (i + 0.5) / layout->n_panes, foot, 0.5, &warning_ink);
  cairo_restore (cr);
}
