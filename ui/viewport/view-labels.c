#include "ui/viewport/view-labels.h"

#include "ui/study/units.h"
#include "ui/viewport/difference-scale.h"
#include "ui/viewport/paint.h"

#include <math.h>

#define EDGE 34 /* leaves room for the orientation letters */

/* In a narrower viewport the labels at the foot stand above the corner text and the scale. */
#define ROOMY_WIDTH 640
#define CROWDED_RISE 82

#define GAP 9
#define LABEL_HEIGHT 22
#define HANDLE_RADIUS 13
#define HANDLE_DOWN 0.75 /* of the height; the middle is where the eye and the zoom go */
#define LEGEND_WIDTH 140
#define LEGEND_HEIGHT 8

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
trace_loupe (cairo_t *cr, const FscPaneLayout *layout)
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

/* On X, Cairo 1.16 draws a stroke or a text that lies wholly within a round hole of the clip, so
 * this goes through a group. */
void
fsc_view_labels_begin_outside_loupe (cairo_t *cr, const FscPaneLayout *layout)
{
  cairo_save (cr);
  if (layout->has_loupe)
    cairo_push_group (cr);
}

void
fsc_view_labels_end_outside_loupe (cairo_t *cr, const FscPaneLayout *layout)
{
  if (layout->has_loupe)
    {
      cairo_pop_group_to_source (cr);
      cairo_rectangle (cr, 0, 0, layout->width, layout->height);
      trace_loupe (cr, layout);
      cairo_set_fill_rule (cr, CAIRO_FILL_RULE_EVEN_ODD);
      cairo_fill (cr);
    }
  cairo_restore (cr);
}

void
fsc_view_labels_clip_to_image (cairo_t *cr, const FscPaneLayout *layout, const FscPane *pane)
{
  trace_rectangle (cr, pane->area);
  if (layout->has_overview)
    trace_rectangle (cr, fsc_rectangle_intersect (layout->overview.clip, pane->area));
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_clip (cr);
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_WINDING);
}

void
fsc_view_labels_clip_to_inset (cairo_t *cr, const FscPaneLayout *layout, const FscPaneRegion *inset)
{
  if (inset == &layout->loupe)
    trace_loupe (cr, layout);
  else
    trace_rectangle (cr, inset->clip);
  cairo_clip (cr);
}

cairo_rectangle_int_t
fsc_view_labels_get_name_row (const FscPaneLayout *layout)
{
  return (cairo_rectangle_int_t){ 0, EDGE, layout->width, LABEL_HEIGHT };
}

/* `anchor` is the share of the label's width that lies left of x. */
static void
draw_label (const FscViewLabels *labels, cairo_t *cr, const char *words, double x, double top,
            double anchor, FscInk ink)
{
  fsc_paint_label (cr, words, ink, (FscAnchor){ x, top, anchor },
                   &(cairo_rectangle_t){ 0, 0, labels->layout->width, labels->layout->height });
}

static char *
describe_region (const FscViewLabels *labels, const FscPaneRegion *region)
{
  const FscViewChoices *choices = labels->choices;
  int position = lround (fsc_playback_get_position (labels->playback));
  gboolean is_difference = labels->layout->comparison == FSC_COMPARISON_DIFFERENCE;
  const char *original = labels->names[0];
  g_autofree char *suffix = is_difference ? g_strconcat (" − ", original, NULL) : g_strdup ("");

  if (labels->layout->comparison == FSC_COMPARISON_MAGNIFIERS)
    {
      FscMagnification chosen = region->is_second ? choices->second_magnifier : choices->magnifier;

      if (chosen == FSC_MAGNIFICATION_STORED_CODE && !labels->slice->code)
        return g_strdup ("Lanczos (no stored code)");
      return g_strdup (fsc_magnification_get_title (chosen));
    }
  if (region->is_original)
    return g_strdup (original);
  if (position >= fsc_playback_get_length (labels->playback))
    return g_strconcat (labels->names[1], suffix, NULL);
  if (position == 0)
    return g_strconcat ("Start image", suffix, NULL);
  return g_strdup_printf ("Iteration %d%s", position, suffix);
}

static void
draw_names (const FscViewLabels *labels, cairo_t *cr)
{
  const FscPaneLayout *layout = labels->layout;

  if (!labels->slice->reconstruction && !layout->has_divider)
    return;
  for (int i = 0; i < layout->n_regions; i++)
    {
      const FscPaneRegion *region = &layout->regions[i];
      g_autofree char *name = describe_region (labels, region);

      if (layout->has_divider)
        draw_label (labels, cr, name, layout->divider_x + (i == 0 ? -GAP : GAP), EDGE, i == 0,
                    FSC_INK_TEXT);
      else
        draw_label (labels, cr, name, region->clip.x + region->clip.width / 2, EDGE, 0.5,
                    FSC_INK_TEXT);
    }
}

static void
draw_rule (cairo_t *cr, const FscPaneLayout *layout, double x, FscInk ink)
{
  fsc_paint_set_ink (cr, ink, 1);
  cairo_rectangle (cr, x, 0, 1, layout->height);
  cairo_fill (cr);
}

static void
draw_divider (cairo_t *cr, const FscPaneLayout *layout)
{
  double x = layout->divider_x + 0.5, y = round (layout->height * HANDLE_DOWN);
  double arrow = HANDLE_RADIUS / 3.0;

  draw_rule (cr, layout, layout->divider_x, FSC_INK_MEASURE);
  cairo_arc (cr, x, y, HANDLE_RADIUS, 0, 2 * G_PI);
  fsc_paint_set_ink (cr, FSC_INK_CARD, 1);
  cairo_fill_preserve (cr);
  fsc_paint_set_ink (cr, FSC_INK_MEASURE, 1);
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
draw_overview (cairo_t *cr, const FscPaneLayout *layout)
{
  cairo_rectangle_t visible = fsc_pane_layout_get_visible (layout, &layout->panes[0]);

  fsc_paint_set_ink (cr, FSC_INK_RULE, 1);
  trace_rectangle (cr, layout->overview.clip);
  cairo_stroke (cr);
  fsc_paint_set_ink (cr, FSC_INK_MEASURE, 1);
  trace_rectangle (cr, fsc_rectangle_transform (visible, &layout->overview.pane.to_widget));
  cairo_stroke (cr);
}

static void
draw_loupe (const FscViewLabels *labels, cairo_t *cr)
{
  const FscPaneLayout *layout = labels->layout;
  const cairo_rectangle_t *area = &layout->loupe.clip;
  g_autofree char *power
      = g_strdup_printf ("%.2g×", fsc_pane_layout_get_zoom (layout, &layout->loupe.pane)
                                      / fsc_pane_layout_get_zoom (layout, &layout->panes[0]));

  trace_loupe (cr, layout);
  fsc_paint_set_ink (cr, FSC_INK_MEASURE, 1);
  cairo_set_line_width (cr, 2);
  cairo_stroke (cr);
  draw_label (labels, cr, power, area->x + area->width / 2,
              area->y + area->height - LABEL_HEIGHT / 2.0, 0.5, FSC_INK_TEXT);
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
draw_legend (const FscViewLabels *labels, cairo_t *cr, double top)
{
  const FscMeta *meta = fsc_slice_get_image (labels->slice)->meta;
  FscAmount range = fsc_amount_make (meta, fsc_difference_get_range (&labels->slice->difference));
  g_autofree char *low_words = g_strdup_printf ("%+.4g", -range.value);
  g_autofree char *high_words = g_strdup_printf ("%+.4g %s", range.value, range.units);
  double middle = labels->layout->width / 2.0, reach = LEGEND_WIDTH / 2.0 + GAP / 2.0;

  /* An empty picture would look like one that has not come yet. */
  if (labels->slice->difference.largest_error == 0
      && fsc_playback_get_position (labels->playback) >= fsc_playback_get_length (labels->playback))
    {
      draw_label (labels, cr, "No pixel differs", middle, top, 0.5, FSC_INK_TEXT);
      return;
    }
  fsc_paint_card (
      cr, &(cairo_rectangle_t){ middle - reach - GAP, top, 2 * (reach + GAP), LABEL_HEIGHT });
  draw_label (labels, cr, low_words, middle - reach, top, 1, FSC_INK_TEXT);
  draw_label (labels, cr, high_words, middle + reach, top, 0, FSC_INK_TEXT);
  draw_colour_bar (cr, middle - LEGEND_WIDTH / 2.0, top + (LABEL_HEIGHT - LEGEND_HEIGHT) / 2.0);
}

void
fsc_view_labels_draw (const FscViewLabels *labels, cairo_t *cr)
{
  const FscPaneLayout *layout = labels->layout;
  double foot = layout->height - (layout->width < ROOMY_WIDTH ? CROWDED_RISE : EDGE) - LABEL_HEIGHT;

  fsc_view_labels_begin_outside_loupe (cr, layout);
  cairo_set_line_width (cr, 1);
  if (layout->n_panes > 1)
    draw_rule (cr, layout, layout->panes[1].area.x, FSC_INK_RULE);
  if (layout->has_divider)
    draw_divider (cr, layout);
  if (layout->has_overview)
    draw_overview (cr, layout);
  fsc_view_labels_end_outside_loupe (cr, layout);

  cairo_save (cr);
  if (layout->has_loupe)
    draw_loupe (labels, cr);
  draw_names (labels, cr);
  if (layout->comparison == FSC_COMPARISON_DIFFERENCE && !labels->choices->substitutes[0])
    draw_legend (labels, cr, foot);
  for (int i = 0; labels->synthesised && i < layout->n_panes; i++)
    draw_label (labels, cr,
                layout->n_panes > 1 ? "Synthesised detail"
                                    : "Magnified detail is synthesised, not measured",
                layout->width * (i + 0.5) / layout->n_panes, foot, 0.5, FSC_INK_WARNING);
  cairo_restore (cr);
}
