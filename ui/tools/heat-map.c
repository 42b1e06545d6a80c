#include "ui/tools/heat-map.h"

#include "codec/analysis/texture.h"
#include "ui/viewport/paint.h"

#define LEGEND_WIDTH 168
#define LEGEND_HEIGHT 62
#define BAR_TOP 27
#define BAR_HEIGHT 9

/* Red, green, blue and opacity, at even steps from no loss to all. */
static const double stops[][4] = {
  { 0.10, 0.05, 0.35, 0.00 }, { 0.35, 0.10, 0.60, 0.25 }, { 0.75, 0.20, 0.50, 0.45 },
  { 0.98, 0.55, 0.15, 0.60 }, { 1.00, 0.95, 0.40, 0.70 },
};

/* The scale, from `left` to `right`. */
static void
set_scale_source (cairo_t *cr, double left, double right)
{
  cairo_pattern_t *scale = cairo_pattern_create_linear (left, 0, right, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (stops); i++)
    cairo_pattern_add_color_stop_rgba (scale, i / (G_N_ELEMENTS (stops) - 1.0), stops[i][0],
                                       stops[i][1], stops[i][2], stops[i][3]);
  cairo_set_source (cr, scale);
  cairo_pattern_destroy (scale);
}

cairo_surface_t *
fsc_heat_map_new (const FscImage *loss)
{
  const FscShape *shape = &loss->shape;
  cairo_surface_t *map
      = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, shape->width, shape->height);
  cairo_surface_t *table = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, FSC_LOSS_FULL + 1, 1);
  cairo_t *cr = cairo_create (table);

  set_scale_source (cr, 0.5, FSC_LOSS_FULL + 0.5);
  cairo_paint (cr);
  cairo_destroy (cr);
  cairo_surface_flush (table);
  for (int y = 0; y < shape->height; y++)
    for (int x = 0; x < shape->width; x++)
      fsc_paint_get_row (map, y)[x]
          = fsc_paint_get_row (table, 0)[loss->samples[y * shape->width + x]];
  cairo_surface_mark_dirty (map);
  cairo_surface_destroy (table);
  return map;
}

static void
draw_legend (cairo_t *cr, const FscPane *pane)
{
  cairo_rectangle_t card = { pane->area.x + FSC_PAINT_MARGIN, pane->area.y + FSC_PAINT_CARD_TOP,
                             LEGEND_WIDTH, LEGEND_HEIGHT };
  double left = card.x + FSC_PAINT_PADDING, right = card.x + card.width - FSC_PAINT_PADDING;
  double below = card.y + BAR_TOP + BAR_HEIGHT + FSC_PAINT_PADDING / 2.0;

  fsc_paint_card (cr, &card);
  fsc_paint_text (cr, "Texture changed", FSC_INK_TEXT,
                  (FscAnchor){ left, card.y + FSC_PAINT_PADDING });
  set_scale_source (cr, left, right);
  cairo_rectangle (cr, left, card.y + BAR_TOP, right - left, BAR_HEIGHT);
  cairo_fill (cr);
  fsc_paint_text (cr, "0%", FSC_INK_QUIET, (FscAnchor){ left, below, 0 });
  fsc_paint_text (cr, "50%", FSC_INK_QUIET, (FscAnchor){ (left + right) / 2, below, 0.5 });
  fsc_paint_text (cr, "100%", FSC_INK_QUIET, (FscAnchor){ right, below, 1 });
}

void
fsc_heat_map_draw (cairo_t *cr, const FscPane *pane, cairo_surface_t *map, const FscShape *shape)
{
  cairo_save (cr);
  cairo_transform (cr, &pane->to_widget);
  cairo_rectangle (cr, 0, 0, shape->width, shape->height);
  cairo_translate (cr, 1, 1);
  cairo_scale (cr, FSC_LOSS_CELL, FSC_LOSS_CELL);
  cairo_set_source_surface (cr, map, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_BILINEAR);
  cairo_pattern_set_extend (cairo_get_source (cr), CAIRO_EXTEND_PAD);
  cairo_fill (cr);
  cairo_restore (cr);
  draw_legend (cr, pane);
}
