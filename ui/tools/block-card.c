#include "ui/tools/block-card.h"

#include "ui/study/measurement.h"
#include "ui/viewport/captions.h"
#include "ui/viewport/paint.h"

#include <math.h>

#define TILE 88
#define TILE_GAP 36
#define CARD_WIDTH (2 * TILE + TILE_GAP + 2 * FSC_PAINT_MARGIN)
#define CARD_HEIGHT 205
#define ARROW_HEAD 8
#define ARROW_SPREAD 0.45 /* radians */

#define DOMAIN_INK FSC_INK_PROTECT
#define RANGE_INK FSC_INK_WARNING

static gboolean
has_map (const FscBlockInfo *block)
{
  return block->domain.width > 0;
}

static FscSpot
locate_centre (const FscPane *pane, const FscRect *rect)
{
  FscSpot centre = { rect->x + rect->width / 2.0, rect->y + rect->height / 2.0 };

  cairo_matrix_transform_point (&pane->to_widget, &centre.x, &centre.y);
  return centre;
}

static void
draw_arrow (cairo_t *cr, FscSpot from, FscSpot to)
{
  double back = atan2 (from.y - to.y, from.x - to.x);

  cairo_move_to (cr, from.x, from.y);
  cairo_line_to (cr, to.x, to.y);
  for (int side = -1; side <= 1; side += 2)
    {
      cairo_move_to (cr, to.x, to.y);
      cairo_rel_line_to (cr, ARROW_HEAD * cos (back + side * ARROW_SPREAD),
                         ARROW_HEAD * sin (back + side * ARROW_SPREAD));
    }
  fsc_paint_stroke (cr, FSC_INK_SELECTED);
}

/* The domain with the range to its right, so that one window can span both. What overhangs the
 * frame repeats its edge. */
static FscImage *
cut_blocks (const FscBlockCard *card)
{
  const FscBlockInfo *block = &card->block;
  const FscImage *image = card->image;
  const FscShape *frame = &image->shape;
  FscShape shape = *frame;

  shape.width = block->domain.width + block->range.width;
  shape.height = MAX (block->domain.height, block->range.height);

  FscImage *cut = fsc_image_new (&shape, NULL);

  for (int i = 0; cut && i < shape.width * shape.height * shape.channels; i++)
    {
      int x = i % shape.width, y = i / shape.width % shape.height;
      gboolean in_domain = x < block->domain.width;
      const FscRect *rect = in_domain ? &block->domain : &block->range;

      x = CLAMP (rect->x + x - (in_domain ? 0 : block->domain.width), 0, frame->width - 1);
      y = CLAMP (rect->y + y % rect->height, 0, frame->height - 1);
      cut->samples[i]
          = fsc_image_get_plane (in_domain ? card->domain_image : image,
                                 i / (shape.width * shape.height))[(gsize)y * frame->width + x];
    }
  if (cut)
    fsc_image_set_meta (cut, image->meta);
  return cut;
}

/* Enlarges the `side` pixels square of `blocks` that starts at column `first`. */
static void
draw_tile (cairo_t *cr, FscSpot corner, cairo_surface_t *blocks, int first, int side,
           const char *name, FscInk ink)
{
  g_autofree char *title = g_strdup_printf ("%s %d×%d", name, side, side);

  cairo_rectangle (cr, corner.x, corner.y, TILE, TILE);
  cairo_save (cr);
  cairo_translate (cr, corner.x, corner.y);
  cairo_scale (cr, (double)TILE / side, (double)TILE / side);
  cairo_set_source_surface (cr, blocks, -first, 0);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_NEAREST);
  cairo_fill_preserve (cr);
  cairo_restore (cr);
  fsc_paint_stroke (cr, ink);
  fsc_paint_text (
      cr, title, ink,
      (FscAnchor){ corner.x + TILE / 2.0, corner.y + TILE + FSC_PAINT_PADDING / 2.0, 0.5 });
}

static void
draw_card (cairo_t *cr, FscSpot corner, const FscBlockCard *card, cairo_surface_t *blocks)
{
  const FscBlockInfo *block = &card->block;
  FscSpot domain = { corner.x + FSC_PAINT_MARGIN, corner.y + FSC_PAINT_MARGIN };
  FscSpot range = { domain.x + (has_map (block) ? TILE + TILE_GAP : 0), domain.y };
  double middle = domain.y + TILE / 2.0;
  g_autofree char *text = fsc_caption_block (block, card->slice);

  fsc_paint_card (cr, &(cairo_rectangle_t){ corner.x, corner.y, CARD_WIDTH, CARD_HEIGHT });
  if (has_map (block))
    {
      draw_tile (cr, domain, blocks, 0, block->domain.width, "Domain", DOMAIN_INK);
      draw_arrow (cr, (FscSpot){ domain.x + TILE + FSC_PAINT_PADDING, middle },
                  (FscSpot){ range.x - FSC_PAINT_PADDING, middle });
    }
  draw_tile (cr, range, blocks, block->domain.width, block->range.width, "Range", RANGE_INK);
  fsc_paint_text (cr, text, FSC_INK_TEXT,
                  (FscAnchor){ domain.x, corner.y + CARD_HEIGHT - FSC_PAINT_MARGIN, 0, 1 });
}

static void
draw_domain (cairo_t *cr, const FscPane *pane, const FscBlockCard *card, int index,
             cairo_region_t *taken)
{
  static const double dashes[] = { 4, 3 };
  const FscDomainInfo *domain = &card->block.domains[index];
  FscSpot from = locate_centre (pane, &domain->rect), to = locate_centre (pane, &card->block.range);
  g_autofree char *label = g_strdup_printf ("Slice %d", card->slice + domain->slice_offset + 1);
  double left, top, right, bottom;

  fsc_paint_add_rect (cr, &pane->to_widget, &domain->rect);
  cairo_path_extents (cr, &left, &top, &right, &bottom);
  cairo_set_dash (cr, dashes, domain->slice_offset ? G_N_ELEMENTS (dashes) : 0, 0);
  fsc_paint_stroke (cr, DOMAIN_INK);
  cairo_set_dash (cr, NULL, 0, 0);
  if (hypot (from.x - to.x, from.y - to.y) > ARROW_HEAD)
    draw_arrow (cr, from, to);
  if (domain->slice_offset)
    fsc_paint_label (cr, label, DOMAIN_INK,
                     (FscAnchor){ right + FSC_PAINT_PADDING, top, 0, 1, .taken = taken },
                     &pane->area);
}

void
fsc_block_card_draw (cairo_t *cr, const FscPane *pane, const FscBlockCard *card)
{
  const FscBlockInfo *block = &card->block;
  cairo_region_t *taken = cairo_region_create ();
  const cairo_rectangle_t *area = &pane->area;
  FscSpot range = locate_centre (pane, &block->range);
  FscSpot corner = { area->x + FSC_PAINT_MARGIN, area->y + FSC_PAINT_CARD_TOP };

  fsc_paint_add_rect (cr, &pane->to_widget, &block->range);
  fsc_paint_stroke (cr, RANGE_INK);
  for (int i = 0; i < block->n_domains; i++)
    draw_domain (cr, pane, card, i, taken);
  cairo_region_destroy (taken);

  g_autoptr (FscImage) cut = card->domain_image ? cut_blocks (card) : NULL;
  cairo_surface_t *blocks
      = cut ? fsc_paint_to_surface (cut, &(FscDisplay){ fsc_voi_automatic (cut), 0, card->invert },
                                    NULL)
            : NULL;

  /* The card gives way to the pointer. */
  if (range.x < corner.x + CARD_WIDTH + TILE_GAP && range.y < corner.y + CARD_HEIGHT + TILE_GAP)
    corner.x = area->x + area->width - FSC_PAINT_MARGIN - CARD_WIDTH;
  if (blocks)
    draw_card (cr, corner, card, blocks);
  cairo_surface_destroy (blocks);
}
